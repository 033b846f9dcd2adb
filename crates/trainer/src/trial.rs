//! Trying a model on damaged copies of its images, by real recall.

use sparsefield_base::{Bitmap, Purpose, Random, Result, Stack};
use sparsefield_core::{Model, Network, Options};

use crate::train::Job;

/// A set of cues. Cue `i` is made from image `i` modulo their number.
pub(crate) struct Trial<'a> {
    pub cues: usize,
    pub flip: f64,
    pub options: Options<'a>,
}

impl Trial<'_> {
    /// For each cue, the number of pixels that recall got wrong.
    pub fn mistakes(self, model: &Model, job: Job) -> Result<Vec<usize>> {
        let Job { lessons, settings, workers } = job;
        let image = |cue: usize| &lessons.images[cue % lessons.count()];
        let damaged =
            |cue| Ok(image(cue).flipped(self.flip, &mut Random::new(settings.seed, Purpose::Rehearsal, cue)));
        let cues = Stack::collect(lessons.size, workers.map("verifying", 0..self.cues, damaged)?);
        let recalled = model.recall(&cues, &self.options.with_level(settings.level), workers)?;
        Ok(recalled.images.iter().enumerate().map(|(cue, result)| result.distance(image(cue))).collect())
    }
}

/// The share of cues recalled exactly with one half hidden and 10% flips, among those whose visible
/// half clearly differs from that of every other image.
pub(crate) fn exact_share_from_halves(model: &Model, job: Job) -> Result<f64> {
    let (lessons, size) = (job.lessons, job.lessons.size);
    let left = Bitmap::from_fn(size, |x, _| 2 * x < size.width());
    let top = Bitmap::from_fn(size, |_, y| 2 * y < size.height());
    let clear_difference = (size.pixels() / 128).max(32);
    let halves = [left.negative(), left, top.negative(), top];
    let masks =
        Stack::collect(size, halves.iter().flat_map(|known| std::iter::repeat_n(known, lessons.count())));
    let trial = Trial { cues: masks.len(), flip: 0.1, options: Options::default().with_mask(masks) };
    let (mut exact, mut tried) = (0, 0);
    for (known, mistakes) in halves.iter().zip(trial.mistakes(model, job)?.chunks(lessons.count())) {
        let visible: Vec<_> =
            lessons.images.iter().map(|image| image.combine(known, |pixel, known| pixel & known)).collect();
        for (half, &mistakes) in visible.iter().zip(mistakes) {
            if visible.iter().filter(|other| other.distance(half) < clear_difference).count() == 1 {
                tried += 1;
                exact += u32::from(mistakes == 0);
            }
        }
    }
    Ok(if tried == 0 { 1.0 } else { f64::from(exact) / f64::from(tried) })
}
