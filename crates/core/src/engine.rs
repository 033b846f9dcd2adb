//! The stages of a recall, as each kind of network carries them out. They trust their arguments,
//! which [`Network`](crate::Network) has checked.

use sparsefield_base::{Bitmap, Layout, Result, Stack, Workers};

use crate::catalog::Catalog;
use crate::dynamics::Run;
use crate::options::Options;
use crate::outcome::Outcome;

pub(crate) trait Engine: Sync {
    fn layout(&self) -> Layout;

    /// The weighted sum of the inputs of each of `neurons`, without its bias. In `state`, a neuron is
    /// +1 or −1, or 0 if it is silent.
    fn inputs(&self, state: &[i8], neurons: &[usize], workers: Workers) -> Result<Vec<i32>>;

    fn bias(&self, neuron: usize) -> i32;

    /// Writes each neuron's field, bias included, in each of a few states.
    fn fields(&self, states: &[Bitmap], fields: &mut [i32], workers: Workers) -> Result<()> {
        one_by_one(self, states, fields, workers)
    }

    /// Puts the network in the state `cue`, to be swept one step at a time.
    fn start(&self, cue: Bitmap, options: &Options, workers: Workers) -> Result<Box<dyn Run + '_>>;

    /// Fills in the neurons that are light in `masks`: one mask, or one for each cue.
    fn fill(
        &self,
        cues: &Stack,
        masks: &Stack,
        options: &Options,
        workers: Workers,
    ) -> Result<Stack<'static>>;

    /// Sweeps each cue as it stands, and writes the final states to `images`. `catalog` labels each
    /// while it is still in the cache.
    fn settle(
        &self,
        cues: &Stack,
        options: &Options,
        catalog: &Catalog,
        workers: Workers,
        images: &mut [u8],
    ) -> Result<Vec<Outcome>>;
}

/// [`Engine::fields`], for any network.
pub(crate) fn one_by_one<E: Engine + ?Sized>(
    engine: &E,
    states: &[Bitmap],
    fields: &mut [i32],
    workers: Workers,
) -> Result<()> {
    let neurons = Vec::from_iter(0..engine.layout().neurons());
    for (state, fields) in states.iter().zip(fields.chunks_mut(neurons.len())) {
        let inputs = engine.inputs(&state.spins(), &neurons, workers)?;
        (0..fields.len()).for_each(|neuron| fields[neuron] = inputs[neuron] + engine.bias(neuron));
    }
    Ok(())
}

/// Keeps [`Network`](crate::Network) to this crate's types, and their engines out of sight.
pub trait HasEngine {
    fn engine(&self) -> Hidden<'_>;
}

pub struct Hidden<'a>(pub(crate) &'a dyn Engine);
