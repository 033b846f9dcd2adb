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
    let mut course = Course::new(run, index, options);
    while !course.is_over() {
        course.advance(run, workers)?;
        observe(run.state())?;
    }
    Ok(course.outcome(catalog))
}

/// How far one cue's recall has come.
pub(crate) struct Course<'a> {
    options: &'a Options<'a>,
    heat: Option<Heat>,
    shuffle: Option<Shuffle>,
    last: Bitmap,
    before_last: Option<Bitmap>,
    checkpoint: Option<Bitmap>,
    status: Status,
    sweeps: u32,
}

impl<'a> Course<'a> {
    /// For the cue at `index` of a batch.
    pub fn new(run: &dyn Run, index: usize, options: &'a Options) -> Self {
        let neurons = run.state().layout().neurons();
        Self {
            options,
            heat: Heat::new(options, index, neurons, || run.field_scale()),
            shuffle: Shuffle::new(options, index, neurons),
            last: run.state().clone(),
            before_last: None,
            checkpoint: None,
            status: Status::Capped,
            sweeps: 0,
        }
    }

    pub fn is_over(&self) -> bool {
        self.status != Status::Capped || self.sweeps == self.options.sweeps
    }

    /// Runs one more sweep.
    pub fn advance(&mut self, run: &mut dyn Run, workers: Workers) -> Result<()> {
        workers.heartbeat()?;
        self.sweeps += 1;
        let breakers = self.options.ties.map(|ties| tie_breakers(ties, run.state()));
        let jolts = self.heat.as_mut().map(Heat::draw).or(breakers.as_deref());
        match &mut self.shuffle {
            Some(shuffle) => run.visit(shuffle.draw(), jolts, workers)?,
            None => run.sweep(self.options.update, jolts, workers)?,
        }
        if self.heat.is_none() {
            let earlier = [self.before_last.as_ref(), self.checkpoint.as_ref()];
            if *run.state() == self.last {
                self.status = Status::Settled;
            } else if self.shuffle.is_none() && earlier.contains(&Some(run.state())) {
                self.status = Status::Cycle;
            }
        }
        self.before_last = Some(std::mem::replace(&mut self.last, run.state().clone()));
        if is_checkpoint(self.sweeps) {
            self.checkpoint = Some(self.last.clone());
        }
        Ok(())
    }

    pub fn outcome(&self, catalog: &Catalog) -> Outcome {
        Outcome { status: self.status, sweeps: self.sweeps, matched: catalog.recognise(self.last.bytes()) }
    }
}
