use std::borrow::Cow;
use std::path::PathBuf;

use crate::Recollection;
use anyhow::{Result, ensure};
use serde::Serialize;
use sparsefield_base::{Bitmap, Pose, Tones, Workers, printable};
use sparsefield_core::Options;
use sparsefield_image::{Format, Input, Mask, find, side_by_side, write_animation, write_sheet};
use sparsefield_lab::align_columns;

use crate::program::args::{self, RecallArgs};
use crate::program::content::Content;
use crate::program::enlarge::{enlarged, zoom_within};
use crate::program::history::{Energy, History, energy_table};
use crate::program::image_files::ImageFiles;
use crate::program::mistake::Mistake;
use crate::program::networks::DenseArgs;
use crate::program::outputs::{Guard, asked};
use crate::program::screen::{Screen, counted};
use crate::program::stream;

const MOST_FILMED: u32 = 1000;
/// A small pattern is enlarged to about this many pixels in a GIF, and characters in a terminal.
const GIF_SIDE: usize = 128;
const SHOWN_COLUMNS: usize = 32;

/// Get stored images back from cues
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sparsefield recall photos.sfm cue.png --show -o result.png
  sparsefield recall photos.sfm cues --align -o results
  sparsefield recall photos.sfm half.png --mask unknown.png --gif sweeps.gif -o result.png
  sparsefield recall --dense=pseudo-inverse images cue.png -o result.png")]
pub struct Recall {
    /// A model file or, with --dense, the folder of images to store
    #[arg(value_parser = args::input())]
    model: PathBuf,
    /// Image files, or folders of them
    #[arg(required = true, value_name = "CUE|DIR", value_parser = args::input())]
    cues: Vec<PathBuf>,
    /// An image that is white where the cues' pixels are unknown
    #[arg(long, value_name = "IMAGE", value_parser = args::input())]
    mask: Option<PathBuf>,
    #[command(flatten)]
    recall: RecallArgs,
    #[command(flatten)]
    dense: DenseArgs,
    /// Draw each cue and its result in the terminal
    #[arg(long, conflicts_with = "json")]
    show: bool,
    /// List one cue's energy after each sweep
    #[arg(long)]
    energy: bool,
    /// List it, and film the recall, one changed neuron at a time
    #[arg(long)]
    steps: bool,
    /// Write one cue's sweeps as an animated GIF
    #[arg(long, value_name = "FILE", value_parser = args::output())]
    gif: Option<PathBuf>,
    /// Write one cue's sweeps side by side, as a PNG
    #[arg(long, value_name = "FILE", value_parser = args::output())]
    strip: Option<PathBuf>,
    /// A .png, .pbm or .txt file for one cue; a folder, .csv or .npy for any number
    #[arg(short, long, value_name = "OUT", value_parser = args::output())]
    output: Option<PathBuf>,
    #[command(flatten)]
    guard: Guard,
}

#[derive(Serialize)]
struct Record<'a> {
    cue: String,
    output: Option<Cow<'a, str>>,
    status: &'static str,
    sweeps: u32,
    /// The stored image that the result equals.
    #[serde(rename = "match")]
    matches: Option<String>,
    negative_of: Option<String>,
    /// Both of those in words, or "no match".
    result: String,
    nearest: Option<String>,
    distance: Option<usize>,
    changed: usize,
    by_chance: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pose: Option<Pose>,
}

#[derive(Serialize)]
struct Results<'a> {
    results: Vec<Record<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    trace: Option<Vec<Energy>>,
}

impl Recall {
    pub fn run(self, screen: &Screen, workers: Workers) -> Result<()> {
        let (network, stored_files) = self.dense.open(&self.model, screen, workers)?;
        let (layout, found) = (network.layout(), find(&self.cues)?.split(network.layout(), workers)?);
        let films = asked([
            (self.gif.as_ref(), Content::Animation),
            (self.strip.as_ref(), Content::Image(Format::Png)),
        ]);
        ensure!(
            films.is_empty() || found.files.len() == 1,
            Mistake(format!("--gif and --strip take one cue, not {}", found.files.len()))
        );
        let is_traced = self.energy || self.steps;
        ensure!(
            !is_traced || found.files.len() == 1,
            Mistake(format!("--energy and --steps take one cue, not {}", found.files.len()))
        );
        let options = self.recall.options();
        options.check(network.layout(), 1)?;
        ensure!(
            films.is_empty() || options.sweeps <= MOST_FILMED,
            Mistake(format!("--gif and --strip take at most {MOST_FILMED} sweeps"))
        );
        let mask =
            self.mask.as_deref().map(|path| Mask::read(&Input::at(path)?, layout, workers)).transpose()?;
        let files = ImageFiles::new(self.output.as_deref(), found.stems(), layout, "recall")?;
        let inputs =
            found.paths().chain(stored_files.iter().map(PathBuf::as_path)).chain(self.mask.as_deref());
        self.guard.check(&[files.outputs(), films.clone()].concat(), inputs, screen, workers)?;

        let (mut results, mut trace) = (Vec::new(), None);
        let unread = stream::transform(&found, layout, mask.as_ref(), &files, screen, workers, |chunk| {
            let options = options.clone().with_first_cue(results.len()).with_mask(chunk.known.clone());
            let (recalled, mut images) =
                (Recollection::of(&*network, &chunk.images, &options, workers)?, Vec::new());
            for (index, (&number, recalled)) in chunk.numbers.iter().zip(recalled).enumerate() {
                let result = recalled.to_string();
                let Recollection {
                    image,
                    status,
                    sweeps,
                    matches,
                    negative_of,
                    nearest,
                    distance,
                    changed,
                    by_chance,
                    pose,
                    ..
                } = recalled;
                results.push(Record {
                    cue: found.files[number].label(),
                    output: files.path(number).map(|file| file.to_string_lossy()),
                    status: status.into(),
                    sweeps,
                    matches,
                    negative_of,
                    result,
                    nearest,
                    distance,
                    changed,
                    by_chance,
                    pose,
                });
                if self.show {
                    show(&chunk.images.get(index), &image, screen)?;
                }
                images.push(image);
            }
            if is_traced || !films.is_empty() {
                let cue = chunk.images.get(0);
                let history = History::of(&*network, &cue, &options, self.steps, workers)?;
                if !films.is_empty() {
                    self.film(&history, &cue, &options)?;
                }
                trace = is_traced.then(|| history.energies(&*network, workers)).transpose()?;
            }
            Ok(images)
        })?;
        let text =
            trace.as_deref().map_or(String::new(), |trace| energy_table(trace) + "\n\n") + &table(&results);
        screen.report(&Results { results, trace }, &text)?;
        unread.into_result()
    }

    fn film(&self, history: &History, cue: &Bitmap, options: &Options) -> Result<()> {
        ensure!(
            history.moves() <= MOST_FILMED as usize,
            Mistake(format!(
                "--gif and --strip take at most {MOST_FILMED} steps, not {}; leave out --steps to film the sweeps",
                history.moves()
            ))
        );
        let panels = history.panels(cue, options);
        if let Some(path) = &self.strip {
            write_sheet(path, &panels, 10)?;
        }
        if let Some(path) = &self.gif {
            let frames =
                panels.iter().map(|panel| enlarged(&panel.bitmap, zoom_within(cue.size(), GIF_SIDE)));
            write_animation(path, &frames.collect::<Result<Vec<_>, _>>()?)?;
        }
        Ok(())
    }
}

fn show(cue: &Bitmap, result: &Bitmap, screen: &Screen) -> Result<()> {
    let columns = console::Term::stdout().size_checked().map_or(132, |(_, columns)| columns.into());
    let may_colour = console::colors_enabled();
    // A pixel grows to at most two characters side by side, which is a square.
    let across = if may_colour && cue.layout().tones() != Tones::Two { 1 } else { 2 };
    let zoom = zoom_within(cue.size(), across * SHOWN_COLUMNS).min(2 * across);
    screen.print(
        &(side_by_side(&[&enlarged(cue, zoom)?, &enlarged(result, zoom)?], columns, may_colour) + "\n"),
    )
}

fn table(results: &[Record]) -> String {
    let row = |record: &Record| {
        let pose = record.pose.map(|Pose { dx, dy, degrees }| format!("shift {dx},{dy} rotate {degrees:.1}"));
        let ending = format!("{} after {}", record.status, counted(record.sweeps as usize, "sweep"));
        let nearest = record.nearest.as_deref().zip(record.distance);
        let (nearest, distance) = nearest
            .map_or(("?".into(), "?".into()), |(name, distance)| (printable(name), distance.to_string()));
        let result = printable(&record.result) + if record.by_chance { " (by chance)" } else { "" };
        [
            printable(&record.cue),
            result,
            ending,
            pose.unwrap_or_default(),
            nearest,
            distance,
            record.changed.to_string(),
        ]
    };
    let pose = if results.iter().any(|record| record.pose.is_some()) { "pose" } else { "" };
    let mut text = align_columns(
        ["cue", "result", "status", pose, "nearest", "distance", "changed"],
        results.iter().map(row),
        5,
    ) + "\n";
    let count = |test: fn(&Record) -> bool| results.iter().filter(|record| test(record)).count();
    if results.len() > 1 {
        let matched = count(|record| record.matches.is_some() && !record.by_chance);
        text += &format!("\n{matched} of {} cues reached a stored image.", results.len());
    }
    if count(|record| record.by_chance) > 0 {
        text +=
            "\nBy chance: the cue is no closer to its result than pure noise would be, so that is no match.";
    }
    text
}
