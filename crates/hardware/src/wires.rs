//! The links that a circuit has to route.

use sparsefield_base::{Result, Workers};
use sparsefield_core::Model;
use sparsefield_topology::Topology;

use crate::neuron::Neuron;
use crate::tally::{Spread, Tally};

/// How long the wires are, and how many leave a neuron.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Wiring {
    /// The number of wires.
    pub wires: usize,
    /// Their lengths, in pixels.
    pub lengths: Spread,
    /// The wires that leave each neuron.
    pub fan_outs: Spread,
}

/// The links of a topology, or those of a model without any that have a weight of zero or lead
/// into a constant neuron.
#[derive(Clone, Copy, Debug)]
pub struct Wires<'a> {
    pub(crate) topology: &'a Topology,
    pub(crate) model: Option<&'a Model>,
}

impl<'a> From<&'a Topology> for Wires<'a> {
    fn from(topology: &'a Topology) -> Self {
        Self { topology, model: None }
    }
}

impl<'a> From<&'a Model> for Wires<'a> {
    fn from(model: &'a Model) -> Self {
        Self { topology: model.topology(), model: Some(model) }
    }
}

impl Wires<'_> {
    /// Measures them.
    pub fn measure(self, workers: Workers) -> Result<Wiring> {
        let [lengths, fan_outs] = self.tallies(workers)?;
        Ok(Wiring { wires: lengths.total(), lengths: lengths.spread(), fan_outs: fan_outs.spread() })
    }

    /// The source and weight of each wire into a neuron. A topology's weights are one.
    pub(crate) fn of(self, neuron: usize) -> Vec<(usize, i32)> {
        match self.model {
            Some(model) => Neuron::of(model, neuron).links,
            None => self.topology.sources_of(neuron).map(|source| (source, 1)).collect(),
        }
    }

    /// The lengths and the fan-outs.
    pub(crate) fn tallies(self, workers: Workers) -> Result<[Tally; 2]> {
        let (layout, size) = (self.topology.layout(), self.topology.layout().size());
        // A wire is counted at the pixel that is as far from the corner, across and down, as it is long.
        let (mut spans, mut leaving) = (vec![0; size.pixels()], vec![0; layout.neurons()]);
        workers.each("measuring", 0..layout.neurons(), |neuron| {
            let (x, y) = layout.position(neuron);
            for (source, _) in self.of(neuron) {
                let (from_x, from_y) = layout.position(source);
                spans[y.abs_diff(from_y) * size.width() + x.abs_diff(from_x)] += 1;
                leaving[source] += 1;
            }
        })?;
        let mut fan_outs = vec![0; leaving.iter().max().map_or(0, |most| most + 1)];
        leaving.into_iter().for_each(|wires| fan_outs[wires] += 1);
        let length = |pixel| {
            let (across, down) = size.position(pixel);
            ((across as f64).powi(2) + (down as f64).powi(2)).sqrt()
        };
        Ok([Tally::new(spans, length), Tally::new(fan_outs, |wires| wires as f64)])
    }
}
