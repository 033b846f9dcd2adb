//! Between packed images and bit-sliced state, which has a vector for each neuron and an image in
//! each lane.
//!
//! Image `i` lives in word `i % V::LEN` of a vector, at bit `i / V::LEN`. The words of `V::LEN`
//! consecutive images are first interleaved into a row of vectors. Then each column of 64 vectors
//! is transposed as a 64×64 bit matrix, in every word at once.

use std::slice::{Chunks, ChunksMut};

use fearless_simd::Simd;
use sparsefield_base::clear_padding;

use super::lanes::{Lanes, exchange_bits, load, store, unroll};

/// The vectors that a buffer needs, both as state and as staging area.
pub(crate) fn vectors(neurons: usize) -> usize {
    64 * row_length(neurons)
}

/// Odd and above the word count, so that a column does not fall into one set of the cache.
fn row_length(neurons: usize) -> usize {
    (neurons.div_ceil(64) + 1) | 1
}

/// The word and bit of a vector that hold image `image`.
#[inline(always)]
pub(crate) fn lane<S: Simd, V: Lanes<S>>(image: usize) -> (usize, usize) {
    (image % V::LEN, image / V::LEN)
}

/// Slices packed `images` into `state`. The neuron after the last is light, and unused lanes are arbitrary.
#[inline(always)]
pub(crate) fn slice<S: Simd, V: Lanes<S>>(
    simd: S,
    neurons: usize,
    images: &[u8],
    staging: &mut [u64],
    state: &mut [u64],
) {
    let (stride, row_length) = (neurons.div_ceil(8), row_length(neurons));
    interleave(images, stride, V::LEN, staging.chunks_mut(row_length * V::LEN));
    let (rows, light) = (images.len().div_ceil(stride * V::LEN), V::splat(simd, 0));
    for column in 0..neurons.div_ceil(64) {
        let block = &mut state[64 * V::LEN * column..][..64 * V::LEN];
        transpose(
            simd,
            #[inline(always)]
            |row| if row < rows { load(simd, staging, row * row_length + column) } else { light },
            #[inline(always)]
            |bit, vector| store(vector, block, bit ^ HIGH_BIT_FIRST),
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
    let row_length = row_length(neurons);
    let rows = images.len().div_ceil(neurons.div_ceil(8) * V::LEN);
    for column in 0..neurons.div_ceil(64) {
        let block = &state[64 * V::LEN * column..][..64 * V::LEN];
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
    separate(staging.chunks(row_length * V::LEN), V::LEN, neurons, images);
}

/// Fills each row with the words of `ways` images, taking one from each in turn.
#[inline(never)]
fn interleave(images: &[u8], stride: usize, ways: usize, rows: ChunksMut<u64>) {
    for (group, row) in images.chunks(stride * ways).zip(rows) {
        for (way, image) in group.chunks(stride).enumerate() {
            let (words, rest) = image.as_chunks::<8>();
            for (index, word) in words.iter().enumerate() {
                row[index * ways + way] = u64::from_le_bytes(*word);
            }
            row[words.len() * ways + way] =
                rest.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte));
        }
    }
}

/// The reverse of [`interleave`].
#[inline(never)]
fn separate(rows: Chunks<u64>, ways: usize, neurons: usize, images: &mut [u8]) {
    for (group, row) in images.chunks_mut(neurons.div_ceil(8) * ways).zip(rows) {
        for (way, image) in group.chunks_mut(neurons.div_ceil(8)).enumerate() {
            let (words, rest) = image.as_chunks_mut::<8>();
            for (index, word) in words.iter_mut().enumerate() {
                *word = row[index * ways + way].to_le_bytes();
            }
            rest.copy_from_slice(&row[words.len() * ways + way].to_le_bytes()[..rest.len()]);
            clear_padding(neurons, image);
        }
    }
}

/// Packed pixels start at the high bit of a byte, so bit `b` of a word is pixel `b ^ 7`.
pub(crate) const HIGH_BIT_FIRST: usize = 7;

/// Transposes 64 rows in two passes, each of which keeps eight rows in registers.
#[inline(always)]
fn transpose<S: Simd, V: Lanes<S>>(simd: S, read: impl Fn(usize) -> V, mut write: impl FnMut(usize, V)) {
    let mut halfway = [[V::splat(simd, 0); 8]; 8];
    let mut rows = halfway[0];
    #[allow(clippy::needless_range_loop, reason = "it picks a column")]
    for low in 0..8 {
        unroll!(HIGH in [0, 1, 2, 3, 4, 5, 6, 7] => rows[HIGH] = read(8 * HIGH + low));
        exchange::<S, V, 8>(&mut rows);
        unroll!(HIGH in [0, 1, 2, 3, 4, 5, 6, 7] => halfway[HIGH][low] = rows[HIGH]);
    }
    for (high, eight) in halfway.iter().enumerate() {
        rows = *eight;
        exchange::<S, V, 1>(&mut rows);
        unroll!(LOW in [0, 1, 2, 3, 4, 5, 6, 7] => write(8 * high + LOW, rows[LOW]));
    }
}

/// Transposes 8×8 matrices whose elements are `UNIT` bits wide.
#[inline(always)]
fn exchange<S: Simd, V: Lanes<S>, const UNIT: u32>(rows: &mut [V; 8]) {
    unroll!(DISTANCE in [4, 2, 1] => unroll!(PAIR in [0, 1, 2, 3] => {
        let row = PAIR + (PAIR & !(DISTANCE - 1));
        (rows[row], rows[row + DISTANCE]) = exchange_bits(rows[row], rows[row + DISTANCE], UNIT * DISTANCE as u32);
    }));
}
