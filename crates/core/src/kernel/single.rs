//! One cue in a sparse network: routed sweeps while much is changing, then neuron by neuron.

use sparsefield_base::{Bitmap, Result, Workers};

use super::compiled::Compiled;
use super::frontier::Frontier;
use super::routed::Routed;
use crate::dynamics::Run;
use crate::level::Level;
use crate::matrix::Rows;
use crate::options::Update;

/// A routed sweep costs about as much as visiting one neuron in this many.
const ROUTED_ADVANTAGE: usize = 24;

pub(crate) struct Single<'a> {
    compiled: &'a Compiled,
    /// Only for `sync` updates.
    routed: Option<&'a Routed>,
    rows: Rows<'a>,
    level: Level,
    state: Bitmap,
    /// The state again, a byte to each neuron. Routed sweeps leave it empty until it is needed.
    spins: Vec<i8>,
    /// The state before the last sweep, if the only changes since are that sweep's.
    previous: Option<Bitmap>,
}

impl<'a> Single<'a> {
    pub fn new(compiled: &'a Compiled, routed: Option<&'a Routed>, cue: Bitmap, level: Level) -> Self {
        Self {
            compiled,
            routed,
            rows: compiled.matrix.rows(),
            level,
            state: cue,
            spins: Vec::new(),
            previous: None,
        }
    }

    fn unpack(&mut self) {
        if self.spins.is_empty() {
            self.spins = self.state.spins();
        }
    }

    /// Updates the neurons of the frontier, or all of them if there is none.
    fn visit(&mut self, update: Update, mut frontier: Option<Frontier>) {
        self.unpack();
        let (rows, mut everyone) = (self.rows, 0..self.spins.len());
        let mut seen = std::mem::take(&mut self.spins);
        while let Some(neuron) = frontier.as_mut().map_or_else(|| everyone.next(), Frontier::next) {
            let fires = rows.input(neuron, &seen) + i32::from(rows.biases[neuron]) >= 0;
            let flips = fires != (seen[neuron] > 0);
            self.state.flip_if(neuron, flips);
            if update == Update::Async {
                seen[neuron] = 2 * i8::from(fires) - 1;
                if let Some(frontier) = &mut frontier
                    && flips
                {
                    frontier.add_listeners(neuron);
                }
            }
        }
        if update == Update::Async {
            self.spins = seen;
        }
    }
}

impl Run for Single<'_> {
    fn state(&self) -> &Bitmap {
        &self.state
    }

    fn field(&mut self, neuron: usize) -> i32 {
        self.unpack();
        self.rows.input(neuron, &self.spins) + i32::from(self.rows.biases[neuron])
    }

    fn flip(&mut self, neuron: usize) {
        self.unpack();
        self.state.flip(neuron);
        self.spins[neuron] = -self.spins[neuron];
        self.previous = None;
    }

    fn sweep(&mut self, update: Update, workers: Workers) -> Result<()> {
        let mut frontier = None;
        if let Some(previous) = self.previous.replace(self.state.clone()) {
            let changed = previous.combine(&self.state, |a, b| a ^ b);
            let sparsity = if self.routed.is_some() { ROUTED_ADVANTAGE } else { 1 };
            frontier =
                self.compiled.frontier(changed.count_dark(), changed.dark_pixels(), sparsity, workers)?;
        }
        match self.routed {
            Some(routed) if frontier.is_none() => {
                (self.state, self.spins) = (routed.sweep(&self.state, self.level)?, Vec::new())
            }
            _ => self.visit(update, frontier),
        }
        Ok(())
    }
}
