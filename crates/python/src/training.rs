//! Training.

use pyo3::prelude::*;
use sparsefield_trainer::{Settings, Trained};

use crate::bridge::{Packed, Shape, choice, level, run, size, stack};
use crate::network::PyNetwork;
use crate::topology::PyTopology;

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct PySettings {
    rule: Option<String>,
    topology: Option<Py<PyTopology>>,
    links: Option<usize>,
    rewire: bool,
    hebbian_start: bool,
    epochs: Option<usize>,
    seed: u64,
    bare: bool,
    level: Option<String>,
    threads: Option<usize>,
}

/// Returns the model, its report as JSON, and warnings for the user.
#[pyfunction]
pub fn train(
    py: Python,
    images: Packed,
    shape: Shape,
    names: Vec<String>,
    given: PySettings,
) -> PyResult<(PyNetwork, String, Vec<String>)> {
    let images = stack(size(shape)?, &images)?;
    let settings = Settings::default()
        .with_rule(given.rule.map(|rule| choice("rule", &rule)).transpose()?)
        .with_topology(given.topology.map(|topology| topology.get().0.clone()))
        .with_links(given.links)
        .with_rewire(given.rewire)
        .with_hebbian_start(given.hebbian_start)
        .with_epochs(given.epochs.unwrap_or(Settings::default().epochs))
        .with_seed(given.seed)
        .with_bare(given.bare)
        .with_level(level(given.level.as_deref())?);
    let Trained { model, report, .. } =
        run(py, given.threads, |workers| sparsefield_trainer::train(&names, &images, &settings, workers))?;
    Ok((model.into(), serde_json::json!(report).to_string(), report.warnings()))
}
