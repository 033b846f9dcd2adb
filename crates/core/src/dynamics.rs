//! Sweeping one cue until it ends, in any network.

use sparsefield_base::{Bitmap, Result, Stack, Workers};

use crate::catalog::Catalog;
use crate::heat::Heat;
use crate::options::{Options, Update};
use crate::outcome::{Outcome, Status};

/// A network in some state.
pub(crate) trait Run {
    /// The current state.
    fn state(&self) -> &Bitmap;

    /// Updates every neuron once. At a temperature, each has a jolt added to its field, and turns
    /// dark if the sum is at least zero.
    fn sweep(&mut self, update: Update, jolts: Option<&[i32]>, workers: Workers) -> Result<()>;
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
    let mut heat = Heat::new(options, index, run.state().layout().neurons());
    let (mut last, mut before_last, mut checkpoint) = (run.state().clone(), None, None);
    let (mut status, mut sweeps) = (Status::Capped, 0);
    while status == Status::Capped && sweeps < options.sweeps {
        workers.heartbeat()?;
        sweeps += 1;
        run.sweep(options.update, heat.as_mut().map(Heat::draw), workers)?;
        if heat.is_none() {
            if *run.state() == last {
                status = Status::Settled;
            } else if [before_last.as_ref(), checkpoint.as_ref()].contains(&Some(run.state())) {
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
