//! Mending what real recalls get wrong.
//!
//! What is left near capacity is a few neurons that pass an error round a loop, each with a narrow
//! margin in the same image. Recall finds them. Each then searches again, with more weight on that
//! image and a price on the sources that were wrong with it.

use std::collections::BTreeMap;

use sparsefield_base::Result;

use crate::draft::{Draft, Neuron};
use crate::trial::{Case, Trial, run_all, shortfall};
use crate::tuning::*;
use crate::wiring::{Search, Trouble};

/// Returns the best network that it met.
pub(crate) fn repair(mut draft: Draft, search: Search, trials: &[Trial]) -> Result<Draft> {
    let (job, mut troubles) = (search.job, BTreeMap::<usize, Trouble>::new());
    let (mut best, mut fruitless) = (None::<(f64, Draft)>, 0);
    for round in 1.. {
        let model = draft.build(job)?;
        let (clean, noisy) =
            (run_all(&[Trial::clean()], &model, job, 0)?, run_all(trials, &model, job, round)?);
        draft.unstable.push(clean.iter().map(|case| case.wrong).sum());
        // Wrong neurons count too, so that progress shows before any recall is exact.
        let wrong = noisy.iter().filter(|case| case.is_findable).map(|case| case.wrong).sum::<usize>() as f64
            / noisy.len().max(1) as f64;
        let trapped =
            noisy.iter().map(|case| case.trapped.len()).sum::<usize>() as f64 / noisy.len().max(1) as f64;
        let fault = shortfall(&clean)
            + shortfall(&noisy).max(0.0)
            + 0.1 * libm::log1p(if shortfall(&noisy) > 0.5 { wrong } else { trapped });
        let blamed = blame(clean.iter().chain(&noisy), &draft.neurons, &mut troubles);
        let least = best.as_ref().map_or(f64::INFINITY, |&(least, _)| least);
        fruitless = if fault < REPAIR_GAIN * least { 0 } else { fruitless + 1 };
        if blamed.is_empty() || fault < REPAIRED || fruitless == REPAIR_PATIENCE || round == REPAIR_ROUNDS {
            return Ok(best.filter(|_| least < fault).map_or(draft, |(_, best)| best));
        }
        if fault < least {
            best = Some((fault, draft.clone()));
        }
        search.revise(
            &mut draft.neurons,
            blamed.into_iter().map(|own| (own, troubles[&own].clone())),
            round,
        )?;
    }
    unreachable!("the last round returns")
}

/// Adds to each trapped neuron's trouble, and returns those neurons.
fn blame<'a>(
    cases: impl Iterator<Item = &'a Case>,
    neurons: &[Neuron],
    troubles: &mut BTreeMap<usize, Trouble>,
) -> Vec<usize> {
    let mut blamed = Vec::new();
    for Case { image, trapped, .. } in cases {
        for &own in trapped {
            blamed.push((own as usize, *image as u32));
            let suspects = &mut troubles.entry(own as usize).or_default().suspects;
            for link in &neurons[own as usize].links {
                if trapped.binary_search(&link.source).is_ok() && !suspects.contains(&link.source) {
                    suspects.push(link.source);
                }
            }
        }
    }
    blamed.sort_unstable();
    blamed.dedup();
    blamed.iter().for_each(|&(own, image)| troubles.entry(own).or_default().images.push(image));
    blamed.dedup_by_key(|&mut (own, _)| own);
    blamed.into_iter().map(|(own, _)| own).collect()
}
