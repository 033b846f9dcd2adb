//! Between packed images and bit-sliced state, which has a vector for each neuron and an image in
//! each lane.
//!
//! Image `i` lives in word `i % V::LEN` of a vector, at bit `i / V::LEN`. The words of `V::LEN`
//! consecutive images are first interleaved into a row of vectors. Then each column of 64 vectors
//! is transposed as a 64×64 bit matrix, in every word at once.

use fearless_simd::{Simd, dispatch, u64x2};
use sparsefield_base::{Bitmap, Size, Stack};

use super::lanes::{Lanes, load, store};
use crate::Level;

/// The vectors that a buffer needs, both as state and as staging area.
pub(crate) fn vectors(size: Size) -> usize {
    64 * row_length(size)
}

/// Odd and above the word count, so that a column does not fall into one set of the cache.
fn row_length(size: Size) -> usize {
    (size.pixels().div_ceil(64) + 1) | 1
}

/// The word and bit of a vector that hold image `image`.
#[inline(always)]
pub(crate) fn lane<S: Simd, V: Lanes<S>>(image: usize) -> (usize, usize) {
    (image % V::LEN, image / V::LEN)
}

/// Slices packed `images` into `state`. Unused lanes are light, and so is the neuron after the last.
#[inline(always)]
pub(crate) fn slice<S: Simd, V: Lanes<S>>(
    simd: S,
    size: Size,
    images: &[u8],
    staging: &mut [u64],
    state: &mut [u64],
) {
    let (stride, row_length) = (size.bytes(), row_length(size));
    for (group, row) in images.chunks(stride * V::LEN).zip(staging.chunks_mut(row_length * V::LEN)) {
        if group.len() < stride * V::LEN {
            row.fill(0);
        }
        for (word, image) in group.chunks(stride).enumerate() {
            let (whole, rest) = image.as_chunks::<8>();
            for (vector, bytes) in row.chunks_exact_mut(V::LEN).zip(whole) {
                vector[word] = u64::from_le_bytes(*bytes);
            }
            row[whole.len() * V::LEN + word] =
                rest.iter().rev().fold(0, |sum, &byte| sum << 8 | u64::from(byte));
        }
    }
    let (rows, light) = (images.len().div_ceil(stride * V::LEN), V::splat(simd, 0));
    for (column, block) in state.chunks_mut(64 * V::LEN).take(size.pixels().div_ceil(64)).enumerate() {
        transpose(
            simd,
            #[inline(always)]
            |row| if row < rows { load(simd, staging, row * row_length + column) } else { light },
            #[inline(always)]
            |bit, vector| store(vector, block, bit ^ HIGH_BIT_FIRST),
        );
    }
    store(light, state, size.pixels());
}

/// The reverse of [`slice`], for as many images as `images` has room for.
#[inline(always)]
pub(crate) fn unslice<S: Simd, V: Lanes<S>>(
    simd: S,
    size: Size,
    state: &[u64],
    staging: &mut [u64],
    images: &mut [u8],
) {
    let (stride, row_length) = (size.bytes(), row_length(size));
    let rows = images.len().div_ceil(stride * V::LEN);
    for (column, block) in state.chunks(64 * V::LEN).take(size.pixels().div_ceil(64)).enumerate() {
        transpose::<S, V>(
            simd,
            #[inline(always)]
            |bit| load(simd, block, bit ^ HIGH_BIT_FIRST),
            #[inline(always)]
            |row, vector| {
                if row < rows {
                    store(vector, staging, row * row_length + column)
                }
            },
        );
    }
    for (group, row) in images.chunks_mut(stride * V::LEN).zip(staging.chunks(row_length * V::LEN)) {
        for (word, image) in group.chunks_mut(stride).enumerate() {
            let (whole, rest) = image.as_chunks_mut::<8>();
            for (vector, bytes) in row.chunks_exact(V::LEN).zip(&mut *whole) {
                *bytes = vector[word].to_le_bytes();
            }
            rest.copy_from_slice(&row[whole.len() * V::LEN + word].to_le_bytes()[..rest.len()]);
            size.clear_padding(image);
        }
    }
}

/// Packed pixels start at the high bit of a byte, so bit `b` of a word is pixel `b ^ 7`.
pub(crate) const HIGH_BIT_FIRST: usize = 7;

/// Transposes 64 rows in two passes, each of which keeps eight rows in registers.
#[inline(always)]
fn transpose<S: Simd, V: Lanes<S>>(simd: S, read: impl Fn(usize) -> V, mut write: impl FnMut(usize, V)) {
    let mut halfway = [[V::splat(simd, 0); 8]; 8];
    for low in 0..8 {
        let mut rows = [V::splat(simd, 0); 8];
        for (high, row) in rows.iter_mut().enumerate() {
            *row = read(8 * high + low);
        }
        exchange::<S, V, 8>(&mut rows);
        for (eight, row) in halfway.iter_mut().zip(rows) {
            eight[low] = row;
        }
    }
    for (high, mut rows) in halfway.into_iter().enumerate() {
        exchange::<S, V, 1>(&mut rows);
        for (low, row) in rows.into_iter().enumerate() {
            write(8 * high + low, row);
        }
    }
}

/// Transposes 8×8 matrices whose elements are `UNIT` bits wide.
#[inline(always)]
fn exchange<S: Simd, V: Lanes<S>, const UNIT: u32>(rows: &mut [V; 8]) {
    for distance in [4, 2, 1] {
        let shift = UNIT * distance as u32;
        let low_halves = u64::MAX / ((1 << shift) + 1);
        for pair in 0..4 {
            let row = pair / distance * 2 * distance + pair % distance;
            let moved = ((rows[row] >> shift) ^ rows[row + distance]) & low_halves;
            rows[row] ^= moved << shift;
            rows[row + distance] ^= moved;
        }
    }
}

/// For each pixel in turn, its value in every image: image `i` at bit `i % 64` of word `i / 64`.
pub fn columns(images: &Stack) -> Vec<u64> {
    let (size, words) = (images.size(), images.len().div_ceil(64));
    let mut columns = vec![0; size.pixels() * words];
    let [mut staging, mut state] = [(); 2].map(|()| vec![0; vectors(size) * 2]);
    for word in (0..words).step_by(2) {
        // Dealt alternately, two runs of 64 images fill the two words of a vector in order.
        let image = |lane: usize| 64 * (word + lane % 2) + lane / 2;
        let or_blank = |index| if index < images.len() { images.get(index) } else { Bitmap::blank(size) };
        let dealt = Stack::collect(size, (0..128).map(image).map(or_blank));
        dispatch!(Level::default().simd(), simd => slice::<_, u64x2<_>>(simd, size, dealt.bytes(), &mut staging, &mut state));
        for (column, pair) in columns.chunks_mut(words).zip(state.chunks(2)) {
            column[word..].iter_mut().zip(pair).for_each(|(slot, &bits)| *slot = bits);
        }
    }
    columns
}
