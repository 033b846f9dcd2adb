//! A matrix compiled for the sliced kernel: for each neuron, the terms that it adds up.

use sparsefield_base::{Result, Workers};

use super::adder::GROUP;
use super::gates::{DIGITS, Gate, Gates, Shape};
use super::terms::Terms;
use crate::matrix::Rows;
use crate::threshold::{Threshold, signed_digits};

/// Within each run of this many neurons, those of one shape are visited together. Their loops then
/// run equally long, which the CPU can predict.
const WINDOW: usize = 2048;

pub(super) struct Circuit {
    terms: Terms,
    gates: Vec<Gate>,
    order: Vec<u32>,
    runs: Vec<(Gate, usize)>,
    shapes: Vec<Shape>,
}

impl Circuit {
    pub fn new(rows: Rows, workers: Workers) -> Result<Self> {
        let neurons = rows.neurons();
        let mut circuit = Self {
            terms: Terms::new(neurons),
            gates: vec![Gate::default(); neurons],
            order: Vec::with_capacity(neurons),
            runs: Vec::new(),
            shapes: Vec::new(),
        };
        let (mut columns, mut unsorted, mut window) = (Columns::default(), Vec::new(), Vec::new());
        for first in (0..neurons).step_by(WINDOW) {
            workers.report("preparing", first, neurons)?;
            unsorted.clear();
            for neuron in first..neurons.min(first + WINDOW) {
                let threshold = Threshold::new(columns.split(rows.links_of(neuron)), rows.biases[neuron]);
                let start = unsorted.len();
                let form = if columns.0[0].len() == 7 && (threshold.fires_at, threshold.total) == (4, 7) {
                    unsorted.append(&mut columns.0[0]);
                    None
                } else {
                    Some((columns.write_to(&mut unsorted, (neurons, false)), threshold))
                };
                window.push((form, neuron, start..unsorted.len()));
            }
            window.sort_by_key(|&(form, ..)| form);
            for (form, neuron, own) in window.drain(..) {
                circuit.push(
                    neuron,
                    form.map(|(groups, threshold)| Shape::new(groups, threshold)),
                    &unsorted[own],
                );
            }
        }
        Ok(circuit)
    }

    /// Appends a neuron, which is a majority of seven if it has no `shape`.
    fn push(&mut self, neuron: usize, shape: Option<Shape>, terms: &[(usize, bool)]) {
        let is_wide = shape.as_ref().is_some_and(Shape::is_wide);
        let goes_on = self.runs.last().is_some_and(|(gate, _)| {
            let first = self.shapes.get(gate.shape as usize);
            first == shape.as_ref() || (is_wide && first.is_some_and(Shape::is_wide))
        });
        let number = shape.map_or(Gate::MAJORITY_OF_SEVEN, |shape| {
            self.shapes.extend((is_wide || !goes_on).then_some(shape));
            self.shapes.len() as u32 - 1
        });
        self.gates[neuron] = Gate { first_term: self.terms.len() as u32, shape: number };
        match self.runs.last_mut() {
            Some((_, length)) if goes_on => *length += 1,
            _ => self.runs.push((self.gates[neuron], 1)),
        }
        self.order.push(neuron as u32);
        terms.iter().for_each(|&(source, negative)| self.terms.push(source, negative));
    }

    pub fn gates(&self) -> Gates<'_> {
        Gates {
            terms: self.terms.view(),
            gates: &self.gates,
            order: &self.order,
            runs: &self.runs,
            shapes: &self.shapes,
        }
    }
}

/// One neuron's terms by power of two, each a source and whether it is subtracted.
#[derive(Default)]
struct Columns([Vec<(usize, bool)>; DIGITS]);

impl Columns {
    /// Becomes the signed digits of these links, and returns what they are worth together.
    fn split(&mut self, links: impl Iterator<Item = (usize, i32)>) -> u32 {
        self.0.iter_mut().for_each(Vec::clear);
        for (source, weight) in links.filter(|&(_, weight)| weight != 0) {
            if weight.abs() == 1 {
                self.0[0].push((source, weight < 0));
                continue;
            }
            for (digits, negative) in signed_digits(weight).into_iter().zip([false, true]) {
                let used = self.0.iter_mut().enumerate().filter(|(digit, _)| digits >> digit & 1 == 1);
                used.for_each(|(_, column)| column.push((source, negative)));
            }
        }
        self.0.iter().enumerate().map(|(digit, column)| (column.len() as u32) << digit).sum()
    }

    /// Appends the terms from the highest power down, and returns the groups that each power has.
    fn write_to(&mut self, terms: &mut Vec<(usize, bool)>, padding: (usize, bool)) -> [u16; DIGITS] {
        // A term is worth two in the column below, which may be room that padding would take anyway.
        for digit in (1..DIGITS).rev() {
            let [below, column] = self.0.get_disjoint_mut([digit - 1, digit]).expect("they differ");
            let odd = column.len() % GROUP;
            if (below.len() + 2 * odd).div_ceil(GROUP) <= below.len().div_ceil(GROUP) + 1 {
                below.extend(column.drain(column.len() - odd..).flat_map(|term| [term; 2]));
            }
        }
        for column in self.0.iter().rev() {
            terms.extend(column);
            terms.resize(terms.len() + column.len().wrapping_neg() % GROUP, padding);
        }
        self.0.each_ref().map(|column| column.len().div_ceil(GROUP) as u16)
    }
}
