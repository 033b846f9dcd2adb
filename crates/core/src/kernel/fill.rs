//! Filling in the unknown neurons of up to 512 cues at once, as [`crate::mask`] describes.

use fearless_simd::{Simd, dispatch};
use sparsefield_base::{Bitmap, Result, Workers};

use super::compiled::Compiled;
use super::lanes::{Lanes, load, store, with_width};
use super::scratch::with_scratch;
use super::slicing::{self, first_lanes, slice, unslice};
use crate::isa::{InstructionSet, Width, apart, simd};
use crate::mask;

/// Some packed cues that fit in one vector, with one mask or one for each.
#[derive(Clone, Copy)]
pub(crate) struct Masked<'a> {
    pub cues: &'a [u8],
    pub masks: &'a [u8],
    pub filler: &'a Bitmap,
}

pub(crate) fn fill(
    compiled: &Compiled,
    masked: Masked,
    width: Width,
    isa: InstructionSet,
    workers: Workers,
    images: &mut [u8],
) -> Result<()> {
    with_scratch(
        5 * slicing::words(compiled.neurons(), width),
        |scratch| dispatch!(simd(isa), simd => with_width!(width, run(simd, compiled, masked, workers, scratch, images))),
    )
}

#[inline(always)]
fn run<S: Simd, V: Lanes<S>>(
    simd: S,
    compiled: &Compiled,
    Masked { cues, masks, filler }: Masked,
    workers: Workers,
    scratch: &mut [u64],
    images: &mut [u8],
) -> Result<()> {
    let (gates, layout) = (compiled.circuit(workers)?.gates(), filler.layout());
    let (neurons, none) = (layout.neurons(), V::splat(simd, 0));
    let mut parts = scratch.chunks_mut(scratch.len() / 5);
    let [dark, light, known, next_dark, next_light] = [(); 5].map(|()| parts.next().expect("there are five"));
    slice::<S, V>(simd, neurons, cues, light, dark);
    if masks.len() == cues.len() {
        slice::<S, V>(simd, neurons, masks, light, known);
    }
    let shared = (masks.len() != cues.len()).then(|| Bitmap::from_bytes(layout, masks));

    // From here on, `known` and the next state have a vector only for each of the `hidden` neurons.
    let (mut hidden, used) = (Vec::new(), first_lanes::<S, V>(simd, cues.len() / layout.bytes()));
    for neuron in 0..neurons {
        let is_known = match &shared {
            Some(mask) => V::splat_bit(simd, mask.get(neuron)),
            None => load::<S, V>(simd, known, neuron) | !used,
        };
        let cue: V = load(simd, dark, neuron);
        store(cue & is_known, dark, neuron);
        store(!cue & is_known, light, neuron);
        if (!is_known).any() {
            store(is_known, known, hidden.len());
            hidden.push(neuron);
        }
    }
    store(none, light, neurons);

    for _ in 0..mask::SWEEPS {
        workers.heartbeat()?;
        let state = [gates.terms.over::<S, V>(simd, dark), gates.terms.over(simd, light)];
        apart(
            simd,
            #[inline(always)]
            || {
                for (place, &neuron) in hidden.iter().enumerate() {
                    let [above, below] = gates.signs(neuron, state);
                    store(above, next_dark, place);
                    store(below, next_light, place);
                }
            },
        );
        let mut changes = none;
        for (state, next) in [(&mut *dark, &*next_dark), (&mut *light, &*next_light)] {
            for (place, &neuron) in hidden.iter().enumerate() {
                let old: V = load(simd, state, neuron);
                let flips = (old ^ load::<S, V>(simd, next, place)) & !load::<S, V>(simd, known, place);
                store(old ^ flips, state, neuron);
                changes |= flips;
            }
        }
        if !(changes & used).any() {
            break;
        }
    }
    for &neuron in &hidden {
        let unless_light = V::splat_bit(simd, filler.get(neuron)) & !load::<S, V>(simd, light, neuron);
        store(load::<S, V>(simd, dark, neuron) | unless_light, dark, neuron);
    }
    unslice::<S, V>(simd, neurons, dark, light, images);
    Ok(())
}
