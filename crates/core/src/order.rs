//! The random order of updates.

use sparsefield_base::{Purpose, Random};

use crate::options::{Options, Update};

/// One cue's orders. They depend on the seed and on the cue's place in its series alone.
pub(crate) struct Shuffle {
    random: Random,
    order: Vec<usize>,
}

impl Shuffle {
    /// For the cue at `index` of a batch. There is none for a fixed order.
    pub fn new(options: &Options, index: usize, neurons: usize) -> Option<Self> {
        (options.update == Update::Random).then(|| Self {
            random: Random::new(options.seed, Purpose::Order, options.first_cue + index),
            order: (0..neurons).collect(),
        })
    }

    /// Every neuron once, for the next sweep.
    pub fn draw(&mut self) -> &[usize] {
        self.random.shuffle(&mut self.order);
        &self.order
    }
}
