//! The noise of updates at a temperature.
//!
//! A neuron with field `h` turns dark with probability `1 / (1 + exp(−2h / T))`. That is the chance
//! that `h + jolt ≥ 0`, where the jolt is logistic noise of scale `T / 2`, rounded down. So a sweep
//! at a temperature is an ordinary one with random biases, and every kernel stays in integers.
//!
//! `h` is on the textbook scale, so the jolts are multiplied by the network's scale of fields.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x16, i32x16, u64x8};
use sparsefield_base::{Purpose, Random};

use crate::isa::{InstructionSet, simd};
use crate::options::Options;

/// Jolts come in multiples of this, which is the widest vector of neurons.
pub(crate) const PADDING: usize = 512;
/// No field comes near this, and none overflows with it.
const LARGEST: f32 = (1 << 30) as f32;
/// `log2(1 + x)` from 0 to 1, by rising powers of `x`. It is good to 2 parts in 100,000.
const LOG2: [f32; 5] = [1.441_879, -0.708_859, 0.415_223, -0.193_486, 0.045_254];

/// One cue's jolts. They depend on the seed and on the cue's place in its series alone.
pub(crate) struct Heat {
    /// The four words of each of eight xoshiro256++ generators.
    state: [[u64; 8]; 4],
    /// From a binary logarithm of the odds to a jolt.
    scale: f32,
    isa: InstructionSet,
    jolts: Vec<[i32; 16]>,
}

impl Heat {
    /// For the cue at `index` of a batch. There is none at zero temperature.
    pub fn new(
        options: &Options,
        index: usize,
        neurons: usize,
        field_scale: impl Fn() -> f64,
    ) -> Option<Self> {
        (options.temperature > 0.0).then(|| {
            let mut random = Random::new(options.seed, Purpose::Heat, options.first_cue + index);
            Self {
                state: [[0; 8]; 4].map(|words| words.map(|_| random.word())),
                scale: (options.temperature * field_scale() / 2.0 * std::f64::consts::LN_2) as f32,
                isa: options.isa,
                jolts: vec![[0; 16]; neurons.next_multiple_of(PADDING) / 16],
            }
        })
    }

    /// A jolt for each neuron, for the next sweep.
    pub fn draw(&mut self) -> &[i32] {
        dispatch!(simd(self.isa), simd => self.refill(simd));
        self.jolts.as_flattened()
    }

    #[inline(always)]
    fn refill<S: Simd>(&mut self, simd: S) {
        let [mut a, mut b, mut c, mut d] = self.state.map(
            #[inline(always)]
            |words| u64x8::load_array(simd, words),
        );
        // Two short loops overlap more of their steps than one long one.
        for jolts in &mut self.jolts {
            *jolts = odds((rotated(a + d, 23) + a).bitcast()).into();
            let (ac, bd) = (a ^ c, b ^ d);
            (a, b, c, d) = (a ^ bd, b ^ ac, ac ^ (b << 17), rotated(bd, 45));
        }
        self.state = [a.into(), b.into(), c.into(), d.into()];
        for jolts in &mut self.jolts {
            *jolts = jolt(i32x16::load_array_ref(simd, jolts), self.scale).into();
        }
    }
}

#[inline(always)]
fn rotated<S: Simd>(words: u64x8<S>, bits: u32) -> u64x8<S> {
    words << bits | words >> (64 - bits)
}

/// The top bit of a draw is a sign, and the others are the chance of a still larger jolt. Returns the
/// bits of a float with that sign and the odds against. Only exactly rounded operations are used, so
/// every machine agrees.
#[inline(always)]
fn odds<S: Simd>(draws: i32x16<S>) -> i32x16<S> {
    let beyond: f32x16<S> = (draws & i32::MAX | 1).to_float();
    let odds: i32x16<S> = ((f32x16::splat(draws.simd, (1u64 << 32) as f32) - beyond) / beyond).bitcast();
    odds | draws & i32::MIN
}

#[inline(always)]
fn jolt<S: Simd>(odds: i32x16<S>, scale: f32) -> i32x16<S> {
    let exponent: f32x16<S> = ((odds >> 23 & 0xff) - 127).to_float();
    let x = (odds & 0x007f_ffff | 0x3f80_0000).bitcast::<f32x16<S>>() - 1.0;
    let ([a, b, c, d, e], square) = (LOG2, x * x);
    let logarithm = (exponent + x * a) + square * ((x * c + b) + square * (x * e + d));
    let size: i32x16<S> = (logarithm * scale).min(f32x16::splat(odds.simd, LARGEST)).to_int();
    // Rounding down takes −size to one less, which is its complement.
    size ^ odds >> 31
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn jolts_follow_the_logistic_law_into_its_tails() {
        for temperature in [1e-9, 0.7, 5.0, 3000.0] {
            let mut heat =
                Heat::new(&Options::default().with_temperature(temperature), 0, 1 << 20, || 1.0).unwrap();
            let (first, second) = (heat.draw().to_vec(), heat.draw().to_vec());
            let is_near = |found: usize, chance: f64| {
                let expected = chance * first.len() as f64;
                (found as f64 - expected).abs() <= 4.5 * (expected * (1.0 - chance)).sqrt() + 1e-6
            };
            for field in (-10..=10).map(|step| (f64::from(step) * temperature.max(2.0) / 2.0) as i32) {
                let fired = first.iter().filter(|&&jolt| field + jolt >= 0).count();
                let chance = 1.0 / (1.0 + (-2.0 * f64::from(field) / temperature).exp());
                assert!(is_near(fired, chance), "{fired} at a field of {field} and {temperature}");
            }
            // Neighbours, neurons a vector apart, and one neuron in two sweeps are independent.
            for others in [&first[1..], &first[16..], &second] {
                assert!(is_near(first.iter().zip(others).filter(|&(a, b)| a ^ b < 0).count(), 0.5));
            }
        }
    }
}
