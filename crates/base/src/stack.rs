//! Many bitmaps of one layout in one buffer.

use std::borrow::{Borrow, Cow};

use crate::{Bitmap, Layout, Result, Size, Workers, require, room_for};

/// Packed bitmaps of one layout, end to end: the form in which batches are recalled.
///
/// A stack can borrow its bytes, so a caller's array is read where it lies.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stack<'a> {
    layout: Layout,
    bytes: Cow<'a, [u8]>,
}

impl<'a> Stack<'a> {
    /// Wraps `layout.bytes()` bytes for each image, laid out as in a [`Bitmap`].
    pub fn from_bytes(layout: impl Into<Layout>, bytes: impl Into<Cow<'a, [u8]>>) -> Result<Self> {
        let (layout, bytes) = (layout.into(), bytes.into());
        require(bytes.len() % layout.bytes() == 0, "images", || {
            format!(
                "each packed {layout} image takes {} bytes, but there are {}",
                layout.bytes(),
                bytes.len()
            )
        })?;
        Ok(Self { layout, bytes })
    }

    /// Copies bitmaps into a new stack.
    ///
    /// # Panics
    /// If one is not of this layout.
    pub fn collect(layout: impl Into<Layout>, bitmaps: impl IntoIterator<Item: Borrow<Bitmap>>) -> Self {
        let (layout, mut bytes) = (layout.into(), Vec::new());
        for bitmap in bitmaps {
            assert_eq!(bitmap.borrow().layout(), layout, "bitmaps of different layouts");
            bytes.extend_from_slice(bitmap.borrow().bytes());
        }
        Self { layout, bytes: bytes.into() }
    }

    /// Makes `count` images in parallel, each in its place.
    ///
    /// # Panics
    /// If one is not of this layout.
    pub fn generate(
        layout: impl Into<Layout>,
        count: usize,
        stage: &'static str,
        workers: Workers,
        make: impl Fn(usize) -> Result<Bitmap> + Sync,
    ) -> Result<Self> {
        let layout = layout.into();
        let mut bytes = room_for(count.saturating_mul(layout.bytes()))?;
        // Room is touched a part at a time, so that a huge stack can be interrupted from the start.
        let step = ((1 << 24) / layout.bytes()).clamp(1, 1 << 16);
        for first in (0..count).step_by(step) {
            workers.report(stage, first, count)?;
            bytes.resize(count.min(first + step) * layout.bytes(), 0);
            let places = bytes[first * layout.bytes()..].chunks_exact_mut(layout.bytes()).enumerate();
            workers.map("", places, |(index, place)| {
                make(first + index).map(|image| place.copy_from_slice(image.bytes()))
            })?;
        }
        Ok(Self { layout, bytes: bytes.into() })
    }

    /// The size of each image.
    pub fn size(&self) -> Size {
        self.layout.size()
    }

    /// What the bits of each image stand for.
    pub fn layout(&self) -> Layout {
        self.layout
    }

    /// The number of images.
    pub fn len(&self) -> usize {
        self.bytes.len() / self.layout.bytes()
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

    /// A stack that borrows nothing.
    pub fn into_owned(self) -> Stack<'static> {
        Stack { layout: self.layout, bytes: self.into_bytes().into() }
    }

    /// A copy of one image.
    ///
    /// # Panics
    /// If `index` is past the end.
    pub fn get(&self, index: usize) -> Bitmap {
        Bitmap::from_bytes(self.layout, &self.bytes[index * self.layout.bytes()..][..self.layout.bytes()])
    }

    /// A copy of each image in turn.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Bitmap> {
        (0..self.len()).map(|index| self.get(index))
    }
}

impl<'a> From<&'a Bitmap> for Stack<'a> {
    fn from(bitmap: &'a Bitmap) -> Self {
        Self { layout: bitmap.layout(), bytes: bitmap.bytes().into() }
    }
}
