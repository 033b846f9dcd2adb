use std::path::PathBuf;

use anyhow::Result;
use serde_json::{Value, json};
use sparsefield_base::{Workers, printable};
use sparsefield_core::{Network, Saved};
use sparsefield_lab::percent;
use sparsefield_topology::Topology;

use crate::args;
use crate::screen::{Screen, shown};

/// Describe a topology or a model
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sparsefield inspect photos.sfm")]
pub struct Inspect {
    /// A topology or model file
    #[arg(value_parser = args::input())]
    file: PathBuf,
}

impl Inspect {
    pub fn run(self, screen: &Screen, workers: Workers) -> Result<()> {
        let Saved { topology, model, version, bytes, .. } = Saved::open(&self.file)?;
        let (mut data, mut text) = describe_wiring(&topology, workers)?;
        let kind = if model.is_some() { "model" } else { "topology" };
        (data["kind"], data["bytes"], data["format_version"]) = (json!(kind), json!(bytes), json!(version));
        if let Some(model) = &model {
            let (names, weights, biases) =
                (model.catalog().names(), range(model.weights()), range(model.biases()));
            (data["weight_range"], data["bias_range"], data["images"]) =
                (json!(weights), json!(biases), json!(names));
            text += &format!(
                "\n  weights      {} to {}\n  biases       {} to {}",
                weights[0], weights[1], biases[0], biases[1]
            );
            text += &format!("\n  images       {}: {}", names.len(), printable(&names.join(", ")));
            let has_originals = model.catalog().originals().is_some();
            let settings = model.settings().and_then(|settings| serde_json::from_str::<Value>(settings).ok());
            text += &format!("\n  originals    {}", if has_originals { "kept" } else { "not kept" });
            text += &format!(
                "\n  settings     {}",
                settings.as_ref().map_or("not kept".into(), describe_settings)
            );
            (data["has_originals"], data["settings"]) = (json!(has_originals), json!(settings));
        }
        screen.report(&data, &format!("{}: a {kind} of {bytes} bytes\n{text}", shown(&self.file)))
    }
}

/// Those that are set.
fn describe_settings(settings: &Value) -> String {
    let entries = settings.as_object().into_iter().flatten().filter_map(|(name, value)| match value {
        Value::Null | Value::Bool(false) => None,
        Value::Bool(true) => Some(name.clone()),
        Value::String(text) => Some(format!("{name} {text}")),
        _ => Some(format!("{name} {value}")),
    });
    printable(&entries.collect::<Vec<_>>().join(", ").replace('_', "-"))
}

fn range<T: Ord + Copy>(values: &[T]) -> [T; 2] {
    values.iter().fold([values[0]; 2], |[low, high], &value| [low.min(value), high.max(value)])
}

/// A topology's figures as JSON and as text.
pub fn describe_wiring(topology: &Topology, workers: Workers) -> Result<(Value, String)> {
    let (layout, links, statistics) =
        (topology.layout(), topology.links(), topology.statistics_with(workers)?);
    let size = layout.size();
    let text = format!(
        "  size         {layout}\n  links        {links} per neuron, {} in all; at most {} leave one neuron\n  reciprocal   {}\n  link length  mean {:.1}, median {:.1}, longest {:.1} pixels",
        topology.sources().len(),
        statistics.max_fan_out,
        percent(statistics.reciprocal_share),
        statistics.mean_length,
        statistics.median_length,
        statistics.max_length,
    );
    let mut data = json!(statistics);
    (data["width"], data["height"], data["links"]) =
        (json!(size.width()), json!(size.height()), json!(links));
    Ok((data, text))
}
