//! The neurons as the routed kernel evaluates them: 512 to a vector, with their inputs lined up.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, i32x16, u8x64, u64x8};
use sparsefield_base::{Bitmap, Layout};

use super::adder::{Counter, GROUP, PLANES, with_planes};
use super::lanes::Line;
use crate::isa::{InstructionSet, simd};
use crate::mask::Ternary;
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

pub(super) struct Panel {
    layout: Layout,
    links: usize,
    /// The links, in whole groups. Those past the last are never counted, so any line will do as their input.
    width: usize,
    digits: usize,
    planes: usize,
    /// By line of neurons, then power of two, then link.
    terms: Vec<Term>,
    /// For each neuron, [`Threshold::doubled`].
    doubled: Vec<i32>,
}

/// By line of neurons, the planes of their thresholds, inverted.
pub(super) struct Thresholds(Vec<Line>);

impl Panel {
    pub fn new(rows: Rows, layout: Layout) -> Self {
        let (neurons, links) = (rows.neurons(), rows.links);
        let (lines, width) = (neurons.div_ceil(Line::BITS), links.next_multiple_of(GROUP));
        let magnitudes =
            |neuron| rows.weights_of(neuron).iter().map(|weight| u32::from(weight.unsigned_abs()));
        let totals = Vec::from_iter((0..neurons).map(|neuron| magnitudes(neuron).sum::<u32>()));
        let planes = Threshold::new(totals.iter().copied().fold(0, u32::max), 0).planes();
        let mut doubled = Vec::from_iter(
            totals.iter().zip(rows.biases).map(|(&total, &bias)| Threshold::doubled(total, bias)),
        );
        doubled.resize(lines * Line::BITS, 0);
        let digits = (0..neurons).flat_map(magnitudes).fold(1, u32::max).ilog2() as usize + 1;
        let mut terms = vec![Term::default(); lines * digits * width];
        for neuron in 0..neurons {
            for digit in 0..digits {
                let own = &mut terms[(neuron / Line::BITS * digits + digit) * width..];
                for (term, weight) in own.iter_mut().zip(rows.weights_of(neuron)) {
                    term.negative.mark(neuron, *weight < 0);
                    term.counted.mark(neuron, weight.unsigned_abs() >> digit & 1 == 1);
                }
            }
        }
        Self { layout, links, width, digits, planes, terms, doubled }
    }

    pub fn lines(&self) -> usize {
        self.doubled.len() / Line::BITS
    }

    /// The thresholds, with any `jolts` added to the biases.
    pub fn thresholds(&self, jolts: Option<&[i32]>, isa: InstructionSet) -> Thresholds {
        let mut lines = vec![Line::default(); self.lines() * self.planes];
        dispatch!(simd(isa), simd => for (word, doubled) in self.doubled.as_chunks::<64>().0.iter().enumerate() {
            let jolts = jolts.map_or(&[0; 64], |jolts| &jolts.as_chunks().0[word]);
            let planes = &mut lines[word / 8 * self.planes..][..self.planes];
            for (byte, planes) in planes.chunks_mut(8).enumerate() {
                let bytes = self.byte_of_thresholds(simd, doubled, jolts, byte as u32);
                for (bit, plane) in planes.iter_mut().enumerate() {
                    plane.0[word % 8] = (bytes & (1u8 << bit)).simd_eq(0).to_bitmask();
                }
            }
        });
        Thresholds(lines)
    }

    #[inline(always)]
    fn byte_of_thresholds<S: Simd>(
        &self,
        simd: S,
        doubled: &[i32; 64],
        jolts: &[i32; 64],
        byte: u32,
    ) -> u8x64<S> {
        let (least, most) = (i32x16::splat(simd, 0), i32x16::splat(simd, (1 << self.planes) - 1));
        let mut parts = [least; 4];
        for (index, part) in parts.iter_mut().enumerate() {
            let (doubled, jolts) = (&doubled[16 * index..][..16], &jolts[16 * index..][..16]);
            let threshold = (i32x16::from_slice(simd, doubled) - i32x16::from_slice(simd, jolts)) >> 1;
            *part = threshold.max(least).min(most) >> (8 * byte);
        }
        parts[0].narrow(parts[1]).narrow(parts[2].narrow(parts[3])).bitcast()
    }

    /// The state that these inputs lead to.
    pub fn fire(&self, inputs: &[Line], thresholds: &Thresholds, isa: InstructionSet) -> Bitmap {
        let mut state = vec![[0; 64]; self.lines()];
        dispatch!(simd(isa), simd => for (line, state) in state.iter_mut().enumerate() {
            *state = self.fire_line(simd, line, &inputs[line * self.links..], |input| input, thresholds);
        });
        self.bitmap(state)
    }

    /// The packed state of one line of neurons. `pick` finds the line in each of their `inputs`.
    #[inline(always)]
    pub fn fire_line<S: Simd, I>(
        &self,
        simd: S,
        line: usize,
        inputs: &[I],
        pick: impl Fn(&I) -> &Line,
        thresholds: &Thresholds,
    ) -> [u8; 64] {
        packed(with_planes!(simd, self.planes, P => {
            let planes = &thresholds.0[line * P..][..P];
            self.count::<_, _, P>(simd, line, inputs, pick).reaches(#[inline(always)] |plane| planes[plane].load(simd))
        }))
    }

    /// The sign of each neuron's input, from what its `dark` sources and its `light` ones send.
    pub fn signs(&self, dark: &[Line], light: &[Line], isa: InstructionSet) -> Ternary {
        let (mut above, mut below) = (vec![[0; 64]; self.lines()], vec![[0; 64]; self.lines()]);
        let lines = above.iter_mut().zip(&mut below).enumerate();
        dispatch!(simd(isa), simd => with_planes!(simd, self.planes, P => for (line, (above, below)) in lines {
            let mut counts = [Counter::zero(simd); 2];
            for (count, inputs) in counts.iter_mut().zip([dark, light]) {
                *count = self.count::<_, _, P>(simd, line, &inputs[line * self.links..], |input| input);
            }
            let signs = counts[0].compare(&counts[1]);
            (*above, *below) = (packed(signs[0]), packed(signs[1]));
        }));
        [self.bitmap(above), self.bitmap(below)]
    }

    /// The counts of one line of neurons.
    #[inline(always)]
    fn count<S: Simd, I, const P: usize>(
        &self,
        simd: S,
        line: usize,
        inputs: &[I],
        pick: impl Fn(&I) -> &Line,
    ) -> Counter<u64x8<S>, P> {
        let (mut counter, inputs) = (Counter::zero(simd), &inputs[..self.width]);
        for digit in (0..self.digits).rev() {
            let terms = &self.terms[(line * self.digits + digit) * self.width..][..self.width];
            counter.double();
            counter.add(
                self.width,
                |range| (&terms[range.clone()], &inputs[range]),
                #[inline(always)]
                |(terms, inputs), place| {
                    let Term { negative, counted } = &terms[place];
                    (pick(&inputs[place]).load(simd) ^ negative.load(simd)) & counted.load(simd)
                },
            );
        }
        counter
    }

    pub fn bitmap(&self, lines: Vec<[u8; 64]>) -> Bitmap {
        let mut bytes = lines.into_flattened();
        bytes.truncate(self.layout.bytes());
        Bitmap::from_bytes(self.layout, bytes)
    }
}

/// From a bit for each neuron in order, to the order of a packed state.
#[inline(always)]
fn packed<S: Simd>(neurons: u64x8<S>) -> [u8; 64] {
    neurons.bitcast::<u8x64<S>>().reverse_bits().into()
}
