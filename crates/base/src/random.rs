//! Seeded random streams that are the same on every machine.

use rand_xoshiro::rand_core::{Rng, SeedableRng};
use rand_xoshiro::{SplitMix64, Xoshiro256PlusPlus};

/// What a stream is for. One seed gives unrelated streams for different purposes, so that noise
/// never repeats the random pattern that it is laid on.
#[derive(Clone, Copy, Debug)]
pub enum Purpose {
    /// Generating a topology.
    Topology,
    /// Choosing links during training.
    Wiring,
    /// The cues on which the trainer tries its own work.
    Rehearsal,
    /// Damaging a cue.
    Damage,
    /// Making random patterns.
    Pattern,
    /// Updating at a temperature.
    Heat,
    /// Choosing the neurons that fail.
    Failure,
    /// Choosing which way to shift or turn a cue.
    Direction,
    /// Standing in for unknown pixels.
    Filler,
    /// Updating in a random order.
    Order,
}

/// A xoshiro256++ stream. Ranges and shuffles are derived here from its raw output, so no library
/// upgrade can change what a seed gives.
#[derive(Clone, Debug)]
pub struct Random(Xoshiro256PlusPlus);

impl Random {
    /// The stream for one item of a job. Giving each item its own keeps results independent of the
    /// thread count.
    pub fn new(seed: u64, purpose: Purpose, item: usize) -> Self {
        let mix = |value| SplitMix64::seed_from_u64(value).next_u64();
        Self(Xoshiro256PlusPlus::seed_from_u64(mix(mix(seed) ^ purpose as u64) ^ item as u64))
    }

    /// 64 fair bits.
    #[inline]
    pub fn word(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// A number in `0..bound`.
    #[inline]
    pub fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.word()) * bound as u128) >> 64) as usize
    }

    /// A number in `[0, 1)`.
    #[inline]
    pub fn unit(&mut self) -> f64 {
        (self.word() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// 64 bits, each set with the given probability.
    ///
    /// Each bit stands for a uniform number, compared with the probability one binary digit at a
    /// time. About eight digits decide all 64.
    #[inline(always)]
    pub fn coins(&mut self, probability: f64) -> u64 {
        let (mut heads, mut undecided, mut rest) = (0, u64::MAX, probability);
        while undecided != 0 && rest > 0.0 {
            let decided = undecided & self.word();
            undecided &= !decided;
            rest *= 2.0;
            if rest >= 1.0 {
                rest -= 1.0;
                heads |= decided;
            }
        }
        heads
    }

    /// Puts `items` in random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}
