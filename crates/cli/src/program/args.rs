//! Options that several commands share.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::Result;
use clap::Args;
use clap::builder::{PathBufValueParser, PossibleValuesParser, TypedValueParser};
use sparsefield_base::{Destination, Layout, Size, Tones, Workers, limits, require_within};
use sparsefield_core::{Alignment, InstructionSet, Options, Ties, Update};
use sparsefield_image::{Found, Framing, ImageSet};
use sparsefield_lab::Table;
use sparsefield_topology::{Blueprint, Family};
use sparsefield_trainer::Settings;
use strum::VariantNames;

use super::content::Content;
use super::outputs::{asked, save_text};
use super::screen::Screen;

/// Parses one of an enum's names, and lists them in the help and the completions.
pub fn one_of<T>() -> impl TypedValueParser<Value = T>
where
    T: VariantNames + FromStr<Err: Error + Send + Sync + 'static> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(T::VARIANTS).try_map(|name| name.parse::<T>())
}

/// Parses a path to read, where `-` is standard input.
pub fn input() -> impl TypedValueParser<Value = PathBuf> {
    path_or_dash("/dev/stdin")
}

/// Parses a path to write, where `-` is standard output.
pub fn output() -> impl TypedValueParser<Value = PathBuf> {
    path_or_dash(Destination::STANDARD_OUTPUT)
}

fn path_or_dash(stream: &'static str) -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().map(move |path| if path.as_os_str() == "-" { stream.into() } else { path })
}

/// Reads images that are needed all at once, and passes on what there is to note about them.
pub fn read_images(
    found: &Found,
    framing: impl Into<Framing>,
    screen: &Screen,
    workers: Workers,
) -> Result<ImageSet> {
    let framing = framing.into();
    let neurons = framing.decided()?.map_or(Size::DEFAULT.pixels(), Layout::neurons);
    require_within("images", found.files.len(), 1..=limits::most_images(neurons))?;
    let set = ImageSet::read(found, framing, workers)?;
    screen.notices(&set.notices);
    Ok(set)
}

#[derive(Args)]
pub struct ToneArgs {
    /// What a pixel can show: two, grey or colour [default: two]
    #[arg(long)]
    tones: Option<String>,
    /// Bits for each channel of grey or colour [default: 8]
    #[arg(long, value_name = "N", requires = "tones")]
    bits: Option<usize>,
}

impl ToneArgs {
    pub fn framing(&self, size: Option<Size>) -> Result<Framing> {
        let tones = self.tones.as_deref().map(|name| Tones::named(name, self.bits)).transpose()?;
        Ok(Framing::from(size).with_tones(tones))
    }
}

#[derive(Args)]
pub struct WiringArgs {
    /// How sources are spread around a neuron
    #[arg(long, default_value_t, value_parser = one_of::<Family>())]
    family: Family,
    /// Links from within the radius [default: half of the links, but at most 6]
    #[arg(long, value_name = "N")]
    near: Option<usize>,
    /// Reach of near links in pixels, or the gaussian's deviation [default: 2 or more; gaussian: 8]
    #[arg(long, value_name = "R")]
    radius: Option<f64>,
    /// Least share of links that have their reverse
    #[arg(long, value_name = "P", default_value_t = Blueprint::default().reciprocity)]
    reciprocity: f64,
}

impl WiringArgs {
    pub fn blueprint(&self) -> Blueprint {
        Blueprint::default()
            .with_family(self.family)
            .with_near(self.near)
            .with_radius(self.radius)
            .with_reciprocity(self.reciprocity)
    }
}

#[derive(Args)]
pub struct LimitArgs {
    /// Longest link, in pixels
    #[arg(long, value_name = "R")]
    max_length: Option<f64>,
    /// Most links that may leave one neuron
    #[arg(long, value_name = "F")]
    max_fan_out: Option<usize>,
    /// Largest size of a weight
    #[arg(long, value_name = "W")]
    max_weight: Option<usize>,
}

impl LimitArgs {
    pub fn settings(&self) -> Settings {
        Settings::default()
            .with_max_length(self.max_length)
            .with_max_fan_out(self.max_fan_out)
            .with_max_weight(self.max_weight)
    }
}

#[derive(Args)]
pub struct SweepArgs {
    /// Update all neurons at once, one after another, or in random order
    #[arg(long, default_value_t, value_parser = one_of::<Update>())]
    update: Update,
    /// What a neuron with a zero field does [default: dark; in a dense network, light]
    #[arg(long, value_parser = one_of::<Ties>())]
    ties: Option<Ties>,
    /// Most sweeps to run
    #[arg(long, value_name = "N", default_value_t = Options::default().sweeps)]
    sweeps: u32,
    /// Instruction set: avx512, avx2, sse4.2, neon or portable [default: the fastest]
    #[arg(long = "level", value_name = "SET")]
    isa: Option<InstructionSet>,
}

impl SweepArgs {
    pub fn options(&self) -> Options<'static> {
        Options::default()
            .with_update(self.update)
            .with_ties(self.ties)
            .with_sweeps(self.sweeps)
            .with_isa(self.isa.unwrap_or_default())
    }
}

#[derive(Args)]
pub struct RecallArgs {
    #[command(flatten)]
    sweep: SweepArgs,
    /// Find and undo each cue's shift and rotation
    #[arg(long)]
    align: bool,
    /// Largest shift that --align tries, in pixels
    #[arg(long, value_name = "N", requires = "align", default_value_t = Alignment::default().max_shift)]
    max_shift: u32,
    /// Largest rotation that --align tries, in degrees
    #[arg(long, value_name = "DEG", requires = "align", default_value_t = Alignment::default().max_rotate)]
    max_rotate: f64,
    /// Update at random, at this temperature, for all the sweeps. Memories melt at about 1
    #[arg(long, value_name = "T", default_value_t)]
    temperature: f64,
    /// Seed for every random choice
    #[arg(long, value_name = "S", default_value_t)]
    seed: u64,
}

impl RecallArgs {
    pub fn options(&self) -> Options<'static> {
        let align = self
            .align
            .then_some(Alignment::default().with_max_shift(self.max_shift).with_max_rotate(self.max_rotate));
        self.sweep.options().with_align(align).with_temperature(self.temperature).with_seed(self.seed)
    }
}

#[derive(Args)]
pub struct TableArgs {
    /// Also write the rows as CSV
    #[arg(long, value_name = "FILE", value_parser = output())]
    csv: Option<PathBuf>,
    /// Also write a plot as SVG
    #[arg(long, value_name = "FILE", value_parser = output())]
    plot: Option<PathBuf>,
}

impl TableArgs {
    pub fn outputs(&self) -> Vec<(&Path, Content)> {
        asked([(self.csv.as_ref(), Content::Table), (self.plot.as_ref(), Content::Plot)])
    }

    pub fn deliver<T: serde::Serialize>(&self, title: &str, rows: &[T], screen: &Screen) -> Result<()>
    where
        [T]: Table,
    {
        save_text(self.csv.as_ref(), || rows.to_csv())?;
        save_text(self.plot.as_ref(), || rows.to_svg(title))?;
        screen.report(&serde_json::json!({ "rows": rows }), &rows.to_text())
    }
}
