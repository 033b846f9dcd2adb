//! What a recall returns.

use sparsefield_base::{Pose, Stack};

use crate::catalog::Match;

/// Why a recall ended.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display, strum::IntoStaticStr, strum::VariantNames,
)]
#[strum(serialize_all = "lowercase")]
pub enum Status {
    /// The last sweep changed nothing.
    Settled,
    /// The state returned to an earlier one, and would go on doing so. A random order never would.
    Cycle,
    /// The sweeps ran out first.
    Capped,
}

/// How the recall of one cue ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outcome {
    /// Why it ended.
    pub status: Status,
    /// The sweeps that ran, including a last one that changed nothing.
    pub sweeps: u32,
    /// The stored image that the result equals, if any.
    pub matched: Match,
}

impl Outcome {
    /// An outcome that has not been looked up in a catalog yet.
    pub(crate) fn unmatched(status: Status, sweeps: u32) -> Self {
        Self { status, sweeps, matched: Match::None }
    }
}

/// The results of a batch, in the order of its cues.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Recalled {
    /// The final states.
    pub images: Stack<'static>,
    /// How each recall ended.
    pub outcomes: Vec<Outcome>,
    /// The pose in which each cue was found, if alignment was asked for.
    pub poses: Option<Vec<Pose>>,
}
