//! One cue in a sparse network: routed sweeps while much is changing, then neuron by neuron.

use fearless_simd::dispatch;
use sparsefield_base::{Bitmap, Result, Workers, distance};

use super::compiled::Compiled;
use super::frontier::Frontier;
use super::routed::Routed;
use super::scalar;
use crate::dynamics::Run;
use crate::isa::{InstructionSet, simd};
use crate::options::Update;

/// A routed sweep costs about as much as visiting one neuron in this many, and a scalar one, in
/// which the visits come in order, as one in so many.
const ROUTED_ADVANTAGE: usize = 48;
const SCALAR_ADVANTAGE: usize = 3;
/// Most recalls end within this many sweeps, and would not repay finding each neuron's listeners.
const SHORT_RECALL: u32 = 10;
/// A gathered sweep costs about as much as this many routed ones.
pub(crate) const FEWEST_TO_GATHER: usize = 8;

pub(crate) struct Single<'a> {
    compiled: &'a Compiled,
    routed: Option<&'a Routed>,
    isa: InstructionSet,
    state: Bitmap,
    /// The state before the last sweep.
    previous: Option<Bitmap>,
    /// The state after the next, if [`Self::look_ahead`] has found it.
    next: Option<Bitmap>,
    sweeps: u32,
}

impl<'a> Single<'a> {
    pub fn new(compiled: &'a Compiled, routed: Option<&'a Routed>, cue: Bitmap, isa: InstructionSet) -> Self {
        Self { compiled, routed, isa, state: cue, previous: None, next: None, sweeps: 0 }
    }

    /// Makes the next plain `sync` sweep of these runs in one pass, if enough of them need a full one.
    pub fn look_ahead(runs: &mut [&mut Self], routed: &Routed, isa: InstructionSet) -> Result<()> {
        if runs.iter().filter(|run| run.few_changes().is_none()).count() >= FEWEST_TO_GATHER {
            let states = routed.sweep_together(&Vec::from_iter(runs.iter().map(|run| &run.state)), isa)?;
            runs.iter_mut().zip(states).for_each(|(run, state)| run.next = Some(state));
        }
        Ok(())
    }

    /// The state before the last sweep, if that changed so little that a full one would be wasteful.
    fn few_changes(&self) -> Option<&Bitmap> {
        let sparsity = if self.routed.is_some() { ROUTED_ADVANTAGE } else { SCALAR_ADVANTAGE };
        let previous =
            self.previous.as_ref().filter(|_| self.compiled.has_fan_out() || self.sweeps >= SHORT_RECALL)?;
        let changes = dispatch!(simd(self.isa), _ => distance(previous.bytes(), self.state.bytes()));
        (changes <= self.compiled.few(sparsity)).then_some(previous)
    }

    fn swept(&mut self, update: Update, jolts: Option<&[i32]>, workers: Workers) -> Result<Bitmap> {
        let mut frontier = None;
        if let Some(previous) = self.few_changes().filter(|_| jolts.is_none()) {
            let changed = previous.combine(&self.state, |a, b| a ^ b);
            frontier = Some(Frontier::after(self.compiled.fan_out(workers)?, changed.dark_pixels()));
        } else if let Some(routed) = self.routed {
            match routed.sweep(&self.state, update, jolts, self.isa)? {
                Some(next) => return Ok(next),
                // Once it has given up on a cue, it would do so again.
                None => self.routed = None,
            }
        }
        Ok(scalar::sweep(self.compiled.matrix.rows(), &self.state, update, jolts, frontier))
    }
}

impl Run for Single<'_> {
    fn state(&self) -> &Bitmap {
        &self.state
    }

    fn sweep(&mut self, update: Update, jolts: Option<&[i32]>, workers: Workers) -> Result<()> {
        let next = self.next.take().map_or_else(|| self.swept(update, jolts, workers), Ok)?;
        self.previous = Some(std::mem::replace(&mut self.state, next));
        self.sweeps += 1;
        Ok(())
    }

    fn visit(&mut self, order: &[usize], jolts: Option<&[i32]>, _: Workers) -> Result<()> {
        (self.state, self.previous) =
            (scalar::visit(self.compiled.matrix.rows(), &self.state, order, jolts), None);
        Ok(())
    }

    fn field_scale(&self) -> f64 {
        self.compiled.field_scale()
    }
}
