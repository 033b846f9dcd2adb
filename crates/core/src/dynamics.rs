//! Sweeping one cue until it ends, in any network.

use sparsefield_base::{Bitmap, Purpose, Random, Result, Stack, Workers};

use crate::catalog::Catalog;
use crate::options::{Options, Update};
use crate::outcome::{Outcome, Status};

/// A network in some state.
pub(crate) trait Run {
    /// The current state.
    fn state(&self) -> &Bitmap;

    /// A neuron's field in the current state.
    fn field(&mut self, neuron: usize) -> i32;

    /// Inverts a neuron.
    fn flip(&mut self, neuron: usize);

    /// Updates every neuron once, at zero temperature.
    fn sweep(&mut self, update: Update, workers: Workers) -> Result<()>;
}

/// Whether the state after `sweep` is kept, to find cycles longer than two by Brent's method.
pub(crate) fn is_checkpoint(sweep: u32) -> bool {
    sweep >= 8 && sweep.is_power_of_two()
}

/// Visits the neurons in order, and makes each dark if `fires` says so of its field.
#[inline]
pub(crate) fn sweep_by<R: Run + ?Sized>(
    run: &mut R,
    update: Update,
    workers: Workers,
    mut fires: impl FnMut(i32) -> bool,
) -> Result<()> {
    let mut postponed = Vec::new();
    workers.each("", 0..run.state().layout().neurons(), |neuron| {
        if fires(run.field(neuron)) != run.state().get(neuron) {
            match update {
                Update::Sync => postponed.push(neuron),
                Update::Async => run.flip(neuron),
            }
        }
    })?;
    workers.each("", postponed.into_iter(), |neuron| run.flip(neuron))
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
    let mut heat = (options.temperature > 0.0)
        .then(|| Random::new(options.seed, Purpose::Heat, options.first_cue + index));
    let (mut last, mut before_last, mut checkpoint) = (run.state().clone(), None, None);
    let (mut status, mut sweeps) = (Status::Capped, 0);
    while status == Status::Capped && sweeps < options.sweeps {
        workers.heartbeat()?;
        sweeps += 1;
        if let Some(random) = &mut heat {
            let chance = |field: i32| 1.0 / (1.0 + libm::exp(-2.0 * f64::from(field) / options.temperature));
            sweep_by(run, options.update, workers, |field| random.unit() < chance(field))?;
        } else {
            run.sweep(options.update, workers)?;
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
