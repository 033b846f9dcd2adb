//! A matrix compiled for the batch kernel: for each neuron, the terms that it adds up.

use sparsefield_base::{Result, Workers};

use super::adder::{GROUP, NARROW};
use super::gates::{DIGITS, Gate, Gates, Shape};
use super::prefetch::{PREFETCHES, upcoming};
use super::terms::Terms;
use crate::matrix::Rows;
use crate::threshold::{Threshold, signed_digits};

pub(super) struct Circuit {
    terms: Terms,
    gates: Vec<Gate>,
    starts: Vec<u8>,
    upcoming: Vec<[u32; PREFETCHES]>,
    pub shape: Shape,
    /// The width of the widest counter.
    pub planes: usize,
}

impl Circuit {
    pub fn new(rows: Rows, workers: Workers) -> Result<Self> {
        let (neurons, links) = (rows.neurons(), rows.links);
        let total = |neuron| {
            rows.weights_of(neuron)
                .iter()
                .map(|&weight| signed_digits(weight.into()).iter().sum::<u32>())
                .sum()
        };
        let mut thresholds = Vec::with_capacity(neurons);
        workers.each("preparing", 0..neurons, |neuron| {
            thresholds.push(Threshold::new(total(neuron), rows.biases[neuron]))
        })?;
        let planes = thresholds.iter().map(|threshold| threshold.planes()).max().unwrap_or(0);
        let shape = if rows.weights.iter().any(|weight| weight.unsigned_abs() > 1) {
            Shape::Weighted
        } else if links == 7 && thresholds.iter().all(|threshold| threshold.is_majority_of_seven()) {
            Shape::Seven
        } else {
            Shape::Unit(links.next_multiple_of(GROUP))
        };
        let mut circuit = Self {
            terms: Terms::new(neurons),
            gates: Vec::new(),
            starts: Vec::new(),
            upcoming: upcoming(rows, workers)?,
            shape,
            planes,
        };
        workers.each("preparing", thresholds.into_iter().enumerate(), |(neuron, threshold)| match shape {
            Shape::Seven => circuit.add_unit(rows, neuron, 7),
            Shape::Unit(width) => {
                circuit.add_unit(rows, neuron, width);
                circuit.add_start(threshold.start(planes), planes);
            }
            Shape::Weighted => circuit.add_weighted(rows, neuron, threshold),
        })?;
        Ok(circuit)
    }

    pub fn gates(&self) -> Gates<'_> {
        Gates { terms: &self.terms, gates: &self.gates, starts: &self.starts, upcoming: &self.upcoming }
    }

    fn add_unit(&mut self, rows: Rows, neuron: usize, width: usize) {
        let links = rows.links_of(neuron).filter(|&(_, weight)| weight != 0);
        links.for_each(|(source, weight)| self.terms.push(source, weight < 0));
        self.terms.pad_to((neuron + 1) * width);
    }

    fn add_weighted(&mut self, rows: Rows, neuron: usize, threshold: Threshold) {
        let mut columns: [Vec<(usize, bool)>; DIGITS] = Default::default();
        for (source, weight) in rows.links_of(neuron) {
            for (digits, negative) in signed_digits(weight).into_iter().zip([false, true]) {
                let used = columns.iter_mut().enumerate().filter(|(digit, _)| digits >> digit & 1 == 1);
                used.for_each(|(_, column)| column.push((source, negative)));
            }
        }
        // A term is worth two in the column below, which may be room that padding would take anyway.
        for digit in (1..DIGITS).rev() {
            let (odd, below) = (columns[digit].len() % GROUP, columns[digit - 1].len());
            if (below + 2 * odd).div_ceil(GROUP) <= below.div_ceil(GROUP) + 1 {
                let moved = columns[digit].split_off(columns[digit].len() - odd);
                columns[digit - 1].extend(moved.repeat(2));
            }
        }
        let wide = threshold.planes() > NARROW;
        self.gates.push(Gate {
            first_term: self.terms.len() as u32,
            groups: columns.each_ref().map(|column| column.len().div_ceil(GROUP) as u16),
            digits: columns
                .iter()
                .rposition(|column| !column.is_empty())
                .map_or(0, |highest| highest as u8 + 1),
            wide,
        });
        for column in columns.iter().rev() {
            column.iter().for_each(|&(source, negative)| self.terms.push(source, negative));
            self.terms.pad_to(self.terms.len().next_multiple_of(GROUP));
        }
        self.add_start(threshold.start(if wide { self.planes } else { NARROW }), self.planes + DIGITS);
    }

    fn add_start(&mut self, start: u32, bits: usize) {
        self.starts.extend((0..bits).map(|bit| (start >> bit & 1).wrapping_neg() as u8));
    }
}
