//! Between packed images and bit-sliced state, which has a vector for each neuron and an image in
//! each lane.
//!
//! Image `i` lives in word `i % V::LEN` of a vector, at bit `i / V::LEN`. The words of `V::LEN`
//! consecutive images are first interleaved into a row of vectors. Then each column of 64 vectors
//! is transposed as a 64×64 bit matrix, in every word at once. That is done a tile of columns at a
//! time, so that the rows stay in the cache.

use fearless_simd::prelude::*;
use sparsefield_base::clear_padding;

use super::lanes::{Lanes, load, store};
use super::transpose::{transpose, transpose_words};
use crate::isa::{Width, apart};

/// The words of each image in one tile.
const TILE: usize = 64;
/// The vectors in a row of a tile. It is odd, so that a column does not fall into one set of the cache.
const ROW: usize = TILE + 1;

/// Packed pixels start at the high bit of a byte, so bit `b` of a word is pixel `b ^ 7`.
pub(crate) const HIGH_BIT_FIRST: usize = 7;

/// The words that a buffer needs, both as state and as staging area.
pub(crate) fn words(neurons: usize, width: Width) -> usize {
    (neurons.div_ceil(64) + 1).max(ROW) * width.lanes()
}

/// The word and bit of a vector that hold image `image`.
#[inline(always)]
pub(crate) fn lane<S: Simd, V: Lanes<S>>(image: usize) -> (usize, usize) {
    (image % V::LEN, image / V::LEN)
}

/// The lanes of so many images.
#[inline(always)]
pub(crate) fn first_lanes<S: Simd, V: Lanes<S>>(simd: S, images: usize) -> V {
    let mut lanes = V::splat(simd, 0);
    for (word, bit) in (0..images).map(lane::<S, V>) {
        lanes[word] |= 1 << bit;
    }
    lanes
}

/// Slices packed `images` into `state`. The neuron after the last is light, and so are unused lanes.
#[inline(always)]
pub(crate) fn slice<S: Simd, V: Lanes<S>>(
    simd: S,
    neurons: usize,
    images: &[u8],
    staging: &mut [u64],
    state: &mut [u64],
) {
    let (stride, columns, light) = (neurons.div_ceil(8), neurons.div_ceil(64), V::splat(simd, 0));
    let rows = images.len().div_ceil(stride * V::LEN);
    for tile in (0..columns).step_by(TILE) {
        let width = TILE.min(columns - tile);
        apart(
            simd,
            #[inline(always)]
            || {
                for (group, row) in images.chunks(stride * V::LEN).zip(staging.chunks_mut(ROW * V::LEN)) {
                    for first in (0..width).step_by(V::LEN) {
                        let (start, mut square) = (8 * (tile + first), [light; 8]);
                        for (way, vector) in square.iter_mut().enumerate().take(V::LEN) {
                            *vector = read(
                                simd,
                                group.get(way * stride + start..(way + 1) * stride).unwrap_or_default(),
                            );
                        }
                        for (column, &vector) in transpose_words(square).iter().enumerate().take(V::LEN) {
                            store(vector, row, first + column);
                        }
                    }
                }
            },
        );
        apart(
            simd,
            #[inline(always)]
            || {
                let mut halfway = [[V::splat(simd, 0); 8]; 8];
                for (column, block) in state.chunks_exact_mut(64 * V::LEN).skip(tile).take(width).enumerate()
                {
                    transpose(
                        &mut halfway,
                        #[inline(always)]
                        |row| if row < rows { load(simd, staging, row * ROW + column) } else { light },
                        #[inline(always)]
                        |bit, vector| store(vector, block, bit ^ HIGH_BIT_FIRST),
                    );
                }
            },
        );
    }
    store(light, state, neurons);
}

/// The reverse of [`slice`], for as many images as `images` has room for.
#[inline(always)]
pub(crate) fn unslice<S: Simd, V: Lanes<S>>(
    simd: S,
    neurons: usize,
    state: &[u64],
    staging: &mut [u64],
    images: &mut [u8],
) {
    let (stride, columns) = (neurons.div_ceil(8), neurons.div_ceil(64));
    let rows = images.len().div_ceil(stride * V::LEN);
    for tile in (0..columns).step_by(TILE) {
        let width = TILE.min(columns - tile);
        apart(
            simd,
            #[inline(always)]
            || {
                let mut halfway = [[V::splat(simd, 0); 8]; 8];
                for (column, block) in state.chunks_exact(64 * V::LEN).skip(tile).take(width).enumerate() {
                    transpose::<S, V>(
                        &mut halfway,
                        #[inline(always)]
                        |bit| load(simd, block, bit ^ HIGH_BIT_FIRST),
                        #[inline(always)]
                        |row, vector| {
                            if row < rows {
                                store(vector, staging, row * ROW + column)
                            }
                        },
                    );
                }
            },
        );
        apart(
            simd,
            #[inline(always)]
            || {
                for (group, row) in images.chunks_mut(stride * V::LEN).zip(staging.chunks(ROW * V::LEN)) {
                    for first in (0..width).step_by(V::LEN) {
                        let (start, mut square) = (8 * (tile + first), [V::splat(simd, 0); 8]);
                        for (column, vector) in square.iter_mut().enumerate().take(V::LEN) {
                            *vector = load(simd, row, first + column);
                        }
                        for (way, &vector) in transpose_words(square).iter().enumerate().take(V::LEN) {
                            write(
                                vector,
                                group.get_mut(way * stride + start..(way + 1) * stride).unwrap_or_default(),
                            );
                        }
                    }
                }
            },
        );
    }
    images.chunks_mut(stride).for_each(|image| clear_padding(neurons, image));
}

/// The first vector of `bytes`, with zeros for any that are missing.
#[inline(always)]
fn read<S: Simd, V: Lanes<S>>(simd: S, bytes: &[u8]) -> V {
    let mut padded = [0; 64];
    let whole = bytes.get(..8 * V::LEN).unwrap_or_else(|| {
        padded[..bytes.len()].copy_from_slice(bytes);
        &padded[..8 * V::LEN]
    });
    V::from_bytes(V::ByteVector::from_slice(simd, whole))
}

/// Writes as much of a vector as `bytes` has room for.
#[inline(always)]
fn write<S: Simd, V: Lanes<S>>(vector: V, bytes: &mut [u8]) {
    match bytes.get_mut(..8 * V::LEN) {
        Some(whole) => vector.to_bytes().store_slice(whole),
        None => bytes.copy_from_slice(&vector.to_bytes().as_slice()[..bytes.len()]),
    }
}
