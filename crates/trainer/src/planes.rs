//! Some of a picture's bits, taken as a picture of their own.

use sparsefield_base::{Bitmap, Layout, unpack};

/// The planes of some bits, for every channel.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Planes {
    whole: Layout,
    /// In order. The highest bit of a sample is 0.
    bits: Vec<usize>,
}

impl Planes {
    pub fn of(whole: Layout, bits: impl IntoIterator<Item = usize>) -> Self {
        let mut bits = Vec::from_iter(bits);
        bits.sort_unstable();
        bits.dedup();
        Self { whole, bits }
    }

    pub fn all(whole: Layout) -> Self {
        Self::of(whole, 0..whole.tones().bits())
    }

    pub fn with(&self, bits: impl IntoIterator<Item = usize>) -> Self {
        Self::of(self.whole, self.bits.iter().copied().chain(bits))
    }

    pub fn bits(&self) -> &[usize] {
        &self.bits
    }

    /// The layout that they have by themselves.
    pub fn layout(&self) -> Layout {
        self.whole.coarse(self.bits.len())
    }

    /// These planes of a whole picture.
    pub fn cut(&self, image: &Bitmap) -> Bitmap {
        let (layout, samples) = (self.layout(), self.whole.samples());
        if layout == self.whole {
            return image.clone();
        }
        if samples.is_multiple_of(8) {
            let planes = self.bits.iter().map(|bit| &image.bytes()[bit * samples / 8..][..samples / 8]);
            return Bitmap::from_bytes(layout, Vec::from_iter(planes).concat());
        }
        let mut dark = vec![0; self.whole.neurons()];
        unpack(image.bytes(), &mut dark);
        let planes =
            self.bits.iter().map(|bit| &dark[bit * samples..][..samples]).collect::<Vec<_>>().concat();
        Bitmap::from_bools(layout, &Vec::from_iter(planes.into_iter().map(|dark| dark != 0)))
    }

    /// The place in the whole picture of one of their neurons.
    pub fn in_whole(&self, neuron: usize) -> usize {
        let samples = self.whole.samples();
        self.bits[neuron / samples] * samples + neuron % samples
    }

    /// The place among them of a neuron of the whole picture, if it is one of theirs.
    pub fn in_part(&self, neuron: usize) -> Option<usize> {
        let samples = self.whole.samples();
        let plane = self.bits.iter().position(|&bit| bit == neuron / samples)?;
        Some(plane * samples + neuron % samples)
    }
}
