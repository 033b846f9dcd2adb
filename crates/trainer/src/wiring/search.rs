//! Choosing the links of a whole network.

use fearless_simd::dispatch;
use sparsefield_base::{Purpose, Random, Result};

use super::Candidates;
use super::deal::deal;
use super::descent::{Choice, Descent, Effort, loss_table};
use super::prices::Prices;
use crate::draft::Neuron;
use crate::train::Job;

/// Cohorts choose in this many waves. Each wave sees the links of those before it, and its own
/// cohorts choose in parallel, so the result does not depend on the number of threads.
const WAVES: usize = 96;
/// Neurons that estimate the loss of the whole network.
const SAMPLE: usize = 96;

/// The links chosen so far. The pixels of a class are divided into cohorts, and each cohort makes
/// one choice for all its neurons.
pub(crate) struct Search<'a> {
    job: Job<'a>,
    pub candidates: &'a Candidates,
    links: usize,
    prices: Prices,
    choices: Vec<Choice>,
    runs: usize,
}

impl<'a> Search<'a> {
    pub fn new(job: Job<'a>, candidates: &'a Candidates, links: usize) -> Self {
        let classes = &candidates.classes;
        let prices = Prices::new(classes, job.lessons.size, job.lessons.count(), links);
        Self {
            job,
            candidates,
            links,
            prices,
            choices: vec![Choice::default(); classes.of_cohort.len()],
            runs: 0,
        }
    }

    /// Lets every cohort improve on its choice.
    pub fn run(&mut self, effort: Effort) -> Result<()> {
        self.runs += 1;
        let waves = WAVES.min(self.choices.len().div_ceil(16));
        for wave in 0..waves {
            self.job.workers.report("wiring", wave, waves)?;
            let cohorts: Vec<_> = (wave..self.choices.len()).step_by(waves).collect();
            for (&cohort, choice) in cohorts.iter().zip(self.choose("", &cohorts, effort)?) {
                let own = self.candidates.classes.of_cohort[cohort];
                self.choices[cohort].picks.iter().for_each(|pick| self.prices.remove_link(own, pick.class));
                choice.picks.iter().for_each(|pick| self.prices.add_link(own, pick.class));
                self.choices[cohort] = choice;
            }
        }
        Ok(())
    }

    /// The mean loss that a quick run would reach, from a few neurons.
    pub fn sampled_loss(&self) -> Result<f32> {
        let cohorts = &self.candidates.classes.cohort_of_pixel;
        let sample: Vec<_> =
            (0..SAMPLE).map(|index| cohorts[index * 7919 % cohorts.len()] as usize).collect();
        Ok(self.choose("sampling", &sample, Effort::QUICK)?.iter().map(|choice| choice.loss).sum::<f32>()
            / SAMPLE as f32)
    }

    /// The mean loss over the neurons and the images.
    pub fn mean_loss(&self) -> f32 {
        let pixels = self.job.lessons.size.pixels();
        (0..pixels).map(|pixel| self.choice_of(pixel).loss).sum::<f32>() / pixels as f32
    }

    /// Whether a pixel's links give it a positive margin in every image.
    pub fn is_stable(&self, pixel: usize) -> bool {
        self.choice_of(pixel).stable
    }

    /// The network, with a pixel of the chosen class at the end of each link.
    pub fn neurons(&self) -> Vec<Neuron> {
        let picks = (0..self.job.lessons.size.pixels()).map(|pixel| self.choice_of(pixel).picks.as_slice());
        deal(
            picks,
            &self.candidates.classes,
            self.job.lessons,
            &mut Random::new(self.job.settings.seed, Purpose::Wiring, 1),
        )
    }

    fn choice_of(&self, pixel: usize) -> &Choice {
        &self.choices[self.candidates.classes.cohort_of_pixel[pixel] as usize]
    }

    fn choose(&self, stage: &'static str, cohorts: &[usize], effort: Effort) -> Result<Vec<Choice>> {
        let Job { lessons, settings, workers } = self.job;
        let losses = loss_table(self.links, lessons.count(), effort);
        workers.map(stage, cohorts.iter(), |&cohort| {
            let own = self.candidates.classes.of_cohort[cohort] as usize;
            let random = Random::new(settings.seed, Purpose::Wiring, (self.runs + 1) << 24 | cohort);
            Ok(dispatch!(sparsefield_core::simd(settings.level), simd => {
                let descent = Descent::new(simd, self.candidates, &self.prices, &losses, own, lessons.count(), random);
                descent.improve(&self.choices[cohort], effort)
            }))
        })
    }
}
