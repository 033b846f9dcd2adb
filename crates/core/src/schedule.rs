//! Sharing a batch among the kernels and the threads.

use sparsefield_base::{Result, Stack, Workers};

use crate::kernel::batch;
use crate::{Model, Network, Options, Outcome, Update, dynamics};

/// A bit-sliced sweep costs the same however few of its lanes are in use. Below this many cues,
/// sweeping each on its own is faster.
fn fewest_for_a_batch(update: Update, links: usize) -> usize {
    match update {
        Update::Sync => 7 + 32 / links.max(7),
        Update::Async => 2,
    }
}

pub(crate) fn settle(
    model: &Model,
    cues: &Stack,
    options: &Options,
    workers: Workers,
    images: &mut [u8],
) -> Result<Vec<Outcome>> {
    if options.temperature > 0.0 || cues.len() < fewest_for_a_batch(options.update, model.topology().links())
    {
        let outcomes = dynamics::settle_each(model, cues, options, workers, images);
        model.plans.note_single_recall();
        return outcomes;
    }
    let stride = model.size().bytes();
    let lanes = batch::lanes(cues.len().div_ceil(workers.threads()), options.level);
    let batches = cues.bytes().chunks(lanes * stride).zip(images.chunks_mut(lanes * stride));
    let ended = workers.map("recalling", batches, |(cues, images)| {
        let mut outcomes = batch::settle(model, cues, options, workers, images)?;
        for (outcome, image) in outcomes.iter_mut().zip(images.chunks(stride)) {
            outcome.iter_mut().for_each(|outcome| outcome.matched = model.catalog().recognise(image));
        }
        Ok(outcomes)
    })?;

    // The slow cues that the batches gave up on start again together.
    let mut outcomes = ended.concat();
    let stragglers: Vec<_> = (0..cues.len()).filter(|&cue| outcomes[cue].is_none()).collect();
    if !stragglers.is_empty() {
        let again = Stack::collect(model.size(), stragglers.iter().map(|&cue| cues.get(cue)));
        let mut results = vec![0; again.bytes().len()];
        let ended = settle(model, &again, options, workers, &mut results)?;
        for ((cue, outcome), result) in stragglers.into_iter().zip(ended).zip(results.chunks(stride)) {
            outcomes[cue] = Some(outcome);
            images[cue * stride..][..stride].copy_from_slice(result);
        }
    }
    Ok(outcomes.into_iter().flatten().collect())
}
