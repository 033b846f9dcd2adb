//! Filling in unknown neurons on the sliced kernel, when many cues share a mask.
//!
//! That kernel knows only two states, so each neuron becomes a pair: one that fires when the field
//! is at least zero, and one that fires when it is above. A pair that disagrees cancels out in the
//! fields of its listeners, which is silence.

use sparsefield_base::{Bitmap, Layout, Result, Stack, Workers};
use sparsefield_topology::{Topology, check_links};

use crate::mask::filler;
use crate::matrix::Matrix;
use crate::options::{Kernel, Options};

/// Cues that repay the building of a doubled network.
const FEWEST_CUES: usize = 64;

pub(crate) struct Pairs<'a> {
    single: &'a Matrix,
    known: Bitmap,
    /// Each half starts on a byte of its own, so that states are joined and split by copying.
    doubled: Layout,
}

impl<'a> Pairs<'a> {
    /// The pairs, if they are possible and worthwhile.
    pub fn for_batch(single: &'a Matrix, cues: &Stack, masks: &Stack, options: &Options) -> Option<Self> {
        let (stride, links) = (cues.layout().bytes(), single.topology.links());
        let is_wanted =
            options.kernel.map_or(cues.len() >= FEWEST_CUES, |kernel| matches!(kernel, Kernel::Sliced(_)));
        let is_shared =
            || !masks.is_empty() && masks.bytes().chunks(stride).all(|mask| masks.bytes().starts_with(mask));
        let doubled = Layout::vector(16 * stride).ok().filter(|_| is_wanted && is_shared())?;
        check_links(doubled, 2 * links).ok()?;
        Some(Self { single, known: masks.get(0), doubled })
    }

    /// The network of pairs. A known neuron's two copy each other, which holds them.
    pub fn matrix(&self, workers: Workers) -> Result<Matrix> {
        let (rows, half) = (self.single.rows(), self.doubled.neurons() / 2);
        let (mut sources, mut weights, mut biases) = (Vec::new(), Vec::new(), vec![0; 2 * half]);
        let mut row = Vec::new();
        workers.each("preparing", biases.iter_mut().enumerate(), |(neuron, bias)| {
            let (own, twin) = (neuron % half, (neuron + half) % (2 * half));
            row.clear();
            if own < rows.neurons() && !self.known.get(own) {
                *bias = -i16::from(neuron >= half);
                row.extend(
                    rows.links_of(own)
                        .chain(rows.links_of(own).map(|(source, weight)| (source + half, weight))),
                );
            } else {
                let idle = (0..).filter(|&source| source % half != own).map(|source| (source, 0));
                row.extend([(twin, 1)].into_iter().chain(idle).take(2 * rows.links));
                row.sort_unstable();
            }
            sources.extend(row.iter().map(|&(source, _)| source as u32));
            weights.extend(row.iter().map(|&(_, weight)| weight as i8));
        })?;
        Matrix::new(Topology::new(self.doubled, 2 * rows.links, sources)?, weights.into(), biases.into())
    }

    /// Each cue as a state of the pairs.
    pub fn split(&self, cues: &Stack) -> Result<Stack<'static>> {
        let known = &self.known;
        let pair = |cue: Bitmap| {
            [cue.combine(known, |cue, known| cue | !known), cue.combine(known, |cue, known| cue & known)]
        };
        Stack::from_bytes(
            self.doubled,
            Stack::collect(cues.layout(), cues.iter().flat_map(pair)).into_bytes(),
        )
    }

    /// The reverse of [`Self::split`], with noise for what is still silent.
    pub fn join(&self, states: Vec<u8>) -> Result<Stack<'static>> {
        let layout = self.known.layout();
        let (halves, filler) = (Stack::from_bytes(layout, states)?, filler(layout));
        let joined = |cue| halves.get(2 * cue).over(&halves.get(2 * cue + 1), &filler);
        Ok(Stack::collect(layout, (0..halves.len() / 2).map(joined)))
    }
}
