//! Learned wiring for a changed set of images, from the links that are there.

use sparsefield_base::{Bitmap, Result, Stack};
use sparsefield_core::{Lookup, Model, Network, Options};

use crate::draft::Draft;
use crate::job::Job;
use crate::layers::in_layers;
use crate::learned;
use crate::lessons::Lessons;
use crate::practice::{Attempt, practise};
use crate::trained::Trained;
use crate::tuning::*;
use crate::wiring::{Candidates, Effort, Search, Trouble};

/// Keeps as many of the model's links as it can without recalling worse than fresh training would.
pub(crate) fn relearn(model: &Model, removed: &Stack, job: Job) -> Result<Trained> {
    in_layers(job, Some(model), |job, core| {
        let removed = removed
            .iter()
            .map(|image| job.targets.planes.cut(&image))
            .filter(|image| !job.targets.images.contains(image));
        relearn_core(core.unwrap_or(model), &Stack::collect(job.targets.layout, removed), job)
    })
}

fn relearn_core(model: &Model, removed: &Stack, job: Job) -> Result<Trained> {
    let lessons = Lessons::for_job(job)?;
    let candidates =
        Candidates::new(job, if removed.is_empty() { lessons } else { lessons.forgetting(removed, job)? })?;
    let with_memories = |attempt: Attempt| {
        Ok(Attempt { want: attempt.want + remembered(&attempt.trained.model, removed, job)?, ..attempt })
    };
    let edit = |links, loyalty| {
        let search = Search {
            effort: Effort { loyalty, ..Effort::quick() },
            ..Search::quick(job, &candidates, links)
        };
        let start = |search: Search| {
            let mut draft = Draft::of(model);
            search.revise(&mut draft.neurons, (0..job.neurons()).map(|own| (own, Trouble::default())), 0)?;
            Ok(draft)
        };
        with_memories(practise(search, &mut Vec::new(), start)?.0)
    };
    let links = model.topology().links();
    let first = edit(links, EDITING_LOYALTY[0])?;
    if first.want <= EDITING_TOLERANCE {
        return Ok(first.trained);
    }
    // Only fresh training can tell how well these images can be stored, and with how many links.
    let fresh = with_memories(learned::attempt(job)?)?;
    let (needed, bearable) = (links.max(fresh.trained.report.links), fresh.want + EDITING_TOLERANCE);
    if first.want <= bearable {
        return Ok(first.trained);
    }
    for loyalty in EDITING_LOYALTY.into_iter().skip(usize::from(needed == links)) {
        let edited = edit(needed, loyalty)?;
        if edited.want <= bearable {
            return Ok(edited.trained);
        }
    }
    Ok(fresh.trained)
}

/// The share of the removed images that still come back, or nearly.
fn remembered(model: &Model, removed: &Stack, job: Job) -> Result<f64> {
    let results = model.recall(removed, &Options::default(), job.workers)?.images;
    let lookup = Lookup::new(&job.targets.images);
    let comes_back = |(image, result): &(Bitmap, Bitmap)| {
        let nearest = lookup.find(result, None, false).unwrap_or(0);
        2 * result.distance(image) < result.distance(&job.targets.images[nearest])
    };
    Ok(removed.iter().zip(results.iter()).filter(comes_back).count() as f64 / removed.len().max(1) as f64)
}
