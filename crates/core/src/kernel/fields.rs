//! The fields of many states, with one state in each lane of integers.

use fearless_simd::dispatch;
use sparsefield_base::Bitmap;
use sparsefield_topology::with_sources;

use crate::isa::{InstructionSet, simd};
use crate::matrix::Rows;

/// The states that share a vector.
pub(crate) const LANES: usize = 16;

/// Writes each neuron's field in each of up to [`LANES`] states, one state after another.
pub(crate) fn fields(rows: Rows, states: &[Bitmap], fields: &mut [i32]) {
    let neurons = rows.neurons();
    let mut spins = vec![[0; LANES]; neurons];
    for (lane, state) in states.iter().enumerate() {
        spins.iter_mut().zip(state.spins()).for_each(|(spins, spin)| spins[lane] = spin);
    }
    dispatch!(simd(InstructionSet::default()), _ => with_sources!(rows.sources, sources => {
        // A square of sums is turned round at a time, so that each state gets a whole cache line.
        for first in (0..neurons).step_by(LANES) {
            let (mut square, count) = ([[0; LANES]; LANES], LANES.min(neurons - first));
            for (neuron, column) in (first..first + count).zip(&mut square) {
                let mut sums = [i32::from(rows.biases[neuron]); LANES];
                for (&source, &weight) in sources[neuron * rows.links..].iter().zip(rows.weights_of(neuron)) {
                    let spins = spins[source as usize];
                    (0..LANES).for_each(|lane| sums[lane] += i32::from(weight) * i32::from(spins[lane]));
                }
                *column = sums;
            }
            for (lane, fields) in fields.chunks_mut(neurons).enumerate().take(LANES) {
                fields[first..first + count].iter_mut().zip(&square).for_each(|(field, sums)| *field = sums[lane]);
            }
        }
    }));
}
