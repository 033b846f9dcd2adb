//! Which neurons a sweep must visit. One whose inputs have not changed would not change either, so
//! the last sweeps of a recall touch only a few.

use sparsefield_base::{Result, Workers};

use crate::matrix::Rows;

/// The links turned round: for each neuron, those that listen to it.
pub(crate) struct FanOut {
    ends: Vec<u32>,
    listeners: Vec<u32>,
}

impl FanOut {
    pub fn new(rows: Rows, workers: Workers) -> Result<Self> {
        let mut ends = vec![0; rows.neurons() + 2];
        workers.each("preparing", 0..rows.neurons(), |neuron| {
            rows.sources_of(neuron).for_each(|source| ends[source + 2] += 1)
        })?;
        (1..ends.len()).for_each(|index| ends[index] += ends[index - 1]);
        let mut listeners = vec![0; rows.weights.len()];
        workers.each("preparing", 0..rows.neurons(), |neuron| {
            rows.sources_of(neuron).for_each(|source| {
                listeners[ends[source + 1] as usize] = neuron as u32;
                ends[source + 1] += 1;
            });
        })?;
        Ok(Self { ends, listeners })
    }

    #[inline]
    pub fn of(&self, neuron: usize) -> &[u32] {
        &self.listeners[self.ends[neuron] as usize..self.ends[neuron + 1] as usize]
    }
}

/// The neurons that changed in the last sweep, and those that listen to them.
pub(crate) struct Frontier<'a> {
    fan_out: &'a FanOut,
    stale: Vec<u64>,
    /// No neuron in an earlier word is still due in this sweep.
    word: usize,
    /// The neurons of that word that this sweep has not passed yet.
    ahead: u64,
}

impl<'a> Frontier<'a> {
    pub fn after(fan_out: &'a FanOut, changed: impl Iterator<Item = usize>) -> Self {
        let neurons = fan_out.ends.len() - 2;
        let mut frontier = Self { fan_out, stale: vec![0; neurons.div_ceil(64)], word: 0, ahead: u64::MAX };
        for neuron in changed {
            frontier.stale[neuron / 64] |= 1 << (neuron % 64);
            frontier.add_listeners(neuron);
        }
        frontier
    }

    /// Adds those who listen to `neuron`. An `async` sweep does this as it goes.
    #[inline]
    pub fn add_listeners(&mut self, neuron: usize) {
        for &listener in self.fan_out.of(neuron) {
            self.stale[listener as usize / 64] |= 1 << (listener % 64);
        }
    }
}

impl Iterator for Frontier<'_> {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        loop {
            let due = self.stale.get(self.word)? & self.ahead;
            if due != 0 {
                self.ahead = u64::MAX << due.trailing_zeros() << 1;
                return Some(self.word * 64 + due.trailing_zeros() as usize);
            }
            (self.word, self.ahead) = (self.word + 1, u64::MAX);
        }
    }
}
