//! Sparse and dense networks, and recall.

use std::path::PathBuf;

use numpy::{IntoPyArray, PyReadonlyArray1, PyReadwriteArray1, ToPyArray};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use sparsefield_base::{Layout, Pose, Stack, Workers};
use sparsefield_core::{Alignment, Catalog, Dense, Match, Model, Nearest, Network, Options, Outcome};

use crate::bridge::{
    self, Array, Packed, PyLayout, choice, isa, layout, packed, raise, raise_defect, run, stack,
};
use crate::topology::PyTopology;

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct PyOptions<'py> {
    update: String,
    ties: Option<String>,
    sweeps: u32,
    mask: Option<Packed<'py>>,
    align: bool,
    max_shift: Option<u32>,
    max_rotate: Option<f64>,
    temperature: f64,
    seed: u64,
    level: Option<String>,
    pub threads: Option<usize>,
}

impl PyOptions<'_> {
    pub fn options(&self, layout: Layout) -> PyResult<Options<'_>> {
        let usual = Alignment::default();
        let range = usual
            .with_max_shift(self.max_shift.unwrap_or(usual.max_shift))
            .with_max_rotate(self.max_rotate.unwrap_or(usual.max_rotate));
        Ok(Options::default()
            .with_update(choice("update", &self.update)?)
            .with_ties(self.ties.as_deref().map(|ties| choice("ties", ties)).transpose()?)
            .with_sweeps(self.sweeps)
            .with_mask(self.mask.as_ref().map(|mask| stack(layout, mask)).transpose()?)
            .with_align(self.align.then_some(range))
            .with_temperature(self.temperature)
            .with_seed(self.seed)
            .with_isa(isa(self.level.as_deref())?))
    }
}

/// For each cue: its status, its sweeps, the image that it matched and the image whose negative it
/// matched (or −1). Then, if there are poses, each one's shift and rotation.
type Endings<'py> = (Array<'py, i32>, Option<Array<'py, f64>>);

fn endings<'py>(py: Python<'py>, outcomes: &[Outcome], poses: Option<Vec<Pose>>) -> Endings<'py> {
    let row = |outcome: &Outcome| {
        let (image, negative) = match outcome.matched {
            Match::Image(index) => (index as i32, -1),
            Match::Negative(index) => (-1, index as i32),
            Match::None => (-1, -1),
        };
        [outcome.status as i32, outcome.sweeps as i32, image, negative]
    };
    let poses = poses.map(|poses| {
        poses.iter().flat_map(|pose| [pose.dx.into(), pose.dy.into(), pose.degrees]).collect::<Vec<_>>()
    });
    (
        outcomes.iter().flat_map(row).collect::<Vec<_>>().into_pyarray(py),
        poses.map(|poses| poses.into_pyarray(py)),
    )
}

/// A dense network's layout, names, rule and β.
type DenseRecipe = (PyLayout, Vec<String>, String, Option<f64>);

enum Kind {
    Sparse(Model),
    Dense(Dense),
}

#[pyclass(name = "Network", module = "sparsefield._native", frozen)]
pub struct PyNetwork(Kind);

impl From<Model> for PyNetwork {
    fn from(model: Model) -> Self {
        Self(Kind::Sparse(model))
    }
}

impl PyNetwork {
    pub fn network(&self) -> &dyn Network {
        match &self.0 {
            Kind::Sparse(model) => model,
            Kind::Dense(dense) => dense,
        }
    }

    pub fn kind(&self) -> &'static str {
        if self.model().is_ok() { "sparse" } else { "dense" }
    }

    fn dense(&self) -> PyResult<&Dense> {
        match &self.0 {
            Kind::Sparse(_) => Err(PyTypeError::new_err("this network is not dense")),
            Kind::Dense(dense) => Ok(dense),
        }
    }

    pub fn model(&self) -> PyResult<&Model> {
        match &self.0 {
            Kind::Sparse(model) => Ok(model),
            Kind::Dense(_) => Err(PyTypeError::new_err("a dense network has no model file")),
        }
    }
}

#[pymethods]
impl PyNetwork {
    /// From the bytes of a model file or, with a recipe, a dense network's packed images.
    #[new]
    #[pyo3(signature = (bytes, dense, threads = None))]
    fn new(py: Python, bytes: &[u8], dense: Option<DenseRecipe>, threads: Option<usize>) -> PyResult<Self> {
        let Some((shape, names, rule, beta)) = dense else {
            return Model::from_bytes(bytes).map(Self::from).map_err(raise_defect);
        };
        let (layout, rule) = (layout(&shape)?, choice("rule", &rule)?);
        let store = |workers: Workers| {
            let dense = Dense::by_rule(rule, &names, &Stack::from_bytes(layout, bytes)?, workers)?;
            beta.into_iter().try_fold(dense, Dense::with_beta)
        };
        run(py, threads, store).map(|dense| Self(Kind::Dense(dense)))
    }

    /// What pickle passes to the constructor.
    fn __getnewargs__(&self) -> (Vec<u8>, Option<DenseRecipe>) {
        match &self.0 {
            Kind::Sparse(model) => (model.to_bytes(), None),
            Kind::Dense(dense) => (
                dense.catalog().originals().map(Stack::into_bytes).unwrap_or_default(),
                Some((self.layout(), self.names(), dense.rule().to_string(), dense.beta())),
            ),
        }
    }

    #[staticmethod]
    fn from_weights(
        topology: &PyTopology,
        weights: PyReadonlyArray1<i8>,
        biases: PyReadonlyArray1<i16>,
        stored: Option<(Packed, Vec<String>)>,
    ) -> PyResult<Self> {
        let catalog = match stored {
            Some((images, names)) => {
                Catalog::new(&names, &stack(topology.0.layout(), &images)?).map_err(raise)?
            }
            None => Catalog::default(),
        };
        Model::new(&topology.0, weights.as_slice()?, biases.as_slice()?, &catalog)
            .map(Self::from)
            .map_err(raise)
    }

    #[getter]
    fn layout(&self) -> PyLayout {
        bridge::describe_layout(self.network().layout())
    }

    #[getter]
    fn beta(&self) -> Option<f64> {
        self.dense().ok()?.beta()
    }

    #[getter]
    fn names(&self) -> Vec<String> {
        self.network().catalog().names().to_vec()
    }

    #[getter]
    fn field_scale(&self) -> f64 {
        self.network().field_scale()
    }

    fn originals<'py>(&self, py: Python<'py>) -> PyResult<Array<'py, u8>> {
        Ok(packed(py, self.network().catalog().require_originals().map_err(raise)?))
    }

    fn prepare(&self, py: Python) -> PyResult<()> {
        let model = self.model()?;
        run(py, None, |workers| model.prepare(workers))
    }

    /// For each state, the nearest image and its distance, or −1 twice.
    fn nearest<'py>(
        &self,
        py: Python<'py>,
        states: Packed,
        threads: Option<usize>,
    ) -> PyResult<Array<'py, i32>> {
        let states = stack(self.network().layout(), &states)?;
        let nearest = run(py, threads, |workers| self.network().catalog().nearest(&states, workers))?;
        let row = |nearest: Option<Nearest>| {
            nearest.map_or([-1; 2], |nearest| [nearest.image as i32, nearest.distance as i32])
        };
        Ok(nearest.into_iter().flat_map(row).collect::<Vec<_>>().into_pyarray(py))
    }

    /// For each cue, the pixels that recall changed, and whether its result is only chance.
    fn changes<'py>(
        &self,
        py: Python<'py>,
        cues: Packed,
        results: Packed,
        poses: Option<Vec<[f64; 3]>>,
        given: PyOptions,
    ) -> PyResult<Array<'py, i32>> {
        let (network, layout) = (self.network(), self.network().layout());
        let (cues, results, options) =
            (stack(layout, &cues)?, stack(layout, &results)?, given.options(layout)?);
        let pose = |&[dx, dy, degrees]: &[f64; 3]| Pose { dx: dx as i32, dy: dy as i32, degrees };
        let poses: Option<Vec<_>> = poses.map(|poses| poses.iter().map(pose).collect());
        let changes = run(py, given.threads, |workers| {
            network.changes(&cues, &options, &results, poses.as_deref(), workers)
        })?;
        Ok(changes
            .iter()
            .flat_map(|change| [change.pixels as i32, change.by_chance.into()])
            .collect::<Vec<_>>()
            .into_pyarray(py))
    }

    /// Writes the results to `images`, which NumPy has allocated to be as long as `cues`.
    fn recall<'py>(
        &self,
        py: Python<'py>,
        cues: Packed,
        mut images: PyReadwriteArray1<u8>,
        given: PyOptions,
    ) -> PyResult<Endings<'py>> {
        let network = self.network();
        let (cues, options, images) =
            (stack(network.layout(), &cues)?, given.options(network.layout())?, images.as_slice_mut()?);
        let (outcomes, poses) =
            run(py, given.threads, |workers| network.recall_into(&cues, &options, workers, images))?;
        Ok(endings(py, &outcomes, poses))
    }

    /// The states, by sweeps or by steps, then the ending, and with steps the neuron of each.
    fn trace<'py>(
        &self,
        py: Python<'py>,
        cue: Packed,
        given: PyOptions,
        by_steps: bool,
    ) -> PyResult<(Array<'py, u8>, Endings<'py>, Option<Vec<usize>>)> {
        let (network, layout) = (self.network(), self.network().layout());
        let (cue, options) = (stack(layout, &cue)?.get(0), given.options(layout)?);
        let trace = run(py, given.threads, |workers| network.trace(&cue, &options, workers))?;
        let steps = by_steps.then(|| trace.steps(&options)).transpose().map_err(raise)?;
        let states = match &steps {
            Some(steps) => {
                Stack::collect(layout, trace.states[..1].iter().chain(steps.iter().map(|step| &step.state)))
            }
            None => Stack::collect(layout, &trace.states),
        };
        Ok((
            packed(py, states),
            endings(py, &[trace.outcome], trace.pose.map(|pose| vec![pose])),
            steps.map(|steps| steps.iter().map(|step| step.neuron).collect()),
        ))
    }

    /// Writes to `fields`, which NumPy has allocated with a place for each pixel of `states`.
    fn fields(&self, py: Python, states: Packed, mut fields: PyReadwriteArray1<i32>) -> PyResult<()> {
        let (network, fields) = (self.network(), fields.as_slice_mut()?);
        let states = stack(network.layout(), &states)?;
        run(py, None, |workers| network.fields_into(&states, workers, fields))
    }

    /// Likewise for a dense network with real weights.
    fn exact_fields(&self, py: Python, states: Packed, mut fields: PyReadwriteArray1<f64>) -> PyResult<()> {
        let (dense, fields) = (self.dense()?, fields.as_slice_mut()?);
        let states = stack(dense.layout(), &states)?;
        let work = states.iter().zip(fields.chunks_mut(dense.layout().neurons()));
        let fill = |(state, row): (_, &mut [f64])| {
            dense.exact_fields(&state).map(|fields| row.copy_from_slice(&fields))
        };
        run(py, None, |workers| workers.map("", work, fill)).map(drop)
    }

    fn energies<'py>(&self, py: Python<'py>, states: Packed) -> PyResult<Array<'py, f64>> {
        let states = stack(self.network().layout(), &states)?;
        Ok(run(py, None, |workers| self.network().energies(&states, workers))?.into_pyarray(py))
    }

    fn topology(&self) -> PyResult<PyTopology> {
        Ok(PyTopology(self.model()?.topology().clone()))
    }

    fn weights<'py>(&self, py: Python<'py>) -> PyResult<Array<'py, i8>> {
        Ok(self.model()?.weights().to_pyarray(py))
    }

    /// Writes a dense network's matrix to `weights`, which NumPy has allocated.
    fn dense_weights(&self, py: Python, mut weights: PyReadwriteArray1<f64>) -> PyResult<()> {
        let dense = self.dense()?;
        let rows = weights.as_slice_mut()?.chunks_mut(dense.layout().neurons()).enumerate();
        let fill = |(neuron, row): (_, &mut [f64])| {
            dense.weights_of(neuron).map(|weights| row.copy_from_slice(&weights))
        };
        run(py, None, |workers| workers.map("", rows, fill)).map(drop)
    }

    fn biases<'py>(&self, py: Python<'py>) -> PyResult<Array<'py, i16>> {
        Ok(self.model()?.biases().to_pyarray(py))
    }

    fn save(&self, py: Python, path: PathBuf) -> PyResult<()> {
        let model = self.model()?;
        run(py, None, |_| model.save(&path))
    }
}

/// Opens a model file. A topology file is refused by name.
#[pyfunction]
pub fn open(py: Python, path: PathBuf, mapped: bool) -> PyResult<PyNetwork> {
    run(py, None, |_| if mapped { Model::open(&path) } else { Model::read(&path) }).map(PyNetwork::from)
}
