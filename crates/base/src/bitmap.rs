//! One state of a network, which in two tones is simply an image.

use crate::{Layout, Random, Size};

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

/// Clears the bits that follow the last neuron of a packed state.
#[inline]
pub fn clear_padding(neurons: usize, packed: &mut [u8]) {
    packed[(neurons - 1) / 8] &= 0xff << (neurons.wrapping_neg() % 8);
}

/// The number of bits in which two packed states differ.
#[inline(always)]
pub fn distance(a: &[u8], b: &[u8]) -> usize {
    count_where(a, b, |a, b| a ^ b)
}

/// The number of bits that are set in both of two packed states.
#[inline(always)]
pub fn overlap(a: &[u8], b: &[u8]) -> usize {
    count_where(a, b, |a, b| a & b)
}

#[inline(always)]
fn count_where(a: &[u8], b: &[u8], operation: impl Fn(u64, u64) -> u64) -> usize {
    let ((words, rest), (other_words, other_rest)) = (a.as_chunks(), b.as_chunks());
    let mut count = 0;
    for (&a, &b) in words.iter().zip(other_words) {
        count += operation(u64::from_ne_bytes(a), u64::from_ne_bytes(b)).count_ones() as usize;
    }
    for (&a, &b) in rest.iter().zip(other_rest) {
        count += operation(a.into(), b.into()).count_ones() as usize;
    }
    count
}

/// A bit for each neuron of a [`Layout`]: set for dark (+1) and clear for light (−1). In two tones,
/// a neuron is a pixel.
///
/// Bits run row by row without gaps, the first in the high bit of the first byte, as
/// `numpy.packbits` has them. The bits after the last pixel are clear.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Bitmap {
    layout: Layout,
    bytes: Vec<u8>,
}

impl Bitmap {
    /// An all-light image.
    pub fn blank(layout: impl Into<Layout>) -> Self {
        let layout = layout.into();
        Self { layout, bytes: vec![0; layout.bytes()] }
    }

    /// Takes packed pixels.
    ///
    /// # Panics
    /// If there are not `layout.bytes()` bytes.
    pub fn from_bytes(layout: impl Into<Layout>, bytes: impl Into<Vec<u8>>) -> Self {
        let layout = layout.into();
        let mut bytes = bytes.into();
        assert_eq!(bytes.len(), layout.bytes(), "packed length of a {layout} bitmap");
        clear_padding(layout.neurons(), &mut bytes);
        Self { layout, bytes }
    }

    /// Packs pixels given row by row, `true` for dark. Missing pixels are light.
    #[inline]
    pub fn from_pixels(layout: impl Into<Layout>, pixels: impl IntoIterator<Item = bool>) -> Self {
        let layout = layout.into();
        let mut pixels = pixels.into_iter();
        let mut next_byte = || (0..8).fold(0, |byte, _| byte << 1 | u8::from(pixels.next() == Some(true)));
        Self::from_bytes(layout, (0..layout.bytes()).map(|_| next_byte()).collect::<Vec<_>>())
    }

    /// Packs a slice with one value for each pixel, eight at a time.
    ///
    /// # Panics
    /// If its length is not `layout.neurons()`.
    #[inline]
    pub fn from_bools(layout: impl Into<Layout>, dark: &[bool]) -> Self {
        let layout = layout.into();
        assert_eq!(dark.len(), layout.neurons(), "pixels of a {layout} bitmap");
        // The product gathers the low bit of each byte into the top byte, first byte highest.
        let pack =
            |eight: &[u8; 8]| (u64::from_le_bytes(*eight).wrapping_mul(0x8040_2010_0804_0201) >> 56) as u8;
        let (eights, rest) = bytemuck::cast_slice::<bool, u8>(dark).as_chunks();
        let last =
            (!rest.is_empty()).then(|| std::array::from_fn(|index| rest.get(index).copied().unwrap_or(0)));
        Self { layout, bytes: eights.iter().chain(&last).map(pack).collect() }
    }

    /// Asks `is_dark(x, y)` for each pixel, row by row.
    #[inline]
    pub fn from_fn(size: Size, mut is_dark: impl FnMut(usize, usize) -> bool) -> Self {
        let positions = (0..size.height()).flat_map(|y| (0..size.width()).map(move |x| (x, y)));
        Self::from_pixels(size, positions.map(|(x, y)| is_dark(x, y)))
    }

    /// An image in which each pixel is dark with probability `dark`.
    pub fn random(layout: impl Into<Layout>, dark: f64, random: &mut Random) -> Self {
        let layout = layout.into();
        let words = (0..layout.bytes().div_ceil(8)).map(|_| random.coins(dark).to_le_bytes());
        let mut bytes = words.collect::<Vec<_>>().into_flattened();
        bytes.truncate(layout.bytes());
        Self::from_bytes(layout, bytes)
    }

    /// The width and height.
    pub fn size(&self) -> Size {
        self.layout.size()
    }

    /// What its bits stand for.
    pub fn layout(&self) -> Layout {
        self.layout
    }

    /// The packed pixels.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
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

    /// Makes one pixel dark or light.
    #[inline]
    pub fn set(&mut self, pixel: usize, dark: bool) {
        self.flip_if(pixel, self.get(pixel) != dark);
    }

    /// Inverts one pixel.
    #[inline]
    pub fn flip(&mut self, pixel: usize) {
        self.flip_if(pixel, true);
    }

    /// Inverts one pixel if `condition` holds, without a branch.
    #[inline]
    pub fn flip_if(&mut self, pixel: usize, condition: bool) {
        debug_assert!(pixel < self.layout.neurons());
        self.bytes[pixel / 8] ^= u8::from(condition) << (7 - pixel % 8);
    }

    /// The pixels row by row, `true` for dark.
    pub fn pixels(&self) -> impl Iterator<Item = bool> {
        (0..self.layout.neurons()).map(|pixel| self.get(pixel))
    }

    /// The pixels row by row, +1 for dark and −1 for light.
    pub fn spins(&self) -> Vec<i8> {
        let mut bits = vec![0; self.layout.neurons()];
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
        assert_eq!(self.layout, other.layout, "bitmaps of different layouts");
        overlap(&self.bytes, &other.bytes)
    }

    /// Joins two images with a bitwise operation.
    ///
    /// # Panics
    /// If the sizes differ.
    #[inline]
    pub fn combine(&self, other: &Self, operation: impl Fn(u8, u8) -> u8) -> Self {
        assert_eq!(self.layout, other.layout, "bitmaps of different layouts");
        let bytes = self.bytes.iter().zip(&other.bytes).map(|(&a, &b)| operation(a, b));
        Self::from_bytes(self.layout, bytes.collect::<Vec<_>>())
    }

    /// The number of pixels that differ from `other`, which must have the same size.
    pub fn distance(&self, other: &Self) -> usize {
        assert_eq!(self.layout, other.layout, "bitmaps of different layouts");
        distance(&self.bytes, &other.bytes)
    }

    /// The image with dark and light exchanged.
    pub fn negative(&self) -> Self {
        self.combine(self, |a, _| !a)
    }

    /// The image with each pixel inverted with the given probability.
    pub fn flipped(&self, probability: f64, random: &mut Random) -> Self {
        self.combine(&Self::random(self.layout, probability, random), |pixel, flip| pixel ^ flip)
    }

    /// This image where `keep` is dark, and `other` elsewhere.
    pub fn over(&self, other: &Self, keep: &Self) -> Self {
        let difference = self.combine(other, |a, b| a ^ b).combine(keep, |a, b| a & b);
        other.combine(&difference, |a, b| a ^ b)
    }

    /// The image moved right by `dx` and down by `dy`. Pixels that enter the frame are light.
    pub fn shifted(&self, dx: isize, dy: isize) -> Self {
        let (width, length) = (self.size().width(), self.bytes.len());
        let lost = dx.unsigned_abs().min(width);
        let distance = dy
            .saturating_mul(width as isize)
            .saturating_add(dx)
            .clamp(-8 * length as isize, 8 * length as isize);
        // Move the whole string of bits, then clear the columns that wrapped round to another row.
        let mut padded = vec![0; 3 * length + 2];
        padded[length + 1..][..length].copy_from_slice(&self.bytes);
        let from = &padded[(length as isize - distance.div_euclid(8)) as usize..][..=length];
        let bits = distance.rem_euclid(8);
        let bytes =
            from.iter().zip(&from[1..]).map(|(&high, &low)| (u16::from_be_bytes([high, low]) >> bits) as u8);
        let mut moved = Self::from_bytes(self.layout, bytes.collect::<Vec<_>>());
        moved.clear_ends(width, lost, dx < 0);
        // Likewise the rows that came from another plane.
        moved.clear_ends(self.size().pixels(), dy.unsigned_abs().min(self.size().height()) * width, dy < 0);
        moved
    }

    /// Clears the first `count` bits of each run of `period`, or the last.
    fn clear_ends(&mut self, period: usize, count: usize, last: bool) {
        if count == 0 {
            return;
        }
        for start in (if last { period - count } else { 0 }..self.layout.neurons()).step_by(period) {
            let (first, end) = (start / 8, start + count - 1);
            let (before, after) =
                (self.bytes[first] & !(0xff >> (start % 8)), self.bytes[end / 8] & 0x7f >> (end % 8));
            (self.bytes[first], self.bytes[end / 8]) = (0, 0);
            if end / 8 > first + 1 {
                self.bytes[first..end / 8].fill(0);
            }
            self.bytes[first] |= before;
            self.bytes[end / 8] |= after;
        }
    }
}
