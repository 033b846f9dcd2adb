//! Products with X, the matrix of ±1 whose rows are the images, straight from its bits.
//!
//! Every sum has a fixed order, so every machine rounds alike.

use std::array;

use fearless_simd::dispatch;
use sparsefield_base::{Bitmap, Layout, Result, Stack, Workers, distance, room_for};

use crate::isa::{InstructionSet, simd};
use crate::kernel::rearrange::columns;

/// The spins of the eight images in a byte of a column.
static SPINS: [[f64; 8]; 256] = {
    let (mut spins, mut index) = ([[-1.0; 8]; 256], 0);
    while index < 256 * 8 {
        if (index / 8) >> (index % 8) & 1 == 1 {
            spins[index / 8][index % 8] = 1.0;
        }
        index += 1;
    }
    spins
};

#[derive(Debug)]
pub(super) struct Patterns {
    pub images: Stack<'static>,
    /// For each neuron in turn, a bit for every image, in `stride` bytes.
    columns: Vec<u8>,
    stride: usize,
}

impl Patterns {
    pub fn new(images: &Stack, workers: Workers) -> Result<Self> {
        let words = columns(images, workers)?;
        let mut columns = room_for(8 * words.len())?;
        columns.extend(words.into_iter().flat_map(u64::to_le_bytes));
        let stride = 8 * images.len().div_ceil(64);
        Ok(Self { images: Stack::collect(images.layout(), images.iter()), columns, stride })
    }

    pub fn layout(&self) -> Layout {
        self.images.layout()
    }

    /// `X s`, where a neuron of `state` may also be 0.
    pub fn overlaps(&self, state: &[i8]) -> Vec<f64> {
        // A silent neuron counts once as dark and once as light.
        let [low, high] = [0, -1].map(|floor| {
            Bitmap::from_bools(self.layout(), &Vec::from_iter(state.iter().map(|&spin| spin > floor)))
        });
        let (has_silent, mut overlaps) = (low != high, Vec::with_capacity(self.images.len()));
        dispatch!(simd(InstructionSet::default()), _ => for image in self.images.bytes().chunks(low.bytes().len()) {
            let first = distance(image, low.bytes());
            let second = if has_silent { distance(image, high.bytes()) } else { first };
            overlaps.push(state.len() as f64 - (first + second) as f64);
        });
        overlaps
    }

    /// `Xᵀ c`: the sum of the images, each times its coefficient.
    pub fn mix(&self, coefficients: &[f64], workers: Workers) -> Result<Vec<f64>> {
        let mut sums = vec![0.0; self.layout().neurons()];
        for (word, coefficients) in coefficients.chunks(64).enumerate() {
            workers.heartbeat()?;
            match coefficients.len().div_ceil(8) {
                _ if coefficients.iter().all(|&coefficient| coefficient == 0.0) => {}
                1 => self.mix_word::<1>(word, coefficients, &mut sums),
                2 => self.mix_word::<2>(word, coefficients, &mut sums),
                3 | 4 => self.mix_word::<4>(word, coefficients, &mut sums),
                _ => self.mix_word::<8>(word, coefficients, &mut sums),
            }
        }
        Ok(sums)
    }

    /// The method of Four Russians: eight images have 256 signed sums, so one look-up adds them all.
    fn mix_word<const BYTES: usize>(&self, word: usize, coefficients: &[f64], sums: &mut [f64]) {
        let mut tables = [[0.0; 256]; BYTES];
        for (table, eight) in tables.iter_mut().zip(coefficients.chunks(8)) {
            for (bit, &coefficient) in eight.iter().enumerate() {
                let (light, dark) = table.split_at_mut(1 << bit);
                for (light, dark) in light.iter_mut().zip(dark) {
                    (*light, *dark) = (*light - coefficient, *light + coefficient);
                }
            }
        }
        for (sum, column) in sums.iter_mut().zip(self.columns.chunks_exact(self.stride)) {
            let bytes = &column[8 * word..][..BYTES];
            *sum += (0..BYTES).map(|index| tables[index][usize::from(bytes[index])]).sum::<f64>();
        }
    }

    /// One entry of [`Self::mix`].
    #[inline]
    pub fn mix_at(&self, neuron: usize, coefficients: &[f64]) -> f64 {
        let (column, (eights, rest)) = (self.column(neuron), coefficients.as_chunks());
        let last = column.get(eights.len()).map_or(&[][..], |&byte| &SPINS[usize::from(byte)]);
        products(eights.iter().zip(column.iter().map(|&byte| &SPINS[usize::from(byte)])), rest, last)
    }

    /// Brings `overlaps` up to date after a neuron's output has changed by so much.
    pub fn add_column(&self, neuron: usize, change: f64, overlaps: &mut [f64]) {
        for (overlaps, &byte) in overlaps.chunks_mut(8).zip(self.column(neuron)) {
            add_scaled(overlaps, change, &SPINS[usize::from(byte)]);
        }
    }

    fn column(&self, neuron: usize) -> &[u8] {
        &self.columns[neuron * self.stride..][..self.stride]
    }
}

#[inline]
pub(super) fn dot(a: &[f64], b: &[f64]) -> f64 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks(), b.as_chunks());
    products(a.iter().zip(b), a_rest, b_rest)
}

#[inline(always)]
fn products<'a>(eights: impl Iterator<Item = (&'a [f64; 8], &'a [f64; 8])>, a: &[f64], b: &[f64]) -> f64 {
    let lanes: [f64; 8] =
        eights.fold([0.0; 8], |sums, (a, b)| array::from_fn(|lane| sums[lane] + a[lane] * b[lane]));
    lanes.iter().sum::<f64>() + a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>()
}

#[inline]
pub(super) fn add_scaled(sums: &mut [f64], factor: f64, terms: &[f64]) {
    sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += factor * term);
}
