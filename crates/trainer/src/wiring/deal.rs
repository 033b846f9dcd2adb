//! From links between classes to links between neurons.

use sparsefield_base::{Random, Result};

use super::candidates::Candidates;
use super::kin::polarity;
use super::task::Cohort;
use crate::draft::{Link, Neuron};
use crate::job::Job;
use crate::tuning::DEALING_WINDOW;

/// Gives each neuron of the cohorts a distinct source for each of its picks: one that it has
/// already if it can, and that is not suspect.
///
/// New sources come from a window that slides once over the class. So all get about as many
/// listeners, and consecutive neurons share sources, which the sliced kernel then finds in the cache.
pub(super) fn deal(
    cohorts: &[Cohort],
    neurons: &mut [Neuron],
    candidates: &Candidates,
    job: Job,
    random: &mut Random,
) -> Result<()> {
    let (mut demand, mut cohort_of) = (vec![0; candidates.classes.len()], vec![None; neurons.len()]);
    for cohort in cohorts {
        cohort
            .choice
            .picks
            .iter()
            .for_each(|pick| demand[pick.class as usize] += cohort.neurons.len() as u64);
        cohort.neurons.iter().for_each(|&neuron| cohort_of[neuron as usize] = Some(cohort));
    }
    let mut dealt = vec![0; demand.len()];
    job.workers.each("dealing", neurons.iter_mut().zip(cohort_of).enumerate(), |(own, (neuron, cohort))| {
        let Some(Cohort { neurons: cohort, choice, trouble }) = cohort else { return };
        let sign = polarity(job.targets, own as u32) * polarity(job.targets, cohort[0]);
        let mut had = std::mem::replace(&mut neuron.links, Vec::with_capacity(choice.picks.len()));
        had.retain(|link| !trouble.suspects.contains(&link.source));
        for pick in &choice.picks {
            let (class, members) = (pick.class as usize, &candidates.classes[pick.class as usize].members);
            let start = (dealt[class] * members.len() as u64 / demand[class]) as usize;
            dealt[class] += 1;
            let kept = had.iter().position(|link| candidates.class_of[link.source as usize] == pick.class);
            let source = kept.map(|place| had.swap_remove(place).source).unwrap_or_else(|| {
                let window = DEALING_WINDOW.max(2 * choice.picks.len()).min(members.len());
                let mut offers =
                    std::iter::repeat_with(|| members[(start + random.below(window)) % members.len()]);
                let is_free = |&source: &u32| {
                    source as usize != own
                        && (members.len() == 1 || neuron.links.iter().all(|link| link.source != source))
                };
                offers.find(is_free).expect("the offers never end")
            });
            neuron.links.push(Link { source, weight: sign * pick.sign });
        }
        neuron.bias = i16::from(sign) * choice.bias;
    })
}
