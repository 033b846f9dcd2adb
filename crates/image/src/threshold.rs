//! From grey to dark and light, whatever the contrast.

use sparsefield_base::{Result, Workers};

use crate::greys::{WHITE, extremes};
use crate::region::{Region, View};

const BINS: usize = 256;
/// Tones closer than this share of the lightest may be only the grain of the paper.
const FAINT: f64 = 0.03;
/// The share of the variance that lies between two clear groups. For noise it is 0.64 to 0.8.
const CLEAR: f64 = 0.81;

/// The first grey that counts as light, and whether there are more than two. Only the known pixels count.
pub(crate) fn first_light_grey(greys: &[u16], view: View, workers: Workers) -> Result<(u32, bool)> {
    let tones = Tones::of(greys, view, Region::NONE);
    let has_many = matches!(tones, Tones::Many(_));
    Ok((first_light(tones, greys, view, workers)?, has_many))
}

fn first_light(tones: Tones, greys: &[u16], view: View, workers: Workers) -> Result<u32> {
    let split = match tones {
        Tones::Two(split) => return Ok(split.first_light),
        Tones::Many(split) if !split.is_faint || split.explained >= CLEAR => split,
        _ => return Ok(WHITE.div_ceil(2)),
    };
    // A black dot can outweigh a whole drawing in pencil. So if the split sets only a local mark
    // apart, and the rest clearly shows something larger, the rest decides.
    workers.heartbeat()?;
    let mark = split.lesser_side(greys, view);
    if mark.is_local(view)
        && let Tones::Two(rest) | Tones::Many(rest) = Tones::of(greys, view, mark.grown())
        && (!rest.is_faint && rest.is_well_apart)
        && workers.heartbeat().map(|()| rest.lesser_side(greys, view).tiles() > 2 * mark.tiles())?
    {
        return Ok(rest.first_light);
    }
    Ok(split.first_light)
}

enum Tones {
    One,
    /// However close they are, they are kept apart.
    Two(Split),
    Many(Split),
}

#[derive(Clone, Copy, Default)]
struct Split {
    first_light: u32,
    dark_is_lesser: bool,
    is_faint: bool,
    /// The share of the variance that lies between the sides.
    explained: f64,
    /// Whether the sides would be clear groups if they were equally large.
    is_well_apart: bool,
}

impl Tones {
    fn of(greys: &[u16], view: View, skipped: Region) -> Self {
        let runs = || view.outside(skipped).map(|run| &greys[run]);
        let (darkest, lightest) = extremes(runs());
        if darkest >= lightest {
            return Self::One;
        }
        let is_faint = |gap: f64| gap < FAINT * f64::from(lightest);
        let count = |run: &[u16], tone| {
            // Sums as narrow as the greys fill a vector best.
            let part =
                |part: &[u16]| usize::from(part.iter().map(|&grey| u16::from(grey == tone)).sum::<u16>());
            run.chunks(u16::MAX.into()).map(part).sum::<usize>()
        };
        let two_tones = runs().try_fold((0, 0), |(dark, light), run| {
            let (more_dark, more_light) = (count(run, darkest), count(run, lightest));
            (more_dark + more_light == run.len()).then_some((dark + more_dark, light + more_light))
        });
        if let Some((dark, light)) = two_tones {
            return Self::Two(Split {
                first_light: darkest.midpoint(lightest) as u32 + 1,
                dark_is_lesser: dark < light,
                is_faint: is_faint((lightest - darkest).into()),
                explained: 1.0,
                is_well_apart: true,
            });
        }
        let bin_width = u32::from(lightest - darkest) / BINS as u32 + 1;
        let mut histogram = [0u32; BINS];
        runs().flatten().for_each(|&grey| histogram[(u32::from(grey - darkest) / bin_width) as usize] += 1);
        let (first_light_bin, dark_share, gap, explained) = otsu(histogram.map(f64::from));
        let evened = explained / (4.0 * dark_share * (1.0 - dark_share));
        Self::Many(Split {
            first_light: u32::from(darkest) + first_light_bin * bin_width,
            dark_is_lesser: dark_share < 0.5,
            is_faint: is_faint(gap * f64::from(bin_width)),
            explained,
            is_well_apart: evened >= CLEAR * (evened + 1.0 - explained),
        })
    }
}

impl Split {
    /// Where the side with fewer pixels lies.
    fn lesser_side(self, greys: &[u16], view: View) -> Region {
        let is_lesser = |&grey: &u16| (u32::from(grey) < self.first_light) == self.dark_is_lesser;
        view.region(|run| greys[run].iter().fold(false, |found, grey| found | is_lesser(grey)))
    }
}

/// The split that explains the most variance: its first light bin, the share of the pixels that
/// are dark, the gap between the mean bins of the sides, and the share of the variance explained.
fn otsu(histogram: [f64; BINS]) -> (u32, f64, f64, f64) {
    let moment =
        |power| (0..).zip(histogram).map(|(bin, count)| f64::from(bin).powi(power) * count).sum::<f64>();
    let (count, sum) = (moment(0), moment(1));
    let variance = count * moment(2) - sum * sum;
    let (mut dark_count, mut dark_sum, mut best) = (0.0, 0.0, (0, 0.0, 0.0, 0.0));
    for (bin, in_bin) in (0..).zip(&histogram[..BINS - 1]) {
        dark_count += in_bin;
        dark_sum += f64::from(bin) * in_bin;
        let gap = (sum - dark_sum) / (count - dark_count) - dark_sum / dark_count;
        let explained = dark_count * (count - dark_count) * gap * gap / variance;
        if explained > best.3 {
            best = (bin + 1, dark_count / count, gap, explained);
        }
    }
    best
}
