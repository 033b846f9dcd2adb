//! Plain lookup of the nearest image: the ceiling for any network.

use fearless_simd::dispatch;
use sparsefield_base::{Bitmap, squared_distance};

use crate::isa::{InstructionSet, simd};
use crate::likeness::look_up;

/// Some images, ready to be compared with cues: bit by bit in two tones, and otherwise by samples.
pub struct Lookup<'a> {
    images: &'a [Bitmap],
    /// None for images of one bit.
    samples: Vec<Vec<u8>>,
}

impl<'a> Lookup<'a> {
    /// The images must have one layout.
    pub fn new(images: &'a [Bitmap]) -> Self {
        let shaded = images.iter().filter(|image| image.layout().tones().bits() > 1);
        Self { images, samples: shaded.map(Bitmap::samples).collect() }
    }

    /// The first of the images that differ least from a cue where it is `known` or,
    /// `by_correlation`, that correlate best with it.
    pub fn find(&self, cue: &Bitmap, known: Option<&Bitmap>, by_correlation: bool) -> Option<usize> {
        if self.samples.is_empty() {
            return look_up(cue, known, self.images, by_correlation);
        }
        let channels = cue.layout().tones().channels();
        let shown = |samples: &[u8], known: &Bitmap| {
            let pixels = samples.chunks(channels).zip(known.pixels());
            pixels.filter(|&(_, is_known)| is_known).flat_map(|(pixel, _)| pixel).copied().collect::<Vec<_>>()
        };
        let cue = known.map_or_else(|| cue.samples(), |known| shown(&cue.samples(), known));
        let mut best = None;
        dispatch!(simd(InstructionSet::default()), _ => for (index, image) in self.samples.iter().enumerate() {
            let part = known.map(|known| shown(image, known));
            let image = part.as_ref().unwrap_or(image);
            let score = if by_correlation { projection(&cue, image) } else { -(squared_distance(&cue, image) as f64) };
            if best.is_none_or(|(_, top)| score > top) {
                best = Some((index, score));
            }
        });
        best.map(|(index, _)| index)
    }
}

/// Pearson's correlation, but for a factor that depends on the cue alone.
#[inline(always)]
fn projection(cue: &[u8], image: &[u8]) -> f64 {
    let (mut in_cue, mut in_image, mut squares, mut products) = (0u64, 0u64, 0u64, 0u64);
    for (&cue, &image) in cue.iter().zip(image) {
        let (cue, image) = (u32::from(cue), u32::from(image));
        (in_cue, in_image) = (in_cue + u64::from(cue), in_image + u64::from(image));
        (squares, products) = (squares + u64::from(image * image), products + u64::from(cue * image));
    }
    let (count, in_image) = (cue.len() as f64, in_image as f64);
    (count * products as f64 - in_cue as f64 * in_image)
        / (count * squares as f64 - in_image * in_image).sqrt().max(1.0)
}
