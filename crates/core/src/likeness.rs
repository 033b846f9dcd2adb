//! How alike a cue and a result are, over the neurons that are known of the cue.

use sparsefield_base::Bitmap;

/// Counts of known neurons: all of them, and those that are dark in the cue, the result and both.
#[derive(Clone, Copy)]
pub(crate) struct Likeness {
    pub all: f64,
    pub in_cue: f64,
    pub in_result: f64,
    pub in_both: f64,
}

impl Likeness {
    /// `cue` must be light wherever it is not `known`.
    #[inline(always)]
    pub fn of(cue: &Bitmap, result: &Bitmap, known: &Bitmap) -> Self {
        Self {
            all: known.count_dark() as f64,
            in_cue: cue.count_dark() as f64,
            in_result: result.count_both(known) as f64,
            in_both: result.count_both(cue) as f64,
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
