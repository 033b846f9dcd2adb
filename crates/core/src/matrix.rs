//! The memory itself: links, weights and biases.

use sparsefield_base::{Array, Result, require};
use sparsefield_topology::{Sources, Topology, with_sources};

/// All that recall may depend on. Clones share the arrays.
#[derive(Clone, Debug)]
pub(crate) struct Matrix {
    pub topology: Topology,
    /// One for each link, in the topology's order.
    pub weights: Array<i8>,
    pub biases: Array<i16>,
}

impl Matrix {
    pub fn new(topology: Topology, weights: Array<i8>, biases: Array<i16>) -> Result<Self> {
        let (links, neurons) = (topology.sources().len(), topology.neurons());
        require(weights.len() == links, "weights", || format!("expected {links}, not {}", weights.len()))?;
        require(biases.len() == neurons, "biases", || format!("expected {neurons}, not {}", biases.len()))?;
        Ok(Self { topology, weights, biases })
    }

    pub fn rows(&self) -> Rows<'_> {
        Rows {
            links: self.topology.links(),
            sources: self.topology.sources(),
            weights: &self.weights,
            biases: &self.biases,
        }
    }
}

/// A matrix's arrays, looked up once for a loop over many neurons.
#[derive(Clone, Copy)]
pub(crate) struct Rows<'a> {
    pub links: usize,
    pub sources: Sources<'a>,
    pub weights: &'a [i8],
    pub biases: &'a [i16],
}

impl<'a> Rows<'a> {
    pub fn neurons(self) -> usize {
        self.biases.len()
    }

    #[inline]
    pub fn sources_of(self, neuron: usize) -> Sources<'a> {
        self.sources.part(neuron * self.links, self.links)
    }

    #[inline]
    pub fn weights_of(self, neuron: usize) -> &'a [i8] {
        &self.weights[neuron * self.links..][..self.links]
    }

    /// The source and weight of each link into one neuron.
    #[inline]
    pub fn links_of(self, neuron: usize) -> impl Iterator<Item = (usize, i32)> {
        let weights = self.weights_of(neuron).iter().map(|&weight| weight.into());
        self.sources_of(neuron).zip(weights)
    }

    /// The weighted sum of the inputs of each of `neurons`, without its bias.
    pub fn inputs(self, neurons: &[usize], state: &[i8]) -> Vec<i32> {
        with_sources!(self.sources, sources => {
            let input = |&neuron: &usize| {
                weighted_sum(&sources[neuron * self.links..][..self.links], self.weights_of(neuron), |source| state[source])
            };
            neurons.iter().map(input).collect()
        })
    }
}

/// What some links add up to, where `spin` gives the state of a source.
#[inline(always)]
pub(crate) fn weighted_sum(
    sources: &[impl Copy + Into<u32>],
    weights: &[i8],
    spin: impl Fn(usize) -> i8,
) -> i32 {
    let part = |sources: &[_], weights: &[i8]| {
        let term =
            |(&source, &weight)| i32::from(weight) * i32::from(spin(Into::<u32>::into(source) as usize));
        sources.iter().zip(weights).map(term).sum::<i32>()
    };
    // The compiler does not unroll a loop with bounds checks by itself.
    let ((eights, rest), (their_weights, other_weights)) =
        (sources.as_chunks::<8>(), weights.as_chunks::<8>());
    eights.iter().zip(their_weights).map(|(sources, weights)| part(sources, weights)).sum::<i32>()
        + part(rest, other_weights)
}
