//! Moving one state's bits along the links, with no step that reads a single bit:
//!
//! 1. Permute the state so that the neurons with the most listeners come first.
//! 2. Copy ever shorter prefixes of that, until there is a bit for every link.
//! 3. Permute those bits so that each neuron's inputs line up with it, one to a vector.

use fearless_simd::dispatch;
use sparsefield_base::{Bitmap, Result, Workers};

use super::benes::Benes;
use super::frontier::FanOut;
use super::lanes::Line;
use super::slicing::HIGH_BIT_FIRST;
use crate::isa::{InstructionSet, simd};
use crate::matrix::Rows;

pub(super) struct Router {
    by_fan_out: Benes,
    /// The length of each copy, in words.
    copies: Vec<usize>,
    to_listeners: Benes,
}

impl Router {
    pub fn new(rows: Rows, fan_out: &FanOut, workers: Workers) -> Result<Self> {
        let (neurons, links) = (rows.neurons(), rows.links);
        let (lines, fan_out) = (neurons.div_ceil(Line::BITS), |neuron: usize| fan_out.of(neuron).len());

        let mut ranked: Vec<_> = (0..neurons).collect();
        ranked.sort_by_key(|&neuron| std::cmp::Reverse(fan_out(neuron)));
        let mut rank = vec![0; neurons];
        ranked.iter().enumerate().for_each(|(place, &neuron)| rank[neuron] = place);
        let moves = (0..neurons).map(|neuron| (neuron ^ HIGH_BIT_FIRST, rank[neuron]));
        let by_fan_out = Benes::new(lines * Line::BITS, moves, workers)?;

        let copy_length = |copy| ranked.partition_point(|&neuron| fan_out(neuron) > copy).div_ceil(64);
        let copies: Vec<_> = (0..fan_out(ranked[0])).map(copy_length).collect();
        let offsets: Vec<_> =
            copies.iter().scan(0, |end, words| Some(std::mem::replace(end, *end + words * 64))).collect();
        let mut copies_used = vec![0; neurons];
        let moves = rows.sources.enumerate().map(|(link, source)| {
            let (neuron, slot) = (link / links, link % links);
            copies_used[source] += 1;
            let line = neuron / Line::BITS * links + slot;
            (offsets[copies_used[source] - 1] + rank[source], line * Line::BITS + neuron % Line::BITS)
        });
        let to_listeners =
            Benes::new((lines * links * Line::BITS).max(64 * copies.iter().sum::<usize>()), moves, workers)?;
        Ok(Self { by_fan_out, copies, to_listeners })
    }

    /// The lines that [`Self::route`] works in.
    pub fn lines(&self) -> usize {
        self.to_listeners.lines() + self.by_fan_out.lines()
    }

    /// Leaves at the start of `room`, for each line of neurons, a line for each of their links.
    pub fn route(&self, state: &Bitmap, isa: InstructionSet, room: &mut [Line]) {
        let (inputs, neurons) = room.split_at_mut(self.to_listeners.lines());
        bytemuck::cast_slice_mut(neurons)[..state.bytes().len()].copy_from_slice(state.bytes());
        dispatch!(simd(isa), simd => self.by_fan_out.apply(simd, neurons));
        let mut free: &mut [u64] = bytemuck::cast_slice_mut(inputs);
        for &words in &self.copies {
            let copy = free.split_off_mut(..words).expect("the network has room for every copy");
            copy.copy_from_slice(&bytemuck::cast_slice(neurons)[..words]);
        }
        dispatch!(simd(isa), simd => self.to_listeners.apply(simd, inputs));
    }
}
