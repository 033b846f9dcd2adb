//! The images to be stored, seen from each neuron.

use sparsefield_base::{Bitmap, Result, Size, Stack, Workers};
use sparsefield_core::{Catalog, columns};

/// The training images, and for each pixel its column: its value in every image, one bit each.
pub(crate) struct Lessons {
    pub size: Size,
    pub images: Vec<Bitmap>,
    pub catalog: Catalog,
    columns: Vec<u64>,
}

impl Lessons {
    pub fn new(names: &[String], images: &Stack, workers: Workers) -> Result<Self> {
        let catalog = Catalog::new(names, images)?;
        Ok(Self {
            size: images.size(),
            images: images.iter().collect(),
            catalog,
            columns: columns(images, workers)?,
        })
    }

    /// The number of images.
    #[inline]
    pub fn count(&self) -> usize {
        self.images.len()
    }

    #[inline]
    pub fn column(&self, pixel: usize) -> &[u64] {
        let words = self.count().div_ceil(64);
        &self.columns[pixel * words..][..words]
    }

    /// A pixel's value in one image, as +1 or −1.
    #[inline]
    pub fn spin(&self, pixel: usize, image: usize) -> i32 {
        2 * (self.column(pixel)[image / 64] >> (image % 64) & 1) as i32 - 1
    }

    /// Hebb's weight: the images in which two pixels agree, less those in which they differ.
    #[inline]
    pub fn hebb(&self, a: usize, b: usize) -> i32 {
        let differing = self.column(a).iter().zip(self.column(b)).map(|(a, b)| (a ^ b).count_ones());
        self.count() as i32 - 2 * differing.sum::<u32>() as i32
    }
}
