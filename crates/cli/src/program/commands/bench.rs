use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use serde_json::json;
use sparsefield_base::{Stack, Workers, require_within};
use sparsefield_core::{Model, Network};
use sparsefield_image::{Damage, find};
use sparsefield_lab::{Throughput, align_columns, attractors, measure_throughput};
use sparsefield_trainer::{Settings, train};

use crate::program::args::{self, SweepArgs, read_images};
use crate::program::photos::photos;
use crate::program::screen::{Screen, counted};

/// Small batches are repeated until they add up to this many different cues.
const FEWEST_CUES: usize = 256;
/// The most memory for the cues.
const MOST_BYTES: usize = 1 << 30;

/// Measure how fast recall is on this machine
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sparsefield bench
  sparsefield bench photos.sfm --batch 1,64,8192 --threads 1")]
pub struct Bench {
    /// The model [default: the built-in photos, trained now]
    #[arg(value_parser = args::input())]
    model: Option<PathBuf>,
    /// Make the cues from these images [default: the model's own, or if it is bare, states in which it settles]
    #[arg(long, value_name = "IMAGE|DIR", num_args = 1.., requires = "model", value_parser = args::input())]
    images: Vec<PathBuf>,
    /// Links into each neuron of the built-in model
    #[arg(long, value_name = "K", conflicts_with = "model")]
    links: Option<usize>,
    /// Cues in each call
    #[arg(long, value_name = "N,...", value_delimiter = ',', default_value = "1,8192")]
    batch: Vec<usize>,
    /// Share of pixels flipped in each cue
    #[arg(long, value_name = "P", default_value_t = 0.2)]
    flip: f64,
    /// Time to spend on each batch size
    #[arg(long, value_name = "S", default_value_t = 0.5)]
    seconds: f64,
    #[command(flatten)]
    sweep: SweepArgs,
}

impl Bench {
    pub fn run(self, screen: &Screen, workers: Workers) -> Result<()> {
        require_within("seconds", self.seconds, 0.0..=3600.0)?;
        let (model, images) = self.subject(screen, workers)?;
        let (layout, links, options) = (model.layout(), model.topology().links(), self.sweep.options());
        self.batch
            .iter()
            .try_for_each(|&batch| require_within("batch", batch, 1..=MOST_BYTES / layout.bytes()))?;
        let (damage, unwatched) =
            (Damage::default().with_flip(self.flip), Workers::new(Some(workers.threads()))?);
        let measure = |(index, &batch): (usize, &usize)| {
            workers.report("timing", index, self.batch.len())?;
            let cue = |index| damage.apply(&images.get(index % images.len()), 0, index);
            let cues =
                Stack::generate(layout, FEWEST_CUES.next_multiple_of(batch), "damaging", workers, cue)?;
            measure_throughput(
                &model,
                &cues,
                batch,
                &options,
                Duration::from_secs_f64(self.seconds),
                unwatched,
            )
        };
        let results = self.batch.iter().enumerate().map(measure).collect::<Result<Vec<_>, _>>()?;

        let row = |result: &Throughput| {
            let (rate, links) = (result.recalls_per_second, result.link_evaluations_per_second / 1e9);
            [
                result.batch.to_string(),
                format!("{rate:.0}"),
                format!("{:.1}", 1e6 / rate),
                format!("{links:.1} billion"),
                format!("{:.1}", result.sweeps),
            ]
        };
        let table = align_columns(
            ["batch", "recalls/s", "µs each", "link evaluations/s", "sweeps"],
            results.iter().map(row),
            0,
        );
        let (isa, update, threads) = (options.isa.to_string(), options.update.to_string(), workers.threads());
        let text = format!(
            "{layout}, {}, {update} updates, instruction set {isa}, {}\n\n{table}",
            counted(links, "link"),
            counted(threads, "thread")
        );
        screen.report(&json!({ "level": isa, "threads": threads, "links": links, "update": update, "results": results }), &text)
    }

    /// The model, and the clean images to make its cues from.
    fn subject(&self, screen: &Screen, workers: Workers) -> Result<(Model, Stack<'static>)> {
        let Some(path) = &self.model else {
            let (set, settings) = (photos()?, Settings::default().with_links(self.links));
            return Ok((train(&set.names, &set.images, &settings, workers)?.model, set.images));
        };
        let model = Model::open(path)?;
        let images = match self.images.as_slice() {
            [] => model
                .catalog()
                .originals()
                .map_or_else(|| attractors(&model, workers), |own| Ok(own.into_owned()))?,
            images => read_images(&find(images)?, model.layout(), screen, workers)?.images,
        };
        Ok((model, images))
    }
}
