//! What a model costs as a circuit and as a table.

use std::collections::HashMap;

use sparsefield_base::{Result, Workers};
use sparsefield_core::{Model, Network};

use crate::circuit::{Circuit, LUT_INPUTS};
use crate::frame::Frame;
use crate::neuron::Neuron;
use crate::table::{SCRATCH_STATES, Table};

/// The size of a model's Verilog module and of its C header.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Cost {
    /// The AND, OR, XOR and majority gates in the neurons. None has more than four inputs.
    pub gates: usize,
    /// The gates on the longest path through a neuron.
    pub depth: usize,
    /// An estimate of the four-input look-up tables in the whole module.
    pub luts: usize,
    /// The registers in the module.
    pub flip_flops: usize,
    /// The clocks from a sweep that changes nothing until `settled` shows it.
    pub settled_lag: usize,
    /// The constant table of the C header.
    pub table_bytes: usize,
    /// The memory that its recall works in, besides the state.
    pub scratch_bytes: usize,
}

impl Cost {
    /// Counts it without writing anything, even for a model that is too large to export.
    pub fn of(model: &Model, workers: Workers) -> Result<Self> {
        let (layout, frame) = (model.layout(), Frame::new(model.layout()));
        let (neurons, tree) = (layout.neurons(), frame.stages().iter().sum::<usize>());
        // A table chooses each neuron's next value. Another compares two neurons with their last
        // values, and the rest join those comparisons.
        let comparisons = neurons.div_ceil(2);
        let mut cost = Self {
            gates: 0,
            depth: 0,
            luts: neurons + comparisons + comparisons.div_ceil(LUT_INPUTS - 1),
            flip_flops: 2 * neurons + tree + frame.lag() + 1,
            settled_lag: frame.lag(),
            table_bytes: Table::new(model, workers)?.bytes,
            scratch_bytes: SCRATCH_STATES * layout.bytes(),
        };
        let mut known = HashMap::new();
        workers.each("measuring", Neuron::all(model), |neuron| {
            let (gates, depth, luts) = *known.entry(neuron.terms().1).or_insert_with_key(|&shape| {
                Circuit::new(shape)
                    .map_or((0, 0, 0), |circuit| (circuit.gates.len(), circuit.depth, circuit.luts()))
            });
            (cost.gates, cost.depth, cost.luts) =
                (cost.gates + gates, cost.depth.max(depth), cost.luts + luts);
        })?;
        Ok(cost)
    }
}
