//! Replacing as few links as possible, with links as short as possible.

use fearless_simd::dispatch;
use sparsefield_base::Result;
use sparsefield_topology::disc;

use super::Candidates;
use super::pool::Query;
use crate::correction::correct;
use crate::draft::{Link, Neuron};
use crate::rule::{error, loss, threshold};
use crate::train::Job;

/// How far to look for a short link, in pixels, before taking the best one anywhere.
const REACH: f64 = 48.0;
/// A source is good enough if it scores this share of the best.
const GOOD_ENOUGH: f32 = 0.85;
/// The most links that one neuron tries to replace for one demand.
const MOST_TRIES: usize = 24;

pub(crate) struct Rewirer<'a> {
    job: Job<'a>,
    candidates: &'a Candidates,
    /// Nearest first.
    offsets: Vec<(isize, isize)>,
}

impl<'a> Rewirer<'a> {
    /// A demand that any positive margin meets.
    pub const STABLE: f32 = 0.001;

    pub fn new(job: Job<'a>, candidates: &'a Candidates) -> Self {
        let mut offsets = disc(REACH);
        offsets.sort_by_key(|(dx, dy)| dx * dx + dy * dy);
        Self { job, candidates, offsets }
    }

    /// Each neuron with a margin below `demand` replaces one link at a time and corrects its
    /// weights. It keeps a replacement only if that brings it nearer to the demand.
    pub fn rewire(&self, neurons: &mut [Neuron], demand: f32) -> Result<()> {
        let lessons = self.job.lessons;
        let shortfall = |own: usize, neuron: &Neuron| {
            let narrow = neuron.scaled_margins(own, lessons).map(|margin| loss(demand, margin)).sum::<f32>();
            (neuron.unstable(own, lessons), narrow)
        };
        // Each with the number of replacements that it has turned down.
        let mut needy: Vec<_> = (0..neurons.len()).map(|own| (own, 0)).collect();
        for _ in 0..MOST_TRIES {
            needy.retain(|&(own, refusals)| {
                refusals < neurons[own].links.len() && shortfall(own, &neurons[own]) > (0, 0.0)
            });
            let propose =
                |&(own, refusals): &(usize, usize)| Ok(self.propose(own, &neurons[own], refusals, demand));
            let mut proposals = self.job.workers.map("rewiring", needy.iter(), propose)?;
            correct(
                &mut needy.iter().map(|&(own, _)| own).zip(&mut proposals).collect::<Vec<_>>(),
                self.job,
            )?;
            for ((own, refusals), proposal) in needy.iter_mut().zip(proposals) {
                if shortfall(*own, &proposal) < shortfall(*own, &neurons[*own]) {
                    neurons[*own] = proposal;
                } else {
                    *refusals += 1;
                }
            }
        }
        Ok(())
    }

    /// The neuron with one link moved, its weight still zero. `spared` of the weakest links stay.
    fn propose(&self, own: usize, neuron: &Neuron, spared: usize, demand: f32) -> Neuron {
        let (lessons, Candidates { classes, pool }) = (self.job.lessons, self.candidates);
        let mut proposal = neuron.clone();
        proposal.links.sort_by_key(|link| (link.weight.unsigned_abs(), link.source));
        proposal.links[spared].weight = 0;

        let mut corrections = vec![0; classes.stride];
        for (image, margin) in proposal.scaled_margins(own, lessons).enumerate() {
            corrections[image] =
                (1024.0 * error(threshold(demand), margin)) as i32 * lessons.spin(own, image);
        }
        let mut scores = Vec::new();
        dispatch!(sparsefield_core::simd(self.job.settings.level), simd => pool.score(simd, &Query::new(simd, &corrections), 0..classes.count(), &mut scores));

        let is_free =
            |&pixel: &usize| pixel != own && neuron.links.iter().all(|link| link.source as usize != pixel);
        let score = |pixel: usize| f32::from(scores[classes.of_pixel(pixel)].abs());
        let free_member = |members: &Vec<u32>| members.iter().map(|&pixel| pixel as usize).find(is_free);
        let (mut best, mut top) = (None, -1);
        for (members, score) in classes.members.iter().zip(&scores) {
            if score.abs() > top
                && let Some(pixel) = free_member(members)
            {
                (best, top) = (Some(pixel), score.abs());
            }
        }
        let (x, y) = lessons.size.position(own);
        let mut nearby = self.offsets.iter().filter_map(|(dx, dy)| lessons.size.pixel_at(x + dx, y + dy));
        if let Some(source) =
            nearby.find(|pixel| score(*pixel) >= GOOD_ENOUGH * f32::from(top) && is_free(pixel)).or(best)
        {
            proposal.links[spared] = Link { source: source as u32, weight: 0 };
        }
        proposal
    }
}
