//! Evaluation, capacity and the census.

use std::path::PathBuf;

use pyo3::prelude::*;
use sparsefield_base::save;
use sparsefield_lab::{Census, Experiment, Source, Survey, Table, biased_patterns, unstored};

use crate::bridge::{Array, Packed, PyLayout, choice, layout, packed, run, stack};
use crate::network::{PyNetwork, PyOptions};
use crate::topology::{Wiring, blueprint};
use crate::training::{Limits, limited};

/// Rows as JSON, text, CSV and SVG.
type Rendered = (String, String, String, String);

fn render(json: serde_json::Value, rows: &(impl Table + ?Sized), title: &str) -> Rendered {
    (json.to_string(), rows.to_text(), rows.to_csv(), rows.to_svg(title))
}

/// Returns the rows, and a warning of images that are not stored.
#[pyfunction]
pub fn evaluate(
    py: Python,
    network: &PyNetwork,
    images: Packed,
    names: Vec<String>,
    levels: Vec<(String, f64)>,
    trials: Option<usize>,
    given: PyOptions,
) -> PyResult<(Rendered, Option<String>)> {
    let layout = network.network().layout();
    let (images, options) = (stack(layout, &images)?, given.options(layout)?);
    let levels =
        levels.iter().map(|(harm, level)| Ok((choice("damage", harm)?, *level))).collect::<PyResult<_>>()?;
    let experiment = Experiment::default()
        .with_levels(levels)
        .with_trials(trials)
        .with_seed(options.seed)
        .with_options(options);
    let rows = run(py, given.threads, |workers| {
        experiment.run(network.kind(), network.network(), &images, workers)
    })?;
    let warning = run(py, given.threads, |workers| unstored(network.network(), &names, &images, workers))?;
    Ok((render(serde_json::json!(rows), rows.as_slice(), "Recall"), warning))
}

#[pyfunction]
pub fn census(py: Python, network: &PyNetwork, starts: usize, given: PyOptions) -> PyResult<Rendered> {
    let census =
        Census::default().with_starts(starts).with_options(given.options(network.network().layout())?);
    let rows = run(py, given.threads, |workers| census.run(network.network(), workers))?;
    Ok(render(serde_json::json!(rows), rows.as_slice(), "Attractors"))
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct PySurvey {
    rules: Vec<String>,
    links: Vec<usize>,
    wiring: Wiring,
    limits: Limits,
    flip: f64,
    tolerance: f64,
    repeats: usize,
    activity: Option<f64>,
    seed: u64,
    threads: Option<usize>,
}

#[pyfunction]
pub fn capacity(py: Python, images: Option<Packed>, shape: PyLayout, given: PySurvey) -> PyResult<Rendered> {
    let PySurvey { rules, links, wiring, limits, flip, tolerance, repeats, activity, seed, threads } = given;
    let source = match &images {
        Some(images) => Source::Images(stack(layout(&shape)?, images)?),
        None => Source::Random(layout(&shape)?.size()),
    };
    let methods = rules.iter().map(|rule| choice("rule", rule)).collect::<PyResult<_>>()?;
    let survey = Survey::default()
        .with_methods(methods)
        .with_links(links)
        .with_wiring(blueprint(wiring)?)
        .with_learning(limited(limits))
        .with_flip(flip)
        .with_tolerance(tolerance)
        .with_repeats(repeats)
        .with_activity(activity)
        .with_seed(seed);
    let rows = run(py, threads, |workers| survey.run(&source, workers))?;
    Ok(render(serde_json::json!(rows), rows.as_slice(), "Capacity"))
}

#[pyfunction]
pub fn random_patterns(
    py: Python,
    count: usize,
    shape: PyLayout,
    activity: f64,
    seed: u64,
) -> PyResult<Array<u8>> {
    let layout = layout(&shape)?;
    Ok(packed(py, run(py, None, |workers| biased_patterns(layout, count, activity, seed, workers))?))
}

#[pyfunction]
pub fn save_text(py: Python, path: PathBuf, text: &str) -> PyResult<()> {
    run(py, None, |_| save(&path, |out| out.write_all(text.as_bytes())))
}
