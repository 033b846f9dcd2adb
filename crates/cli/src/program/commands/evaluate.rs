use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use sparsefield_base::{Defect, Error, Workers};
use sparsefield_core::{Model, Network};
use sparsefield_image::{Framing, find};
use sparsefield_lab::{Experiment, Harm, unstored};

use crate::program::args::{self, RecallArgs, TableArgs, read_images};
use crate::program::mistake::Mistake;
use crate::program::networks::DenseArgs;
use crate::program::outputs::Guard;
use crate::program::screen::Screen;

/// Measure recall over ranges of damage
///
/// With no kind of damage given, a range of each is run. --dense adds a network for each of its rules.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sparsefield evaluate photos.sfm --csv recall.csv --plot recall.svg
  sparsefield evaluate photos.sfm --dense=hebb,pseudo-inverse,storkey,modern --flip 0.3,0.4,0.45
  sparsefield evaluate --dense images --failed 0.25,0.5")]
pub struct Evaluate {
    /// The model. With --dense it may be left out
    #[arg(value_parser = args::input())]
    model: PathBuf,
    /// Images to try, or folders of them [default: those that the model keeps]
    #[arg(value_name = "IMAGE|DIR", value_parser = args::input())]
    images: Vec<PathBuf>,
    /// Probabilities of inverting each pixel
    #[arg(long, value_name = "P,...", value_delimiter = ',')]
    flip: Vec<f64>,
    /// Deviations of Gaussian noise, where black to white is 1
    #[arg(long, value_name = "S,...", value_delimiter = ',')]
    noise: Vec<f64>,
    /// Shares of pixels that turn black or white at random
    #[arg(long, value_name = "P,...", value_delimiter = ',')]
    salt_pepper: Vec<f64>,
    /// Shares of pixels that are dropped, and left black
    #[arg(long, value_name = "P,...", value_delimiter = ',')]
    drop: Vec<f64>,
    /// Shares of the area in a random patch
    #[arg(long, value_name = "P,...", value_delimiter = ',')]
    cluster: Vec<f64>,
    /// Shares of the ink that is lost
    #[arg(long, value_name = "P,...", value_delimiter = ',')]
    lose_ink: Vec<f64>,
    /// Shares of the background that is inked
    #[arg(long, value_name = "P,...", value_delimiter = ',')]
    add_ink: Vec<f64>,
    /// Shares of the frame that is painted white
    #[arg(long, value_name = "P,...", value_delimiter = ',')]
    paint_white: Vec<f64>,
    /// Shares of the frame that is painted black
    #[arg(long, value_name = "P,...", value_delimiter = ',')]
    paint_black: Vec<f64>,
    /// Shifts along both axes, in pixels
    #[arg(long, value_name = "N,...", value_delimiter = ',')]
    shift: Vec<f64>,
    /// Rotations, in degrees
    #[arg(long, value_name = "DEG,...", value_delimiter = ',')]
    rotate: Vec<f64>,
    /// Shares of neurons that fail, tried with 10% flips
    #[arg(long, value_name = "P,...", value_delimiter = ',')]
    failed: Vec<f64>,
    /// Cues for each image at each level [default: about 200 in all]
    #[arg(long, value_name = "N")]
    trials: Option<usize>,
    #[command(flatten)]
    dense: DenseArgs,
    #[command(flatten)]
    recall: RecallArgs,
    #[command(flatten)]
    table: TableArgs,
    #[command(flatten)]
    guard: Guard,
}

impl Evaluate {
    pub fn run(mut self, screen: &Screen, workers: Workers) -> Result<()> {
        let model = match Model::open(&self.model) {
            Err(Error::Io { .. } | Error::File { defect: Defect::Foreign, .. })
                if !self.dense.rules.is_empty() =>
            {
                self.images.insert(0, self.model.clone());
                None
            }
            opened => Some(opened?),
        };
        ensure!(
            model.is_none() || self.dense.size.is_none(),
            Mistake("--size: the model decides the size".into())
        );
        let found = find(&self.images)?;
        self.guard.check(&self.table.outputs(), found.paths().chain([&*self.model]), screen, workers)?;
        let (names, images) = match &model {
            Some(model) if found.files.is_empty() => {
                let catalog = model.catalog();
                let lacking = "this model does not keep its original images; give them after it";
                (catalog.names().to_vec(), catalog.originals().context(lacking)?)
            }
            _ => {
                let set = read_images(
                    &found,
                    model.as_ref().map_or(Framing::from(self.dense.size), |model| model.layout().into()),
                    screen,
                    workers,
                )?;
                (set.names, set.images)
            }
        };

        let ranges = [
            (Harm::Flip, &self.flip),
            (Harm::Noise, &self.noise),
            (Harm::SaltPepper, &self.salt_pepper),
            (Harm::Drop, &self.drop),
            (Harm::Cluster, &self.cluster),
            (Harm::LoseInk, &self.lose_ink),
            (Harm::AddInk, &self.add_ink),
            (Harm::PaintWhite, &self.paint_white),
            (Harm::PaintBlack, &self.paint_black),
            (Harm::Shift, &self.shift),
            (Harm::Rotate, &self.rotate),
            (Harm::Failed, &self.failed),
        ];
        let levels = ranges
            .into_iter()
            .flat_map(|(harm, levels)| levels.iter().map(move |&level| (harm, level)))
            .collect();
        let options = self.recall.options();
        let (experiment, mut rows) = (
            Experiment::default()
                .with_levels(levels)
                .with_trials(self.trials)
                .with_seed(options.seed)
                .with_options(options),
            Vec::new(),
        );
        let dense = self.dense.store(&names, &images, workers)?;
        screen.pin_progress("evaluating");
        if let Some(model) = &model {
            unstored(model, &names, &images, workers)?.inspect(|warning| screen.warning(warning));
            rows.extend(experiment.run("sparse", model, &images, workers)?);
        }
        for network in &dense {
            rows.extend(experiment.run("dense", network, &images, workers)?);
        }
        self.table.deliver(
            &format!("Recall of {}", self.model.file_name().unwrap_or_default().display()),
            &rows,
            screen,
        )
    }
}
