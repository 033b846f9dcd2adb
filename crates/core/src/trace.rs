//! A recall recorded sweep by sweep.

use sparsefield_base::{Bitmap, Pose, Result, Workers, limits, require};

use crate::catalog::Catalog;
use crate::dynamics::settle_one;
use crate::engine::Engine;
use crate::options::{Options, Update};
use crate::order::Shuffle;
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

/// An update of a single neuron that changed it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Step {
    /// The sweep that it was part of, from 1.
    pub sweep: usize,
    /// The neuron.
    pub neuron: usize,
    /// The state after it.
    pub state: Bitmap,
}

impl Trace {
    /// The same recall, one changed neuron at a time. `options` are those that it was made with.
    pub fn steps(&self, options: &Options) -> Result<Vec<Step>> {
        require(options.update != Update::Sync, "steps", || {
            "single neurons take turns only in async and random updates".into()
        })?;
        let Some(mut state) = self.states.first().cloned() else { return Ok(Vec::new()) };
        let neurons = state.layout().neurons();
        let count: usize = self.states.windows(2).map(|pair| pair[0].distance(&pair[1])).sum();
        let most = limits::TRACED_BITS / neurons - 1;
        require(count <= most, "steps", || {
            format!("a trace of this size keeps at most {most}, not {count}")
        })?;
        let (mut shuffle, in_rows) = (Shuffle::new(options, 0, neurons), Vec::from_iter(0..neurons));
        let mut steps = Vec::with_capacity(count);
        for (sweep, after) in self.states.iter().enumerate().skip(1) {
            for &neuron in shuffle.as_mut().map_or(&in_rows[..], Shuffle::draw) {
                if state.get(neuron) != after.get(neuron) {
                    state.flip(neuron);
                    steps.push(Step { sweep, neuron, state: state.clone() });
                }
            }
        }
        Ok(steps)
    }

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
