//! How alike a cue and an image are, over the neurons that are known of the cue.

use fearless_simd::dispatch;
use sparsefield_base::{Bitmap, overlap};

use crate::isa::{InstructionSet, simd};

/// [`Lookup::find`](crate::Lookup::find) for images of one bit.
pub(crate) fn look_up(
    cue: &Bitmap,
    known: Option<&Bitmap>,
    images: &[Bitmap],
    by_correlation: bool,
) -> Option<usize> {
    let whole = Bitmap::blank(cue.layout()).negative();
    let shown = known.unwrap_or(&whole);
    let (cue, mut best) = (cue.combine(shown, |cue, known| cue & known), None);
    dispatch!(simd(InstructionSet::default()), _ => {
        let (all, in_cue) = (shown.count_dark() as f64, cue.count_dark() as f64);
        for (index, image) in images.iter().enumerate() {
            let score = if known.is_none() && !by_correlation {
                -(image.distance(&cue) as f64)
            } else {
                let likeness = Likeness { all, in_cue, in_result: image.count_both(shown) as f64, in_both: image.count_both(&cue) as f64 };
                if by_correlation { likeness.correlation() } else { -likeness.differing() }
            };
            if best.is_none_or(|(_, top)| score > top) {
                best = Some((index, score));
            }
        }
    });
    best.map(|(index, _)| index)
}

/// Counts of known neurons: all of them, and those that are dark in the cue, the result and both.
#[derive(Clone, Copy)]
pub(crate) struct Likeness {
    pub all: f64,
    pub in_cue: f64,
    pub in_result: f64,
    pub in_both: f64,
}

impl Likeness {
    /// Of packed states. `cue` must be light wherever it is not `known`.
    #[inline(always)]
    pub fn of(cue: &[u8], result: &[u8], known: &[u8]) -> Self {
        Self {
            all: overlap(known, known) as f64,
            in_cue: overlap(cue, cue) as f64,
            in_result: overlap(result, known) as f64,
            in_both: overlap(result, cue) as f64,
        }
    }

    /// Pearson's correlation, or zero if either is plain.
    pub fn correlation(self) -> f64 {
        self.covariance() / (self.spread(self.in_cue) * self.spread(self.in_result)).sqrt().max(1.0)
    }

    /// How much darker the cue is where the result is dark than where it is light.
    pub fn contrast(self) -> f64 {
        self.covariance() / self.spread(self.in_result).max(1.0)
    }

    pub fn differing(self) -> f64 {
        self.in_cue + self.in_result - 2.0 * self.in_both
    }

    pub fn result_is_plain(self) -> bool {
        self.spread(self.in_result) == 0.0
    }

    fn covariance(self) -> f64 {
        self.all * self.in_both - self.in_cue * self.in_result
    }

    fn spread(self, dark: f64) -> f64 {
        dark * (self.all - dark)
    }
}
