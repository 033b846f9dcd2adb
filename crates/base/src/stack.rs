//! Many bitmaps of one size in one buffer.

use std::borrow::{Borrow, Cow};

use crate::{Bitmap, Result, Size, Workers, require, room_for};

/// Packed bitmaps of one size, end to end: the form in which batches are recalled.
///
/// A stack can borrow its bytes, so a caller's array is read where it lies.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stack<'a> {
    size: Size,
    bytes: Cow<'a, [u8]>,
}

impl<'a> Stack<'a> {
    /// Wraps `size.bytes()` bytes for each image, laid out as in a [`Bitmap`].
    pub fn from_bytes(size: Size, bytes: impl Into<Cow<'a, [u8]>>) -> Result<Self> {
        let bytes = bytes.into();
        require(bytes.len() % size.bytes() == 0, "images", || {
            format!("each packed {size} image takes {} bytes, but there are {}", size.bytes(), bytes.len())
        })?;
        Ok(Self { size, bytes })
    }

    /// Copies bitmaps into a new stack.
    ///
    /// # Panics
    /// If one is not of this size.
    pub fn collect(size: Size, bitmaps: impl IntoIterator<Item: Borrow<Bitmap>>) -> Self {
        let mut bytes = Vec::new();
        for bitmap in bitmaps {
            assert_eq!(bitmap.borrow().size(), size, "bitmaps of different sizes");
            bytes.extend_from_slice(bitmap.borrow().bytes());
        }
        Self { size, bytes: bytes.into() }
    }

    /// Makes `count` images in parallel, each in its place.
    ///
    /// # Panics
    /// If one is not of this size.
    pub fn generate(
        size: Size,
        count: usize,
        stage: &'static str,
        workers: Workers,
        make: impl Fn(usize) -> Result<Bitmap> + Sync,
    ) -> Result<Self> {
        let mut bytes = room_for(count.saturating_mul(size.bytes()))?;
        // Room is touched a part at a time, so that a huge stack can be interrupted from the start.
        let step = ((1 << 24) / size.bytes()).clamp(1, 1 << 16);
        for first in (0..count).step_by(step) {
            workers.report(stage, first, count)?;
            bytes.resize(count.min(first + step) * size.bytes(), 0);
            let places = bytes[first * size.bytes()..].chunks_exact_mut(size.bytes()).enumerate();
            workers.map("", places, |(index, place)| {
                make(first + index).map(|image| place.copy_from_slice(image.bytes()))
            })?;
        }
        Ok(Self { size, bytes: bytes.into() })
    }

    /// The size of each image.
    pub fn size(&self) -> Size {
        self.size
    }

    /// The number of images.
    pub fn len(&self) -> usize {
        self.bytes.len() / self.size.bytes()
    }

    /// Whether there are no images.
    pub fn is_empty(&self) -> bool {
        self.bytes.is_empty()
    }

    /// All the packed images.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// All the packed images, without a copy if the stack owns them.
    pub fn into_bytes(self) -> Vec<u8> {
        self.bytes.into_owned()
    }

    /// A copy of one image.
    ///
    /// # Panics
    /// If `index` is past the end.
    pub fn get(&self, index: usize) -> Bitmap {
        Bitmap::from_bytes(self.size, &self.bytes[index * self.size.bytes()..][..self.size.bytes()])
    }

    /// A copy of each image in turn.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Bitmap> {
        (0..self.len()).map(|index| self.get(index))
    }
}

impl<'a> From<&'a Bitmap> for Stack<'a> {
    fn from(bitmap: &'a Bitmap) -> Self {
        Self { size: bitmap.size(), bytes: bitmap.bytes().into() }
    }
}
