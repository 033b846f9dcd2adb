//! A network while it is being trained.

use sparsefield_base::Result;
use sparsefield_core::Model;
use sparsefield_topology::{Sources, Topology};

use crate::lessons::Lessons;

/// One incoming link.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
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

impl Neuron {
    /// The field in each image, times the value wanted of pixel `own` there.
    fn margins(&self, own: usize, lessons: &Lessons) -> impl Iterator<Item = i32> {
        (0..lessons.count()).map(move |image| {
            let inputs = self
                .links
                .iter()
                .map(|link| i32::from(link.weight) * lessons.spin(link.source as usize, image));
            (inputs.sum::<i32>() + i32::from(self.bias)) * lessons.spin(own, image)
        })
    }

    /// The images in which this neuron would flip.
    pub fn unstable(&self, own: usize, lessons: &Lessons) -> usize {
        let flips = |&(image, margin): &(usize, i32)| margin < i32::from(lessons.spin(own, image) < 0);
        self.margins(own, lessons).enumerate().filter(flips).count()
    }

    /// The margins in the rule's unit, the length of the weight vector.
    pub fn scaled_margins(&self, own: usize, lessons: &Lessons) -> impl Iterator<Item = f32> {
        let norm = self.norm().max(1.0);
        self.margins(own, lessons).map(move |margin| margin as f32 / norm)
    }

    /// The length of the weight vector, without the bias.
    fn norm(&self) -> f32 {
        (self.links.iter().map(|link| i32::from(link.weight).pow(2)).sum::<i32>() as f32).sqrt()
    }
}

/// A topology's neurons, with all weights zero.
pub(crate) fn untrained(topology: &Topology) -> Vec<Neuron> {
    let links = |row: Sources| row.map(|source| Link { source: source as u32, weight: 0 }).collect();
    topology.rows().map(|row| Neuron { links: links(row), bias: 0 }).collect()
}

pub(crate) fn into_model(neurons: &mut [Neuron], lessons: &Lessons) -> Result<Model> {
    neurons.iter_mut().for_each(|neuron| neuron.links.sort_unstable_by_key(|link| link.source));
    let links = neurons.iter().flat_map(|neuron| &neuron.links);
    let (sources, weights): (Vec<_>, Vec<_>) = links.map(|link| (link.source, link.weight)).unzip();
    let biases: Vec<_> = neurons.iter().map(|neuron| neuron.bias).collect();
    Model::new(
        &Topology::new(lessons.size, neurons[0].links.len(), sources)?,
        weights,
        biases,
        &lessons.catalog,
    )
}
