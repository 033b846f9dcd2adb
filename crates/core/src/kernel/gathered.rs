//! Full sweeps of a few cues together: one fetch for each link serves them all.
//!
//! Each neuron's state in 32 cues is one word, so the whole state is small. The words are gathered
//! along the links, a line of neurons at a time, and then transposed into the lines that a [`Panel`]
//! adds up for each cue.

use fearless_simd::dispatch;
use sparsefield_base::{Bitmap, Result};

use super::adder::GROUP;
use super::lanes::Line;
use super::panel::{Panel, Thresholds};
use super::scratch::with_scratch;
use super::slicing::HIGH_BIT_FIRST;
use super::transpose::transpose_lines;
use crate::isa::{InstructionSet, simd};
use crate::matrix::Rows;

/// The cues that share a sweep.
pub(crate) const CUES: usize = u32::BITS as usize;
/// As many words as 16 bits can point to, so that no fetch needs a bounds check.
const MOST_NEURONS: usize = 1 << 16;

/// A word for each of a line of neurons or, once transposed, a line for each cue.
type Square = [Line; CUES];

pub(super) struct Gatherer {
    /// For each line of neurons and each of their links, where the sources' words are. Four places
    /// share a load, since loads and stores are what limits a gather.
    places: Vec<[u64; Line::BITS / 4]>,
    links: usize,
}

impl Gatherer {
    pub fn suits(neurons: usize) -> bool {
        neurons <= MOST_NEURONS
    }

    pub fn new(rows: Rows) -> Self {
        // The word of a square that a transpose spreads over this bit of its lines.
        let place = |bit: usize| bit % CUES * (Line::BITS / CUES) + bit % Line::BITS / CUES;
        let mut places = vec![[0; _]; rows.neurons().div_ceil(Line::BITS) * rows.links];
        for neuron in 0..rows.neurons() {
            let own = places[neuron / Line::BITS * rows.links..].iter_mut();
            for (places, source) in own.zip(rows.sources_of(neuron)) {
                let word = source - source % Line::BITS + place(source ^ HIGH_BIT_FIRST);
                bytemuck::cast_slice_mut(places)[place(neuron)] = word as u16;
            }
        }
        Self { places, links: rows.links }
    }

    /// What a `sync` sweep makes of each of up to [`CUES`] states.
    pub fn sweep(
        &self,
        states: &[&Bitmap],
        panel: &Panel,
        thresholds: &Thresholds,
        isa: InstructionSet,
    ) -> Result<Vec<Bitmap>> {
        const TABLE: usize = MOST_NEURONS / Line::BITS;
        with_scratch((TABLE + self.links + GROUP) * size_of::<Square>() / 8, |scratch| {
            let (table, inputs) = bytemuck::cast_slice_mut::<_, Square>(scratch).split_at_mut(TABLE);
            for (cue, state) in states.iter().enumerate() {
                let (whole, rest) = state.bytes().as_chunks::<64>();
                table.iter_mut().zip(whole).for_each(|(square, &bytes)| square[cue] = bytemuck::cast(bytes));
                if let Some(square) = table.get_mut(whole.len()) {
                    bytemuck::bytes_of_mut(&mut square[cue])[..rest.len()].copy_from_slice(rest);
                }
            }
            transpose_each(&mut table[..panel.lines()], CUES, isa);
            let words = bytemuck::cast_slice(table).try_into().expect("it has a word for each neuron");
            let mut next = Vec::from_iter(states.iter().map(|_| Vec::with_capacity(panel.lines())));
            for (line, places) in self.places.chunks(self.links).enumerate() {
                gather(words, places.as_flattened(), bytemuck::cast_slice_mut(inputs));
                transpose_each(&mut inputs[..self.links], states.len(), isa);
                dispatch!(simd(isa), simd => for (cue, next) in next.iter_mut().enumerate() {
                    next.push(panel.fire_line(simd, line, inputs, #[inline(always)] |square| &square[cue % CUES], thresholds));
                });
            }
            Ok(next.into_iter().map(|lines| panel.bitmap(lines)).collect())
        })
    }
}

/// It stays outside `dispatch!`, because plain loads are faster than a vector's gather.
#[inline(never)]
fn gather(words: &[u32; MOST_NEURONS], places: &[u64], gathered: &mut [[u32; 4]]) {
    for (gathered, places) in gathered.as_chunks_mut::<4>().0.iter_mut().zip(places.as_chunks::<4>().0) {
        for (four, &places) in gathered.iter_mut().zip(places) {
            for (index, word) in four.iter_mut().enumerate() {
                *word = words[usize::from((places >> (16 * index)) as u16)];
            }
        }
    }
}

fn transpose_each(squares: &mut [Square], wanted: usize, isa: InstructionSet) {
    dispatch!(simd(isa), simd => for square in squares {
        transpose_lines(simd, square, wanted);
    });
}
