//! A model compiled for the batch kernel: for each neuron, the terms that it adds up.

// A closure takes an attribute only as an argument.
use std::convert::identity as inlined;

use fearless_simd::Simd;

use super::adder::{Counter, GROUP, Threshold, majority_of_seven};
use super::lanes::Lanes;
use crate::{Model, Network};

/// Powers of two in the signed-digit form of an `i8`.
const DIGITS: usize = 8;

/// A source, shifted left by one, and in the low bit whether it counts when light, not dark.
#[derive(Clone, Copy)]
struct Term(u32);

/// Where a neuron's terms are, and how they divide among the powers of two.
#[derive(Clone, Copy)]
struct Gate {
    first_term: u32,
    /// The starting value of the counter.
    start: u32,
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
    /// The gates' starting counts again, for shapes that need nothing else of them.
    starts: Vec<u32>,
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
        let starts: Vec<_> = thresholds.iter().map(|threshold| threshold.start(planes)).collect();
        let shape = if model.weights().iter().any(|weight| weight.unsigned_abs() > 1) {
            Shape::Weighted
        } else if links == 7 && thresholds.iter().all(|threshold| threshold.is_majority_of_seven()) {
            Shape::Seven
        } else {
            Shape::Unit(links.next_multiple_of(GROUP))
        };

        // The state has one more neuron, which is always light, for padding to point at.
        let nothing = Term((neurons as u32) << 1);
        let term = |source: usize, negative: bool| {
            assert!(source < neurons, "the kernel reads sources unchecked");
            Term((source as u32) << 1 | u32::from(negative))
        };
        let (mut terms, mut gates) =
            (Vec::with_capacity(neurons * links.next_multiple_of(GROUP)), Vec::new());
        for (neuron, &start) in starts.iter().enumerate() {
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
                Gate { first_term: terms.len() as u32, start, groups: [0; DIGITS], highest: used.ilog2() };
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
        Self { neurons, terms, gates, starts, shape, planes }
    }

    /// The next state of `neuron` in every lane. `shape` and `P` are this circuit's own, passed in
    /// as constants so that the choice between them is made outside the loop over neurons.
    #[inline(always)]
    pub fn fires<S: Simd, V: Lanes<S>, const P: usize>(
        &self,
        shape: Shape,
        levels: &[V; 2],
        state: &[u64],
        neuron: usize,
    ) -> V {
        assert!(state.len() >= (self.neurons + 1) * V::LEN);
        let level = |bits: u32| levels[bits as usize & 1];
        let term = inlined(
            #[inline(always)]
            |&Term(term): &Term| {
                let at = (term >> 1) as usize * V::LEN;
                // SAFETY: `new` makes no term with a source above `neurons`, and the assertion above
                // shows that the state has a vector for that source.
                #[allow(unsafe_code)]
                let source = unsafe { state.get_unchecked(at..at + V::LEN) };
                V::from_slice(levels[0].token(), source) ^ level(term)
            },
        );
        match shape {
            Shape::Seven => majority_of_seven(&self.terms.as_chunks().0[neuron], term),
            Shape::Unit(width) => {
                let start = self.starts[neuron];
                let mut counter = Counter::<V, P>::new(
                    #[inline(always)]
                    |plane| level(start >> plane),
                );
                counter.add(&self.terms[neuron * width..][..width], term);
                counter.fires()
            }
            Shape::Weighted => {
                let gate = &self.gates[neuron];
                let mut counter = Counter::<V, P>::new(
                    #[inline(always)]
                    |plane| level(gate.start >> (gate.highest + 1) >> plane),
                );
                let mut terms = &self.terms[gate.first_term as usize..];
                for digit in (0..=gate.highest).rev() {
                    let (column, rest) = terms.split_at(usize::from(gate.groups[digit as usize]) * GROUP);
                    counter.double(level(gate.start >> digit));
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
