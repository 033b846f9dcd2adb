//! Which neurons a sweep must visit. One whose inputs have not changed would not change either, so
//! the last sweeps of a recall touch only a few.

use sparsefield_topology::Topology;

use crate::Model;

/// The links turned round: for each neuron, those that listen to it.
pub(crate) struct FanOut {
    ends: Vec<u32>,
    listeners: Vec<u32>,
}

impl FanOut {
    pub fn new(topology: &Topology) -> Self {
        let mut ends = vec![0; topology.size().pixels() + 2];
        topology.sources().iter().for_each(|&source| ends[source as usize + 2] += 1);
        (1..ends.len()).for_each(|index| ends[index] += ends[index - 1]);
        let mut listeners = vec![0; topology.sources().len()];
        for (neuron, row) in (0..).zip(topology.rows()) {
            for &source in row {
                let end = &mut ends[source as usize + 1];
                listeners[*end as usize] = neuron;
                *end += 1;
            }
        }
        Self { ends, listeners }
    }

    #[inline]
    pub fn of(&self, neuron: usize) -> &[u32] {
        &self.listeners[self.ends[neuron] as usize..self.ends[neuron + 1] as usize]
    }
}

/// The neurons that changed in the last sweep, and those that listen to them.
pub(crate) struct Frontier {
    stale: Vec<u64>,
    /// No neuron in an earlier word is still due in this sweep.
    word: usize,
    /// The neurons of that word that this sweep has not passed yet.
    ahead: u64,
}

impl Frontier {
    /// The frontier after the `count` neurons in `changed` have changed, unless it would reach more than one neuron in
    /// `sparsity`, in which case a full sweep is faster.
    pub fn after(
        model: &Model,
        count: usize,
        changed: impl Iterator<Item = usize>,
        sparsity: usize,
    ) -> Option<Self> {
        let neurons = model.biases().len();
        if count * model.topology().links() * sparsity > neurons {
            return None;
        }
        let mut frontier = Self { stale: vec![0; neurons.div_ceil(64)], word: 0, ahead: u64::MAX };
        for neuron in changed {
            frontier.stale[neuron / 64] |= 1 << (neuron % 64);
            frontier.add_listeners(model, neuron);
        }
        Some(frontier)
    }

    /// Adds those who listen to `neuron`. An `async` sweep does this as it goes.
    #[inline]
    pub fn add_listeners(&mut self, model: &Model, neuron: usize) {
        for &listener in model.fan_out().of(neuron) {
            self.stale[listener as usize / 64] |= 1 << (listener % 64);
        }
    }
}

impl Iterator for Frontier {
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
