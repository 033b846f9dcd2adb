use std::path::PathBuf;

use anyhow::Result;
use sparsefield_base::Workers;

use crate::program::args::{self, SweepArgs, TableArgs};
use crate::program::networks::DenseArgs;
use crate::program::outputs::Guard;
use crate::program::screen::Screen;

/// Count the attractors that random starts end in
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sparsefield census photos.sfm
  sparsefield census --dense images --update random --plot census.svg")]
pub struct Census {
    /// A model file or, with --dense, the folder of images to store
    #[arg(value_parser = args::input())]
    model: PathBuf,
    /// Random states to start from
    #[arg(long, value_name = "N", default_value_t = sparsefield_lab::Census::default().starts)]
    starts: usize,
    /// Seed for every random choice
    #[arg(long, value_name = "S", default_value_t)]
    seed: u64,
    #[command(flatten)]
    sweep: SweepArgs,
    #[command(flatten)]
    dense: DenseArgs,
    #[command(flatten)]
    table: TableArgs,
    #[command(flatten)]
    guard: Guard,
}

impl Census {
    pub fn run(self, screen: &Screen, workers: Workers) -> Result<()> {
        let (network, files) = self.dense.open(&self.model, screen, workers)?;
        self.guard.check(&self.table.outputs(), files.iter().map(PathBuf::as_path), screen, workers)?;
        let options = self.sweep.options().with_seed(self.seed);
        let census = sparsefield_lab::Census::default().with_starts(self.starts).with_options(options);
        screen.pin_progress("counting");
        self.table.deliver("Attractors", &census.run(&*network, workers)?, screen)
    }
}
