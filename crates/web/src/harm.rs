//! What the damage sliders stand for.

use serde::Deserialize;
use sparsefield_base::{Bitmap, Pose, Result, Tones};
use sparsefield_image::Damage;

/// Shares are in percent, the shift in pixels and the turn in degrees. Noise flips two tones, and is
/// Gaussian in grey and colour.
#[derive(Default, Deserialize)]
pub struct Harm {
    noise: f64,
    erase: f64,
    cover: f64,
    shift: i32,
    turn: f64,
    seed: u64,
}

impl Harm {
    pub fn noise(noise: f64) -> Self {
        Self { noise, ..Self::default() }
    }

    /// Damages the picture at place `index` of a series.
    pub fn apply(&self, picture: &Bitmap, index: usize) -> Result<Bitmap> {
        let noisy =
            if picture.layout().tones() == Tones::Two { Damage::with_flip } else { Damage::with_noise };
        noisy(Damage::default(), self.noise / 100.0)
            .with_lose_ink(self.erase / 100.0)
            .with_paint_black(self.cover / 100.0)
            .with_pose(Pose { dx: self.shift, dy: 0, degrees: self.turn })
            .apply(picture, self.seed, index)
    }
}
