//! A recall recorded sweep by sweep.

use sparsefield_base::{Bitmap, Pose, Result, Workers, limits, require};

use crate::catalog::Catalog;
use crate::dynamics::settle_one;
use crate::engine::Engine;
use crate::options::Options;
use crate::outcome::Outcome;

/// Every state that one recall went through.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Trace {
    /// The cue, once aligned and filled in, and then the state after each sweep.
    pub states: Vec<Bitmap>,
    /// How the recall ended.
    pub outcome: Outcome,
    /// The pose in which the cue was found, if alignment was asked for.
    pub pose: Option<Pose>,
}

impl Trace {
    pub(crate) fn record(
        engine: &dyn Engine,
        first: Bitmap,
        pose: Option<Pose>,
        options: &Options,
        catalog: &Catalog,
        workers: Workers,
    ) -> Result<Self> {
        let most = limits::TRACED_BITS / first.layout().neurons() - 1;
        let has_room = |sweeps: usize| {
            require(sweeps <= most, "sweeps", || format!("a trace of this size keeps at most {most}"))
        };
        // At a temperature, every sweep will run.
        has_room(if options.temperature > 0.0 { options.sweeps as usize } else { 0 })?;
        let mut states = vec![first.clone()];
        let keep = |state: &Bitmap| has_room(states.len()).map(|()| states.push(state.clone()));
        let outcome =
            settle_one(&mut *engine.start(first, options, workers)?, 0, options, catalog, workers, keep)?;
        Ok(Self { states, outcome, pose })
    }
}
