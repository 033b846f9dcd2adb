//! The gates that tell whether a count of terms reaches a threshold.
//!
//! Full adders turn the bits that are worth one into carries that are worth two. The last sum is
//! never needed: `count ≥ 2t` is `⌊count / 2⌋ ≥ t`, and `count ≥ 2t − 1` is the same with one added.
//! So each column halves the threshold, until any bit will do or all are needed.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use sparsefield_core::Threshold;

/// Binary digits in the magnitude of a weight.
pub(crate) const DIGITS: usize = 8;
/// Inputs of a look-up table, and the most that a gate has.
pub(crate) const LUT_INPUTS: usize = 4;

/// All that a circuit depends on. Neurons of one shape differ only in their sources and signs.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Shape {
    /// The number of terms that are worth 1, 2, 4 and so on.
    pub columns: [usize; DIGITS],
    pub threshold: Threshold,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Signal {
    Term(usize),
    Gate(usize),
}

#[derive(Clone, Copy)]
pub(crate) enum Operation {
    And,
    Or,
    Xor,
    Majority,
}

pub(crate) struct Gate {
    pub operation: Operation,
    pub inputs: Vec<Signal>,
}

/// A signal and the number of gates on the longest path to it. A heap gives the earliest first.
type Bit = Reverse<(usize, Signal)>;

pub(crate) struct Circuit {
    /// Each takes only terms and earlier gates, and each leads to the output.
    pub gates: Vec<Gate>,
    /// This many of the lowest terms can never tip the count, and are not connected.
    pub idle_terms: usize,
    pub output: Signal,
    /// Gates on the longest path.
    pub depth: usize,
}

impl Circuit {
    /// Gives none for a neuron that is constant.
    pub fn new(shape: Shape) -> Option<Self> {
        if shape.threshold.constant().is_some() {
            return None;
        }
        let (mut builder, mut carries) = (Builder::default(), Vec::new());
        let (mut needed, mut counted, mut idle_terms) = (shape.threshold.fires_at() as usize, 0, 0);
        let terms = |first, count| (first..first + count).map(|term| Reverse((0, Signal::Term(term))));
        let mut columns = &shape.columns[..];
        loop {
            let most = carries.len() + columns.iter().rev().fold(0, |sum, count| 2 * sum + count);
            if needed == 1 || needed == most {
                let rest = terms(counted, columns.iter().sum()).chain(carries).collect();
                let operation = if needed == 1 { Operation::Or } else { Operation::And };
                let Reverse((depth, output)) = builder.join(operation, rest);
                return Some(Self { gates: builder.gates, idle_terms, output, depth });
            }
            let count = columns.split_off_first().map_or(0, |&count| count);
            carries = builder.halve(terms(counted, count).chain(carries).collect(), needed % 2 == 1);
            (needed, counted) = (needed.div_ceil(2), counted + count);
            if carries.is_empty() {
                (builder, idle_terms) = (Builder::default(), counted);
            }
        }
    }

    /// An estimate: a table for each gate, except that the last few share one if their inputs fit it.
    pub fn luts(&self) -> usize {
        let (mut inputs, mut luts) = (BTreeSet::new(), 0);
        for (index, gate) in self.gates.iter().enumerate().rev() {
            inputs.remove(&Signal::Gate(index));
            inputs.extend(gate.inputs.iter().copied());
            if inputs.len() <= LUT_INPUTS {
                luts = index + 1;
            }
        }
        luts
    }
}

#[derive(Default)]
struct Builder {
    gates: Vec<Gate>,
}

impl Builder {
    /// Bits that add up to half the sum of `bits`, rounded up or down.
    fn halve(&mut self, mut bits: BinaryHeap<Bit>, rounds_up: bool) -> Vec<Bit> {
        let mut carries = Vec::new();
        while bits.len() >= 3 {
            let three = earliest(&mut bits, 3);
            if rounds_up || !bits.is_empty() {
                bits.push(self.gate(Operation::Xor, &three));
            }
            carries.push(self.gate(Operation::Majority, &three));
        }
        if rounds_up && !bits.is_empty() {
            carries.push(self.join(Operation::Or, bits));
        } else if bits.len() == 2 {
            carries.push(self.join(Operation::And, bits));
        }
        carries
    }

    /// A tree of one kind of gate, over at least one bit.
    fn join(&mut self, operation: Operation, mut bits: BinaryHeap<Bit>) -> Bit {
        while bits.len() > 1 {
            let inputs = earliest(&mut bits, LUT_INPUTS);
            bits.push(self.gate(operation, &inputs));
        }
        bits.pop().expect("a neuron that is not constant has a term")
    }

    fn gate(&mut self, operation: Operation, inputs: &[Bit]) -> Bit {
        let depth = inputs.iter().map(|Reverse((depth, _))| depth + 1).max().unwrap_or(0);
        self.gates
            .push(Gate { operation, inputs: inputs.iter().map(|&Reverse((_, signal))| signal).collect() });
        Reverse((depth, Signal::Gate(self.gates.len() - 1)))
    }
}

fn earliest(bits: &mut BinaryHeap<Bit>, count: usize) -> Vec<Bit> {
    std::iter::from_fn(|| bits.pop()).take(count).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shape(low_columns: [usize; 4], bias: i16) -> (Shape, Vec<u32>) {
        let worths: Vec<u32> = (0..4).flat_map(|digit| vec![1 << digit; low_columns[digit]]).collect();
        let columns = std::array::from_fn(|digit| low_columns.get(digit).copied().unwrap_or(0));
        (Shape { columns, threshold: Threshold::new(worths.iter().sum(), bias) }, worths)
    }

    fn value(circuit: &Circuit, signal: Signal, terms: u32) -> bool {
        let gate = match signal {
            Signal::Term(term) => return terms >> term & 1 == 1,
            Signal::Gate(gate) => &circuit.gates[gate],
        };
        let ones = gate.inputs.iter().filter(|&&input| value(circuit, input, terms)).count();
        match gate.operation {
            Operation::And => ones == gate.inputs.len(),
            Operation::Or => ones > 0,
            Operation::Xor => ones % 2 == 1,
            Operation::Majority => ones >= 2,
        }
    }

    #[test]
    fn every_small_circuit_follows_the_field_on_every_input_and_has_no_loose_end() {
        let mixed = (0..4 * 4 * 3 * 2).map(|code| [code % 4, code / 4 % 4, code / 16 % 3, code / 48]);
        for columns in mixed.chain((4..=11).map(|units| [units, 0, 0, 0])) {
            for bias in -26..=26 {
                let (shape, worths) = shape(columns, bias);
                let circuit = Circuit::new(shape);
                for terms in 0..1 << worths.len() {
                    let spin = |term: usize| if terms >> term & 1 == 1 { 1 } else { -1 };
                    let input: i32 = (0..worths.len()).map(|term| worths[term] as i32 * spin(term)).sum();
                    let fires = circuit.as_ref().map(|circuit| value(circuit, circuit.output, terms));
                    let expected = input + i32::from(bias) >= 0;
                    assert_eq!(fires.or(shape.threshold.constant()), Some(expected), "{columns:?} {bias}");
                }
                let Some(Circuit { gates, idle_terms, output, .. }) = circuit else { continue };
                let used = gates.iter().flat_map(|gate| gate.inputs.clone()).chain([output]);
                let made =
                    (idle_terms..worths.len()).map(Signal::Term).chain((0..gates.len()).map(Signal::Gate));
                assert!(BTreeSet::from_iter(used).into_iter().eq(made), "{columns:?} {bias}");
            }
        }
    }

    #[test]
    fn unit_weights_take_no_spare_gate() {
        let size = |links, bias| {
            let circuit = Circuit::new(shape([links, 0, 0, 0], bias).0).unwrap();
            (circuit.gates.len(), circuit.depth)
        };
        assert_eq!([size(1, 0), size(3, 0), size(7, 0)], [(0, 0), (1, 1), (6, 3)]);
        // Any of seven, and all of seven.
        assert_eq!([size(7, 5), size(7, -7)], [(2, 2), (2, 2)]);
    }
}
