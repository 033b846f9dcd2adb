use std::path::PathBuf;

use anyhow::Result;
use serde_json::{Value, json};
use sparsefield_base::printable;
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
    pub fn run(self, screen: &Screen) -> Result<()> {
        let saved = Saved::open(&self.file)?;
        let (mut data, mut text) = describe_wiring(saved.topology());
        let (bytes, kind) = (
            match &saved {
                Saved::Model(model) => model.bytes().len(),
                Saved::Topology(topology) => topology.to_bytes().len(),
            },
            if matches!(saved, Saved::Model(_)) { "model" } else { "topology" },
        );
        (data["kind"], data["bytes"]) = (json!(kind), json!(bytes));
        if let Saved::Model(model) = &saved {
            let (names, weights, biases) =
                (model.catalog().names(), range(model.weights()), range(model.biases()));
            (data["weight_range"], data["bias_range"], data["images"]) =
                (json!(weights), json!(biases), json!(names));
            text += &format!(
                "\n  weights      {} to {}\n  biases       {} to {}",
                weights[0], weights[1], biases[0], biases[1]
            );
            text += &format!("\n  images       {}: {}", names.len(), printable(&names.join(", ")));
        }
        screen.report(&data, &format!("{}: a {kind} of {bytes} bytes\n{text}", shown(&self.file)))
    }
}

fn range<T: Ord + Copy>(values: &[T]) -> [T; 2] {
    values.iter().fold([values[0]; 2], |[low, high], &value| [low.min(value), high.max(value)])
}

/// A topology's figures as JSON and as text.
pub fn describe_wiring(topology: &Topology) -> (Value, String) {
    let (size, links, statistics) = (topology.size(), topology.links(), topology.statistics());
    let text = format!(
        "  size         {size}\n  links        {links} per neuron, {} in all; at most {} leave one neuron\n  reciprocal   {}\n  link length  mean {:.1}, median {:.1}, longest {:.1} pixels",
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
    (data, text)
}
