//! A model compiled for the batch kernel: for each neuron, the terms that it adds up.

// A closure takes an attribute only as an argument.
use std::convert::identity as inlined;

use fearless_simd::Simd;

use super::adder::{Counter, GROUP, Threshold, majority_of_seven};
use super::lanes::Lanes;
use super::prefetch::{PREFETCHES, prefetch, upcoming};
use crate::{Model, Network};

/// Powers of two in the signed-digit form of an `i8`.
const DIGITS: usize = 8;

/// One input of an adder, in the form that takes the fewest instructions to fetch.
#[derive(Clone, Copy)]
#[repr(C, packed)]
struct Term {
    /// The source neuron, times eight: scaled by an addressing mode, that finds its vector.
    source_bytes: u32,
    /// All ones if the source counts when it is light, and all zeros if when it is dark.
    invert: u8,
}

/// Where a neuron's terms are, and how they divide among the powers of two.
#[derive(Clone, Copy)]
struct Gate {
    first_term: u32,
    /// Terms for each power of two, in groups. They are stored from the highest power down.
    groups: [u16; DIGITS],
    highest: u32,
}

/// The cheapest way to evaluate every neuron of a circuit.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Shape {
    /// Each is a majority of seven.
    Seven,
    /// Each has this many terms, all worth one.
    Unit(usize),
    Weighted,
}

pub(crate) struct Circuit {
    neurons: usize,
    terms: Vec<Term>,
    gates: Vec<Gate>,
    /// For each neuron, the bits of its counter's starting value, each spread over a byte.
    starts: Vec<u8>,
    upcoming: Vec<[u32; PREFETCHES]>,
    pub shape: Shape,
    pub planes: usize,
}

impl Circuit {
    pub fn new(model: &Model) -> Self {
        let (neurons, links) = (model.size().pixels(), model.topology().links());
        let total = |neuron| {
            model
                .weights_of(neuron)
                .iter()
                .map(|&weight| {
                    let (plus, minus) = signed_digits(weight.into());
                    plus + minus
                })
                .sum()
        };
        let thresholds: Vec<_> =
            (0..neurons).map(|neuron| Threshold::new(total(neuron), model.biases()[neuron])).collect();
        let planes = thresholds.iter().map(|threshold| threshold.planes()).max().unwrap_or(0);
        let shape = if model.weights().iter().any(|weight| weight.unsigned_abs() > 1) {
            Shape::Weighted
        } else if links == 7 && thresholds.iter().all(|threshold| threshold.is_majority_of_seven()) {
            Shape::Seven
        } else {
            Shape::Unit(links.next_multiple_of(GROUP))
        };

        // The state has one more neuron, which is always light, for padding to point at.
        let nothing = Term { source_bytes: 8 * neurons as u32, invert: 0 };
        let term = |source: usize, negative: bool| {
            assert!(source < neurons, "the kernel reads sources unchecked");
            Term { source_bytes: 8 * source as u32, invert: u8::from(negative).wrapping_neg() }
        };
        let (mut terms, mut gates) =
            (Vec::with_capacity(neurons * links.next_multiple_of(GROUP)), Vec::new());
        let mut starts = Vec::new();
        for (neuron, threshold) in thresholds.iter().enumerate() {
            let start_bits = match shape {
                Shape::Seven => 0,
                Shape::Unit(_) => planes,
                Shape::Weighted => planes + DIGITS,
            };
            starts
                .extend((0..start_bits).map(|bit| (threshold.start(planes) >> bit & 1).wrapping_neg() as u8));
            if shape != Shape::Weighted {
                terms.extend(
                    model
                        .links_of(neuron)
                        .map(|(source, weight)| if weight == 0 { nothing } else { term(source, weight < 0) }),
                );
                if let Shape::Unit(width) = shape {
                    terms.resize((neuron + 1) * width, nothing);
                }
                continue;
            }
            let used = model
                .links_of(neuron)
                .map(|(_, weight)| signed_digits(weight))
                .fold(1, |used, (plus, minus)| used | plus | minus);
            let mut gate =
                Gate { first_term: terms.len() as u32, groups: [0; DIGITS], highest: used.ilog2() };
            for digit in (0..=gate.highest).rev() {
                let before = terms.len();
                for (source, weight) in model.links_of(neuron) {
                    let (plus, minus) = signed_digits(weight);
                    if (plus | minus) >> digit & 1 == 1 {
                        terms.push(term(source, minus >> digit & 1 == 1));
                    }
                }
                terms.resize(terms.len().next_multiple_of(GROUP), nothing);
                gate.groups[digit as usize] = ((terms.len() - before) / GROUP) as u16;
            }
            gates.push(gate);
        }
        Self { neurons, terms, gates, starts, upcoming: upcoming(model.topology()), shape, planes }
    }

    pub fn gates(&self) -> Gates<'_> {
        Gates {
            neurons: self.neurons,
            terms: &self.terms,
            sevens: self.terms.as_chunks().0,
            gates: &self.gates,
            starts: &self.starts,
            upcoming: &self.upcoming,
        }
    }
}

/// A circuit's arrays, looked up once for a whole sweep.
#[derive(Clone, Copy)]
pub(crate) struct Gates<'a> {
    neurons: usize,
    terms: &'a [Term],
    sevens: &'a [[Term; 7]],
    gates: &'a [Gate],
    starts: &'a [u8],
    upcoming: &'a [[u32; PREFETCHES]],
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
        assert!(state.len() >= (self.neurons + 1) * V::LEN);
        let term = inlined(
            #[inline(always)]
            |term: &Term| {
                // SAFETY: `Circuit::new` makes every `source_bytes` eight times a source of at most
                // `neurons`, so this is the aligned start of that source's `V::LEN` words, and the
                // assertion above shows that they lie within the state.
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
                let start = &self.starts[neuron * P..][..P];
                let mut counter = Counter::<V, P>::new(
                    #[inline(always)]
                    |plane| V::filled(simd, start[plane]),
                );
                counter.add(&self.terms[neuron * width..][..width], term);
                counter.fires()
            }
            Shape::Weighted => {
                let gate = &self.gates[neuron];
                let (low, high) =
                    self.starts[neuron * (P + DIGITS)..][..P + DIGITS].split_at(gate.highest as usize + 1);
                let mut counter = Counter::<V, P>::new(
                    #[inline(always)]
                    |plane| V::filled(simd, high[plane]),
                );
                let mut terms = &self.terms[gate.first_term as usize..];
                for digit in (0..low.len()).rev() {
                    let (column, rest) = terms.split_at(usize::from(gate.groups[digit]) * GROUP);
                    counter.double(V::filled(simd, low[digit]));
                    counter.add(column, term);
                    terms = rest;
                }
                counter.fires()
            }
        }
    }
}

/// A weight as `plus − minus` with the fewest set bits in all: 7 is 8 − 1.
fn signed_digits(weight: i32) -> (u32, u32) {
    let magnitude = weight.unsigned_abs();
    let (half, one_and_a_half) = (magnitude >> 1, magnitude + (magnitude >> 1));
    let differing = half ^ one_and_a_half;
    let (mut added, mut taken) = (one_and_a_half & differing, half & differing);
    if magnitude.count_ones() <= differing.count_ones() {
        (added, taken) = (magnitude, 0);
    }
    if weight < 0 { (taken, added) } else { (added, taken) }
}
