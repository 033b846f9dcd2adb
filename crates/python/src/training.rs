//! Training and editing.

use pyo3::prelude::*;
use sparsefield_core::Network;
use sparsefield_trainer::{Rule, Settings, Trained};

use crate::bridge::{Packed, PyLayout, choice, isa, layout, run, stack};
use crate::network::PyNetwork;
use crate::topology::PyTopology;

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct PySettings {
    rule: Option<String>,
    topology: Option<Py<PyTopology>>,
    links: Option<usize>,
    limits: Limits,
    rewire: bool,
    hebbian_start: bool,
    epochs: Option<usize>,
    seed: u64,
    bare: bool,
    level: Option<String>,
    threads: Option<usize>,
}

/// The longest link, the largest fan-out and the largest weight.
pub type Limits = (Option<f64>, Option<usize>, Option<usize>);

pub fn limited((length, fan_out, weight): Limits) -> Settings {
    Settings::default().with_max_length(length).with_max_fan_out(fan_out).with_max_weight(weight)
}

/// The model, its report as JSON, and warnings for the user.
type Described = (PyNetwork, String, Vec<String>);

fn describe(Trained { model, report, .. }: Trained) -> Described {
    (model.into(), serde_json::json!(report).to_string(), report.warnings())
}

fn rule(name: Option<String>) -> PyResult<Option<Rule>> {
    name.map(|name| choice("rule", &name)).transpose()
}

/// With `rename`, a name that is taken gets a number.
#[pyfunction]
pub fn add(
    py: Python,
    network: &PyNetwork,
    images: Packed,
    names: Vec<String>,
    rename: bool,
    given_rule: Option<String>,
    threads: Option<usize>,
) -> PyResult<Described> {
    let (model, rule) = (network.model()?, rule(given_rule)?);
    let (images, names) =
        (stack(model.layout(), &images)?, if rename { model.catalog().unused_names(&names) } else { names });
    run(py, threads, |workers| sparsefield_trainer::add(model, &names, &images, rule, workers)).map(describe)
}

#[pyfunction]
pub fn remove(
    py: Python,
    network: &PyNetwork,
    names: Vec<String>,
    given_rule: Option<String>,
    threads: Option<usize>,
) -> PyResult<Described> {
    let (model, rule) = (network.model()?, rule(given_rule)?);
    run(py, threads, |workers| sparsefield_trainer::remove(model, &names, rule, workers)).map(describe)
}

#[pyfunction]
pub fn train(
    py: Python,
    images: Packed,
    shape: PyLayout,
    names: Vec<String>,
    given: PySettings,
) -> PyResult<Described> {
    let images = stack(layout(&shape)?, &images)?;
    let settings = limited(given.limits)
        .with_rule(rule(given.rule)?)
        .with_topology(given.topology.map(|topology| topology.get().0.clone()))
        .with_links(given.links)
        .with_rewire(given.rewire)
        .with_hebbian_start(given.hebbian_start)
        .with_epochs(given.epochs.unwrap_or(Settings::default().epochs))
        .with_seed(given.seed)
        .with_bare(given.bare)
        .with_isa(isa(given.level.as_deref())?);
    run(py, given.threads, |workers| sparsefield_trainer::train(&names, &images, &settings, workers))
        .map(describe)
}
