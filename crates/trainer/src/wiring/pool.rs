//! Scoring many candidate sources at once.
//!
//! A candidate's score is the correction that the rule would give a link from it: the sum over the
//! images of error × wanted output × input. Four images at a time, that is a look-up in a table of
//! 16 bytes, which one shuffle instruction does for a whole vector of candidates.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u8x64, u16x32};

use super::classes::Classes;

const BLOCK: usize = 64;
const LARGEST_PART: usize = 16384;
/// The largest rounded correction for one image: four of them must fit in a byte.
const LARGEST: f32 = 63.0;

/// Candidate classes, with their values packed four images to a byte.
pub(super) struct Pool {
    pub classes: Vec<u32>,
    nibbles_each: usize,
    /// By block of candidates, and then by group of four images.
    nibbles: Vec<[u8; BLOCK]>,
}

/// Corrections for each image, ready to be summed over any pool.
pub(super) struct Query {
    tables: Vec<[u8; 16]>,
    /// The sum of the rounded corrections' sizes.
    total: i16,
    /// The correction that a score of one stands for.
    pub unit: f32,
}

impl Query {
    /// Rounds `corrections`, which has an entry for each of [`Classes::spins`].
    #[inline(always)]
    pub fn new<S: Simd>(simd: S, corrections: &[i32]) -> Self {
        let (mut largest, mut sum) = (1, 0.0);
        for correction in corrections {
            largest = largest.max(correction.abs());
        }
        if corrections.len() as f32 * LARGEST > f32::from(i16::MAX) {
            sum = corrections.iter().map(|correction| i64::from(correction.abs())).sum::<i64>() as f32;
        }
        let unit = (largest as f32 / LARGEST).max(sum / (i16::MAX as usize - corrections.len()) as f32);
        let mut rounded = vec![0i8; corrections.len()];
        let (scale, mut total) = (1.0 / unit, 0);
        for (rounded, &correction) in rounded.iter_mut().zip(corrections) {
            // Adding 1.5·2²³ leaves the nearest integer in the low bits, and vectorises.
            *rounded = (correction as f32 * scale + 12_582_912.0).to_bits() as i8;
            total += i16::from(rounded.abs());
        }
        let mut tables = vec![[0; 16]; corrections.len() / 4];
        for (table, four) in tables.iter_mut().zip(rounded.as_chunks::<4>().0) {
            // An entry is the sum of the corrections that a candidate with these four bits serves.
            let mut served = u8x16::splat(simd, 0);
            for (bit, &correction) in four.iter().enumerate() {
                let dark = u8x16::from_fn(simd, |value| (value as u8 >> bit & 1).wrapping_neg());
                served = served + (dark & correction as u8) + (-correction).max(0) as u8;
            }
            *table = served.into();
        }
        Self { tables, total, unit }
    }
}

impl Pool {
    /// Every class, in order.
    pub fn new(all: &Classes) -> Self {
        let mut pool = Self::empty((0..all.count() as u32).collect(), all.stride / 4);
        for (index, &class) in pool.classes.iter().enumerate() {
            let (block, lane) = place(index);
            for (nibbles, four) in
                pool.nibbles[block * pool.nibbles_each..].iter_mut().zip(all.spins(class as usize).chunks(4))
            {
                nibbles[lane] = four.iter().rev().fold(0, |nibble, &spin| nibble << 1 | u8::from(spin > 0));
            }
        }
        pool
    }

    /// The candidates at `indices`.
    #[inline(always)]
    pub fn select(&self, indices: &[usize]) -> Self {
        let mut pool =
            Self::empty(indices.iter().map(|&index| self.classes[index]).collect(), self.nibbles_each);
        for (to, &from) in indices.iter().enumerate() {
            let ((to_block, to_lane), (from_block, from_lane)) = (place(to), place(from));
            let source = &self.nibbles[from_block * self.nibbles_each..][..self.nibbles_each];
            for (to, from) in pool.nibbles[to_block * self.nibbles_each..].iter_mut().zip(source) {
                to[to_lane] = from[from_lane];
            }
        }
        pool
    }

    fn empty(classes: Vec<u32>, nibbles_each: usize) -> Self {
        Self {
            nibbles: vec![[0; BLOCK]; classes.len().div_ceil(BLOCK) * nibbles_each],
            classes,
            nibbles_each,
        }
    }

    /// One of the equal parts into which a large pool is divided. Scanning a part at a time keeps
    /// the cost of training linear in the number of pixels.
    pub fn part(&self, number: usize) -> Range<usize> {
        let count = self.classes.len();
        let parts = count.div_ceil(LARGEST_PART);
        let start = |part: usize| (part * count / parts).next_multiple_of(BLOCK).min(count);
        start(number % parts)..start(number % parts + 1)
    }

    /// The score of each candidate in a part, as a source with weight +1. With −1 it is the opposite.
    #[inline(always)]
    pub fn score<S: Simd>(&self, simd: S, query: &Query, part: Range<usize>, scores: &mut Vec<i16>) {
        scores.resize(part.len().next_multiple_of(BLOCK), 0);
        for (nibbles, scores) in self.nibbles[part.start / BLOCK * self.nibbles_each..]
            .chunks_exact(self.nibbles_each)
            .zip(scores.chunks_exact_mut(BLOCK))
        {
            // Two bytes share a 16-bit sum. The high ones are also summed alone, to separate them.
            let (mut both, mut high) = (u16x32::splat(simd, 0), u16x32::splat(simd, 0));
            for (nibbles, table) in nibbles.iter().zip(&query.tables) {
                let table = u8x64::block_splat(u8x16::load_array_ref(simd, table));
                let served: u16x32<S> =
                    table.swizzle_dyn_within_blocks(u8x64::load_array_ref(simd, nibbles)).bitcast();
                both += served;
                high += served >> 8;
            }
            for (served, scores) in
                [both - (high << 8), high].into_iter().zip(scores.chunks_exact_mut(BLOCK / 2))
            {
                (served + served - query.total as u16).cast_signed().store_slice(scores);
            }
        }
        scores.truncate(part.len());
    }
}

/// The block and byte of a candidate: even bytes are the first half of a block's scores.
#[inline(always)]
fn place(index: usize) -> (usize, usize) {
    (index / BLOCK, index % (BLOCK / 2) * 2 + index % BLOCK / (BLOCK / 2))
}
