//! Choosing the links of a whole network, or of some of its neurons again.

use fearless_simd::dispatch;
use sparsefield_base::{Error, Purpose, Random, Result};
use sparsefield_core::simd;

use super::candidates::Candidates;
use super::deal::deal;
use super::descent::Descent;
use super::objective::Objective;
use super::prices::Prices;
use super::task::{Choice, Cohort, Effort, Pick, Trouble};
use crate::correction::correct;
use crate::draft::{Draft, Neuron};
use crate::job::Job;
use crate::tuning::*;

/// A search for this many links into each neuron.
#[derive(Clone, Copy)]
pub(crate) struct Search<'a> {
    pub job: Job<'a>,
    pub candidates: &'a Candidates<'a>,
    pub links: usize,
    pub effort: Effort,
    /// What the weight of each lesson is multiplied by, as far as this goes.
    pub stress: &'a [f32],
}

impl<'a> Search<'a> {
    pub fn quick(job: Job<'a>, candidates: &'a Candidates, links: usize) -> Self {
        Self { job, candidates, links, effort: Effort::quick(), stress: &[] }
    }

    /// Whether it is for shades with so many links that only a quick search is worth its time.
    pub fn is_vast(self) -> bool {
        self.job.targets.have_shades() && self.links > MOST_THOROUGH
    }

    /// The mean loss on the clean images that the search would reach, from a few neurons.
    pub fn sampled_loss(self) -> Result<f32> {
        let alone = |index: usize| Cohort {
            neurons: vec![(index * 7919 % self.job.neurons()) as u32],
            ..Cohort::default()
        };
        let prices = self.prices();
        let losses = self
            .job
            .workers
            .map("sampling", 0..SAMPLE, |index| Ok(self.choose(&alone(index), &prices, 0)?.loss))?;
        Ok(losses.iter().sum::<f32>() / SAMPLE as f32)
    }

    /// A network from nothing.
    pub fn wire(self) -> Result<Draft> {
        // In a tiny network, the sources that a cohort must avoid could leave it too few.
        let is_each_alone =
            self.job.settings.limits_wiring() || self.job.targets.sources() < self.links + SHORTLIST;
        let cohorts = self.candidates.kin.members.iter().flat_map(|kin| {
            let kin: Vec<_> =
                kin.iter().copied().filter(|&own| self.job.targets.is_listener(own as usize)).collect();
            // A large group has several cohorts, so that it does not rest on one choice of sources.
            let count = if is_each_alone { kin.len() } else { kin.len().div_ceil(COHORTS.0).min(COHORTS.1) };
            (0..count).map(move |first| Cohort {
                neurons: kin[first..].iter().step_by(count).copied().collect(),
                ..Cohort::default()
            })
        });
        let mut neurons = vec![Neuron::default(); self.job.neurons()];
        self.run(cohorts.collect(), self.prices(), &mut neurons, 1)?;
        Ok(Draft { neurons, unstable: Vec::new() })
    }

    /// Lets some neurons search onward from the links that they have. `round` seeds it.
    pub fn revise(
        self,
        neurons: &mut [Neuron],
        troubled: impl Iterator<Item = (usize, Trouble)>,
        round: usize,
    ) -> Result<()> {
        let (mut prices, mut everyone) = (self.prices(), Vec::with_capacity(neurons.len()));
        self.job.workers.each("", neurons.iter_mut().enumerate(), |(own, neuron)| {
            let position = |neuron: u32| prices.position(neuron as usize);
            let mut choice = Choice::default();
            neuron.links.sort_by_key(|link| std::cmp::Reverse(link.weight.unsigned_abs()));
            for link in neuron.links.iter().take(self.links) {
                let class = self.candidates.class_of[link.source as usize];
                if prices.is_in_reach(position(own as u32), position(link.source)) && !prices.is_full(class) {
                    choice.picks.push(Pick { class, sign: if link.weight < 0 { -1 } else { 1 } });
                }
            }
            let total = neuron.links.iter().map(|link| i32::from(link.weight).abs()).sum::<i32>().max(1);
            choice.bias = if self.effort.is_biased {
                (i32::from(neuron.bias) * self.links as i32 / total)
                    .clamp(-(self.links as i32), self.links as i32) as i16
            } else {
                0
            };
            let cohort = Cohort { neurons: vec![own as u32], choice, ..Cohort::default() };
            prices.count(&cohort, 1);
            // One with too few links, or some beyond the limits, has no choice but to search.
            everyone
                .push((cohort.choice.picks.len() != self.links || neuron.links.len() != self.links, cohort));
        })?;
        for (own, trouble) in troubled {
            everyone[own].0 = true;
            everyone[own].1.trouble = trouble;
        }
        let mut cohorts: Vec<_> = everyone
            .into_iter()
            .filter_map(|(searches, cohort)| {
                (searches && self.job.targets.is_listener(cohort.own())).then_some(cohort)
            })
            .collect();
        Random::new(self.job.settings.seed, Purpose::Wiring, 2).shuffle(&mut cohorts);
        self.run(cohorts, prices, neurons, 2 + round)
    }

    fn prices(self) -> Prices<'a> {
        Prices::new(self.candidates, self.job.settings, self.links, self.effort)
    }

    /// Cohorts choose in waves. Each wave sees the links of those before it, and its own cohorts
    /// choose in parallel, so the result does not depend on the number of threads.
    fn run(
        self,
        mut cohorts: Vec<Cohort>,
        mut prices: Prices,
        neurons: &mut [Neuron],
        run: usize,
    ) -> Result<()> {
        let waves = WAVES.min(cohorts.len().div_ceil(16));
        for wave in 0..waves {
            self.job.workers.report("wiring", wave, waves)?;
            let members = (wave..cohorts.len()).step_by(waves);
            members.clone().for_each(|index| prices.count(&cohorts[index], -1));
            let choices = self
                .job
                .workers
                .map("", members.clone(), |index| self.choose(&cohorts[index], &prices, run))?;
            for (index, mut choice) in members.zip(choices) {
                let cohort = &mut cohorts[index];
                // Others of its wave may have used up a source since.
                if choice.picks.iter().any(|pick| prices.is_full(pick.class)) {
                    choice.picks.retain(|pick| !prices.is_full(pick.class));
                    cohort.choice = choice;
                    choice = self.choose(cohort, &prices, run)?;
                }
                cohort.choice = choice;
                prices.count(cohort, 1);
            }
        }
        deal(
            &cohorts,
            neurons,
            self.candidates,
            self.job,
            &mut Random::new(self.job.settings.seed, Purpose::Wiring, run << 23 | 1),
        )?;

        let mut is_needy = vec![false; neurons.len()];
        let needy = cohorts.iter().filter(|cohort| self.effort.corrects_all || !cohort.choice.is_stable);
        needy.flat_map(|cohort| &cohort.neurons).for_each(|&neuron| is_needy[neuron as usize] = true);
        correct(
            &mut neurons.iter_mut().enumerate().filter(|&(own, _)| is_needy[own]).collect::<Vec<_>>(),
            self.job,
        )
        .map(drop)
    }

    fn choose(self, cohort: &Cohort, prices: &Prices, run: usize) -> Result<Choice> {
        let random =
            Random::new(self.job.settings.seed ^ (run as u64) << 32, Purpose::Wiring, 1 << 22 | cohort.own());
        let choice = dispatch!(simd(self.job.settings.isa), simd => {
            let objective = Objective::new(simd, &self.candidates.lessons, self.stress, cohort, self.links, self.effort);
            Descent::new(objective, self.candidates, prices, cohort, self.links, self.effort, random).improve()
        });
        choice.ok_or_else(|| {
            Error::parameter(
                "max_fan_out",
                format!(
                    "leaves some neurons fewer than {} sources; allow more, or ask for fewer links",
                    self.links
                ),
            )
        })
    }
}
