//! Evaluating one neuron of a circuit in every lane.

use fearless_simd::Simd;

use super::adder::{Counter, GROUP, NARROW};
use super::lanes::Lanes;
use super::prefetch::{PREFETCHES, prefetch};
use super::terms::{Inputs, Terms};

/// Powers of two in the signed-digit form of an `i8`.
pub(super) const DIGITS: usize = 8;

/// The cheapest way to evaluate every neuron of a circuit.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Shape {
    /// Each is a majority of seven.
    Seven,
    /// Each has this many terms, all worth one.
    Unit(usize),
    /// Each has a [`Gate`].
    Weighted,
}

/// Where a neuron's terms are, and how they divide among the powers of two.
#[derive(Clone, Copy)]
pub(super) struct Gate {
    pub first_term: u32,
    /// Terms for each power of two, in groups. They are stored from the highest power down.
    pub groups: [u16; DIGITS],
    /// The powers of two up to the highest in use.
    pub digits: u8,
    /// Whether its counter needs more than [`NARROW`] bits.
    pub wide: bool,
}

/// A circuit's arrays, looked up once for a whole sweep.
#[derive(Clone, Copy)]
pub(super) struct Gates<'a> {
    pub terms: &'a Terms,
    pub gates: &'a [Gate],
    /// For each neuron, the bits of its counter's starting value, each spread over a byte.
    pub starts: &'a [u8],
    pub upcoming: &'a [[u32; PREFETCHES]],
}

impl Gates<'_> {
    /// The next state of `neuron` in every lane. `shape` and `P` are this circuit's own, passed in
    /// as constants so that the choice between them is made outside the loop over neurons.
    #[inline(always)]
    pub fn fires<S: Simd, V: Lanes<S>, const P: usize>(
        self,
        simd: S,
        shape: Shape,
        state: &[u64],
        neuron: usize,
    ) -> V {
        let inputs = self.terms.over::<S, V>(simd, state);
        for &source in &self.upcoming[neuron] {
            prefetch(state.as_ptr().wrapping_add(source as usize * V::LEN));
        }
        match shape {
            Shape::Seven => inputs.majority_of_seven(neuron),
            Shape::Unit(width) => {
                let mut counter = start::<S, V, P>(simd, &self.starts[neuron * P..]);
                inputs.part(neuron * width, width).add_to(&mut counter);
                counter.fires()
            }
            Shape::Weighted => {
                let (gate, bits) = (&self.gates[neuron], &self.starts[neuron * (P + DIGITS)..]);
                if P > NARROW && gate.wide {
                    weighted::<S, V, P>(simd, gate, bits, inputs)
                } else {
                    weighted::<S, V, NARROW>(simd, gate, bits, inputs)
                }
            }
        }
    }
}

#[inline(always)]
fn weighted<S: Simd, V: Lanes<S>, const P: usize>(
    simd: S,
    gate: &Gate,
    start_bits: &[u8],
    inputs: Inputs<S, V>,
) -> V {
    let (low, high) = start_bits.split_at(gate.digits.into());
    let (mut counter, mut first) = (start::<S, V, P>(simd, high), gate.first_term as usize);
    for digit in (0..low.len()).rev() {
        let count = usize::from(gate.groups[digit]) * GROUP;
        counter.double(V::filled(simd, low[digit]));
        inputs.part(first, count).add_to(&mut counter);
        first += count;
    }
    counter.fires()
}

#[inline(always)]
fn start<S: Simd, V: Lanes<S>, const P: usize>(simd: S, bits: &[u8]) -> Counter<V, P> {
    let bits = &bits[..P];
    Counter::new(
        #[inline(always)]
        |plane| V::filled(simd, bits[plane]),
    )
}
