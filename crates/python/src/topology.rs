//! Wiring.

use std::path::PathBuf;

use numpy::{IntoPyArray, PyReadonlyArray1};
use pyo3::prelude::*;
use sparsefield_base::save;
use sparsefield_topology::{Blueprint, Topology};

use crate::bridge::{self, Array, PyLayout, choice, layout, raise, raise_defect, run};

/// The family, near links, radius and reciprocity.
pub type Wiring = (String, Option<usize>, Option<f64>, Option<f64>);

pub fn blueprint((family, near, radius, reciprocity): Wiring) -> PyResult<Blueprint> {
    let default = Blueprint::default();
    Ok(default
        .with_family(choice("family", &family)?)
        .with_near(near)
        .with_radius(radius)
        .with_reciprocity(reciprocity.unwrap_or(default.reciprocity)))
}

#[pyclass(name = "Topology", module = "sparsefield._native", frozen)]
pub struct PyTopology(pub Topology);

#[pymethods]
impl PyTopology {
    #[new]
    fn from_bytes(bytes: &[u8]) -> PyResult<Self> {
        Topology::from_bytes(bytes).map(Self).map_err(raise_defect)
    }

    /// What pickle passes to the constructor.
    fn __getnewargs__(&self) -> (Vec<u8>,) {
        (self.0.to_bytes(),)
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.0 == other.0
    }

    #[staticmethod]
    fn generate(py: Python, shape: PyLayout, links: usize, wiring: Wiring, seed: u64) -> PyResult<Self> {
        let blueprint = blueprint(wiring)?.with_links(links).with_seed(seed);
        let layout = layout(&shape)?;
        run(py, None, |workers| blueprint.generate_for(layout, workers)).map(Self)
    }

    #[staticmethod]
    fn from_sources(shape: PyLayout, links: usize, sources: PyReadonlyArray1<u32>) -> PyResult<Self> {
        Topology::new(layout(&shape)?, links, sources.as_slice()?.to_vec()).map(Self).map_err(raise)
    }

    #[staticmethod]
    fn read(py: Python, path: PathBuf) -> PyResult<Self> {
        run(py, None, |_| Topology::read(&path)).map(Self)
    }

    fn save(&self, py: Python, path: PathBuf) -> PyResult<()> {
        run(py, None, |_| self.0.save(&path))
    }

    fn export(&self, py: Python, path: PathBuf) -> PyResult<()> {
        run(py, None, |workers| save(&path, |out| self.0.export(out, workers)))
    }

    #[getter]
    fn layout(&self) -> PyLayout {
        bridge::describe_layout(self.0.layout())
    }

    #[getter]
    fn links(&self) -> usize {
        self.0.links()
    }

    fn sources<'py>(&self, py: Python<'py>) -> Array<'py, u32> {
        self.0.sources().map(|source| source as u32).collect::<Vec<_>>().into_pyarray(py)
    }

    /// As JSON.
    fn statistics(&self, py: Python) -> PyResult<String> {
        Ok(serde_json::json!(run(py, None, |workers| self.0.statistics_with(workers))?).to_string())
    }
}
