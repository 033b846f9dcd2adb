//! The images to be stored, seen from each neuron.

use sparsefield_base::{Bitmap, Layout, Result, Stack, Tones, Workers};
use sparsefield_core::columns;

/// Two images that are equal, or that differ in one pixel. That pixel's neuron sees the same inputs
/// in both, so at most one of them can be stable.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Twins {
    /// The indices of the two images.
    pub images: [usize; 2],
    /// The pixels in which they differ: 0 or 1.
    pub distance: usize,
}

/// Some images, and for each neuron its column: its value in every image, one bit each.
#[derive(Clone)]
pub(crate) struct Targets {
    pub layout: Layout,
    pub images: Vec<Bitmap>,
    pub twins: Vec<Twins>,
    /// The images with all their planes, if these are only the top ones.
    finer: Option<Vec<Bitmap>>,
    /// If only readouts are to be wired, the neurons before them, which are their sources.
    core: Option<usize>,
    is_separable: Vec<bool>,
    columns: Vec<u64>,
}

impl Targets {
    pub fn new(images: &Stack, workers: Workers) -> Result<Self> {
        let (layout, columns, images) =
            (images.layout(), columns(images, workers)?, Vec::from_iter(images.iter()));
        let (twins, mut is_separable) = (twins(&images, workers)?, vec![true; images.len()]);
        twins
            .iter()
            .filter(|twins| twins.distance == 1)
            .flat_map(|twins| twins.images)
            .for_each(|image| is_separable[image] = false);
        twins
            .iter()
            .for_each(|&Twins { images: [first, copy], .. }| is_separable[copy] &= is_separable[first]);
        Ok(Self { layout, images, twins, finer: None, core: None, is_separable, columns })
    }

    /// The same images, with only the planes of `layout`.
    pub fn coarse(&self, layout: Layout, workers: Workers) -> Result<Self> {
        let images = Stack::collect(layout, self.images.iter().map(|image| image.with_planes_of(layout)));
        Ok(Self { finer: Some(self.images.clone()), ..Self::new(&images, workers)? })
    }

    /// The same images, for wiring only the neurons beyond `core`.
    pub fn read_out_from(&self, core: Layout) -> Self {
        Self { core: Some(core.neurons()), ..self.clone() }
    }

    /// The images that damage is done to.
    pub fn originals(&self) -> &[Bitmap] {
        self.finer.as_ref().unwrap_or(&self.images)
    }

    /// Whether those are grey or colour.
    pub fn have_shades(&self) -> bool {
        self.layout.tones() != Tones::Two
    }

    /// How many of the first neurons may be listened to.
    pub fn sources(&self) -> usize {
        self.core.unwrap_or(self.layout.neurons())
    }

    /// Whether a neuron's links are to be chosen.
    pub fn is_listener(&self, neuron: usize) -> bool {
        neuron >= self.core.unwrap_or(0)
    }

    /// Whether an image has no twin one pixel away.
    pub fn is_separable(&self, image: usize) -> bool {
        self.is_separable[image]
    }

    /// The number of images.
    #[inline]
    pub fn count(&self) -> usize {
        self.images.len()
    }

    #[inline]
    pub fn column(&self, neuron: usize) -> &[u64] {
        let words = self.count().div_ceil(64);
        &self.columns[neuron * words..][..words]
    }

    /// A neuron's value in one image, as +1 or −1.
    #[inline]
    pub fn spin(&self, neuron: usize, image: usize) -> i32 {
        2 * (self.column(neuron)[image / 64] >> (image % 64) & 1) as i32 - 1
    }

    /// The images in which a neuron is dark.
    #[inline]
    pub fn times_dark(&self, neuron: usize) -> usize {
        self.column(neuron).iter().map(|word| word.count_ones() as usize).sum()
    }

    /// Hebb's weight: the images in which two neurons agree, less those in which they differ.
    #[inline]
    pub fn hebb(&self, a: usize, b: usize) -> i32 {
        let differing = self.column(a).iter().zip(self.column(b)).map(|(a, b)| (a ^ b).count_ones());
        self.count() as i32 - 2 * differing.sum::<u32>() as i32
    }
}

/// Pairs each image with the first earlier one that is within a pixel of it.
fn twins(images: &[Bitmap], workers: Workers) -> Result<Vec<Twins>> {
    let dark: Vec<_> = images.iter().map(Bitmap::count_dark).collect();
    let twin_of = |b: usize| {
        let alike = (0..b).filter(|&a| dark[a].abs_diff(dark[b]) <= 1);
        Ok(alike
            .map(|a| Twins { images: [a, b], distance: images[a].distance(&images[b]) })
            .find(|twins| twins.distance <= 1))
    };
    Ok(workers.map("comparing", 0..images.len(), twin_of)?.into_iter().flatten().collect())
}
