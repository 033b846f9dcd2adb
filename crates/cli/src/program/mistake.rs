//! Mistakes in the arguments, which have an exit status of their own.

use sparsefield_base::Error;

/// A mistake that only the program can see. The libraries report theirs as [`Error::Parameter`].
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Mistake(pub String);

/// The message for a failure, and the exit status.
pub fn explain(error: &anyhow::Error) -> (String, u8) {
    match error.downcast_ref() {
        Some(Error::Parameter { name: "images" | "names" | "cues", .. }) => (error.to_string(), 2),
        Some(Error::Parameter { name, problem }) => (format!("--{}: {problem}", name.replace('_', "-")), 2),
        _ => (format!("{error:#}"), if error.is::<Mistake>() { 2 } else { 1 }),
    }
}
