//! The rule that a row of a table belongs to.

use sparsefield_core::{Network, Origin};

/// The name of the rule that made a network's weights, if that is known.
pub(crate) fn rule_of(network: &dyn Network) -> Option<String> {
    match network.origin() {
        Origin::Dense(rule) => Some(rule.to_string()),
        Origin::Sparse(Some(settings)) => {
            serde_json::from_str::<serde_json::Value>(settings).ok()?["rule"].as_str().map(Into::into)
        }
        _ => None,
    }
}
