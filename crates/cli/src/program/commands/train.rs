use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;
use serde_json::json;
use sparsefield_base::{Size, Workers};
use sparsefield_core::InstructionSet;
use sparsefield_image::find;
use sparsefield_lab::epoch_plot;
use sparsefield_topology::Topology;
use sparsefield_trainer::{Rule, Settings, train};

use crate::program::args::{self, LimitArgs, ToneArgs, one_of, read_images};
use crate::program::content::Content;
use crate::program::outputs::{Guard, asked, save_text};
use crate::program::screen::Screen;
use crate::program::summary::summarise;

/// Store images in a new model
///
/// Without --topology the wiring is learned, and without --links it takes as few links as recall
/// well, from 7 up.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sparsefield train images -o photos.sfm
  sparsefield train samples/colour --tones colour -o colour.sfm
  sparsefield train images --topology topologies/near-far-16.sft --plot error.svg -o paper.sfm
  sparsefield train images --topology topologies/near-far-16.sft --rewire -o mended.sfm
  sparsefield train images --size 64 --max-length 16 --max-fan-out 24 --max-weight 1 -o chip.sfm")]
pub struct Train {
    /// Image files, or folders of them
    #[arg(required = true, value_name = "IMAGE|DIR", value_parser = args::input())]
    images: Vec<PathBuf>,
    /// Keep exactly this wiring, and train only the weights and biases
    #[arg(long, value_name = "FILE", value_parser = args::input())]
    topology: Option<PathBuf>,
    /// Replace only those links of the topology that must change
    #[arg(long, requires = "topology")]
    rewire: bool,
    /// Links into each neuron
    #[arg(long, value_name = "K")]
    links: Option<usize>,
    #[command(flatten)]
    limits: LimitArgs,
    /// Size of the network [default: the topology's; else the images', if they agree and fit in 128x128; else 128x128]
    #[arg(long, value_name = "WxH")]
    size: Option<Size>,
    #[command(flatten)]
    tones: ToneArgs,
    /// learned chooses links and weights; paper fits weights to fixed wiring by correcting errors; hebb only counts agreements [default: paper with a topology, else learned]
    #[arg(long, value_parser = one_of::<Rule>())]
    rule: Option<Rule>,
    /// Start the paper's rule from zero weights, not from Hebb's
    #[arg(long)]
    no_hebbian_start: bool,
    /// Passes of corrections over the images
    #[arg(long, value_name = "N", default_value_t = Settings::default().epochs)]
    epochs: usize,
    /// Seed for every random choice
    #[arg(long, value_name = "S", default_value_t)]
    seed: u64,
    /// Instruction set: avx512, avx2, sse4.2, neon or portable [default: the fastest]
    #[arg(long = "level", value_name = "SET")]
    isa: Option<InstructionSet>,
    /// Leave the original images out of the model
    #[arg(long)]
    bare: bool,
    /// Also save the model's wiring as a mapping file
    #[arg(long, value_name = "FILE", value_parser = args::output())]
    save_topology: Option<PathBuf>,
    /// Also plot the error by epoch, as SVG
    #[arg(long, value_name = "FILE", value_parser = args::output())]
    plot: Option<PathBuf>,
    /// The model file to write
    #[arg(short, long, value_name = "MODEL", value_parser = args::output())]
    output: PathBuf,
    #[command(flatten)]
    guard: Guard,
}

impl Train {
    pub fn run(self, screen: &Screen, workers: Workers) -> Result<()> {
        let found = find(&self.images)?;
        let outputs = asked([
            (Some(&self.output), Content::Model),
            (self.save_topology.as_ref(), Content::Topology),
            (self.plot.as_ref(), Content::Plot),
        ]);
        self.guard.check(&outputs, found.paths().chain(self.topology.as_deref()), screen, workers)?;
        let settings = self
            .limits
            .settings()
            .with_rule(self.rule)
            .with_topology(self.topology.as_deref().map(Topology::open).transpose()?)
            .with_links(self.links)
            .with_rewire(self.rewire)
            .with_hebbian_start(!self.no_hebbian_start)
            .with_epochs(self.epochs)
            .with_seed(self.seed)
            .with_isa(self.isa.unwrap_or_default())
            .with_bare(self.bare);
        let set = read_images(&found, settings.framing(self.tones.framing(self.size)?)?, screen, workers)?;
        let start = Instant::now();
        let trained = train(&set.names, &set.images, &settings, workers)?;
        let (model, report, seconds) = (&trained.model, &trained.report, start.elapsed().as_secs_f64());

        model.save(&self.output)?;
        self.save_topology.as_deref().map(|path| model.topology().save(path)).transpose()?;
        let title = format!("Training {}", self.output.file_name().unwrap_or_default().display());
        save_text(self.plot.as_ref(), || epoch_plot(&title, &report.error_by_epoch))?;

        let wiring = match settings.rule() {
            Rule::Learned if self.links.is_none() => "learned, and their number chosen".into(),
            Rule::Learned => "learned".into(),
            _ if self.rewire => format!("{} of {} replaced", report.rewired_links, model.weights().len()),
            rule => format!("fixed, {rule} rule"),
        };
        let extra = json!({ "rule": settings.rule().to_string(), "notices": set.notices });
        summarise(&trained, &self.output, &wiring, seconds, extra, screen)
    }
}
