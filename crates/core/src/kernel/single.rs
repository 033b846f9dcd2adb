//! One cue in a sparse network: routed sweeps while much is changing, then neuron by neuron.

use fearless_simd::dispatch;
use sparsefield_base::{Bitmap, Result, Workers};

use super::compiled::Compiled;
use super::routed::Routed;
use super::scalar;
use crate::dynamics::Run;
use crate::level::{Level, simd};
use crate::options::Update;

/// A routed sweep costs about as much as visiting one neuron in this many, and a scalar one, in
/// which the visits come in order, as one in so many.
const ROUTED_ADVANTAGE: usize = 48;
const SCALAR_ADVANTAGE: usize = 3;
/// Most recalls end within this many sweeps, and would not repay finding each neuron's listeners.
const SHORT_RECALL: u32 = 6;

pub(crate) struct Single<'a> {
    compiled: &'a Compiled,
    routed: Option<&'a Routed>,
    level: Level,
    state: Bitmap,
    /// The state before the last sweep.
    previous: Option<Bitmap>,
    sweeps: u32,
}

impl<'a> Single<'a> {
    pub fn new(compiled: &'a Compiled, routed: Option<&'a Routed>, cue: Bitmap, level: Level) -> Self {
        Self { compiled, routed, level, state: cue, previous: None, sweeps: 0 }
    }
}

impl Run for Single<'_> {
    fn state(&self) -> &Bitmap {
        &self.state
    }

    fn sweep(&mut self, update: Update, jolts: Option<&[i32]>, workers: Workers) -> Result<()> {
        let mut frontier = None;
        if let Some(previous) = &self.previous
            && jolts.is_none()
            && (self.compiled.has_fan_out() || self.sweeps >= SHORT_RECALL)
        {
            let changed = previous.combine(&self.state, |a, b| a ^ b);
            let count = dispatch!(simd(self.level), _ => changed.count_dark());
            let sparsity = if self.routed.is_some() { ROUTED_ADVANTAGE } else { SCALAR_ADVANTAGE };
            frontier = self.compiled.frontier(count, changed.dark_pixels(), sparsity, workers)?;
        }
        let mut next = None;
        if let Some(routed) = self.routed.filter(|_| frontier.is_none()) {
            next = routed.sweep(&self.state, update, jolts, self.level)?;
            // Once it has given up on a cue, it would do so again.
            self.routed = next.is_some().then_some(routed);
        }
        let rows = self.compiled.matrix.rows();
        let next = next.unwrap_or_else(|| scalar::sweep(rows, &self.state, update, jolts, frontier));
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
