//! One two-tone image, which is also one state of a network.

use bitvec::{order::Msb0, slice::BitSlice, view::BitView};

use crate::{Random, Size};

/// Fills `pixels` from a packed bitmap, with 1 for dark and 0 for light.
pub fn unpack(packed: &[u8], pixels: &mut [u8]) {
    // The product lays eight copies of the byte nine bits apart, so each byte ends in another bit.
    let spread = |byte: u8| {
        ((u64::from(byte).wrapping_mul(0x8040_2010_0804_0201) >> 7) & 0x0101_0101_0101_0101).to_le_bytes()
    };
    let (eights, rest) = pixels.as_chunks_mut();
    eights.iter_mut().zip(packed).for_each(|(eight, &byte)| *eight = spread(byte));
    if let Some(&byte) = packed.get(eights.len()) {
        rest.copy_from_slice(&spread(byte)[..rest.len()]);
    }
}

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

    /// Packs a slice with one value for each pixel, eight at a time.
    ///
    /// # Panics
    /// If its length is not `size.pixels()`.
    #[inline]
    pub fn from_bools(size: Size, dark: &[bool]) -> Self {
        assert_eq!(dark.len(), size.pixels(), "pixels of a {size} bitmap");
        // The product gathers the low bit of each byte into the top byte, first byte highest.
        let pack = |eight: &[bool; 8]| {
            (u64::from_le_bytes(eight.map(u8::from)).wrapping_mul(0x8040_2010_0804_0201) >> 56) as u8
        };
        let (eights, rest) = dark.as_chunks();
        let last = (!rest.is_empty()).then(|| std::array::from_fn(|index| rest.get(index) == Some(&true)));
        Self { size, bytes: eights.iter().chain(&last).map(pack).collect() }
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
        self.flip_if(pixel, true);
    }

    /// Inverts one pixel if `condition` holds, without a branch.
    #[inline]
    pub fn flip_if(&mut self, pixel: usize, condition: bool) {
        debug_assert!(pixel < self.size.pixels());
        self.bytes[pixel / 8] ^= u8::from(condition) << (7 - pixel % 8);
    }

    /// The pixels row by row, `true` for dark.
    pub fn pixels(&self) -> impl Iterator<Item = bool> {
        (0..self.size.pixels()).map(|pixel| self.get(pixel))
    }

    /// The pixels row by row, +1 for dark and −1 for light.
    pub fn spins(&self) -> Vec<i8> {
        let mut bits = vec![0; self.size.pixels()];
        unpack(&self.bytes, &mut bits);
        bits.into_iter().map(|dark| 2 * dark as i8 - 1).collect()
    }

    /// The dark pixels, in order.
    pub fn dark_pixels(&self) -> impl Iterator<Item = usize> {
        self.bytes.chunks(8).enumerate().flat_map(|(index, bytes)| {
            let word =
                bytes.iter().fold(0, |word, &byte| word << 8 | u64::from(byte)) << (64 - 8 * bytes.len());
            let rest =
                |&word: &u64| Some(word & !(1 << 63 >> word.leading_zeros())).filter(|&rest| rest != 0);
            std::iter::successors(Some(word).filter(|&word| word != 0), rest)
                .map(move |word| 64 * index + word.leading_zeros() as usize)
        })
    }

    /// The number of dark pixels.
    #[inline(always)]
    pub fn count_dark(&self) -> usize {
        self.count_both(self)
    }

    /// The number of pixels that are dark here and in `other`, which must have the same size.
    #[inline(always)]
    pub fn count_both(&self, other: &Self) -> usize {
        self.count_where(other, |a, b| a & b)
    }

    #[inline(always)]
    fn count_where(&self, other: &Self, operation: impl Fn(u64, u64) -> u64) -> usize {
        assert_eq!(self.size, other.size, "bitmaps of different sizes");
        let ((words, rest), (other_words, other_rest)) = (self.bytes.as_chunks(), other.bytes.as_chunks());
        let mut count = 0;
        for (&a, &b) in words.iter().zip(other_words) {
            count += operation(u64::from_ne_bytes(a), u64::from_ne_bytes(b)).count_ones() as usize;
        }
        count
            + rest
                .iter()
                .zip(other_rest)
                .map(|(&a, &b)| operation(a.into(), b.into()).count_ones() as usize)
                .sum::<usize>()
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
        self.count_where(other, |a, b| a ^ b)
    }

    /// The image with dark and light exchanged.
    pub fn negative(&self) -> Self {
        self.combine(self, |a, _| !a)
    }

    /// The image with each pixel inverted with the given probability.
    pub fn flipped(&self, probability: f64, random: &mut Random) -> Self {
        self.combine(&Self::random(self.size, probability, random), |pixel, flip| pixel ^ flip)
    }

    /// This image where `keep` is dark, and `other` elsewhere.
    pub fn over(&self, other: &Self, keep: &Self) -> Self {
        let difference = self.combine(other, |a, b| a ^ b).combine(keep, |a, b| a & b);
        other.combine(&difference, |a, b| a ^ b)
    }

    /// The image moved right by `dx` and down by `dy`. Pixels that enter the frame are light.
    pub fn shifted(&self, dx: isize, dy: isize) -> Self {
        let (width, length) = (self.size.width(), self.bytes.len());
        let lost = dx.unsigned_abs().min(width);
        let distance = dy
            .saturating_mul(width as isize)
            .saturating_add(dx)
            .clamp(-8 * length as isize, 8 * length as isize);
        // Move the whole string of bits, then clear the columns that wrapped round to another row.
        let padded = [vec![0; length + 1], self.bytes.clone(), vec![0; length + 1]].concat();
        let from = &padded[(length as isize - distance.div_euclid(8)) as usize..][..=length];
        let bits = distance.rem_euclid(8);
        let bytes =
            from.iter().zip(&from[1..]).map(|(&high, &low)| (u16::from_be_bytes([high, low]) >> bits) as u8);
        let mut moved = Self::from_bytes(self.size, bytes.collect::<Vec<_>>());
        let first_lost = if dx < 0 { width - lost } else { 0 };
        for row in moved.bits_mut().chunks_exact_mut(width) {
            row[first_lost..][..lost].fill(false);
        }
        moved
    }
}
