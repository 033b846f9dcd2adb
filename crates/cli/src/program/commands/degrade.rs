use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::json;
use sparsefield_base::{Pose, Size, Workers};
use sparsefield_image::{Damage, Side, find};

use crate::program::args::{self, ToneArgs};
use crate::program::image_files::ImageFiles;
use crate::program::outputs::Guard;
use crate::program::screen::{Screen, counted, shown};
use crate::program::stream;

/// Damage images, to make cues
///
/// The damage combines: rotation, shift, paint, cluster, ink, salt and pepper, flips, then noise. With none, the output shows
/// an image as the network sees it.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sparsefield degrade images/horse.png --flip 0.3 -o cue.png
  sparsefield degrade images/cat.png --paint-white 0.5 --side bottom -o half.png
  sparsefield degrade samples/colour/cat.png --tones colour --noise 0.5 -o noisy.png
  sparsefield degrade images --shift -6,4 --rotate 10 --flip 0.1 -o cues")]
pub struct Degrade {
    /// Image files, or folders of them
    #[arg(required = true, value_name = "IMAGE|DIR", value_parser = args::input())]
    images: Vec<PathBuf>,
    /// Invert each pixel with this probability; 0.5 destroys everything
    #[arg(long, value_name = "P", default_value_t)]
    flip: f64,
    /// Add Gaussian noise of this deviation, where black to white is 1
    #[arg(long, value_name = "S", default_value_t)]
    noise: f64,
    /// Turn each pixel black or white, at random, with this probability
    #[arg(long, value_name = "P", default_value_t)]
    salt_pepper: f64,
    /// Drop each pixel, which leaves it black, with this probability
    #[arg(long, value_name = "P", default_value_t)]
    drop: f64,
    /// Randomise one connected patch with this share of the area
    #[arg(long, value_name = "P", default_value_t)]
    cluster: f64,
    /// Turn each pixel white with this probability
    #[arg(long, value_name = "P", default_value_t)]
    lose_ink: f64,
    /// Turn each pixel black with this probability
    #[arg(long, value_name = "P", default_value_t)]
    add_ink: f64,
    /// Paint this share of the frame white, from one side
    #[arg(long, value_name = "P", default_value_t)]
    paint_white: f64,
    /// Paint this share of the frame black, from one side
    #[arg(long, value_name = "P", default_value_t)]
    paint_black: f64,
    /// The side to paint from [default: a random one for each image]
    #[arg(long, value_parser = args::one_of::<Side>())]
    side: Option<Side>,
    /// Move right and down by this many pixels
    #[arg(long, value_name = "DX,DY", default_value = "0,0", allow_hyphen_values = true, value_parser = shift)]
    shift: (i32, i32),
    /// Turn anticlockwise about the centre
    #[arg(long, value_name = "DEG", default_value_t, allow_hyphen_values = true)]
    rotate: f64,
    /// Scale to this size first [default: the images', if they agree and fit in 128x128; else 128x128]
    #[arg(long, value_name = "WxH")]
    size: Option<Size>,
    #[command(flatten)]
    tones: ToneArgs,
    /// Seed for every random choice
    #[arg(long, value_name = "S", default_value_t)]
    seed: u64,
    /// A .png, .pbm or .txt file for one input; a folder, .csv or .npy for any number
    #[arg(short, long, value_name = "OUT", value_parser = args::output())]
    output: PathBuf,
    #[command(flatten)]
    guard: Guard,
}

fn shift(text: &str) -> Result<(i32, i32), &'static str> {
    let pair = text.split_once(',').and_then(|(dx, dy)| dx.trim().parse().ok().zip(dy.trim().parse().ok()));
    pair.ok_or("expected two whole numbers, such as 5,-3")
}

impl Degrade {
    pub fn run(self, screen: &Screen, workers: Workers) -> Result<()> {
        let damage = Damage::default()
            .with_flip(self.flip)
            .with_noise(self.noise)
            .with_salt_pepper(self.salt_pepper)
            .with_drop(self.drop)
            .with_cluster(self.cluster)
            .with_lose_ink(self.lose_ink)
            .with_add_ink(self.add_ink)
            .with_paint_white(self.paint_white)
            .with_paint_black(self.paint_black)
            .with_side(self.side)
            .with_pose(Pose { dx: self.shift.0, dy: self.shift.1, degrees: self.rotate });
        damage.check()?;
        let framing = self.tones.framing(self.size)?;
        let found = find(&self.images)?.split(framing, workers)?;
        let layout = framing.settle(&found.files, workers)?;
        let files = ImageFiles::new(Some(&self.output), found.stems(), layout, "degrade")?;
        self.guard.check(&files.outputs(), found.paths(), screen, workers)?;
        let mut results = Vec::new();
        let unread = stream::transform(&found, layout, None, &files, screen, workers, |chunk| {
            let damaged =
                |(index, &number): (usize, &usize)| damage.apply(&chunk.images.get(index), self.seed, number);
            if framing.tones.is_none() {
                screen.notices(chunk.lost_tones.as_slice());
            }
            let cues = workers.map("damaging", chunk.numbers.iter().enumerate(), damaged)?;
            results.extend(chunk.numbers.iter().zip(chunk.images.iter().zip(&cues)).map(|(&number, (image, cue))| {
                json!({ "input": found.files[number].label(), "output": files.path(number).map(Path::to_string_lossy), "changed_pixels": image.differing_pixels(cue) })
            }));
            Ok(cues)
        })?;
        let text =
            format!("Saved {} of {layout} to {}", counted(results.len(), "image"), shown(&self.output));
        let size = layout.size();
        screen
            .report(&json!({ "width": size.width(), "height": size.height(), "results": results }), &text)?;
        unread.into_result()
    }
}
