//! Where a network ends up from random starts.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use serde::Serialize;
use sparsefield_base::{Bitmap, Purpose, Random, Result, Stack, Workers, require, require_within};
use sparsefield_core::{Match, Network, Options, Origin, Status};

use crate::evaluate::batch_of;
use crate::interval;
use crate::rule::rule_of;

/// The numbers of images that a mixture may have.
const MIXED: [usize; 3] = [3, 5, 7];
/// Crosstalk from the other images may move this share of a mixture's neurons.
const MIXTURE_TOLERANCE: f64 = 0.05;

/// A kind of ending.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, strum::Display, strum::VariantArray)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Attractor {
    /// A fixed point that is a stored image.
    Stored,
    /// One that is the negative of a stored image.
    Negative,
    /// One within 5% of the majority of the three, five or seven images or negatives that it overlaps
    /// most, and nearer to that than to any one of them.
    Mixture,
    /// Any other fixed point.
    Spurious,
    /// A cycle.
    Cycle,
    /// None was reached before the sweeps ran out.
    Capped,
}

/// The starts that ended in one kind of attractor.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Basin {
    /// The kind.
    pub attractor: Attractor,
    /// Their share of all starts.
    pub share: f64,
    /// The lower end of its 95% interval.
    pub share_low: f64,
    /// The upper end.
    pub share_high: f64,
    /// Their number.
    pub starts: usize,
    /// The different states that they ended in. Each phase of a cycle counts.
    pub distinct: usize,
    /// The rule that made the network's weights, if that is known.
    pub rule: Option<String>,
    /// Whether it is `sparse` or `dense`.
    pub network: &'static str,
}

/// How to take a census of attractors.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Census<'a> {
    /// The number of random states to start from. Each neuron is a fair coin.
    pub starts: usize,
    /// How to recall. Its seed also seeds the starts.
    pub options: Options<'a>,
}

impl Default for Census<'_> {
    fn default() -> Self {
        Self { starts: 1000, options: Options::default() }
    }
}

impl<'a> Census<'a> {
    sparsefield_base::setters! {
        with_starts => starts: usize;
        with_options => options: Options<'a>;
    }

    /// Gives a row for each kind of attractor. Mixtures are told by the originals, so a model
    /// without them is refused.
    pub fn run(&self, network: &dyn Network, workers: Workers) -> Result<Vec<Basin>> {
        require_within("starts", self.starts, 1..=1_000_000)?;
        require(self.options.temperature == 0.0, "temperature", || "nothing settles above zero".into())?;
        let (layout, catalog) = (network.layout(), network.catalog());
        let images = Vec::from_iter(catalog.require_originals()?.iter());
        let mut endings = Vec::with_capacity(self.starts);
        for first in (0..self.starts).step_by(batch_of(layout)) {
            workers.report("counting", first, self.starts)?;
            // Not the stream of random patterns, which may be the very images that are stored.
            let start = |index| {
                Bitmap::random(layout, 0.5, &mut Random::new(self.options.seed, Purpose::Damage, index))
            };
            let starts = Stack::collect(layout, (first..self.starts).take(batch_of(layout)).map(start));
            let recalled = network.recall(&starts, &self.options.clone().with_first_cue(first), workers)?;
            endings.extend(workers.map(
                "",
                recalled.images.iter().zip(&recalled.outcomes),
                |(state, outcome)| {
                    let attractor = match (outcome.status, outcome.matched) {
                        (Status::Cycle, _) => Attractor::Cycle,
                        (Status::Capped, _) => Attractor::Capped,
                        (_, Match::Image(_)) => Attractor::Stored,
                        (_, Match::Negative(_)) => Attractor::Negative,
                        _ if is_mixture(&state, &images) => Attractor::Mixture,
                        _ => Attractor::Spurious,
                    };
                    let mut hasher = DefaultHasher::new();
                    state.hash(&mut hasher);
                    Ok((attractor, hasher.finish()))
                },
            )?);
        }
        let kind = if matches!(network.origin(), Origin::Dense(_)) { "dense" } else { "sparse" };
        let basin = |&attractor: &Attractor| {
            let own = Vec::from_iter(endings.iter().filter(|ending| ending.0 == attractor));
            let (starts, distinct) = (own.len(), HashSet::<_>::from_iter(own).len());
            let (share_low, share_high) = interval::of_share(starts, self.starts);
            let share = starts as f64 / self.starts as f64;
            Basin {
                attractor,
                share,
                share_low,
                share_high,
                starts,
                distinct,
                rule: rule_of(network),
                network: kind,
            }
        };
        Ok(<Attractor as strum::VariantArray>::VARIANTS.iter().map(basin).collect())
    }
}

fn is_mixture(state: &Bitmap, images: &[Bitmap]) -> bool {
    let neurons = state.layout().neurons();
    let mut nearest = Vec::from_iter(images.iter().map(|image| {
        let distance = image.distance(state);
        (distance.min(neurons - distance), if 2 * distance <= neurons { 1 } else { -1 }, image)
    }));
    nearest.sort_by_key(|&(distance, ..)| distance);
    let mut votes = vec![0; neurons];
    (1..=MIXED[2]).zip(&nearest).any(|(count, &(_, sign, image))| {
        votes.iter_mut().zip(image.spins()).for_each(|(votes, spin)| *votes += sign * spin);
        MIXED.contains(&count) && {
            let apart =
                Bitmap::from_pixels(state.layout(), votes.iter().map(|&votes| votes > 0)).distance(state);
            apart < nearest[0].0 && apart as f64 <= MIXTURE_TOLERANCE * neurons as f64
        }
    })
}

#[cfg(test)]
mod tests {
    use sparsefield_base::Size;

    use super::*;

    #[test]
    fn a_majority_of_three_is_a_mixture_and_a_damaged_image_is_not() {
        let patterns = crate::random_patterns(Size::new(32, 32).unwrap(), 7, 0, Workers::SERIAL).unwrap();
        let images = Vec::from_iter(patterns.iter().take(6));
        let vote = |neuron| images[1].spin(neuron) - images[3].spin(neuron) + images[4].spin(neuron) > 0;
        let mixture = Bitmap::from_pixels(patterns.layout(), (0..1024).map(vote));
        let damaged = |state: &Bitmap, flip| state.flipped(flip, &mut Random::new(0, Purpose::Damage, 0));
        assert!(is_mixture(&mixture, &images) && is_mixture(&damaged(&mixture, 0.02), &images));
        for other in [damaged(&mixture, 0.15), damaged(&images[0], 0.02), patterns.get(6)] {
            assert!(!is_mixture(&other, &images));
        }
    }
}
