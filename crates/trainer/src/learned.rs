//! Training with learned wiring: how many links to take, and how hard to search.

use sparsefield_base::Result;
use sparsefield_topology::most_links;

use crate::Trained;
use crate::correction::correct;
use crate::train::Job;
use crate::trial::exact_share_from_halves;
use crate::wiring::{Candidates, Effort, Rewirer, Search};

const FEWEST_LINKS: usize = 7;
/// Below this many links, more are worth taking to make recall exact, even from half an image.
/// From here on, a longer search is tried first, and recalling well is enough.
const MODEST_LINKS: usize = 39;
/// The share of exact recalls at which no more links are taken.
const ENOUGH_EXACT: f64 = 0.95;
/// The drop in the shortfall that justifies more links.
const WORTHWHILE_GAIN: f64 = 0.02;
/// Up to this many unstable pixels are mended by rewiring. More mean too few links.
const FEW_UNSTABLE: usize = 100;
/// Above this mean loss, no search has made a network recall.
const HOPELESS_LOSS: f32 = 0.3;
/// Above this mean loss, a quick search is unlikely to be enough.
const DOUBTFUL_LOSS: f32 = 0.15;

pub(crate) fn train(job: Job) -> Result<Trained> {
    let candidates = Candidates::new(job);
    match job.settings.links {
        Some(links) => with_links(job, &candidates, links),
        None => with_enough_links(job, &candidates),
    }
}

/// Searches thoroughly only near capacity, or if a quick search falls short.
fn with_links(job: Job, candidates: &Candidates, links: usize) -> Result<Trained> {
    let mut search = Search::new(job, candidates, links);
    let mut curve = Vec::new();
    if (DOUBTFUL_LOSS..HOPELESS_LOSS).contains(&search.sampled_loss()?) {
        return attempt(job, &mut search, Effort::THOROUGH, &mut curve);
    }
    let quick = attempt(job, &mut search, Effort::QUICK, &mut curve)?;
    if quick.report.advice.is_none() || search.mean_loss() > HOPELESS_LOSS {
        return Ok(quick);
    }
    let thorough = attempt(job, &mut search, Effort::THOROUGH, &mut curve)?;
    Ok(if thorough.report.shortfall() < quick.report.shortfall() { thorough } else { quick })
}

/// Climbs through odd numbers of links, which cannot tie, until recall is good or stops improving.
fn with_enough_links(job: Job, candidates: &Candidates) -> Result<Trained> {
    let most = most_links(job.lessons.size.pixels()).min(job.lessons.count().max(MODEST_LINKS));
    let next = |&links: &usize| {
        let ceiling = if links < MODEST_LINKS { MODEST_LINKS.min(most) } else { most };
        (links < most).then(|| ((links * 4 / 3) | 1).min(ceiling))
    };
    let ladder = std::iter::successors(Some(FEWEST_LINKS.min(most)), next);
    let (mut best, mut fruitless) = (None::<(f64, Trained)>, 0);
    for links in ladder {
        let mut search = Search::new(job, candidates, links);
        if links < most && search.sampled_loss()? > DOUBTFUL_LOSS {
            continue;
        }
        let trained = if links < MODEST_LINKS {
            attempt(job, &mut search, Effort::QUICK, &mut Vec::new())?
        } else {
            with_links(job, candidates, links)?
        };
        let mut shortfall = trained.report.shortfall();
        if trained.report.advice.is_none() {
            if links >= MODEST_LINKS {
                return Ok(trained);
            }
            let exact = trained.report.exact_share().min(exact_share_from_halves(&trained.model, job)?);
            if exact >= ENOUGH_EXACT {
                return Ok(trained);
            }
            shortfall = 1.0 - exact;
        }
        if best.as_ref().is_none_or(|(least, _)| shortfall < least - WORTHWHILE_GAIN) {
            (best, fruitless) = (Some((shortfall, trained)), 0);
        } else if trained.report.images.iter().any(|image| image.exact_share > 0.0) {
            // A network that recalls nothing at all is overloaded, and more links will help in the end.
            fruitless += 1;
        }
        if fruitless == 2 {
            break;
        }
    }
    Ok(best.expect("the last rung is always tried").1)
}

/// One round of choosing links, followed by corrections for the neurons that need them.
fn attempt(job: Job, search: &mut Search, effort: Effort, curve: &mut Vec<usize>) -> Result<Trained> {
    search.run(effort)?;
    let mut neurons = search.neurons();
    let needy =
        neurons.iter_mut().enumerate().filter(|&(pixel, _)| effort.corrects_all || !search.is_stable(pixel));
    let corrections = correct(&mut needy.collect::<Vec<_>>(), job)?;
    curve.extend([corrections[0], corrections[job.settings.epochs]]);
    if (1..=FEW_UNSTABLE).contains(&corrections[job.settings.epochs]) {
        Rewirer::new(job, search.candidates).rewire(&mut neurons, Rewirer::STABLE)?;
        curve.push(job.unstable(&neurons));
    }
    job.verified(&mut neurons, curve)
}
