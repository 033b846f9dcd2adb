//! Exporting a model, and what it takes in hardware.

use std::path::PathBuf;

use pyo3::prelude::*;
use serde_json::json;
use sparsefield_base::save;
use sparsefield_hardware::{Cost, Export, Format, Wires};
use sparsefield_lab::check_plot_name;

use crate::bridge::{choice, run};
use crate::network::PyNetwork;

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct PyExport {
    format: Option<String>,
    name: Option<String>,
    testbench: Option<PathBuf>,
    cues: Option<usize>,
    seed: u64,
}

#[pyfunction]
pub fn export(py: Python, network: &PyNetwork, path: PathBuf, given: PyExport) -> PyResult<()> {
    let model = network.model()?;
    let format = given.format.map_or_else(|| Ok(Format::of(&path)), |format| choice("format", &format))?;
    let export = Export::default()
        .with_name(given.name.as_deref())
        .with_testbench(given.testbench.as_deref())
        .with_cues(given.cues)
        .with_seed(given.seed);
    run(py, None, |workers| export.save(model, format, &path, workers))
}

/// As JSON.
#[pyfunction]
pub fn cost(py: Python, network: &PyNetwork) -> PyResult<String> {
    let model = network.model()?;
    Ok(json!(run(py, None, |workers| Cost::of(model, workers))?).to_string())
}

/// As JSON.
#[pyfunction]
pub fn wiring(py: Python, network: &PyNetwork, plot: Option<PathBuf>) -> PyResult<String> {
    let wires = Wires::from(network.model()?);
    run(py, None, |workers| {
        if let Some(plot) = plot {
            check_plot_name(&plot)?;
            save(&plot, |out| wires.draw(out, workers))?;
        }
        Ok(json!(wires.measure(workers)?).to_string())
    })
}
