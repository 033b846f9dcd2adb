//! A trained sparse network.

use std::io::{self, Write};
use std::sync::Arc;

use sparsefield_base::{Bitmap, Result, Workers};
use sparsefield_topology::{Topology, write_matrix_market};

use crate::catalog::Catalog;
use crate::engine::{HasEngine, Hidden};
use crate::matrix::Matrix;
use crate::network::{Network, Origin};
use crate::options::{Kernel, Options};
use crate::sparse::Sparse;

/// Wiring, integer weights and biases, with a catalog of the images that they store.
///
/// Clones are cheap: they share the arrays, and whatever the kernels have prepared from them.
#[derive(Clone)]
pub struct Model {
    sparse: Arc<Sparse>,
    catalog: Arc<Catalog>,
    settings: Option<Arc<str>>,
}

impl Model {
    /// Takes a weight for each of the topology's links, in its order, and a bias for each neuron.
    pub fn new(
        topology: &Topology,
        weights: impl Into<Vec<i8>>,
        biases: impl Into<Vec<i16>>,
        catalog: &Catalog,
    ) -> Result<Self> {
        Self::of(Matrix::new(topology.clone(), weights.into().into(), biases.into().into())?)
            .with_catalog(catalog.clone())
    }

    pub(crate) fn of(matrix: Matrix) -> Self {
        Self { sparse: Sparse::new(matrix).into(), catalog: Arc::default(), settings: None }
    }

    /// The same network with other labels.
    pub fn with_catalog(self, catalog: Catalog) -> Result<Self> {
        catalog
            .originals()
            .map(|originals| self.layout().require("images", originals.layout()))
            .transpose()?;
        Ok(Self { catalog: catalog.into(), ..self })
    }

    /// The same model with a record of how it was trained, which is saved with it.
    #[must_use]
    pub fn with_settings(self, settings: Option<&str>) -> Self {
        Self { settings: settings.map(Into::into), ..self }
    }

    /// How it was trained, as the trainer wrote it down in JSON.
    pub fn settings(&self) -> Option<&str> {
        self.settings.as_deref()
    }

    /// Does now what recall would otherwise do on first use, so that every later call has the
    /// fastest kernel at once. At 128×128 it takes some milliseconds.
    pub fn prepare(&self, workers: Workers) -> Result<()> {
        self.sparse.compiled.prepare(workers)
    }

    /// The kernel that a call with this many cues would run on now.
    pub fn plan(&self, cues: usize, options: &Options, workers: Workers) -> Result<Kernel> {
        self.sparse.call(cues, options, workers.threads()).kernel()
    }

    /// Writes the N×(N+1) matrix in Matrix Market form. A row is a receiving neuron, and the last
    /// column is its bias.
    pub fn export(&self, out: &mut dyn Write, workers: Workers) -> io::Result<()> {
        let rows = self.matrix().rows();
        let neurons = rows.neurons();
        let entries = (0..neurons).flat_map(|neuron| {
            let links = rows.links_of(neuron).map(move |(source, weight)| (neuron, source, weight));
            links.chain([(neuron, neurons, rows.biases[neuron].into())])
        });
        write_matrix_market(out, (neurons, neurons + 1, rows.weights.len() + neurons), entries, workers)
    }

    /// The wiring.
    pub fn topology(&self) -> &Topology {
        &self.matrix().topology
    }

    /// The weight of each link, in the order of [`Topology::sources`].
    pub fn weights(&self) -> &[i8] {
        &self.matrix().weights
    }

    /// The weights of the links into one neuron.
    ///
    /// # Panics
    /// If there is no such neuron.
    pub fn weights_of(&self, neuron: usize) -> &[i8] {
        self.matrix().rows().weights_of(neuron)
    }

    /// The bias of each neuron.
    pub fn biases(&self) -> &[i16] {
        &self.matrix().biases
    }

    fn matrix(&self) -> &Matrix {
        &self.sparse.compiled.matrix
    }
}

impl std::fmt::Debug for Model {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            f,
            "Model({}, {} links, {} images)",
            self.layout(),
            self.topology().links(),
            self.catalog.names().len()
        )
    }
}

impl HasEngine for Model {
    fn engine(&self) -> Hidden<'_> {
        Hidden(&*self.sparse)
    }
}

impl Network for Model {
    fn catalog(&self) -> &Catalog {
        &self.catalog
    }

    fn origin(&self) -> Origin<'_> {
        Origin::Sparse(self.settings())
    }

    fn field_scale(&self) -> f64 {
        self.sparse.compiled.field_scale()
    }

    fn silenced(&self, failed: &Bitmap) -> Result<Box<dyn Network>> {
        self.layout().require("failed", failed.layout())?;
        let links = self.topology().sources().zip(self.weights());
        let weights = links.map(|(source, &weight)| if failed.get(source) { 0 } else { weight }).collect();
        let sparse = Sparse::new(Matrix { weights, ..self.matrix().clone() });
        sparse.compiled.field_scale.get_or_init(|| self.field_scale().into());
        Ok(Box::new(Self { sparse: sparse.into(), ..self.clone() }))
    }
}
