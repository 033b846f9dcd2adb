//! A trained sparse network, held in the form of its file.

use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

use sparsefield_base::{Bitmap, Defect, Error, Result, Size, Stack, Workers, require, save};
use sparsefield_topology::container::{Container, Kind, Section};
use sparsefield_topology::{Topology, write_matrix_market};

use crate::kernel::Plans;
use crate::kernel::single::Single;
use crate::{Catalog, Level, Network, Options, Outcome, Run, mask, schedule};

/// Wiring, integer weights and biases, and the names of the images that they store.
///
/// Clones are cheap: they share the bytes, and whatever the kernels have prepared from them.
#[derive(Clone)]
pub struct Model {
    container: Container,
    topology: Topology,
    catalog: Arc<Catalog>,
    pub(crate) plans: Arc<Plans>,
}

impl Model {
    /// Takes a weight for each of the topology's links, in its order, and a bias for each neuron.
    pub fn new(topology: &Topology, weights: &[i8], biases: &[i16], catalog: &Catalog) -> Result<Self> {
        let (links, neurons) = (topology.sources().len(), topology.size().pixels());
        require(weights.len() == links, "weights", || format!("expected {links}, not {}", weights.len()))?;
        require(biases.len() == neurons, "biases", || format!("expected {neurons}, not {}", biases.len()))?;
        let (checksums, names) = catalog.to_sections();
        let sections = [
            bytemuck::cast_slice(topology.sources()),
            bytemuck::cast_slice(weights),
            bytemuck::cast_slice(biases),
            checksums,
            &names,
        ];
        Self::assemble(
            Container::build(Kind::Model, topology.size(), topology.links(), &sections),
            catalog.clone(),
        )
    }

    /// Maps a model file into memory and checks it.
    pub fn open(path: &Path) -> Result<Self> {
        Self::from_container(Container::open(path)?).map_err(Error::file(path))
    }

    /// Reads a model file into memory, after which the file may change.
    pub fn read(path: &Path) -> Result<Self> {
        Self::from_container(Container::read(path)?).map_err(Error::file(path))
    }

    /// Reads the bytes of a model file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Defect> {
        Self::from_container(Container::from_bytes(bytes)?)
    }

    pub(crate) fn from_container(container: Container) -> Result<Self, Defect> {
        let container = container.expect(Kind::Model)?;
        let catalog =
            Catalog::from_sections(container.section(Section::Checksums), container.section(Section::Names))?;
        Ok(Self::assemble(container, catalog)?)
    }

    fn assemble(container: Container, catalog: Catalog) -> Result<Self> {
        let topology = Topology::within(container.clone())?;
        Ok(Self { container, topology, catalog: catalog.into(), plans: Arc::default() })
    }

    /// The bytes of the model file.
    pub fn bytes(&self) -> &[u8] {
        self.container.bytes()
    }

    /// Writes the model file, atomically.
    pub fn save(&self, path: &Path) -> Result<()> {
        save(path, |file| file.write_all(self.bytes()))
    }

    /// Writes the N×(N+1) matrix in Matrix Market form. A row is a receiving neuron, and the last
    /// column is its bias.
    pub fn export(&self, out: &mut dyn Write, workers: Workers) -> io::Result<()> {
        let neurons = self.size().pixels();
        let entries = (0..neurons).flat_map(|neuron| {
            let links = self.links_of(neuron).map(move |(source, weight)| (neuron, source, weight));
            links.chain([(neuron, neurons, self.biases()[neuron].into())])
        });
        write_matrix_market(out, (neurons, neurons + 1, self.weights().len() + neurons), entries, workers)
    }

    /// The wiring.
    pub fn topology(&self) -> &Topology {
        &self.topology
    }

    /// The weight of each link, in the order of [`Topology::sources`].
    #[inline]
    pub fn weights(&self) -> &[i8] {
        self.container.section(Section::Weights)
    }

    /// The weights of the links into one neuron.
    #[inline]
    pub fn weights_of(&self, neuron: usize) -> &[i8] {
        &self.weights()[neuron * self.topology.links()..][..self.topology.links()]
    }

    /// The bias of each neuron.
    #[inline]
    pub fn biases(&self) -> &[i16] {
        self.container.section(Section::Biases)
    }

    pub(crate) fn rows(&self) -> Rows<'_> {
        Rows {
            links: self.topology.links(),
            sources: self.topology.sources(),
            weights: self.weights(),
            biases: self.biases(),
        }
    }

    /// The source and weight of each link into one neuron.
    #[inline]
    pub(crate) fn links_of(&self, neuron: usize) -> impl Iterator<Item = (usize, i32)> + Clone {
        let links = self.topology.sources_of(neuron).iter().zip(self.weights_of(neuron));
        links.map(|(&source, &weight)| (source as usize, weight.into()))
    }
}

/// A model's arrays, looked up once for a loop over many neurons.
#[derive(Clone, Copy)]
pub(crate) struct Rows<'a> {
    links: usize,
    sources: &'a [u32],
    weights: &'a [i8],
    pub biases: &'a [i16],
}

impl Rows<'_> {
    /// The weighted sum of a neuron's inputs, without its bias.
    #[inline(always)]
    pub fn input(self, neuron: usize, state: &[i8]) -> i32 {
        let links = neuron * self.links..(neuron + 1) * self.links;
        let products = self.sources[links.clone()].iter().zip(&self.weights[links]);
        products.map(|(&source, &weight)| i32::from(weight) * i32::from(state[source as usize])).sum()
    }
}

impl std::fmt::Debug for Model {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            f,
            "Model({}, {} links, {} images)",
            self.size(),
            self.topology.links(),
            self.catalog.names().len()
        )
    }
}

impl Network for Model {
    fn size(&self) -> Size {
        self.container.size()
    }

    fn catalog(&self) -> &Catalog {
        &self.catalog
    }

    fn inputs(&self, state: &[i8], neurons: &[usize]) -> Vec<i32> {
        let rows = self.rows();
        neurons.iter().map(|&neuron| rows.input(neuron, state)).collect()
    }

    fn bias(&self, neuron: usize) -> i32 {
        self.biases()[neuron].into()
    }

    fn start(&self, cue: Bitmap, level: Level) -> Box<dyn Run + '_> {
        Box::new(Single::new(self, cue, level))
    }

    fn silenced(&self, failed: &Bitmap) -> Result<Box<dyn Network>> {
        let links = self.topology.sources().iter().zip(self.weights());
        let weights: Vec<_> =
            links.map(|(&source, &weight)| if failed.get(source as usize) { 0 } else { weight }).collect();
        Ok(Box::new(Self::new(&self.topology, &weights, self.biases(), &self.catalog)?))
    }

    fn fill(&self, cues: &Stack, masks: &Stack, level: Level, workers: Workers) -> Result<Stack<'static>> {
        mask::fill_sparse(self, cues, masks, level, workers)
    }

    fn settle(
        &self,
        cues: &Stack,
        options: &Options,
        workers: Workers,
        images: &mut [u8],
    ) -> Result<Vec<Outcome>> {
        schedule::settle(self, cues, options, workers, images)
    }
}
