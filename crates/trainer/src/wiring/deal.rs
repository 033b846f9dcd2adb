//! From links between classes to links between pixels.

use sparsefield_base::Random;

use super::Pick;
use super::classes::Classes;
use crate::draft::{Link, Neuron};
use crate::lessons::Lessons;

/// The pixels of a class that are on offer at any one time.
const WINDOW: usize = 64;

/// Gives each neuron, in order, a distinct pixel for each of its picks.
///
/// Pixels come from a window that slides once over the class. So all get about as many listeners,
/// and consecutive neurons share sources, which the batch kernel then finds in the cache.
pub(super) fn deal<'a>(
    picks: impl Iterator<Item = &'a [Pick]> + Clone,
    classes: &Classes,
    lessons: &Lessons,
    random: &mut Random,
) -> Vec<Neuron> {
    let mut demand = vec![0; classes.count()];
    picks.clone().flatten().for_each(|pick| demand[pick.class as usize] += 1);
    let mut dealt = vec![0; classes.count()];
    let neuron = |(own, picks): (u32, &[Pick])| {
        let mut links: Vec<Link> = Vec::with_capacity(picks.len());
        for pick in picks {
            let (class, members) = (pick.class as usize, &classes.members[pick.class as usize]);
            let (start, window) = (
                dealt[class] * members.len() / demand[class],
                WINDOW.max(2 * picks.len()).min(members.len()),
            );
            dealt[class] += 1;
            let mut offers =
                std::iter::repeat_with(|| members[(start + random.below(window)) % members.len()]);
            let source =
                offers.find(|&source| source != own && links.iter().all(|link| link.source != source));
            let source = source.expect("the offers never end");
            links.push(Link {
                source,
                weight: pick.sign * Classes::polarity(lessons, own) * Classes::polarity(lessons, source),
            });
        }
        Neuron { links, bias: 0 }
    };
    (0..).zip(picks).map(neuron).collect()
}
