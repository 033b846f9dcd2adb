//! Gaussian noise on samples.

use sparsefield_base::{Bitmap, Random};

/// Noise that is rounded to whole samples. It is drawn by comparing integers, so a seed gives the
/// same on every machine.
pub struct Noise {
    /// For each step from −255 to 254, the chance that the noise is at most that, in 2³²nds.
    at_most: [u32; 510],
    /// The step at which each 1,024th of the chances starts. A draw is seldom far from there.
    starts: [u16; 1024],
}

impl Noise {
    /// `deviation` is on a scale where black to white is 1.
    pub fn new(deviation: f64) -> Self {
        let at_most = |index: usize| {
            let edge = (index as f64 - 254.5) / (255.0 * deviation * std::f64::consts::SQRT_2);
            (0.5 * libm::erfc(-edge) * 2f64.powi(32)) as u32
        };
        let (at_most, mut step) = (std::array::from_fn(at_most), 0);
        let start = |part: usize| {
            step += steps_below(&at_most[step..], (part as u32) << 22);
            step as u16
        };
        Self { at_most, starts: std::array::from_fn(start) }
    }

    /// The mean of `value` over the samples that the noise makes of this one.
    pub fn mean(&self, sample: u8, value: impl Fn(u8) -> f64) -> f64 {
        let at_most = |level: u8| match level {
            255 => 1.0,
            _ => f64::from(self.at_most[255 + usize::from(level) - usize::from(sample)]) / 2f64.powi(32),
        };
        (0..=255u8)
            .map(|level| (at_most(level) - level.checked_sub(1).map_or(0.0, at_most)) * value(level))
            .sum()
    }

    pub(crate) fn apply(&self, image: &Bitmap, random: &mut Random) -> Bitmap {
        let mut samples = image.samples();
        for sample in &mut samples {
            let draw = (random.word() >> 32) as u32;
            let start = usize::from(self.starts[draw as usize >> 22]);
            // One step is common and hard to predict, so it is taken without a branch.
            let near = start + usize::from(self.at_most.get(start).is_some_and(|&chance| chance <= draw));
            let step = near + steps_below(&self.at_most[near..], draw);
            *sample = (usize::from(*sample) + step).saturating_sub(255).min(255) as u8;
        }
        Bitmap::from_samples(image.layout(), &samples)
    }
}

fn steps_below(at_most: &[u32], draw: u32) -> usize {
    at_most.iter().take_while(|&&chance| chance <= draw).count()
}
