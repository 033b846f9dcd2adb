//! Recall, recorded for playing back.

use serde::Serialize;
use sparsefield_base::{Bitmap, Pose, Result, Stack};
use sparsefield_core::{Alignment, Match, Network, Options};

use crate::bridge::workers;
use crate::harm::Harm;
use crate::pixels::{Rgba, to_rgba};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Recall {
    /// The cue, then the upright cue if there is a pose, then the state after each sweep.
    frames: Vec<Frame>,
    pose: Option<Pose>,
    status: &'static str,
    negative_of: Option<u32>,
    by_chance: bool,
}

#[derive(Serialize)]
struct Frame {
    pixels: Rgba,
    nearest: Option<Nearest>,
}

#[derive(Serialize)]
struct Nearest {
    picture: usize,
    distance: usize,
    error: f64,
}

impl Recall {
    /// With `align`, it searches for the cue's shift and turn.
    pub fn of(network: &dyn Network, cue: &Bitmap, align: bool) -> Result<Self> {
        Self::record(network, cue, &Options::default().with_align(align.then(Alignment::default)))
    }

    /// Undoes a pose that another network found, and fills in what had left the frame.
    pub fn posed(network: &dyn Network, cue: &Bitmap, pose: Pose) -> Result<Self> {
        let known = pose.undo(&Bitmap::blank(cue.layout()).negative());
        let options = Options::default().with_mask(Stack::from(&known));
        let mut recall = Self::record(network, &pose.undo(cue), &options)?;
        recall.frames.splice(..0, frames(network, &Stack::from(cue))?);
        Ok(Self { pose: Some(pose), ..recall })
    }

    fn record(network: &dyn Network, cue: &Bitmap, options: &Options) -> Result<Self> {
        let trace = network.trace(cue, options, workers())?;
        let result = Stack::from(trace.states.last().expect("a trace starts with its cue"));
        let poses = trace.pose.as_ref().map(std::slice::from_ref);
        let change = network.changes(&Stack::from(cue), options, &result, poses, workers())?[0];
        let states = Stack::collect(cue.layout(), trace.pose.map(|_| cue).into_iter().chain(&trace.states));
        Ok(Self {
            frames: frames(network, &states)?,
            pose: trace.pose,
            status: trace.outcome.status.into(),
            negative_of: if let Match::Negative(image) = trace.outcome.matched { Some(image) } else { None },
            by_chance: change.by_chance,
        })
    }
}

fn frames(network: &dyn Network, states: &Stack) -> Result<Vec<Frame>> {
    let (catalog, originals) = (network.catalog(), network.catalog().originals());
    let frames = states.iter().zip(catalog.nearest(states, workers())?).map(|(state, nearest)| Frame {
        pixels: to_rgba(&state),
        nearest: nearest.map(|nearest| Nearest {
            picture: nearest.image,
            distance: nearest.distance,
            // Without its originals, a model knows only an exact match.
            error: originals.as_ref().map_or(0.0, |all| all.get(nearest.image).mean_squared_error(&state)),
        }),
    });
    Ok(frames.collect())
}

/// For each stored picture, whether it comes back exactly from one damaged copy.
pub fn census(network: &dyn Network, harm: &Harm) -> Result<Vec<bool>> {
    let Some(pictures) = network.catalog().originals() else { return Ok(Vec::new()) };
    let damaged = |index| harm.apply(&pictures.get(index), index);
    let cues = Stack::generate(network.layout(), pictures.len(), "damaging", workers(), damaged)?;
    let recalled = network.recall(&cues, &Options::default(), workers())?;
    Ok(recalled.images.iter().zip(pictures.iter()).map(|(result, picture)| result == picture).collect())
}

/// What each neuron would become if it were the next to be updated.
pub fn next_state(network: &dyn Network, state: &Bitmap) -> Result<Bitmap> {
    let one_sweep = Options::default().with_sweeps(1);
    Ok(network.trace(state, &one_sweep, workers())?.states.swap_remove(1))
}
