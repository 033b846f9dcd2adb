//! How near a result came. None of this has a part in producing it.

use fearless_simd::dispatch;
use sparsefield_base::Bitmap;

use crate::catalog::Nearest;
use crate::isa::simd;
use crate::likeness::Likeness;
use crate::options::Options;

/// A result, set beside the stored images and beside its cue.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Closeness {
    /// The stored image that is nearest to the result. A model without its originals knows this
    /// only for an exact match.
    pub nearest: Option<Nearest>,
    /// What recall did to the cue.
    pub change: Change,
}

/// What recall did to a cue, once that was upright, leaving out what a mask hid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Change {
    /// The pixels in which the result differs from the cue.
    pub pixels: usize,
    /// Whether the cue is no closer to its result than chance. Pure noise also settles in some
    /// stored image, and this is what tells it from a true match.
    pub by_chance: bool,
}

impl Change {
    pub(crate) fn between(
        cue: &Bitmap,
        result: &Bitmap,
        known: &Bitmap,
        images: usize,
        options: &Options,
    ) -> Self {
        let pixels =
            cue.combine(result, |a, b| a ^ b).combine(known, |changed, known| changed & known).count_pixels();
        // Noise leaves nothing of the finer planes, so only the top ones can give proof.
        let [cue, result, known] =
            [cue, result, known].map(|bitmap| bitmap.with_planes_of(cue.layout().coarse(1)));
        let cue = cue.combine(&known, |cue, known| cue & known);
        let likeness =
            dispatch!(simd(options.isa), _ => Likeness::of(cue.bytes(), result.bytes(), known.bytes()));
        // A plain result correlates with nothing, so it is held against fair coins.
        let agreement = match likeness.result_is_plain() {
            true => 1.0 - 2.0 * likeness.differing() / likeness.all.max(1.0),
            false => likeness.correlation(),
        };
        // Noise ends in whichever image or negative suits it best, in whichever pose does.
        let poses = options
            .align
            .map_or(1.0, |range| f64::from(2 * range.max_shift + 1).powi(2) * (2.0 * range.max_rotate + 1.0));
        let luck =
            2.0 * images.max(1) as f64 * poses * 0.5 * libm::erfc(agreement * (likeness.all / 2.0).sqrt());
        // Of N pixels more proof can be asked than of a few: luck must do as well less than once in N.
        Self { pixels, by_chance: likeness.differing() > 0.0 && luck * likeness.all > 1.0 }
    }
}
