//! Between bitmaps and the samples of a picture: bytes in which 0 is black, pixel by pixel.
//!
//! A sample's darkness is rounded to the layout's bits and Gray-coded, and each bit goes to its
//! plane. So a blank bitmap is white, the top plane is the picture cut at mid-grey, and a small
//! change in a sample changes few bits.

use crate::bitmap::{Bitmap, unpack};
use crate::layout::{Layout, Tones};

impl Tones {
    /// The bits of a sample, from the highest bit of the byte down.
    pub fn encode(self, sample: u8) -> u8 {
        let top = (1u32 << self.bits()) - 1;
        let level = (u32::from(!sample) * top + 127) / 255;
        ((level ^ level >> 1) << (8 - self.bits())) as u8
    }

    fn decode(self, code: u8) -> u8 {
        let top = (1u32 << self.bits()) - 1;
        let level =
            [1, 2, 4].iter().fold(u32::from(code) >> (8 - self.bits()), |level, by| level ^ level >> by);
        !(((level * 255 + top / 2) / top) as u8)
    }
}

impl Bitmap {
    /// Takes a sample for each channel of each pixel.
    ///
    /// # Panics
    /// If their number is not `layout.samples()`.
    pub fn from_samples(layout: Layout, samples: &[u8]) -> Self {
        assert_eq!(samples.len(), layout.samples(), "samples of a {layout} bitmap");
        let (tones, pixels) = (layout.tones(), layout.size().pixels());
        let table: [u8; 256] = std::array::from_fn(|sample| tones.encode(sample as u8));
        let mut codes = vec![0; samples.len()];
        for (channel, codes) in codes.chunks_exact_mut(pixels).enumerate() {
            let own = samples.chunks_exact(tones.channels()).map(|pixel| pixel[channel]);
            codes.iter_mut().zip(own).for_each(|(code, sample)| *code = table[usize::from(sample)]);
        }
        let mut dark = Vec::with_capacity(layout.neurons());
        (0..tones.bits()).for_each(|bit| dark.extend(codes.iter().map(|code| code & 0x80 >> bit != 0)));
        Self::from_bools(layout, &dark)
    }

    /// A sample for each channel of each pixel. Two tones give 0 and 255.
    pub fn samples(&self) -> Vec<u8> {
        let (layout, tones) = (self.layout(), self.layout().tones());
        let (mut dark, mut codes) = (vec![0; layout.neurons()], vec![0u8; layout.samples()]);
        unpack(self.bytes(), &mut dark);
        for (bit, planes) in dark.chunks_exact(codes.len()).enumerate() {
            codes.iter_mut().zip(planes).for_each(|(code, dark)| *code |= dark << (7 - bit));
        }
        let table: [u8; 256] = std::array::from_fn(|code| tones.decode(code as u8));
        let mut samples = vec![0; codes.len()];
        for (channel, codes) in codes.chunks_exact(layout.size().pixels()).enumerate() {
            let own = samples.chunks_exact_mut(tones.channels()).map(|pixel| &mut pixel[channel]);
            own.zip(codes).for_each(|(sample, &code)| *sample = table[usize::from(code)]);
        }
        samples
    }

    /// The first planes, as many as a layout with fewer bits has. One with more gets blank planes.
    pub fn with_planes_of(&self, layout: Layout) -> Self {
        let mut bytes = self.bytes().to_vec();
        bytes.resize(layout.bytes(), 0);
        Self::from_bytes(layout, bytes)
    }

    /// This bitmap of one plane, repeated in every plane of a layout of its size. That makes a
    /// mask of pixels into one of neurons.
    pub fn spread(&self, layout: Layout) -> Self {
        let pixels = layout.size().pixels();
        if layout.planes() == 1 || pixels.is_multiple_of(8) {
            return Self::from_bytes(layout, self.bytes().repeat(layout.planes()));
        }
        Self::from_bools(layout, &Vec::from_iter(self.pixels()).repeat(layout.planes()))
    }

    /// The pixels that have a set bit in any plane.
    pub fn count_pixels(&self) -> usize {
        let layout = self.layout();
        if layout.planes() == 1 {
            return self.count_dark();
        }
        let (mut dark, mut any) = (vec![0; layout.neurons()], vec![0; layout.size().pixels()]);
        unpack(self.bytes(), &mut dark);
        for plane in dark.chunks_exact(any.len()) {
            any.iter_mut().zip(plane).for_each(|(any, dark)| *any |= dark);
        }
        any.into_iter().map(usize::from).sum()
    }

    /// The pixels in which two images differ at all.
    pub fn differing_pixels(&self, other: &Self) -> usize {
        self.combine(other, |a, b| a ^ b).count_pixels()
    }

    /// The mean squared difference between two images' samples, where black to white is 1.
    pub fn mean_squared_error(&self, other: &Self) -> f64 {
        let layout = self.layout();
        if layout.tones().bits() == 1 || self == other {
            return self.distance(other) as f64 / layout.samples() as f64;
        }
        squared_distance(&self.samples(), &other.samples()) as f64 / (255.0 * 255.0 * layout.samples() as f64)
    }
}

/// The sum of the squared differences between samples.
#[inline(always)]
pub fn squared_distance(a: &[u8], b: &[u8]) -> u64 {
    // Sums of so few fit in 32 bits, which vectorises.
    let part = |(a, b): (&[u8], &[u8])| {
        a.iter().zip(b).map(|(&a, &b)| (i32::from(a) - i32::from(b)).pow(2)).sum::<i32>() as u64
    };
    a.chunks(1 << 15).zip(b.chunks(1 << 15)).map(part).sum()
}
