//! Training with learned wiring: how many links to take, and how hard to search.

use sparsefield_base::{Result, limits};

use crate::job::Job;
use crate::layers::in_layers;
use crate::lessons::Lessons;
use crate::limits::most_allowed;
use crate::polish::{polish, varying};
use crate::practice::{Attempt, practise};
use crate::report::ImageReport;
use crate::trained::Trained;
use crate::tuning::*;
use crate::wiring::{Candidates, Effort, Search};

pub(crate) fn train(job: Job) -> Result<Trained> {
    in_layers(job, None, |core, _| Ok(attempt(core)?.trained))
}

pub(crate) fn attempt(job: Job) -> Result<Attempt> {
    let most = most_allowed(job.targets.layout, job.settings)?;
    let candidates = Candidates::new(job, Lessons::for_job(job)?)?;
    let (fewest, enough) = links_to_try(job);
    let search = Search::quick(job, &candidates, job.settings.links.unwrap_or(fewest.min(most)));
    match job.settings.links {
        Some(_) => with_links(search, search.sampled_loss()?, &mut Vec::new()),
        None => with_enough_links(search, most.min(enough)),
    }
}

/// The first and last rung of the climb.
fn links_to_try(job: Job) -> (usize, usize) {
    let images = job.targets.count();
    if !job.targets.have_shades() {
        return (FEWEST_LINKS, images.max(MODEST_LINKS));
    }
    // The sampled loss knows only clean images, and would let shades start on rungs that cannot hold them.
    let enough = (2 * images + 1).clamp(MODEST_LINKS, limits::LINKS - 1);
    (if images > ROOMY_IMAGES { enough } else { (images | 1).max(FEWEST_LINKS) }, enough)
}

/// Climbs through odd numbers of links, which cannot tie, until nothing is wanting.
fn with_enough_links(first: Search, most: usize) -> Result<Attempt> {
    let next = |&links: &usize| {
        let ceiling = if links < MODEST_LINKS { MODEST_LINKS.min(most) } else { most };
        let more =
            if first.job.targets.have_shades() && links >= MODEST_LINKS { 2 * links } else { links * 4 / 3 };
        (links < most).then(|| (more | 1).min(ceiling))
    };
    let (mut best, mut fruitless, mut stress) = (None::<Attempt>, 0, Vec::new());
    for links in std::iter::successors(Some(first.links), next) {
        let search = Search { links, ..first };
        let loss = search.sampled_loss()?;
        if loss > COMFORTABLE_LOSS && links < most {
            continue;
        }
        let attempt = match links < MODEST_LINKS.min(most) {
            true => practise(search, &mut stress, |search| search.wire())?.0,
            false => with_links(search, loss, &mut stress)?,
        };
        if attempt.want == 0.0 {
            return Ok(attempt);
        }
        // A network that recalls next to nothing is overloaded, and more links will help in the end.
        let is_overloaded = attempt.trained.report.shortfall > 0.5;
        let gain = if attempt.undoes_noise() { WORTHWHILE_GAIN.1 } else { WORTHWHILE_GAIN.0 };
        let kept = best.into_iter().fold(attempt, |attempt, best| best.unless_beaten(attempt, gain));
        fruitless +=
            usize::from(links >= MODEST_LINKS && kept.trained.report.links < links && !is_overloaded);
        if (kept.undoes_noise() && links >= EVERYDAY_LINKS.max(first.links + 1)) || fruitless == 2 {
            return Ok(kept);
        }
        best = Some(kept);
    }
    Ok(best.expect("the last rung is always tried"))
}

/// Searches thoroughly only near capacity or if a quick search falls short, and polishes only if
/// that does too. `loss` is the sampled loss of a quick search.
fn with_links(quick: Search, loss: f32, stress: &mut Vec<f32>) -> Result<Attempt> {
    let job = quick.job;
    if loss > HOPELESS_LOSS {
        return Ok(Attempt::judge(Trained::verify(&mut quick.wire()?, job)?, quick)?.0);
    }
    if quick.is_vast() {
        return Ok(practise(quick, stress, |search| search.wire())?.0);
    }
    let first =
        (loss < DOUBTFUL_LOSS).then(|| practise(quick, stress, |search| search.wire())).transpose()?;
    // Corrected weights know only the clean images, which is no gain in shades once those are stable.
    let is_final = |first: &Attempt| {
        let is_stable = first.trained.report.images.iter().all(ImageReport::stored);
        first.undoes_noise() || (job.targets.have_shades() && is_stable)
    };
    let first = match first {
        Some((first, _)) if is_final(&first) => return Ok(first),
        first => first.map(|(first, _)| first),
    };
    // Every link is needed against noise now, so nothing else is rehearsed.
    let plain =
        Lessons::rehearses(job).then(|| Candidates::new(job, Lessons::plain(job.targets))).transpose()?;
    let thorough = Search {
        candidates: plain.as_ref().unwrap_or(quick.candidates),
        effort: Effort::thorough(),
        ..quick
    };
    let (second, mut draft) = practise(thorough, &mut Vec::new(), |search| search.wire())?;
    let best = first.into_iter().fold(second, |second, first| first.unless_beaten(second, 0.0));
    let varying = varying(job);
    if best.undoes_noise()
        || !(2..=MOST_POLISHED * MODEST_LINKS / quick.links.max(MODEST_LINKS)).contains(&varying.len())
    {
        return Ok(best);
    }
    polish(&mut draft.neurons, &varying, job)?;
    Ok(best.unless_beaten(Attempt::judge(Trained::verify(&mut draft, job)?, thorough)?.0, 0.0))
}
