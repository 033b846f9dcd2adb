//! A network while it is being trained.

use sparsefield_base::Result;
use sparsefield_core::{Catalog, Model};
use sparsefield_topology::Topology;

use crate::job::Job;

/// One incoming link.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Link {
    pub source: u32,
    pub weight: i8,
}

/// One neuron's links, in any order, and its bias.
#[derive(Clone, Debug, Default)]
pub(crate) struct Neuron {
    pub links: Vec<Link>,
    pub bias: i16,
}

/// Every neuron, and the pixels of all images that were unstable at each stage so far.
#[derive(Clone)]
pub(crate) struct Draft {
    pub neurons: Vec<Neuron>,
    pub unstable: Vec<usize>,
}

impl Draft {
    /// A topology's neurons, with all weights zero.
    pub fn untrained(topology: &Topology) -> Self {
        let link = |source| Link { source: source as u32, weight: 0 };
        Self {
            neurons: topology.rows().map(|row| Neuron { links: row.map(link).collect(), bias: 0 }).collect(),
            unstable: Vec::new(),
        }
    }

    pub fn of(model: &Model) -> Self {
        let mut draft = Self::untrained(model.topology());
        for (own, neuron) in draft.neurons.iter_mut().enumerate() {
            neuron
                .links
                .iter_mut()
                .zip(model.weights_of(own))
                .for_each(|(link, &weight)| link.weight = weight);
            neuron.bias = model.biases()[own];
        }
        draft
    }

    /// The network, with no labels.
    pub fn build(&mut self, job: Job) -> Result<Model> {
        let (links, mut sources, mut weights) = (self.neurons[0].links.len(), Vec::new(), Vec::new());
        job.workers.each("", self.neurons.iter_mut(), |neuron| {
            neuron.links.sort_unstable_by_key(|link| link.source);
            sources.extend(neuron.links.iter().map(|link| link.source));
            weights.extend(neuron.links.iter().map(|link| link.weight));
        })?;
        let biases: Vec<_> = self.neurons.iter().map(|neuron| neuron.bias).collect();
        Model::new(&Topology::new(job.targets.layout, links, sources)?, weights, biases, &Catalog::default())
    }
}
