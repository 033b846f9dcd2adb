//! Scoring many candidate sources at once.
//!
//! A candidate's score is the correction that the rule would give a link from it: the sum over the
//! lessons of error × wanted output × input. That is a weighted sum of its features. Four features
//! at a time, it is a look-up in a table of 16 bytes, which one shuffle instruction does for a whole
//! vector of candidates.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, f32x16, u8x16, u8x64, u16x32};
use sparsefield_base::{Result, room_for};

use crate::lessons::{Lessons, PADDING, REGIONS};

/// Candidates in a vector. They are all of one region.
pub(super) const BLOCK: usize = 64;
/// The largest size of a table's entry: twice that must fit in a byte.
const LARGEST: f32 = 127.0;

/// Candidates, with their features packed four to a byte.
#[derive(Default)]
pub(super) struct Pool {
    /// That of each block.
    pub regions: Vec<u8>,
    rows: usize,
    /// By block, and then by row of four features.
    nibbles: Vec<[u8; BLOCK]>,
}

/// Corrections, ready to be summed over any pool.
#[derive(Default)]
pub(super) struct Query {
    /// By region, the correction for each feature.
    features: Vec<f32>,
    /// By region and row. Entries are raised so that none is negative.
    tables: Vec<[u8; 16]>,
    /// What each region's sums start from: its constant part, less what its tables were raised by.
    starts: [i32; REGIONS],
    /// The correction that a score of one stands for.
    pub unit: f32,
}

impl Query {
    /// Takes a correction for each lesson.
    #[inline(always)]
    pub fn set<S: Simd>(&mut self, simd: S, lessons: &Lessons, corrections: &[f32]) {
        let constants = self.project(simd, lessons, corrections);
        let (mut widest, mut fullest) = (1e-20f32.to_bits(), 0.0f32);
        for (features, constant) in self.features.chunks_exact(lessons.features).zip(constants) {
            // Positive floats are ordered as their bits are, and the maximum of integers vectorises.
            for four in features.as_chunks::<4>().0 {
                let width = (four[0].abs() + four[1].abs()) + (four[2].abs() + four[3].abs());
                widest = widest.max(width.to_bits());
            }
            let mut totals = f32x8::splat(simd, 0.0);
            for eight in features.as_chunks::<PADDING>().0 {
                totals += f32x8::load_array_ref(simd, eight).abs();
            }
            fullest = fullest.max(constant.abs() + totals.as_slice().iter().sum::<f32>());
        }
        let rows = lessons.features / 4;
        self.unit = (f32::from_bits(widest) / LARGEST).max(fullest / (i16::MAX as usize - rows) as f32);
        let scale = 1.0 / self.unit;
        self.tables.resize(lessons.regions * rows, [0; 16]);
        let sign =
            |bit: usize| f32x16::from_fn(simd, |value| if value >> bit & 1 == 1 { scale } else { -scale });
        let signs = [sign(0), sign(1), sign(2), sign(3)];
        for (table, four) in self.tables.iter_mut().zip(self.features.as_chunks::<4>().0) {
            let sums = (signs[0] * four[0] + signs[1] * four[1]) + (signs[2] * four[2] + signs[3] * four[3]);
            // Adding 1.5·2²³ leaves the nearest integer in the low bits.
            *table = <[f32; 16]>::from(sums + (12_582_912.0 + 128.0)).map(|entry| entry.to_bits() as u8);
        }
        self.starts = constants.map(|constant| (constant * scale) as i32 - 128 * rows as i32);
    }

    /// Turns corrections for the lessons into those for each region's features, and returns each
    /// region's constant part.
    #[inline(always)]
    fn project<S: Simd>(&mut self, simd: S, lessons: &Lessons, corrections: &[f32]) -> [f32; REGIONS] {
        self.features.clear();
        self.features.resize(lessons.regions * lessons.features, 0.0);
        let mut constants = [f32x8::splat(simd, 0.0); REGIONS];
        for drill in &lessons.drills {
            let eights = corrections[drill.first_lesson..][..drill.features.len()].as_chunks::<PADDING>().0;
            for (region, constant) in constants.iter_mut().enumerate().take(lessons.regions) {
                let (gain, offset) = drill.means[region];
                let sums =
                    self.features[region * lessons.features..][drill.features.clone()].as_chunks_mut().0;
                for (sum, eight) in sums.iter_mut().zip(eights) {
                    let eight = f32x8::load_array_ref(simd, eight);
                    *sum = (f32x8::load_array_ref(simd, sum) + eight * gain).into();
                    *constant += eight * offset;
                }
            }
        }
        constants.map(|constant| <[f32; 8]>::from(constant).iter().sum())
    }
}

impl Pool {
    /// Room for a block of each of these regions.
    pub fn new(regions: Vec<u8>, features: usize) -> Result<Self> {
        let (rows, mut nibbles) = (features / 4, room_for(regions.len() * features / 4)?);
        nibbles.resize(regions.len() * rows, [0; BLOCK]);
        Ok(Self { regions, rows, nibbles })
    }

    pub fn set(&mut self, index: usize, features: &[f32]) {
        let (block, lane) = place(index);
        for (nibbles, four) in self.nibbles[block * self.rows..].iter_mut().zip(features.chunks(4)) {
            nibbles[lane] =
                four.iter().rev().fold(0, |nibble, &feature| nibble << 1 | u8::from(feature > 0.0));
        }
    }

    /// Becomes the candidates of `all` at `indices`, which are whole blocks of one region each.
    #[inline(always)]
    pub fn select(&mut self, all: &Self, indices: &[u32]) {
        self.rows = all.rows;
        self.regions.clear();
        self.regions.extend(indices.iter().step_by(BLOCK).map(|&first| all.regions[first as usize / BLOCK]));
        self.nibbles.resize(self.regions.len() * self.rows, [0; BLOCK]);
        for (to, &from) in indices.iter().enumerate() {
            let ((to_block, to_lane), (from_block, from_lane)) = (place(to), place(from as usize));
            let source = &all.nibbles[from_block * self.rows..][..self.rows];
            for (to, from) in self.nibbles[to_block * self.rows..].iter_mut().zip(source) {
                to[to_lane] = from[from_lane];
            }
        }
    }

    /// The score of each candidate of a block, as a source with weight +1. With −1 it is the opposite.
    #[inline(always)]
    pub fn score<S: Simd>(&self, simd: S, query: &Query, block: usize, scores: &mut [i16; BLOCK]) {
        let region = usize::from(self.regions[block]);
        let tables = &query.tables[region * self.rows..][..self.rows];
        // Two bytes share a 16-bit sum. The high ones are also summed alone, to separate them. The
        // sums may wrap round, since the scores themselves fit.
        let (mut both, mut high) = (u16x32::splat(simd, 0), u16x32::splat(simd, 0));
        for (nibbles, table) in self.nibbles[block * self.rows..].iter().zip(tables) {
            let table = u8x64::block_splat(u8x16::load_array_ref(simd, table));
            let served: u16x32<S> =
                table.swizzle_dyn_within_blocks(u8x64::load_array_ref(simd, nibbles)).bitcast();
            both += served;
            high += served >> 8;
        }
        for (served, scores) in [both - (high << 8), high].into_iter().zip(scores.chunks_exact_mut(BLOCK / 2))
        {
            (served + query.starts[region] as u16).cast_signed().store_slice(scores);
        }
    }
}

/// The block and byte of a candidate: even bytes are the first half of a block's scores.
#[inline(always)]
fn place(index: usize) -> (usize, usize) {
    (index / BLOCK, index % (BLOCK / 2) * 2 + index % BLOCK / (BLOCK / 2))
}
