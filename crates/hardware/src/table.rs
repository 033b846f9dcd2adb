//! The neurons as a stream of bits, for the C header. `templates/recall.h` reads it.
//!
//! A neuron is its number of links and its threshold, and then for each link a gap, a magnitude and
//! a sign. The gaps lead from source to source, round the end of the state, starting a fixed way
//! before the neuron. They are in a Rice code, so that short wires take few bits. Each other field
//! takes the bits that its range in this model needs, which may be none.

use sparsefield_base::{Result, Workers};
use sparsefield_core::Model;

use crate::neuron::Neuron;

/// The most bits that the header can take from the stream at once.
const WIDEST: u32 = 24;
/// States that the header keeps besides the caller's.
pub(crate) const SCRATCH_STATES: usize = 3;

/// The range of a field.
#[derive(Clone, Copy, Default)]
pub(crate) struct Field(Option<(u32, u32)>);

impl Field {
    pub fn least(self) -> u32 {
        self.0.map_or(0, |(least, _)| least)
    }

    pub fn bits(self) -> u32 {
        self.0.map_or(0, |(least, most)| u32::BITS - (most - least).leading_zeros())
    }

    fn include(&mut self, value: u32) {
        self.0 = Some(self.0.map_or((value, value), |(least, most)| (least.min(value), most.max(value))));
    }
}

/// The code that suits one model.
#[derive(Default)]
pub(crate) struct Table {
    pub links: Field,
    pub threshold: Field,
    pub magnitude: Field,
    /// Where the gaps of the first neuron start. Those of each later one start a place further on.
    pub origin: usize,
    /// The low bits of a gap, which follow the rest of it in unary.
    pub gap_bits: u32,
    /// The length of the stream. It is never empty, as no array in C may be.
    pub bytes: usize,
}

impl Table {
    pub fn new(model: &Model, workers: Workers) -> Result<Self> {
        let (neurons, mut table, mut reach, mut links) = (model.biases().len(), Self::default(), 0, 0);
        workers.each("measuring", Neuron::all(model).enumerate(), |(index, neuron)| {
            table.links.include(neuron.links.len() as u32);
            table.threshold.include(neuron.threshold().fires_at());
            links += neuron.links.len() as u64;
            for (source, weight) in neuron.links {
                table.magnitude.include(weight.unsigned_abs());
                reach = reach.max(index.saturating_sub(source));
            }
        })?;
        table.origin = (neurons - reach) % neurons;

        let mut gap_costs = [0; WIDEST as usize];
        workers.each("measuring", Neuron::all(model).enumerate(), |(index, neuron)| {
            for (gap, _) in table.gaps(&neuron, index, neurons) {
                (0..).zip(&mut gap_costs).for_each(|(low, cost)| *cost += u64::from((gap >> low) + 1 + low));
            }
        })?;
        table.gap_bits = (0..WIDEST).min_by_key(|&low| gap_costs[low as usize]).unwrap_or(0);
        let bits = neurons as u64 * u64::from(table.links.bits() + table.threshold.bits())
            + links * u64::from(table.magnitude.bits() + 1)
            + gap_costs[table.gap_bits as usize];
        table.bytes = bits.div_ceil(8).max(1) as usize;
        Ok(table)
    }

    /// The stream for the model that this code was made for.
    pub fn pack(&self, model: &Model, workers: Workers) -> Result<Vec<u8>> {
        let mut stream = Stream { bytes: vec![0; self.bytes], written: 0 };
        workers.each("packing", Neuron::all(model).enumerate(), |(index, neuron)| {
            stream.put_field(self.links, neuron.links.len() as u32);
            stream.put_field(self.threshold, neuron.threshold().fires_at());
            for (gap, weight) in self.gaps(&neuron, index, model.biases().len()) {
                (0..gap >> self.gap_bits).for_each(|_| stream.put(1, 1));
                stream.put(0, 1);
                stream.put(gap, self.gap_bits);
                stream.put_field(self.magnitude, weight.unsigned_abs());
                stream.put((weight < 0).into(), 1);
            }
        })?;
        debug_assert_eq!(stream.written.div_ceil(8).max(1), self.bytes);
        Ok(stream.bytes)
    }

    /// Each link's distance from the one before, and its weight.
    fn gaps(&self, neuron: &Neuron, index: usize, neurons: usize) -> impl Iterator<Item = (u32, i32)> {
        let start = (self.origin + index) % neurons;
        let (before, after) =
            neuron.links.split_at(neuron.links.partition_point(|&(source, _)| source < start));
        after.iter().chain(before).scan(start, move |last, &(source, weight)| {
            let gap = (source + neurons - std::mem::replace(last, source)) % neurons;
            Some((gap as u32, weight))
        })
    }
}

/// Bits, from the lowest of each byte up.
struct Stream {
    bytes: Vec<u8>,
    written: usize,
}

impl Stream {
    fn put(&mut self, value: u32, bits: u32) {
        for bit in 0..bits {
            self.bytes[self.written / 8] |= ((value >> bit & 1) as u8) << (self.written % 8);
            self.written += 1;
        }
    }

    fn put_field(&mut self, field: Field, value: u32) {
        self.put(value - field.least(), field.bits());
    }
}
