//! One two-tone image, which is also one state of a network.

use bitvec::{order::Msb0, slice::BitSlice, view::BitView};

use crate::{Random, Size};

/// A two-tone image: a set bit is dark (+1) and a clear bit is light (−1).
///
/// Pixels run row by row without gaps, the first in the high bit of the first byte, as
/// `numpy.packbits` has them. The bits after the last pixel are clear.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Bitmap {
    size: Size,
    bytes: Vec<u8>,
}

impl Bitmap {
    /// An all-light image.
    pub fn blank(size: Size) -> Self {
        Self { size, bytes: vec![0; size.bytes()] }
    }

    /// Takes packed pixels.
    ///
    /// # Panics
    /// If there are not `size.bytes()` bytes.
    pub fn from_bytes(size: Size, bytes: impl Into<Vec<u8>>) -> Self {
        let mut bytes = bytes.into();
        assert_eq!(bytes.len(), size.bytes(), "packed length of a {size} bitmap");
        size.clear_padding(&mut bytes);
        Self { size, bytes }
    }

    /// Packs pixels given row by row, `true` for dark. Missing pixels are light.
    #[inline]
    pub fn from_pixels(size: Size, pixels: impl IntoIterator<Item = bool>) -> Self {
        let mut pixels = pixels.into_iter();
        let mut next_byte = || (0..8).fold(0, |byte, _| byte << 1 | u8::from(pixels.next() == Some(true)));
        Self::from_bytes(size, (0..size.bytes()).map(|_| next_byte()).collect::<Vec<_>>())
    }

    /// Asks `is_dark(x, y)` for each pixel, row by row.
    #[inline]
    pub fn from_fn(size: Size, mut is_dark: impl FnMut(usize, usize) -> bool) -> Self {
        let positions = (0..size.height()).flat_map(|y| (0..size.width()).map(move |x| (x, y)));
        Self::from_pixels(size, positions.map(|(x, y)| is_dark(x, y)))
    }

    /// An image in which each pixel is dark with probability `dark`.
    pub fn random(size: Size, dark: f64, random: &mut Random) -> Self {
        let words = (0..size.bytes().div_ceil(8)).map(|_| random.coins(dark).to_le_bytes());
        let mut bytes = words.collect::<Vec<_>>().into_flattened();
        bytes.truncate(size.bytes());
        Self::from_bytes(size, bytes)
    }

    /// The width and height.
    pub fn size(&self) -> Size {
        self.size
    }

    /// The packed pixels.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The pixels as a slice of bits.
    #[inline]
    pub fn bits(&self) -> &BitSlice<u8, Msb0> {
        &self.bytes.view_bits()[..self.size.pixels()]
    }

    /// The pixels as a slice of bits to change.
    #[inline]
    pub fn bits_mut(&mut self) -> &mut BitSlice<u8, Msb0> {
        &mut self.bytes.view_bits_mut()[..self.size.pixels()]
    }

    /// Whether a pixel is dark.
    #[inline]
    pub fn get(&self, pixel: usize) -> bool {
        self.bytes[pixel / 8] & (0x80 >> (pixel % 8)) != 0
    }

    /// A pixel as a neuron's state: +1 for dark, −1 for light.
    #[inline]
    pub fn spin(&self, pixel: usize) -> i8 {
        2 * i8::from(self.get(pixel)) - 1
    }

    /// Inverts one pixel.
    #[inline]
    pub fn flip(&mut self, pixel: usize) {
        debug_assert!(pixel < self.size.pixels());
        self.bytes[pixel / 8] ^= 0x80 >> (pixel % 8);
    }

    /// The pixels row by row, `true` for dark.
    pub fn pixels(&self) -> impl Iterator<Item = bool> {
        (0..self.size.pixels()).map(|pixel| self.get(pixel))
    }

    /// The number of dark pixels.
    #[inline]
    pub fn count_dark(&self) -> usize {
        let (words, rest) = self.bytes.as_chunks::<8>();
        let in_words = words.iter().map(|&word| u64::from_ne_bytes(word).count_ones());
        in_words.chain(rest.iter().map(|byte| byte.count_ones())).sum::<u32>() as usize
    }

    /// Joins two images with a bitwise operation.
    ///
    /// # Panics
    /// If the sizes differ.
    #[inline]
    pub fn combine(&self, other: &Self, operation: impl Fn(u8, u8) -> u8) -> Self {
        assert_eq!(self.size, other.size, "bitmaps of different sizes");
        let bytes = self.bytes.iter().zip(&other.bytes).map(|(&a, &b)| operation(a, b));
        Self::from_bytes(self.size, bytes.collect::<Vec<_>>())
    }

    /// The number of pixels that differ from `other`, which must have the same size.
    pub fn distance(&self, other: &Self) -> usize {
        self.combine(other, |a, b| a ^ b).count_dark()
    }

    /// The image with dark and light exchanged.
    pub fn negative(&self) -> Self {
        self.combine(self, |a, _| !a)
    }

    /// This image where `keep` is dark, and `other` elsewhere.
    pub fn over(&self, other: &Self, keep: &Self) -> Self {
        let difference = self.combine(other, |a, b| a ^ b).combine(keep, |a, b| a & b);
        other.combine(&difference, |a, b| a ^ b)
    }

    /// The image moved right by `dx` and down by `dy`. Pixels that enter the frame are light.
    pub fn shifted(&self, dx: isize, dy: isize) -> Self {
        let (width, height) = (self.size.width(), self.size.height());
        let mut moved = Self::blank(self.size);
        let run = width.saturating_sub(dx.unsigned_abs());
        for y in (0..height.saturating_sub(dy.unsigned_abs())).filter(|_| run > 0) {
            let start = |dx: isize, dy: isize| (y + dy.max(0) as usize) * width + dx.max(0) as usize;
            moved.bits_mut()[start(dx, dy)..][..run]
                .copy_from_bitslice(&self.bits()[start(-dx, -dy)..][..run]);
        }
        moved
    }
}
