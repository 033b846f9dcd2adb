//! Working through any number of image files in bounded memory.

use anyhow::{Result, ensure};
use sparsefield_base::{Bitmap, Layout, Stack, Workers};
use sparsefield_image::{Found, Mask, tones_notice};

use super::image_files::ImageFiles;
use super::screen::{Screen, counted};

/// Pixels to hold at once: 2,048 images of the default size.
const CHUNK_PIXELS: usize = 2048 * 128 * 128;

/// Some of the inputs, read.
pub struct Chunk {
    /// The place of each image among all the inputs.
    pub numbers: Vec<usize>,
    pub images: Stack<'static>,
    /// Under a mask, the pixels that are known of each image.
    pub known: Option<Stack<'static>>,
    /// A line on the files that were cut to two tones.
    pub lost_tones: Option<String>,
}

/// The inputs that could not be read. Each has been named already.
#[must_use]
pub struct Unread(usize);

impl Unread {
    /// Fails if there were any, once the others' results have been reported.
    pub fn into_result(self) -> Result<()> {
        ensure!(self.0 == 0, "{} could not be read", counted(self.0, "file"));
        Ok(())
    }
}

/// Reads the files chunk by chunk, and writes what `work` makes of them to `outputs`, if there are
/// any. Among several files, a bad one does not hold up the rest.
pub fn transform(
    found: &Found,
    layout: Layout,
    mask: Option<&Mask>,
    outputs: &ImageFiles,
    screen: &Screen,
    workers: Workers,
    mut work: impl FnMut(&Chunk) -> Result<Vec<Bitmap>>,
) -> Result<Unread> {
    let (files, step) = (&found.files, CHUNK_PIXELS / layout.neurons().max(128 * 128));
    let (mut notices, mut unread): (Vec<_>, _) = (found.notices().collect(), 0);
    if files.len() > step {
        screen.pin_progress("files");
    }
    for first in (0..files.len()).step_by(step) {
        workers.report("files", first, files.len())?;
        let range = first..files.len().min(first + step);
        let (mut numbers, mut images) = (Vec::new(), Vec::new());
        for (number, loaded) in range
            .clone()
            .zip(workers.map("reading", range, |number| Ok(files[number].read(layout, mask, workers)))?)
        {
            match loaded {
                Ok(loaded) => {
                    notices.extend(loaded.notice(files[number].path()));
                    numbers.push(number);
                    images.push(loaded);
                }
                Err(error) if files.len() == 1 => return Err(error.into()),
                Err(error) => {
                    screen.error(&error.to_string());
                    unread += 1;
                }
            }
        }
        let chunk = Chunk {
            lost_tones: tones_notice(numbers.iter().map(|&number| files[number].path()).zip(&images)),
            numbers,
            images: Stack::collect(layout, images.iter().map(|image| &image.bitmap)),
            known: mask.map(|_| Stack::collect(layout, images.iter().flat_map(|image| &image.known))),
        };
        outputs.write(&chunk.numbers, work(&chunk)?, workers)?;
    }
    notices.dedup();
    screen.notices(&notices);
    Ok(Unread(unread))
}
