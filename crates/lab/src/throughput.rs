//! How fast a model recalls.

use std::time::{Duration, Instant};

use serde::Serialize;
use sparsefield_base::{Result, Stack, Workers, require_within};
use sparsefield_core::{Model, Network, Options};

use crate::random_patterns;

/// The speed of recall at one batch size.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Throughput {
    /// Cues in each call.
    pub batch: usize,
    /// Cues in a pass.
    pub cues: usize,
    /// Packed cue in to packed image out, in the fastest pass.
    pub recalls_per_second: f64,
    /// Recalls × sweeps × links. Links that a sweep could skip are counted as evaluated.
    pub link_evaluations_per_second: f64,
    /// The mean number of sweeps.
    pub sweeps: f64,
    /// The CRC-32 of all the packed results, to compare them with another program's.
    pub checksum: u32,
}

/// States in which the model comes to rest from random starts. They stand in for the images of a
/// bare model.
pub fn attractors(model: &Model, workers: Workers) -> Result<Stack<'static>> {
    Ok(model.recall(&random_patterns(model.layout(), 16, 0, workers)?, &Options::default(), workers)?.images)
}

/// Recalls `cues`, `batch` to a call, again and again for about `duration`.
pub fn measure_throughput(
    model: &Model,
    cues: &Stack,
    batch: usize,
    options: &Options,
    duration: Duration,
    workers: Workers,
) -> Result<Throughput> {
    require_within("batch", batch, 1..=cues.len())?;
    model.prepare(workers)?;
    let (layout, start) = (cues.layout(), Instant::now());
    let mut images = vec![0; cues.bytes().len()];
    let (mut fastest, mut sweeps, mut passes) = (f64::INFINITY, 0, 0);
    while passes < 3 || start.elapsed() < duration {
        let pass = Instant::now();
        sweeps = 0;
        for (cues, images) in
            cues.bytes().chunks(batch * layout.bytes()).zip(images.chunks_mut(batch * layout.bytes()))
        {
            let (outcomes, _) =
                model.recall_into(&Stack::from_bytes(layout, cues)?, options, workers, images)?;
            sweeps += outcomes.iter().map(|outcome| u64::from(outcome.sweeps)).sum::<u64>();
        }
        fastest = fastest.min(pass.elapsed().as_secs_f64());
        passes += 1;
    }
    Ok(Throughput {
        batch,
        cues: cues.len(),
        recalls_per_second: cues.len() as f64 / fastest,
        link_evaluations_per_second: sweeps as f64 * model.weights().len() as f64 / fastest,
        sweeps: sweeps as f64 / cues.len() as f64,
        checksum: crc32fast::hash(&images),
    })
}
