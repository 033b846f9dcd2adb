use std::path::PathBuf;

use anyhow::Result;
use sparsefield_base::{Size, Workers};
use sparsefield_image::find;
use sparsefield_lab::{Method, Source, Survey};

use crate::program::args::{self, LimitArgs, TableArgs, WiringArgs, one_of, read_images};
use crate::program::outputs::Guard;
use crate::program::screen::Screen;

/// Find how many images can be recalled, for each number of links
///
/// Each figure takes several trainings: at 128x128 and 40 links, a few minutes.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sparsefield capacity --links 7
  sparsefield capacity samples/drawings --rule hebb,paper,learned --links 7,16 --plot capacity.svg
  sparsefield capacity --rule dense --size 32x32 --flip 0 --tolerance 0.016")]
pub struct Capacity {
    /// Images to store, taken in order [default: random patterns]
    #[arg(value_name = "IMAGE|DIR", value_parser = args::input())]
    images: Vec<PathBuf>,
    /// The rules to compare. The last four are fully connected, and dense is Hebb's
    #[arg(long, value_name = "RULE,...", value_delimiter = ',', default_value = "learned", value_parser = one_of::<Method>())]
    rule: Vec<Method>,
    /// Links into each neuron
    #[arg(long, value_name = "K,...", value_delimiter = ',', default_values_t = Survey::default().links)]
    links: Vec<usize>,
    /// Size of the network [default: as for train]
    #[arg(long, value_name = "WxH")]
    size: Option<Size>,
    /// Share of pixels flipped in each cue
    #[arg(long, value_name = "P", default_value_t = Survey::default().flip)]
    flip: f64,
    /// Largest mean share of wrong pixels that counts as recall
    #[arg(long, value_name = "P", default_value_t = Survey::default().tolerance)]
    tolerance: f64,
    /// Seed for every random choice
    #[arg(long, value_name = "S", default_value_t)]
    seed: u64,
    /// Repeat with this many seeds, for means and 95% intervals
    #[arg(long, value_name = "N", default_value_t = Survey::default().repeats)]
    repeats: usize,
    /// Share of dark pixels in the random patterns [default: 0.5]
    #[arg(long, value_name = "P")]
    activity: Option<f64>,
    #[command(flatten)]
    limits: LimitArgs,
    #[command(flatten)]
    table: TableArgs,
    #[command(flatten)]
    guard: Guard,
    #[command(flatten, next_help_heading = "Wiring for the hebb and paper rules")]
    wiring: WiringArgs,
}

impl Capacity {
    pub fn run(self, screen: &Screen, workers: Workers) -> Result<()> {
        let found = find(&self.images)?;
        self.guard.check(&self.table.outputs(), found.paths(), screen, workers)?;
        let source = match found.files.as_slice() {
            [] => Source::Random(self.size.unwrap_or(Size::DEFAULT)),
            _ => Source::Images(read_images(&found, self.size, screen, workers)?.images),
        };
        let survey = Survey::default()
            .with_methods(self.rule)
            .with_links(self.links)
            .with_wiring(self.wiring.blueprint())
            .with_learning(self.limits.settings())
            .with_flip(self.flip)
            .with_tolerance(self.tolerance)
            .with_repeats(self.repeats)
            .with_activity(self.activity)
            .with_seed(self.seed);
        self.table.deliver("Capacity", &survey.run(&source, workers)?, screen)
    }
}
