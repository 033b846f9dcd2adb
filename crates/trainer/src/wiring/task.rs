//! What one run of the descent is asked, and what it answers.

use crate::tuning::{MUTUAL, QUICK, READOUT, THOROUGH};

/// How hard to search.
#[derive(Clone, Copy)]
pub(crate) struct Effort {
    /// Scans of the pool.
    pub rounds: usize,
    /// Passes over the links after each scan.
    pub passes: usize,
    /// Times in each round that a few links are dropped and chosen again, to leave a local minimum.
    pub kicks: usize,
    /// The price of a link from a frail source that listens back.
    pub mutual_price: f32,
    /// Whether every neuron's weights will be corrected afterwards. If not, the search itself must
    /// avoid narrow margins.
    pub corrects_all: bool,
    /// Whether a neuron may take a bias.
    pub is_biased: bool,
    /// What a link that a neuron already has is worth, beyond its fit.
    pub loyalty: f32,
    /// The price of a link as long as the frame's diagonal.
    pub length_price: f32,
}

impl Effort {
    pub fn quick() -> Self {
        let (rounds, passes, kicks) = QUICK;
        Self {
            rounds,
            passes,
            kicks,
            mutual_price: MUTUAL.0,
            corrects_all: false,
            is_biased: false,
            loyalty: 0.0,
            length_price: 0.0,
        }
    }

    pub fn readout() -> Self {
        let (rounds, passes, kicks) = READOUT;
        Self { rounds, passes, kicks, ..Self::quick() }
    }

    pub fn thorough() -> Self {
        let (rounds, passes, kicks) = THOROUGH;
        Self {
            rounds,
            passes,
            kicks,
            mutual_price: MUTUAL.1,
            corrects_all: true,
            is_biased: true,
            ..Self::quick()
        }
    }
}

/// What went wrong at one neuron in real recalls.
#[derive(Clone, Debug, Default)]
pub(crate) struct Trouble {
    /// An image each time that the neuron was wrong in it.
    pub images: Vec<u32>,
    /// Sources that were wrong along with it.
    pub suspects: Vec<u32>,
}

/// A link from some member of a class.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Pick {
    pub class: u32,
    pub sign: i8,
}

/// Links and a bias, and how they fare.
#[derive(Clone, Debug, Default)]
pub(super) struct Choice {
    pub picks: Vec<Pick>,
    pub bias: i16,
    /// The mean loss over the clean images.
    pub loss: f32,
    pub is_stable: bool,
}

/// Neurons of one kin that choose their links together. The choice is made for the first.
#[derive(Clone, Debug, Default)]
pub(super) struct Cohort {
    pub neurons: Vec<u32>,
    pub choice: Choice,
    pub trouble: Trouble,
}

impl Cohort {
    pub fn own(&self) -> usize {
        self.neurons[0] as usize
    }
}
