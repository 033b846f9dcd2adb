//! A neuron's rule as a count of bits: the arithmetic of the kernels and of exported circuits.
//!
//! Write each weight as a sum of signed parts, and let a part's term be 1 when the source agrees
//! with its sign. If the parts' magnitudes add up to `total`, the field is `bias + 2·count − total`,
//! where `count` is the weighted number of terms that are 1. So the neuron fires when `count`
//! reaches a threshold.

/// The count at which a neuron fires, and the most that it can count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Threshold {
    pub(crate) fires_at: u32,
    pub(crate) total: u32,
}

impl Threshold {
    /// For a neuron with this bias, whose terms are worth `total` together, which is below 2³⁰.
    pub fn new(total: u32, bias: i16) -> Self {
        let fires_at = (Self::doubled(total, bias) >> 1).clamp(0, total as i32 + 1) as u32;
        Self { fires_at, total }
    }

    /// Half of this, rounded down, is the count at which a neuron fires.
    pub(crate) fn doubled(total: u32, bias: i16) -> i32 {
        total as i32 - i32::from(bias) + 1
    }

    /// The least count that makes the neuron dark.
    pub fn fires_at(self) -> u32 {
        self.fires_at
    }

    /// Whether the neuron is dark, if its bias outweighs all its links.
    pub fn constant(self) -> Option<bool> {
        (self.fires_at == 0 || self.fires_at > self.total).then_some(self.fires_at == 0)
    }
}

/// A weight as `plus − minus` with the fewest set bits in all: 7 is 8 − 1.
pub fn signed_digits(weight: i32) -> [u32; 2] {
    let magnitude = weight.unsigned_abs();
    let (half, one_and_a_half) = (magnitude >> 1, magnitude + (magnitude >> 1));
    let differing = half ^ one_and_a_half;
    let (mut added, mut taken) = (one_and_a_half & differing, half & differing);
    if magnitude.count_ones() <= differing.count_ones() {
        (added, taken) = (magnitude, 0);
    }
    if weight < 0 { [taken, added] } else { [added, taken] }
}
