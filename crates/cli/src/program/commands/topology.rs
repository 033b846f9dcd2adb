use std::path::PathBuf;

use anyhow::Result;
use sparsefield_base::{Size, Workers};
use sparsefield_topology::Blueprint;

use super::inspect::describe_wiring;
use crate::program::args::{self, WiringArgs};
use crate::program::content::Content;
use crate::program::outputs::Guard;
use crate::program::screen::{Screen, shown};

/// Generate random wiring, and save it as a mapping file
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sparsefield topology --links 16 --near 8 --radius 2 --reciprocity 0.5 -o map.sft
  sparsefield topology --family gaussian --radius 6 --size 64x64 -o local.sft")]
pub struct Generate {
    /// Width and height of the network
    #[arg(long, value_name = "WxH", default_value_t = Size::DEFAULT)]
    size: Size,
    /// Links into each neuron
    #[arg(long, value_name = "K", default_value_t = Blueprint::default().links)]
    links: usize,
    #[command(flatten)]
    wiring: WiringArgs,
    /// Seed for every random choice
    #[arg(long, value_name = "S", default_value_t)]
    seed: u64,
    /// The mapping file to write
    #[arg(short, long, value_name = "FILE", value_parser = args::output())]
    output: PathBuf,
    #[command(flatten)]
    guard: Guard,
}

impl Generate {
    pub fn run(self, screen: &Screen, workers: Workers) -> Result<()> {
        self.guard.check(&[(&self.output, Content::Topology)], [], screen, workers)?;
        let topology = self
            .wiring
            .blueprint()
            .with_size(self.size)
            .with_links(self.links)
            .with_seed(self.seed)
            .generate_with(workers)?;
        topology.save(&self.output)?;
        let (data, text) = describe_wiring(&topology, workers)?;
        screen.report(&data, &format!("Saved {}\n{text}", shown(&self.output)))
    }
}
