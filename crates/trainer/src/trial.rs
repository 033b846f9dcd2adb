//! Trying a network on damaged copies of its images, by real recall.

use sparsefield_base::{Bitmap, Result, Stack};
use sparsefield_core::{Kernel, Lookup, Model, Network, Options, Width};
use sparsefield_image::Damage;

use crate::job::Job;
use crate::tuning::*;

/// Bits of cues to hold at once.
const BATCH_BITS: usize = 1 << 26;

/// A kind of damage, and how many cues to make of each image.
#[derive(Clone, Copy)]
pub(crate) struct Trial {
    damage: Damage,
    cues_each: usize,
    sweeps: u32,
}

/// What became of one cue.
pub(crate) struct Case {
    pub image: usize,
    pub wrong: usize,
    /// The neurons that are wrong, if the recall came near enough for them to be at fault.
    pub trapped: Vec<u32>,
    /// Whether it ended in another stored image.
    pub is_confused: bool,
    /// Whether plain lookup finds the right image.
    pub is_findable: bool,
}

impl Trial {
    /// One sweep of each clean image.
    pub fn clean() -> Self {
        Self { damage: Damage::default(), cues_each: 1, sweeps: 1 }
    }

    /// The noise that every memory is judged by.
    pub fn noise(job: Job) -> Self {
        let none = Damage::default();
        Self::of(if job.targets.have_shades() { none.with_noise(NOISE) } else { none.with_flip(FLIP) }, job)
    }

    /// Noise that only a memory with links to spare survives.
    pub fn harsh(job: Job) -> Self {
        let none = Damage::default();
        Self::of(
            if job.targets.have_shades() { none.with_noise(HARSH_NOISE) } else { none.with_flip(HARSH_FLIP) },
            job,
        )
        .halved()
    }

    /// Damage that is rehearsed. Paint gives the same cue every time.
    pub fn rehearsed(damage: Damage, job: Job) -> Self {
        let trial = Self::of(damage, job).halved();
        if damage.side.is_some() { Self { cues_each: 1, ..trial } } else { trial }
    }

    fn of(damage: Damage, job: Job) -> Self {
        let cues = (TRIAL_BITS / job.neurons()).clamp(*TRIAL_CUES.start(), *TRIAL_CUES.end());
        Self { damage, cues_each: cues.div_ceil(job.targets.count()).max(FEWEST_CUES_EACH), sweeps: 100 }
    }

    fn halved(self) -> Self {
        Self { cues_each: self.cues_each.div_ceil(2), ..self }
    }

    /// Cue `i` is made from image `i` modulo their number. Each `round` has other noise.
    pub fn run(self, model: &Model, job: Job, round: usize) -> Result<Vec<Case>> {
        let Job { targets, settings, workers } = job;
        let (images, seed) = (&targets.images, !settings.seed ^ (round as u64) << 40);
        let (cues, step) = (self.cues_each * images.len(), (BATCH_BITS / job.neurons()).clamp(128, 4096));
        let (originals, mut cases) = (targets.originals(), Vec::with_capacity(cues));
        let (lookup, damage) = (Lookup::new(originals), self.damage.prepared()?);
        for first in (0..cues).step_by(step) {
            let image = |index: usize| (first + index) % images.len();
            let damaged = |index| {
                let cue = damage(&originals[image(index)], seed, first + index);
                let found = lookup.find(&cue, None, self.damage.is_one_sided());
                Ok((
                    targets.planes.cut(&cue),
                    found.is_some_and(|found| {
                        found == image(index) || originals[found] == originals[image(index)]
                    }),
                ))
            };
            let damaged = workers.map("verifying", 0..step.min(cues - first), damaged)?;
            let cues = Stack::collect(targets.layout, damaged.iter().map(|(cue, _)| cue));
            let results = model.recall(&cues, &self.options(cues.len(), job), workers)?.images;
            cases.extend(workers.map("", 0..cues.len(), |index| {
                Ok(Case::new(image(index), &results.get(index), images, damaged[index].1))
            })?);
        }
        Ok(cases)
    }

    /// A model on trial is soon replaced, so it would not repay routing, which its many small batches invite.
    fn options(self, cues: usize, job: Job) -> Options<'static> {
        let kernel = Kernel::Sliced(Width::holding(cues.div_ceil(job.workers.threads())));
        Options::default().with_sweeps(self.sweeps).with_isa(job.settings.isa).with_kernel(kernel)
    }
}

impl Case {
    fn new(image: usize, result: &Bitmap, images: &[Bitmap], is_findable: bool) -> Self {
        let wrong = result.distance(&images[image]);
        if wrong == 0 {
            return Self { image, wrong, trapped: Vec::new(), is_confused: false, is_findable };
        }
        let difference = result.combine(&images[image], |a, b| a ^ b);
        let is_confused = images.contains(result);
        let is_trap =
            is_findable && !is_confused && wrong as f64 <= LARGEST_TRAP * result.layout().neurons() as f64;
        let trapped =
            if is_trap { difference.dark_pixels().map(|neuron| neuron as u32).collect() } else { Vec::new() };
        Self { image, wrong, trapped, is_confused, is_findable }
    }
}

/// Runs the trials, and leaves out the images that no network could store.
pub(crate) fn run_all(trials: &[Trial], model: &Model, job: Job, round: usize) -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    for trial in trials {
        cases.extend(
            trial.run(model, job, round)?.into_iter().filter(|case| job.targets.is_separable(case.image)),
        );
    }
    Ok(cases)
}

/// By what share of the cues exact recall falls short of plain lookup.
pub(crate) fn shortfall(cases: &[Case]) -> f64 {
    let lost = cases.iter().map(|case| f64::from(case.is_findable) - f64::from(case.wrong == 0));
    lost.sum::<f64>() / cases.len().max(1) as f64
}
