//! Bit-sliced recall of up to 512 cues at once.

use fearless_simd::{Simd, dispatch, u64x2, u64x4, u64x8};
use sparsefield_base::{Result, Workers};

use super::adder::{NARROW, with_planes};
use super::circuit::Circuit;
use super::compiled::Compiled;
use super::frontier::Frontier;
use super::gates::Shape;
use super::lanes::{Lanes, apart, load, store};
use super::scratch::with_scratch;
use super::transpose::{self, lane, slice, unslice};
use crate::dynamics::is_checkpoint;
use crate::level::{Width, simd};
use crate::options::{Options, Update};
use crate::outcome::{Outcome, Status};

/// Recalls one batch of packed cues, which fits in `width`, into `images`.
///
/// A few slow cues would make the whole batch wait, so it gives up on them: their outcome is `None`.
pub(crate) fn settle(
    compiled: &Compiled,
    cues: &[u8],
    width: Width,
    options: &Options,
    workers: Workers,
    images: &mut [u8],
) -> Result<Vec<Option<Outcome>>> {
    with_scratch(3 * transpose::vectors(compiled.matrix.biases.len()) * (width.lanes() / 64), |scratch| {
        dispatch!(simd(options.level), simd => match width {
            Width::Narrow => run::<_, u64x2<_>>(simd, compiled, cues, options, workers, scratch, images),
            Width::Medium => run::<_, u64x4<_>>(simd, compiled, cues, options, workers, scratch, images),
            Width::Wide => run::<_, u64x8<_>>(simd, compiled, cues, options, workers, scratch, images),
        })
    })
}

/// A batch is down to its stragglers when at most one cue in this many is still moving.
const STRAGGLER_RATIO: usize = 4;
/// The work, in full sweeps, that a batch spends on stragglers alone before it gives up on them.
const STRAGGLER_SWEEPS: usize = 3;

#[inline(always)]
fn run<S: Simd, V: Lanes<S>>(
    simd: S,
    compiled: &Compiled,
    cues: &[u8],
    options: &Options,
    workers: Workers,
    scratch: &mut [u64],
    images: &mut [u8],
) -> Result<Vec<Option<Outcome>>> {
    let (circuit, topology) = (compiled.circuit(workers)?, &compiled.matrix.topology);
    let (neurons, count) = (topology.neurons(), cues.len() / topology.layout().bytes());
    let (state, rest) = scratch.split_at_mut(scratch.len() / 3);
    let (previous, checkpoint) = rest.split_at_mut(state.len());
    apart(
        simd,
        #[inline(always)]
        || slice::<S, V>(simd, neurons, cues, previous, state),
    );
    store(V::splat(simd, 0), previous, neurons);

    let mut batch = Batch { circuit, state, previous, moving: V::splat(simd, 0), changed: vec![0; neurons] };
    for (word, bit) in (0..count).map(lane::<S, V>) {
        batch.moving[word] |= 1 << bit;
    }
    let mut outcomes = vec![Some(Outcome::unmatched(Status::Capped, options.sweeps)); count];
    let (mut frontier, mut patience, mut has_checkpoint) = (None, STRAGGLER_SWEEPS * neurons, false);
    for sweep in 1..=options.sweeps {
        workers.heartbeat()?;
        let change = batch.sweep(simd, options.update, frontier);
        let mut returned = if sweep > 1 { !change.since_before_last } else { V::splat(simd, 0) };
        if has_checkpoint {
            returned |= apart(
                simd,
                #[inline(always)]
                || batch.lanes_equal_to(checkpoint, change.neurons, change.since_last & !returned),
            );
        }
        for (ended, status) in [(!change.since_last, Status::Settled), (returned, Status::Cycle)] {
            record(&mut outcomes, batch.moving & ended, Some(Outcome::unmatched(status, sweep)));
            batch.moving &= !ended;
        }
        let moving = batch.moving.as_slice().iter().map(|word| word.count_ones() as usize).sum::<usize>();
        if moving == 0 || sweep == options.sweeps {
            break;
        }
        let changed = batch.changed[..change.neurons].iter().map(|&neuron| neuron as usize);
        frontier = compiled.frontier(change.neurons, changed, 1, workers)?;
        if moving * STRAGGLER_RATIO <= count {
            let visits = (change.neurons * topology.links()).min(neurons);
            let Some(left) = patience.checked_sub(visits) else {
                record(&mut outcomes, batch.moving, None);
                break;
            };
            patience = left;
        }
        if is_checkpoint(sweep) {
            checkpoint.copy_from_slice(batch.state);
            has_checkpoint = true;
        }
    }
    apart(
        simd,
        #[inline(always)]
        || unslice::<S, V>(simd, neurons, batch.state, batch.previous, images),
    );
    Ok(outcomes)
}

/// Gives the cues in `lanes` their outcome.
#[inline(always)]
fn record<S: Simd, V: Lanes<S>>(outcomes: &mut [Option<Outcome>], lanes: V, outcome: Option<Outcome>) {
    for (cue, slot) in outcomes.iter_mut().enumerate() {
        let (word, bit) = lane::<S, V>(cue);
        if lanes[word] >> bit & 1 == 1 {
            *slot = outcome;
        }
    }
}

struct Batch<'a, V> {
    circuit: &'a Circuit,
    state: &'a mut [u64],
    /// The state one sweep earlier.
    previous: &'a mut [u64],
    /// The lanes whose recall has not ended. The others keep their state.
    moving: V,
    /// Starts with the neurons that the last sweep changed in any lane.
    changed: Vec<u32>,
}

/// The lanes in which a sweep left a state unlike the one or two before, and the number of neurons
/// that it changed.
struct Change<V> {
    since_last: V,
    since_before_last: V,
    neurons: usize,
}

impl<V> Batch<'_, V> {
    /// Updates the neurons of the frontier, or all of them if there is none.
    #[inline(always)]
    fn sweep<S: Simd>(&mut self, simd: S, update: Update, frontier: Option<Frontier>) -> Change<V>
    where
        V: Lanes<S>,
    {
        let circuit = self.circuit;
        // Each `apart` is a function of its own, in which the shape is a constant.
        let change = match circuit.shape {
            Shape::Seven => apart(
                simd,
                #[inline(always)]
                || self.sweep_as::<S, NARROW>(circuit, Shape::Seven, update, frontier),
            ),
            Shape::Unit(width) => with_planes!(circuit.planes, P => {
                apart(simd, #[inline(always)] || self.sweep_as::<S, P>(circuit, Shape::Unit(width), update, frontier))
            }),
            Shape::Weighted => with_planes!(circuit.planes, P => {
                apart(simd, #[inline(always)] || self.sweep_as::<S, P>(circuit, Shape::Weighted, update, frontier))
            }),
        };
        if update == Update::Sync {
            std::mem::swap(&mut self.state, &mut self.previous);
        }
        change
    }

    /// `sync` writes the new state over the previous one, for the caller to swap. That is sound for
    /// a frontier too, because it includes every neuron in which the two differ.
    #[inline(always)]
    fn sweep_as<S: Simd, const P: usize>(
        &mut self,
        circuit: &Circuit,
        shape: Shape,
        update: Update,
        mut frontier: Option<Frontier>,
    ) -> Change<V>
    where
        V: Lanes<S>,
    {
        let (simd, moving) = (self.moving.token(), self.moving);
        let (gates, none) = (circuit.gates(), V::splat(simd, 0));
        let (state, previous, changed) = (&mut *self.state, &mut *self.previous, &mut *self.changed);
        let mut change = Change { since_last: none, since_before_last: none, neurons: 0 };
        let mut everyone = 0..changed.len();
        while let Some(neuron) = match &mut frontier {
            Some(frontier) => frontier.next(),
            None => everyone.next(),
        } {
            let old: V = load(simd, state, neuron);
            let flips = (gates.fires::<S, V, P>(simd, shape, state, neuron) ^ old) & moving;
            let (new, flipped) = (old ^ flips, flips.any());
            change.since_last |= flips;
            change.since_before_last |= new ^ load::<S, V>(simd, previous, neuron);
            changed[change.neurons] = neuron as u32;
            change.neurons += usize::from(flipped);
            if update == Update::Sync {
                store(new, previous, neuron);
            } else {
                store(old, previous, neuron);
                store(new, state, neuron);
                if let Some(frontier) = &mut frontier
                    && flipped
                {
                    frontier.add_listeners(neuron);
                }
            }
        }
        change
    }

    /// Those moving `lanes` whose state is that of `other`. The `changed` neurons are the likeliest
    /// to differ, so they come first.
    #[inline(always)]
    fn lanes_equal_to<S: Simd>(&self, other: &[u64], changed: usize, lanes: V) -> V
    where
        V: Lanes<S>,
    {
        let (simd, mut equal) = (self.moving.token(), self.moving & lanes);
        for step in 0..changed + self.changed.len() {
            let neuron = step.checked_sub(changed).unwrap_or_else(|| self.changed[step] as usize);
            equal &= !(load::<S, V>(simd, self.state, neuron) ^ load::<S, V>(simd, other, neuron));
            if step % 64 == 0 && !equal.any() {
                break;
            }
        }
        equal
    }
}
