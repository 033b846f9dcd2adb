//! Sweeping one cue until it ends, in any network.

use sparsefield_base::{Bitmap, Result, Stack, Workers};

use crate::catalog::Catalog;
use crate::heat::{Heat, PADDING};
use crate::options::{Options, Ties, Update};
use crate::order::Shuffle;
use crate::outcome::{Outcome, Status};

/// A network in some state.
pub(crate) trait Run {
    /// The current state.
    fn state(&self) -> &Bitmap;

    /// Updates every neuron once. If there are jolts, each has one added to its field, and turns
    /// dark if the sum is at least zero.
    fn sweep(&mut self, update: Update, jolts: Option<&[i32]>, workers: Workers) -> Result<()>;

    /// Like an `async` sweep, in this order.
    fn visit(&mut self, order: &[usize], jolts: Option<&[i32]>, workers: Workers) -> Result<()>;

    /// See [`Network::field_scale`](crate::Network::field_scale).
    fn field_scale(&self) -> f64;
}

/// Fields are whole numbers, so a jolt of 0 sends a tie dark, and one of −1 sends it light. A neuron
/// is updated once in a sweep, so until then it has the state that it began with.
fn tie_breakers(ties: Ties, state: &Bitmap) -> Vec<i32> {
    let jolt = |spin: i8| -i32::from(ties == Ties::Light || (ties == Ties::Keep && spin < 0));
    let mut jolts = Vec::from_iter(state.spins().into_iter().map(jolt));
    jolts.resize(jolts.len().next_multiple_of(PADDING), 0);
    jolts
}

/// Whether the state after `sweep` is kept, to find cycles longer than two by Brent's method.
pub(crate) fn is_checkpoint(sweep: u32) -> bool {
    sweep >= 8 && sweep.is_power_of_two()
}

/// Recalls the cues one at a time, each from where `start` puts it.
pub(crate) fn settle_each<'a>(
    start: impl Fn(Bitmap) -> Result<Box<dyn Run + 'a>> + Sync,
    cues: &Stack,
    options: &Options,
    catalog: &Catalog,
    workers: Workers,
    images: &mut [u8],
) -> Result<Vec<Outcome>> {
    workers.map("recalling", images.chunks_exact_mut(cues.layout().bytes()).enumerate(), |(index, image)| {
        let mut run = start(cues.get(index))?;
        let outcome = settle_one(&mut *run, index, options, catalog, workers, |_| Ok(()))?;
        image.copy_from_slice(run.state().bytes());
        Ok(outcome)
    })
}

/// Recalls the cue at `index` of a batch, and shows `observe` the state after each sweep.
pub(crate) fn settle_one(
    run: &mut dyn Run,
    index: usize,
    options: &Options,
    catalog: &Catalog,
    workers: Workers,
    mut observe: impl FnMut(&Bitmap) -> Result<()>,
) -> Result<Outcome> {
    let neurons = run.state().layout().neurons();
    let mut heat = Heat::new(options, index, neurons, || run.field_scale());
    let mut shuffle = Shuffle::new(options, index, neurons);
    let (mut last, mut before_last, mut checkpoint) = (run.state().clone(), None, None);
    let (mut status, mut sweeps) = (Status::Capped, 0);
    while status == Status::Capped && sweeps < options.sweeps {
        workers.heartbeat()?;
        sweeps += 1;
        let breakers = options.ties.map(|ties| tie_breakers(ties, run.state()));
        let jolts = heat.as_mut().map(Heat::draw).or(breakers.as_deref());
        match &mut shuffle {
            Some(shuffle) => run.visit(shuffle.draw(), jolts, workers)?,
            None => run.sweep(options.update, jolts, workers)?,
        }
        if heat.is_none() {
            if *run.state() == last {
                status = Status::Settled;
            } else if shuffle.is_none()
                && [before_last.as_ref(), checkpoint.as_ref()].contains(&Some(run.state()))
            {
                status = Status::Cycle;
            }
        }
        observe(run.state())?;
        before_last = Some(std::mem::replace(&mut last, run.state().clone()));
        if is_checkpoint(sweeps) {
            checkpoint = Some(last.clone());
        }
    }
    Ok(Outcome { status, sweeps, matched: catalog.recognise(last.bytes()) })
}
