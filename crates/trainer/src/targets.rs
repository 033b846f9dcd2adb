//! The images to be stored, seen from each neuron.

use sparsefield_base::{Bitmap, Layout, Result, Stack, Tones, Workers};
use sparsefield_core::columns;

use crate::planes::Planes;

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
    /// The planes of the originals that these images are.
    pub planes: Planes,
    /// The originals, if they have more planes.
    finer: Option<Vec<Bitmap>>,
    /// If only readouts are to be wired, the planes of their sources.
    core: Option<Planes>,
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
        Ok(Self {
            layout,
            images,
            twins,
            planes: Planes::all(layout),
            finer: None,
            core: None,
            is_separable,
            columns,
        })
    }

    /// The same images, with only some of their planes.
    pub fn cut(&self, planes: &Planes, workers: Workers) -> Result<Self> {
        let images = Stack::collect(planes.layout(), self.images.iter().map(|image| planes.cut(image)));
        Ok(Self { planes: planes.clone(), finer: Some(self.images.clone()), ..Self::new(&images, workers)? })
    }

    /// The same images, for wiring only the neurons outside the `core`.
    pub fn read_out_from(&self, core: &Planes) -> Self {
        Self { core: Some(core.clone()), ..self.clone() }
    }

    /// The images that damage is done to.
    pub fn originals(&self) -> &[Bitmap] {
        self.finer.as_ref().unwrap_or(&self.images)
    }

    /// Whether those are grey or colour.
    pub fn have_shades(&self) -> bool {
        self.layout.tones() != Tones::Two
    }

    /// How many neurons may be listened to.
    pub fn sources(&self) -> usize {
        self.core.as_ref().map_or(self.layout, Planes::layout).neurons()
    }

    /// Whether a neuron may be listened to.
    pub fn is_source(&self, neuron: usize) -> bool {
        self.core.as_ref().is_none_or(|core| core.in_part(neuron).is_some())
    }

    /// Whether a neuron's links are to be chosen.
    pub fn is_listener(&self, neuron: usize) -> bool {
        self.core.is_none() || !self.is_source(neuron)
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
