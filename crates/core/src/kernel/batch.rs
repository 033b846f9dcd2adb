//! Bit-sliced recall of up to 512 cues at once.

use fearless_simd::{Simd, dispatch};
use sparsefield_base::{Bitmap, Result, Workers};

use super::circuit::Circuit;
use super::compiled::Compiled;
use super::frontier::Frontier;
use super::lanes::{Lanes, load, store, with_width};
use super::scratch::with_scratch;
use super::slicing::{self, first_lanes, lane, slice, unslice};
use crate::dynamics::is_checkpoint;
use crate::isa::{Width, apart, simd};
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
    with_scratch(
        3 * slicing::words(compiled.neurons(), width),
        |scratch| dispatch!(simd(options.isa), simd => with_width!(width, run(simd, compiled, cues, options, workers, scratch, images))),
    )
}

/// A full sweep costs about as much as finding and visiting one neuron in this many.
const FULL_SWEEP_ADVANTAGE: usize = 3;
/// A batch is down to its stragglers when at most one cue in this many is still moving.
const STRAGGLER_RATIO: usize = 4;
/// The work, in full sweeps, that a batch spends on stragglers alone before it gives up on them.
const STRAGGLER_SWEEPS: usize = 3;
/// A full sweep stops noting changes once it is sure that every cue needs another, which spares it
/// reading the old states. It checks for that after each so many neurons.
const NOTED_AT_A_TIME: usize = 128;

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
    assert!(count <= 64 * V::LEN, "each cue needs a lane");
    let (state, rest) = scratch.split_at_mut(scratch.len() / 3);
    let (previous, checkpoint) = rest.split_at_mut(state.len());
    slice::<S, V>(simd, neurons, cues, previous, state);
    store(V::splat(simd, 0), previous, neurons);

    let (used, few) = (first_lanes::<S, V>(simd, count), compiled.few(FULL_SWEEP_ADVANTAGE));
    let mut batch =
        Batch { circuit, state, previous, used, moving: used, few, changed: vec![false; neurons] };
    let mut outcomes = vec![Some(Outcome::unmatched(Status::Capped, options.sweeps)); count];
    let (mut frontier, mut patience, mut has_checkpoint) = (None, STRAGGLER_SWEEPS * neurons, false);
    for sweep in 1..=options.sweeps {
        workers.heartbeat()?;
        let [since_last, since_before_last] = batch.sweep(simd, options.update, frontier);
        let changed = Bitmap::from_bools(topology.layout(), &batch.changed);
        let mut returned = if sweep > 1 { !since_before_last } else { V::splat(simd, 0) };
        if has_checkpoint {
            returned |= apart(
                simd,
                #[inline(always)]
                || batch.lanes_equal_to(checkpoint, &changed, since_last & !returned),
            );
        }
        for (ended, status) in [(!since_last, Status::Settled), (returned, Status::Cycle)] {
            record(&mut outcomes, batch.moving & ended, Some(Outcome::unmatched(status, sweep)));
            batch.moving &= !ended;
        }
        let moving = batch.moving.as_slice().iter().map(|word| word.count_ones() as usize).sum::<usize>();
        if moving == 0 || sweep == options.sweeps {
            break;
        }
        let changes = changed.count_dark();
        let fan_out = (changes <= few).then(|| compiled.fan_out(workers));
        frontier = fan_out.transpose()?.map(|fan_out| Frontier::after(fan_out, changed.dark_pixels()));
        if moving * STRAGGLER_RATIO <= count {
            let visits = (changes * topology.links()).min(neurons);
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
    unslice::<S, V>(simd, neurons, batch.state, batch.previous, images);
    Ok(outcomes)
}

/// Gives the cues in `lanes` their outcome.
#[inline(always)]
fn record<S: Simd, V: Lanes<S>>(outcomes: &mut [Option<Outcome>], lanes: V, outcome: Option<Outcome>) {
    if !lanes.any() {
        return;
    }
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
    /// The lanes that hold a cue.
    used: V,
    /// The lanes whose recall has not ended. The others keep their state.
    moving: V,
    /// After more changed neurons than this, the next sweep is a full one.
    few: usize,
    /// Whether the last sweep may have changed each neuron in any lane.
    changed: Vec<bool>,
}

/// What a sweep did: the lanes in which it left a state unlike the one or two before, and which
/// neurons it changed.
struct Change<'a, V> {
    moving: V,
    since_last: V,
    since_before_last: V,
    changed: &'a mut [bool],
}

impl<V> Change<'_, V> {
    /// Takes note of a neuron that `fires` in some lanes, and returns its new state.
    #[inline(always)]
    fn note<S: Simd>(&mut self, neuron: usize, fires: V, last: V, before_last: V) -> V
    where
        V: Lanes<S>,
    {
        let flips = (fires ^ last) & self.moving;
        self.since_last |= flips;
        self.since_before_last |= last ^ flips ^ before_last;
        self.changed[neuron] = flips.any();
        last ^ flips
    }

    /// Whether the sweep has shown that none of these lanes ends with it.
    #[inline(always)]
    fn is_in_all<S: Simd>(&self, lanes: V) -> bool
    where
        V: Lanes<S>,
    {
        !(lanes & !(self.since_last & self.since_before_last)).any()
    }
}

impl<V> Batch<'_, V> {
    /// Updates the neurons of the frontier, or all of them if there is none. Returns the lanes in
    /// which the state is unlike the last, and those in which it is unlike the one before that.
    #[inline(always)]
    fn sweep<S: Simd>(&mut self, simd: S, update: Update, frontier: Option<Frontier>) -> [V; 2]
    where
        V: Lanes<S>,
    {
        // Each `apart` is a function of its own, and the first has its choices made.
        let unlike = match (update, frontier) {
            (Update::Sync, None) => apart(
                simd,
                #[inline(always)]
                || self.visit(Update::Sync, None),
            ),
            (update, frontier) => apart(
                simd,
                #[inline(always)]
                || self.visit(update, frontier),
            ),
        };
        if update == Update::Sync {
            std::mem::swap(&mut self.state, &mut self.previous);
        }
        unlike
    }

    /// `sync` writes the new state over the previous one, for the caller to swap. That is sound for
    /// a frontier too, because it includes every neuron in which the two differ.
    #[inline(always)]
    fn visit<S: Simd>(&mut self, update: Update, mut frontier: Option<Frontier>) -> [V; 2]
    where
        V: Lanes<S>,
    {
        let (simd, gates, mut everyone) = (self.moving.token(), self.circuit.gates(), 0..self.changed.len());
        let (none, used, state, previous) =
            (V::splat(simd, 0), self.used, &mut *self.state, &mut *self.previous);
        let mut change = Change {
            moving: self.moving,
            since_last: none,
            since_before_last: none,
            changed: &mut self.changed,
        };
        if update == Update::Sync && frontier.is_none() {
            let (few, mut changes, mut is_noting) = (self.few, 0, true);
            gates.fire_all(
                gates.terms.over(simd, state),
                #[inline(always)]
                |neuron, mut new| {
                    if is_noting {
                        new =
                            change.note(neuron, new, load(simd, state, neuron), load(simd, previous, neuron));
                        changes += usize::from(change.changed[neuron]);
                        if neuron.is_multiple_of(NOTED_AT_A_TIME) {
                            is_noting = changes <= few || !change.is_in_all(used);
                        }
                    }
                    store(new, previous, neuron);
                },
            );
            if !is_noting {
                change.changed.fill(true);
            }
            return [change.since_last, change.since_before_last];
        }
        while let Some(neuron) = match &mut frontier {
            Some(frontier) => frontier.next(),
            None => everyone.next(),
        } {
            let (fires, last) =
                (gates.fires(neuron, gates.terms.over(simd, state)), load(simd, state, neuron));
            let new = change.note(neuron, fires, last, load(simd, previous, neuron));
            if update == Update::Sync {
                store(new, previous, neuron);
            } else {
                store(last, previous, neuron);
                store(new, state, neuron);
                if let Some(frontier) = &mut frontier
                    && change.changed[neuron]
                {
                    frontier.add_listeners(neuron);
                }
            }
        }
        [change.since_last, change.since_before_last]
    }

    /// Those moving `lanes` whose state is that of `other`. The `changed` neurons are the likeliest
    /// to differ, so they come first.
    #[inline(always)]
    fn lanes_equal_to<S: Simd>(&self, other: &[u64], changed: &Bitmap, lanes: V) -> V
    where
        V: Lanes<S>,
    {
        let (simd, mut equal) = (self.moving.token(), self.moving & lanes);
        for (step, neuron) in changed.dark_pixels().chain(0..self.changed.len()).enumerate() {
            equal &= !(load::<S, V>(simd, self.state, neuron) ^ load::<S, V>(simd, other, neuron));
            if step % 64 == 0 && !equal.any() {
                break;
            }
        }
        equal
    }
}
