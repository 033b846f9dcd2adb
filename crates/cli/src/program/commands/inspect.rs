use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde_json::{Value, json};
use sparsefield_base::{Workers, printable, save};
use sparsefield_core::{Dense, DenseRule, Model, Network, Saved};
use sparsefield_hardware::{Cost, Spread, Wires};
use sparsefield_lab::percent;
use sparsefield_topology::Topology;

use crate::program::args;
use crate::program::content::Content;
use crate::program::mistake::Mistake;
use crate::program::networks::DenseArgs;
use crate::program::outputs::{Guard, asked};
use crate::program::screen::{Screen, shown};

/// Describe a topology or a model, and what it would cost in hardware
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sparsefield inspect photos.sfm --plot wiring.svg")]
pub struct Inspect {
    /// A topology or model file or, with --dense, a folder of images whose weights to show
    #[arg(value_parser = args::input())]
    file: PathBuf,
    /// Draw the wiring
    #[arg(long, value_name = "OUT.svg", conflicts_with = "dense", value_parser = args::output())]
    plot: Option<PathBuf>,
    #[command(flatten)]
    dense: DenseArgs,
    #[command(flatten)]
    guard: Guard,
}

impl Inspect {
    pub fn run(self, screen: &Screen, workers: Workers) -> Result<()> {
        if !self.dense.rules.is_empty() {
            return show_weights(&self.dense.read(&self.file, screen, workers)?.0, screen, workers);
        }
        let Saved { topology, model, version, bytes, .. } = Saved::open(&self.file)?;
        self.guard.check(&asked([(self.plot.as_ref(), Content::Plot)]), [&*self.file], screen, workers)?;
        let (mut data, mut text) = describe_wiring(&topology, workers)?;
        let wires = model.as_ref().map_or(Wires::from(&topology), Wires::from);
        let wiring = wires.measure(workers)?;
        data["wiring"] = json!(wiring);
        text += &format!(
            "\n  wires        {}\n    length     {}\n    fan-out    {}",
            wiring.wires,
            describe_spread(wiring.lengths, 1),
            describe_spread(wiring.fan_outs, 0)
        );
        let kind = if model.is_some() { "model" } else { "topology" };
        (data["kind"], data["bytes"], data["format_version"]) = (json!(kind), json!(bytes), json!(version));
        if let Some(model) = &model {
            text += &describe_model(model, &mut data, workers)?;
        }
        if let Some(plot) = &self.plot {
            save(plot, |out| wires.draw(out, workers))?;
        }
        screen.report(&data, &format!("{}: a {kind} of {bytes} bytes\n{text}", shown(&self.file)))
    }
}

/// Adds what a model has beyond its wiring to `data`, and gives the same as lines of text.
fn describe_model(model: &Model, data: &mut Value, workers: Workers) -> Result<String> {
    let (names, weights, biases) = (model.catalog().names(), range(model.weights()), range(model.biases()));
    let (has_originals, cost) = (model.catalog().originals().is_some(), Cost::of(model, workers)?);
    let settings = model.settings().and_then(|settings| serde_json::from_str::<Value>(settings).ok());
    (data["weight_range"], data["bias_range"], data["images"]) =
        (json!(weights), json!(biases), json!(names));
    (data["has_originals"], data["settings"]) = (json!(has_originals), json!(settings));
    (data["field_scale"], data["cost"]) = (json!(model.field_scale()), json!(cost));
    let lines = [
        ("weights", format!("{} to {}", weights[0], weights[1])),
        ("biases", format!("{} to {}", biases[0], biases[1])),
        ("images", format!("{}: {}", names.len(), printable(&names.join(", ")))),
        ("originals", if has_originals { "kept" } else { "not kept" }.into()),
        ("settings", settings.as_ref().map_or("not kept".into(), describe_settings)),
        ("field scale", format!("{:.2}", model.field_scale())),
        ("in Verilog", describe_circuit(&cost)),
        ("in C", describe_table(&cost)),
    ];
    Ok(lines.map(|(label, text)| format!("\n  {label:13}{text}")).concat())
}

/// Prints the matrix, a row to a line.
fn show_weights(dense: &Dense, screen: &Screen, workers: Workers) -> Result<()> {
    const MOST_NEURONS: usize = 1024;
    let neurons = dense.layout().neurons();
    ensure!(
        neurons <= MOST_NEURONS,
        Mistake(format!(
            "--dense: weights are shown for at most {MOST_NEURONS} neurons, not {neurons}; give a smaller --size"
        ))
    );
    let rows = workers.map("", 0..neurons, |neuron| dense.weights_of(neuron))?;
    let (width, decimals) = match dense.rule() {
        DenseRule::Hebb => (dense.catalog().names().len().to_string().len() + 1, 0),
        _ => (9, 6),
    };
    let line = |row: &Vec<f64>| {
        Vec::from_iter(row.iter().map(|weight| format!("{weight:width$.decimals$}"))).join(" ") + "\n"
    };
    let data = json!({ "kind": "dense", "rule": dense.rule().to_string(), "weights": rows });
    screen.report(&data, &rows.iter().map(line).collect::<String>())
}

pub fn describe_circuit(Cost { gates, depth, luts, flip_flops, .. }: &Cost) -> String {
    format!("{gates} gates, {depth} deep; about {luts} LUT4s and {flip_flops} flip-flops")
}

pub fn describe_table(Cost { table_bytes, scratch_bytes, .. }: &Cost) -> String {
    format!("a table of {table_bytes} bytes, and {scratch_bytes} bytes to work in")
}

fn describe_spread(Spread { min, median, p90, p99, max, .. }: Spread, decimals: usize) -> String {
    format!(
        "{min:.0$} to {max:.0$}; half within {median:.0$}, 90% within {p90:.0$}, 99% within {p99:.0$}",
        decimals
    )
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
