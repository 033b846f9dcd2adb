//! One result, with names in place of indices.

use std::fmt;

use sparsefield_base::{Bitmap, Pose, Result, Stack, Workers};
use sparsefield_core::{Closeness, Network, Options, Outcome, Status};

/// What came back from one cue, and how near it came.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Recollection {
    /// The final state.
    pub image: Bitmap,
    /// Why the recall ended.
    pub status: Status,
    /// The sweeps that ran, including a last one that changed nothing.
    pub sweeps: u32,
    /// The stored image that the result equals.
    pub matches: Option<String>,
    /// The stored image whose negative it equals.
    pub negative_of: Option<String>,
    /// The stored image that is nearest to it. A bare model knows this only for an exact match.
    pub nearest: Option<String>,
    /// The pixels in which it differs from that image.
    pub distance: Option<usize>,
    /// The pixels in which it differs from the cue, once that is upright, leaving out masked ones.
    pub changed: usize,
    /// Whether the cue is no closer to it than chance, as pure noise is.
    pub by_chance: bool,
    /// The pose in which the cue was found, if alignment was asked for.
    pub pose: Option<Pose>,
}

impl Recollection {
    /// Recalls each cue in any network, and measures how near it came.
    pub fn of(network: &dyn Network, cues: &Stack, options: &Options, workers: Workers) -> Result<Vec<Self>> {
        let (catalog, recalled) = (network.catalog(), network.recall(cues, options, workers)?);
        let describe = |(index, Closeness { nearest, change, .. })| {
            let Outcome { status, sweeps, matched, .. } = recalled.outcomes[index];
            Self {
                image: recalled.images.get(index),
                status,
                sweeps,
                matches: catalog.image_name(matched).map(Into::into),
                negative_of: catalog.negative_name(matched).map(Into::into),
                nearest: nearest.map(|nearest| catalog.names()[nearest.image].clone()),
                distance: nearest.map(|nearest| nearest.distance),
                changed: change.pixels,
                by_chance: change.by_chance,
                pose: recalled.poses.as_ref().map(|poses| poses[index]),
            }
        };
        Ok(network
            .closeness(cues, options, &recalled, workers)?
            .into_iter()
            .enumerate()
            .map(describe)
            .collect())
    }
}

/// The image's name, "negative of" it, or "no match".
impl fmt::Display for Recollection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.matches, &self.negative_of) {
            (Some(name), _) => f.write_str(name),
            (_, Some(name)) => write!(f, "negative of {name}"),
            _ => f.write_str("no match"),
        }
    }
}
