//! Evaluating one neuron of a circuit in every lane.

use fearless_simd::Simd;

use super::adder::{Counter, GROUP, NARROW, majority_of_seven};
use super::lanes::Lanes;
use super::prefetch::{PREFETCHES, prefetch};

/// Powers of two in the signed-digit form of an `i8`.
pub(crate) const DIGITS: usize = 8;

/// The cheapest way to evaluate every neuron of a circuit.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Shape {
    /// Each is a majority of seven.
    Seven,
    /// Each has this many terms, all worth one.
    Unit(usize),
    /// Each has a [`Gate`].
    Weighted,
}

/// One input of an adder, in the form that takes the fewest instructions to fetch.
#[derive(Clone, Copy)]
#[repr(C, packed)]
pub(crate) struct Term {
    /// The source neuron, times eight: scaled by an addressing mode, that finds its vector.
    source_bytes: u32,
    /// All ones if the source counts when it is light, and all zeros if when it is dark.
    invert: u8,
}

impl Term {
    pub fn new(source: usize, negative: bool, neurons: usize) -> Self {
        assert!(source <= neurons, "sources are read unchecked");
        Self { source_bytes: 8 * source as u32, invert: u8::from(negative).wrapping_neg() }
    }

    /// Padding. The state has one more neuron, which is always light, for it to point at.
    pub fn nothing(neurons: usize) -> Self {
        Self::new(neurons, false, neurons)
    }
}

/// Where a neuron's terms are, and how they divide among the powers of two.
#[derive(Clone, Copy)]
pub(crate) struct Gate {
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
pub(crate) struct Gates<'a> {
    /// All made for as many neurons as `upcoming` has entries.
    pub terms: &'a [Term],
    pub sevens: &'a [[Term; 7]],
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
        assert!(state.len() >= (self.upcoming.len() + 1) * V::LEN);
        // A closure takes an attribute only as an argument.
        let term = std::convert::identity(
            #[inline(always)]
            |term: &Term| {
                // SAFETY: `Term::new` makes `source_bytes` eight times a source no greater than the
                // number of neurons, so this is the aligned start of that source's `V::LEN` words, and
                // the assertion above shows that they lie within the state.
                #[allow(unsafe_code)]
                let source = unsafe {
                    std::slice::from_raw_parts(
                        state.as_ptr().byte_add(term.source_bytes as usize * V::LEN),
                        V::LEN,
                    )
                };
                V::from_slice(simd, source) ^ V::filled(simd, term.invert)
            },
        );
        for &source in &self.upcoming[neuron] {
            prefetch(state.as_ptr().wrapping_add(source as usize * V::LEN));
        }
        match shape {
            Shape::Seven => majority_of_seven(&self.sevens[neuron], term),
            Shape::Unit(width) => {
                let mut counter = start::<S, V, P>(simd, &self.starts[neuron * P..]);
                counter.add(&self.terms[neuron * width..][..width], term);
                counter.fires()
            }
            Shape::Weighted => {
                let (gate, bits) = (&self.gates[neuron], &self.starts[neuron * (P + DIGITS)..]);
                if P > NARROW && gate.wide {
                    self.weighted::<S, V, P>(simd, gate, bits, term)
                } else {
                    self.weighted::<S, V, NARROW>(simd, gate, bits, term)
                }
            }
        }
    }

    #[inline(always)]
    fn weighted<S: Simd, V: Lanes<S>, const P: usize>(
        self,
        simd: S,
        gate: &Gate,
        start_bits: &[u8],
        term: impl Fn(&Term) -> V + Copy,
    ) -> V {
        let (low, high) = start_bits.split_at(gate.digits.into());
        let (mut counter, mut terms) =
            (start::<S, V, P>(simd, high), &self.terms[gate.first_term as usize..]);
        for digit in (0..low.len()).rev() {
            let (column, rest) = terms.split_at(usize::from(gate.groups[digit]) * GROUP);
            counter.double(V::filled(simd, low[digit]));
            counter.add(column, term);
            terms = rest;
        }
        counter.fires()
    }
}

#[inline(always)]
fn start<S: Simd, V: Lanes<S>, const P: usize>(simd: S, bits: &[u8]) -> Counter<V, P> {
    let bits = &bits[..P];
    Counter::new(
        #[inline(always)]
        |plane| V::filled(simd, bits[plane]),
    )
}
