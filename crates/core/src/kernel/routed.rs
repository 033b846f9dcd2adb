//! A full `sync` sweep of one cue, with 512 neurons to a vector.
//!
//! A sweep has four steps, none of which reads a single bit:
//!
//! 1. Permute the state so that the neurons with the most listeners come first.
//! 2. Copy ever shorter prefixes of that, until there is a bit for every link.
//! 3. Permute those bits so that each neuron's inputs line up with it, one to a vector.
//! 4. Add up the vectors.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u64x8};
use sparsefield_base::{Bitmap, Result, Workers};

use super::adder::{Counter, GROUP, with_planes};
use super::benes::Benes;
use super::frontier::FanOut;
use super::lanes::Line;
use super::scratch::with_scratch;
use super::transpose::HIGH_BIT_FIRST;
use crate::level::{Level, simd};
use crate::matrix::Rows;
use crate::threshold::Threshold;

/// One link of 512 neurons, for one power of two.
#[derive(Clone, Copy, Default)]
struct Term {
    /// The neurons whose weight on this link is negative.
    negative: Line,
    /// The neurons whose weight has this power of two in its magnitude.
    counted: Line,
}

pub(crate) struct Routed {
    by_fan_out: Benes,
    /// The length of each copy, in words.
    copies: Vec<usize>,
    to_listeners: Benes,
    links: usize,
    /// `0, 1, …`, padded to whole groups: the link that each term of a digit reads.
    slots: Vec<(usize, usize)>,
    digits: usize,
    planes: usize,
    /// By line of neurons, then power of two, then link.
    terms: Vec<Term>,
    /// By line of neurons, the planes of their counters' starting values.
    starts: Vec<Line>,
}

impl Routed {
    /// Above this many links, preparing would take seconds.
    pub const MOST_LINKS: usize = 1 << 23;

    pub fn new(rows: Rows, fan_out: &FanOut, workers: Workers) -> Result<Self> {
        let (neurons, links) = (rows.neurons(), rows.links);
        let lines = neurons.div_ceil(Line::BITS);
        let bit = |neuron: usize| neuron ^ HIGH_BIT_FIRST;
        let fan_out = |neuron: usize| fan_out.of(neuron).len();

        let mut ranked: Vec<_> = (0..neurons).collect();
        ranked.sort_by_key(|&neuron| std::cmp::Reverse(fan_out(neuron)));
        let mut rank = vec![0; neurons];
        ranked.iter().enumerate().for_each(|(place, &neuron)| rank[neuron] = place);
        let by_fan_out =
            Benes::new(lines * Line::BITS, (0..neurons).map(|neuron| (bit(neuron), rank[neuron])), workers)?;

        let copy_length = |copy| ranked.partition_point(|&neuron| fan_out(neuron) > copy).div_ceil(64);
        let copies: Vec<_> = (0..fan_out(ranked[0])).map(copy_length).collect();
        let offsets: Vec<_> =
            copies.iter().scan(0, |end, words| Some(std::mem::replace(end, *end + words * 64))).collect();
        let mut copies_used = vec![0; neurons];
        let moves = rows.sources.enumerate().map(|(link, source)| {
            let (neuron, slot) = (link / links, link % links);
            copies_used[source] += 1;
            let line = neuron / Line::BITS * links + slot;
            (offsets[copies_used[source] - 1] + rank[source], line * Line::BITS + bit(neuron) % Line::BITS)
        });
        let to_listeners =
            Benes::new((lines * links * Line::BITS).max(64 * copies.iter().sum::<usize>()), moves, workers)?;

        let magnitudes =
            |neuron| rows.weights_of(neuron).iter().map(|weight| u32::from(weight.unsigned_abs()));
        let thresholds: Vec<_> = (0..neurons)
            .map(|neuron| Threshold::new(magnitudes(neuron).sum(), rows.biases[neuron]))
            .collect();
        let planes = thresholds.iter().map(|threshold| threshold.planes()).max().unwrap_or(0);
        let digits = (0..neurons).flat_map(magnitudes).fold(1, u32::max).ilog2() as usize + 1;
        let width = links.next_multiple_of(GROUP);
        let mut terms = vec![Term::default(); lines * digits * width];
        let mut starts = vec![Line::default(); lines * (planes + digits)];
        for (neuron, threshold) in thresholds.iter().enumerate() {
            let line = neuron / Line::BITS;
            for plane in 0..planes {
                starts[line * (planes + digits) + plane]
                    .mark(bit(neuron), threshold.start(planes) >> plane & 1 == 1);
            }
            for digit in 0..digits {
                for (term, weight) in
                    terms[(line * digits + digit) * width..].iter_mut().zip(rows.weights_of(neuron))
                {
                    term.negative.mark(bit(neuron), *weight < 0);
                    term.counted.mark(bit(neuron), weight.unsigned_abs() >> digit & 1 == 1);
                }
            }
        }
        let slots = (0..width).map(|slot| (slot, slot.min(links - 1))).collect();
        Ok(Self { by_fan_out, copies, to_listeners, links, slots, digits, planes, terms, starts })
    }

    /// The state that follows `state`.
    pub fn sweep(&self, state: &Bitmap, level: Level) -> Result<Bitmap> {
        with_scratch(8 * (self.by_fan_out.lines() + self.to_listeners.lines()), |scratch| {
            let (neurons, inputs) =
                bytemuck::cast_slice_mut::<_, Line>(scratch).split_at_mut(self.by_fan_out.lines());
            bytemuck::cast_slice_mut(neurons)[..state.bytes().len()].copy_from_slice(state.bytes());
            dispatch!(simd(level), simd => self.by_fan_out.apply(simd, neurons));
            let mut free: &mut [u64] = bytemuck::cast_slice_mut(inputs);
            for &words in &self.copies {
                let copy = free.split_off_mut(..words).expect("the network has room for every copy");
                copy.copy_from_slice(&bytemuck::cast_slice(neurons)[..words]);
            }
            dispatch!(simd(level), simd => self.to_listeners.apply(simd, inputs));
            with_planes!(self.planes, P => dispatch!(simd(level), simd => self.fire::<_, P>(simd, inputs, neurons)));
            Ok(Bitmap::from_bytes(state.layout(), &bytemuck::cast_slice(neurons)[..state.bytes().len()]))
        })
    }

    #[inline(always)]
    fn fire<S: Simd, const P: usize>(&self, simd: S, inputs: &[Line], neurons: &mut [Line]) {
        let gates =
            self.terms.chunks(self.digits * self.slots.len()).zip(self.starts.chunks(P + self.digits));
        for ((line, inputs), (terms, start)) in neurons.iter_mut().zip(inputs.chunks(self.links)).zip(gates) {
            let mut counter = Counter::<u64x8<S>, P>::new(
                #[inline(always)]
                |plane| start[self.digits + plane].load(simd),
            );
            for (terms, start) in terms.chunks(self.slots.len()).zip(start).rev() {
                counter.double(start.load(simd));
                counter.add(
                    &self.slots,
                    #[inline(always)]
                    |&(term, link)| {
                        (inputs[link].load(simd) ^ terms[term].negative.load(simd))
                            & terms[term].counted.load(simd)
                    },
                );
            }
            line.0 = counter.fires().into();
        }
    }
}
