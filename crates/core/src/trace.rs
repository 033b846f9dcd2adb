//! A recall recorded sweep by sweep.

use sparsefield_base::{Bitmap, Pose, Result, Workers};

use crate::{Network, Options, Outcome, dynamics};

/// Every state that one recall went through.
#[derive(Clone, Debug, PartialEq)]
pub struct Trace {
    /// The cue, once aligned and filled in, and then the state after each sweep.
    pub states: Vec<Bitmap>,
    /// How the recall ended.
    pub outcome: Outcome,
    /// The pose in which the cue was found, if alignment was asked for.
    pub pose: Option<Pose>,
}

impl Trace {
    pub(crate) fn record<N: Network + ?Sized>(
        network: &N,
        first: Bitmap,
        pose: Option<Pose>,
        options: &Options,
        workers: Workers,
    ) -> Result<Self> {
        let mut states = vec![first.clone()];
        let (_, outcome) =
            dynamics::settle_one(network, first, 0, options, workers, |state| states.push(state.clone()))?;
        Ok(Self { states, outcome, pose })
    }
}
