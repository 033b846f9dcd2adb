//! What Gaussian noise leaves of each bit of a picture.
//!
//! A bit's mean under noise depends on its sample: one near mid-grey tells little by its top bit.
//! That mean is written as an offset and some signed digits, each with a gain. The first digit is
//! the bit itself, and each further one is the sign of what the others leave unexplained.

use sparsefield_base::{Bitmap, Result, Stack};
use sparsefield_image::Noise;

use crate::job::Job;
use crate::targets::Targets;

/// Something for each value of a sample.
type BySample<T> = [T; 256];

pub(crate) struct Fading {
    /// By bit of a sample, and then by digit.
    digits: Vec<Vec<Digit>>,
}

struct Digit {
    gain: f32,
    offset: f32,
    is_set: BySample<bool>,
}

impl Fading {
    /// Fits so many `digits` to the samples that the job's images have.
    pub fn new(deviation: f64, digits: usize, job: Job) -> Self {
        let (originals, noise) = (job.targets.originals(), Noise::new(deviation));
        let (tones, mut counts) = (originals[0].layout().tones(), [0.0; 256]);
        originals.iter().flat_map(Bitmap::samples).for_each(|sample| counts[usize::from(sample)] += 1.0);
        let of_bit = |bit: usize| {
            let is_set = |sample: u8| tones.encode(sample) & 0x80 >> bit != 0;
            let spin = |sample| if is_set(sample) { 1.0 } else { -1.0 };
            let mut rest = std::array::from_fn(|sample| noise.mean(sample as u8, spin));
            let mut signs = std::array::from_fn(|sample| is_set(sample as u8));
            let mut next = || {
                let digit = Digit::take(signs, &mut rest, &counts);
                signs = rest.map(|rest| rest > 0.0);
                digit
            };
            (0..digits).map(|_| next()).collect()
        };
        Self { digits: (0..tones.bits()).map(of_bit).collect() }
    }

    /// The gain and offset of one digit of a bit.
    pub fn mean(&self, bit: usize, digit: usize) -> (f32, f32) {
        let Digit { gain, offset, .. } = self.digits[bit][digit];
        (gain, offset)
    }

    /// One digit of every neuron in every image.
    pub fn columns(&self, digit: usize, job: Job) -> Result<Targets> {
        let (layout, channels) = (job.targets.layout, job.targets.layout.tones().channels());
        let of_image = |image: &Bitmap| {
            let (samples, mut dark) = (image.samples(), Vec::with_capacity(layout.neurons()));
            for &bit in job.targets.planes.bits() {
                let is_set = &self.digits[bit][digit].is_set;
                for channel in 0..channels {
                    dark.extend(
                        samples[channel..]
                            .iter()
                            .step_by(channels)
                            .map(|&sample| is_set[usize::from(sample)]),
                    );
                }
            }
            Ok(Bitmap::from_bools(layout, &dark))
        };
        let images = job.workers.map("", job.targets.originals().iter(), of_image)?;
        Targets::new(&Stack::collect(layout, images), job.workers)
    }
}

impl Digit {
    /// Fits a digit to `rest` by least squares, and subtracts it.
    fn take(is_set: BySample<bool>, rest: &mut BySample<f64>, counts: &BySample<f64>) -> Self {
        let means = [false, true].map(|side| {
            let alike = (0..256).filter(|&sample| is_set[sample] == side);
            let sum: f64 = alike.clone().map(|sample| counts[sample] * rest[sample]).sum();
            sum / alike.map(|sample| counts[sample]).sum::<f64>().max(1.0)
        });
        rest.iter_mut().zip(is_set).for_each(|(rest, is_set)| *rest -= means[usize::from(is_set)]);
        Self { gain: (means[1] - means[0]) as f32 / 2.0, offset: (means[1] + means[0]) as f32 / 2.0, is_set }
    }
}
