//! A sweep of one cue, one neuron at a time. It reads the matrix as it lies in the file.

use std::cell::Cell;

use sparsefield_base::Bitmap;
use sparsefield_topology::with_sources;

use super::frontier::Frontier;
use crate::matrix::{Rows, weighted_sum};
use crate::options::Update;

/// The state after updating the neurons of the frontier, or all of them if there is none.
pub(super) fn sweep(
    rows: Rows,
    state: &Bitmap,
    update: Update,
    jolts: Option<&[i32]>,
    frontier: Option<Frontier>,
) -> Bitmap {
    let mut spins = state.spins();
    // With a power of two of them, a mask stands in for the bounds check.
    spins.resize(spins.len().next_power_of_two(), 0);
    let mut before = (update == Update::Sync).then(|| spins.clone());
    let next = Cell::from_mut(&mut spins[..]).as_slice_of_cells();
    let seen = before.as_mut().map_or(next, |before| Cell::from_mut(&mut before[..]).as_slice_of_cells());
    assert!(!seen.is_empty());
    let sweep = Sweep { rows, seen, next };
    with_sources!(rows.sources, sources => match (frontier, jolts, rows.links) {
        (Some(frontier), ..) => sweep.some(sources, frontier, update),
        // The default number of links is worth a loop of its own, unrolled.
        (None, None, 7) => sweep.all(sources, 7, |_| 0),
        (None, Some(jolts), 7) => sweep.all(sources, 7, |neuron| jolts[neuron]),
        (None, _, links) => sweep.all(sources, links, |neuron| jolts.map_or(0, |jolts| jolts[neuron])),
    });
    spins.truncate(rows.neurons());
    Bitmap::from_bools(state.layout(), &Vec::from_iter(spins.into_iter().map(|spin| spin > 0)))
}

/// The state after updating the neurons one after another, in this order.
pub(super) fn visit(rows: Rows, state: &Bitmap, order: &[usize], jolts: Option<&[i32]>) -> Bitmap {
    let mut spins = state.spins();
    with_sources!(rows.sources, sources => for &neuron in order {
        let sources = &sources[neuron * rows.links..][..rows.links];
        let input = weighted_sum(sources, rows.weights_of(neuron), |source| spins[source]);
        let field = input + i32::from(rows.biases[neuron]) + jolts.map_or(0, |jolts| jolts[neuron]);
        spins[neuron] = if field >= 0 { 1 } else { -1 };
    });
    Bitmap::from_pixels(state.layout(), spins.into_iter().map(|spin| spin > 0))
}

/// In an `async` sweep, the spins that are `seen` and the `next` ones are the same.
struct Sweep<'a> {
    rows: Rows<'a>,
    seen: &'a [Cell<i8>],
    next: &'a [Cell<i8>],
}

impl Sweep<'_> {
    #[inline(always)]
    fn all(&self, sources: &[impl Copy + Into<u32>], links: usize, jolt: impl Fn(usize) -> i32) {
        let rows = sources.chunks_exact(links).zip(self.rows.weights.chunks_exact(links));
        for (neuron, ((sources, weights), (&bias, next))) in
            rows.zip(self.rows.biases.iter().zip(self.next)).enumerate()
        {
            next.set(self.spin(sources, weights, i32::from(bias) + jolt(neuron)));
        }
    }

    #[inline(always)]
    fn some(&self, sources: &[impl Copy + Into<u32>], mut frontier: Frontier, update: Update) {
        let rows = self.rows;
        while let Some(neuron) = frontier.next() {
            let sources = &sources[neuron * rows.links..][..rows.links];
            let spin = self.spin(sources, rows.weights_of(neuron), rows.biases[neuron].into());
            if self.next[neuron].replace(spin) != spin && update == Update::Async {
                frontier.add_listeners(neuron);
            }
        }
    }

    #[inline(always)]
    fn spin(&self, sources: &[impl Copy + Into<u32>], weights: &[i8], bias: i32) -> i8 {
        let field =
            bias + weighted_sum(sources, weights, |source| self.seen[source & (self.seen.len() - 1)].get());
        (field >> 31 | 1) as i8
    }
}
