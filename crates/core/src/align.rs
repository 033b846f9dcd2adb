//! Finding the shift and rotation of a cue.
//!
//! Candidate poses are undone and recalled as one batch. The right one is that which recall changes
//! least: first on a coarse grid, then by climbing from the best few. Fine-grained images match
//! only within a pixel, so if that finds nothing convincing, every whole-pixel shift is tried.

use fearless_simd::dispatch;
use sparsefield_base::{Bitmap, Pose, Result, Stack, Workers};
use twox_hash::XxHash3_64;

use crate::catalog::Catalog;
use crate::engine::Engine;
use crate::kernel::rearrange::gather;
use crate::level::{Level, Width, simd};
use crate::likeness::Likeness;
use crate::mask;
use crate::options::{Alignment, Options};
use crate::outcome::Status;
use crate::plan;

/// Sweeps for a candidate: enough for the right pose to reach its image.
const SWEEPS: u32 = 8;
/// Sweeps for the best one, if those are not.
const PATIENT_SWEEPS: u32 = 64;
/// Sweeps for a candidate on the fine grid. The first is mostly enough for the right pose to stand
/// out, and the second is tried if not.
const FINE_GRID_SWEEPS: [u32; 2] = [1, 4];
/// Poses to climb from.
const BEAM: usize = 3;
/// The contrast that leaves no doubt about the pose. The right one has 0.8 at 10% flips.
const CONVINCING: f64 = 0.5;
/// What a correlation counts for if recall has not come to rest.
const RESTLESS: f64 = 0.7;
/// The pixels of candidates to recall at once, unless those are too few to fill a vector.
const BATCH_PIXELS: usize = 1024 * 128 * 128;

/// Returns the cue upright, with the pixels that are unknown or had left the frame filled in, and
/// the pose that it was in.
pub(crate) fn align(
    engine: &dyn Engine,
    cue: &Bitmap,
    known: &Bitmap,
    range: Alignment,
    level: Level,
    workers: Workers,
) -> Result<(Bitmap, Pose)> {
    let search =
        Search { engine, cue: cue.combine(known, |cue, known| cue & known), known, range, level, workers };
    // Grids are measured in pixels at the rim, so they are as fine as each size of image needs.
    let side = cue.size().width().max(cue.size().height());
    let coarse = (side as i32 / 32).clamp(1, 4);
    let mut best = search.refine(search.grid(coarse, f64::from(coarse) * 1.4, SWEEPS)?, coarse)?;
    for sweeps in FINE_GRID_SWEEPS {
        if best.rest.is_some() && best.contrast >= CONVINCING {
            break;
        }
        // Few of these have arrived anywhere yet, so only their correlation counts.
        let fits = search.grid(1, 2.0, sweeps)?.into_iter().map(|fit| Fit { rest: None, ..fit });
        best = std::cmp::min_by(best, search.refine(fits.collect(), 1)?, Fit::order);
    }
    let (upright, known) = (best.pose.undo(cue), best.pose.undo(known));
    Ok((
        engine
            .fill(
                &Stack::from(&upright),
                &Stack::from(&known),
                &Options::default().with_level(level),
                workers,
            )?
            .get(0),
        best.pose,
    ))
}

/// How well the cue fits in one pose.
#[derive(Clone, Copy)]
struct Fit {
    pose: Pose,
    /// A hash of the state in which recall came to rest, if it did.
    rest: Option<u64>,
    /// Between the cue and what recall made of it. A blank result scores zero.
    correlation: f64,
    /// How much darker the cue is where the result is dark than where it is light.
    contrast: f64,
}

impl Fit {
    /// A state that is still changing may merely have kept much of the cue.
    fn merit(&self) -> f64 {
        self.correlation * if self.rest.is_some() { 1.0 } else { RESTLESS }
    }

    /// Best first. Among equals, the smaller movement wins.
    fn order(a: &Self, b: &Self) -> std::cmp::Ordering {
        let movement = |pose: Pose| f64::from(pose.dx.abs() + pose.dy.abs()) + pose.degrees.abs();
        b.merit().total_cmp(&a.merit()).then(movement(a.pose).total_cmp(&movement(b.pose)))
    }
}

struct Search<'a> {
    engine: &'a dyn Engine,
    /// Light where it is not known.
    cue: Bitmap,
    known: &'a Bitmap,
    range: Alignment,
    level: Level,
    workers: Workers<'a>,
}

impl Search<'_> {
    /// The rotation that moves the rim of the image by this many pixels.
    fn degrees(&self, pixels: f64) -> f64 {
        let size = self.cue.size();
        (2.0 * pixels / size.width().max(size.height()) as f64).to_degrees().max(pixels / 2.0)
    }

    /// Tries the whole range, with steps of `shift` and `turn` pixels.
    fn grid(&self, shift: i32, turn: f64, sweeps: u32) -> Result<Vec<Fit>> {
        let (reach, turns) =
            (self.range.max_shift as i32, (self.range.max_rotate / self.degrees(turn)).ceil() as i32);
        let steps = (reach + shift / 2) / shift;
        let along = (-steps..=steps).map(|step| (step * shift).clamp(-reach, reach));
        let shifts: Vec<_> = along.clone().flat_map(|dy| along.clone().map(move |dx| (dx, dy))).collect();
        let angles: Vec<_> = (-turns..=turns)
            .map(|turn| self.range.max_rotate * f64::from(turn) / f64::from(turns.max(1)))
            .collect();
        self.try_poses(&shifts, &angles, sweeps)
    }

    /// Climbs from the best poses that reached different states, with ever smaller steps.
    fn refine(&self, mut fits: Vec<Fit>, spacing: i32) -> Result<Fit> {
        fits.sort_by(Fit::order);
        let mut beam: Vec<Fit> = Vec::new();
        for fit in fits {
            let is_new = beam.iter().all(|other| other.rest != fit.rest);
            if is_new
                && beam.len() < BEAM
                && beam.first().is_none_or(|best| fit.correlation > 0.6 * best.correlation)
            {
                beam.push(fit);
            }
        }
        let reach = self.range.max_shift as i32;
        for best in &mut beam {
            for turn in [0.7 * f64::from(spacing.max(2)), 1.0, 0.4] {
                let (Pose { dx, dy, degrees }, radius) =
                    (best.pose, if turn > 1.0 { spacing / 2 + 1 } else { 1 });
                let around = |centre: i32| (centre - radius).max(-reach)..=(centre + radius).min(reach);
                let shifts: Vec<_> = around(dy).flat_map(|dy| around(dx).map(move |dx| (dx, dy))).collect();
                let angles = [-1.0, 0.0, 1.0].map(|side| {
                    (degrees + side * self.degrees(turn)).clamp(-self.range.max_rotate, self.range.max_rotate)
                });
                let angles = angles.map(|angle| (angle * 100.0).round() / 100.0);
                *best = self
                    .try_poses(&shifts, &angles, SWEEPS)?
                    .into_iter()
                    .fold(*best, |a, b| std::cmp::min_by(a, b, Fit::order));
            }
        }
        let best = beam.into_iter().min_by(Fit::order).expect("every grid has a pose");
        if best.rest.is_some() {
            return Ok(best);
        }
        // Near capacity, even the right pose takes longer to come to rest.
        let Pose { dx, dy, degrees } = best.pose;
        Ok(std::cmp::min_by(best, self.try_poses(&[(dx, dy)], &[degrees], PATIENT_SWEEPS)?[0], Fit::order))
    }

    /// Undoes and recalls every combination of a shift and an angle.
    fn try_poses(&self, shifts: &[(i32, i32)], angles: &[f64], sweeps: u32) -> Result<Vec<Fit>> {
        let layout = self.cue.layout();
        let (filler, batch) =
            (mask::filler(layout), (BATCH_PIXELS / layout.neurons()).max(Width::Narrow.lanes()));
        let options = Options { sweeps, level: self.level, ..Options::default() };
        let mut fits = Vec::new();
        for shifts in shifts.chunks(batch) {
            // The cue and the extent of what is known move together, as alternate images.
            let moved = |&(dx, dy): &(i32, i32)| {
                [&self.cue, self.known].map(|image| image.shifted(-dx as isize, -dy as isize))
            };
            let shifted = Stack::collect(layout, shifts.iter().flat_map(moved));
            let width = plan::width(shifted.len(), layout.neurons(), self.level);
            let batches = self.workers.map("", angles.chunks(batch / shifts.len()), |angles| {
                let turned = |&degrees: &f64| {
                    gather(&shifted, &Pose::landings(layout, degrees).collect::<Vec<_>>(), width, self.level)
                };
                let pairs = Stack::from_bytes(
                    layout,
                    angles.iter().map(turned).collect::<Result<Vec<_>>>()?.concat(),
                )?;
                let pair = |index: usize| (pairs.get(2 * index), pairs.get(2 * index + 1));
                let cues = (0..pairs.len() / 2).map(pair).map(|(cue, known)| cue.over(&filler, &known));
                let cues = Stack::collect(layout, cues);
                let mut results = vec![0; cues.bytes().len()];
                let outcomes = self.engine.settle(
                    &cues,
                    &options,
                    &Catalog::default(),
                    self.workers.alone(),
                    &mut results,
                )?;
                let results = Stack::from_bytes(layout, results)?;
                let poses = angles
                    .iter()
                    .flat_map(|&degrees| shifts.iter().map(move |&(dx, dy)| Pose { dx, dy, degrees }));
                let fit = |(index, pose)| {
                    let ((cue, known), result) = (pair(index), results.get(index));
                    let likeness = dispatch!(simd(self.level), _ => Likeness::of(&cue, &result, &known));
                    let rest = (outcomes[index].status == Status::Settled)
                        .then(|| XxHash3_64::oneshot(result.bytes()));
                    Fit { pose, rest, correlation: likeness.correlation(), contrast: likeness.contrast() }
                };
                Ok(poses.enumerate().map(fit).collect::<Vec<_>>())
            })?;
            fits.extend(batches.concat());
        }
        Ok(fits)
    }
}
