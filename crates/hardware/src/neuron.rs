//! A neuron cut down to what decides its state.

use sparsefield_core::{Model, Threshold, signed_digits};

use crate::circuit::{DIGITS, Shape};

/// No link has a weight of zero, the weights share no factor, and a neuron whose bias outweighs its
/// links has none.
pub(crate) struct Neuron {
    /// Sources and weights.
    pub links: Vec<(usize, i32)>,
    bias: i16,
}

/// One signed binary digit of a weight.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Term {
    /// It is worth two to this power.
    digit: usize,
    /// Whether it counts when its source is light.
    pub negative: bool,
    pub source: usize,
}

impl Neuron {
    pub fn of(model: &Model, index: usize) -> Self {
        let weights = model.weights_of(index).iter().map(|&weight| i32::from(weight));
        let factor = weights.clone().map(i32::abs).fold(0, greatest_common_divisor).max(1);
        let links = model.topology().sources_of(index).zip(weights.map(|weight| weight / factor));
        let mut neuron = Self {
            links: links.filter(|&(_, weight)| weight != 0).collect(),
            bias: model.biases()[index].div_euclid(factor as i16),
        };
        if neuron.threshold().constant().is_some() {
            neuron.links.clear();
        }
        neuron
    }

    /// Every neuron of a model, in order.
    pub fn all(model: &Model) -> impl ExactSizeIterator<Item = Self> {
        (0..model.biases().len()).map(|index| Self::of(model, index))
    }

    /// The threshold for a count of whole weights.
    pub fn threshold(&self) -> Threshold {
        Threshold::new(self.links.iter().map(|(_, weight)| weight.unsigned_abs()).sum(), self.bias)
    }

    /// Its terms from the lowest digit up, and the shape of the circuit that counts them.
    pub fn terms(&self) -> (Vec<Term>, Shape) {
        let (mut terms, mut columns) = (Vec::new(), [0; DIGITS]);
        for &(source, weight) in &self.links {
            for (digits, negative) in signed_digits(weight).into_iter().zip([false, true]) {
                for digit in (0..DIGITS).filter(|digit| digits >> digit & 1 == 1) {
                    terms.push(Term { digit, negative, source });
                    columns[digit] += 1;
                }
            }
        }
        terms.sort_unstable();
        let total = terms.iter().map(|term| 1 << term.digit).sum();
        (terms, Shape { columns, threshold: Threshold::new(total, self.bias) })
    }
}

fn greatest_common_divisor(a: i32, b: i32) -> i32 {
    if b == 0 { a } else { greatest_common_divisor(b, a % b) }
}
