//! Finding the shift and rotation of a cue.
//!
//! Candidate poses are undone and recalled as one batch. The right one is that which recall changes
//! least: first on a coarse grid, then by climbing from the best few. Fine-grained images match
//! only within a pixel, so if that finds nothing convincing, every whole-pixel shift is tried.

mod fit;
mod probe;

use sparsefield_base::{Bitmap, Pose, Result, Stack, Workers};

use self::fit::Fit;
use self::probe::{Poses, Probe};
use crate::engine::Engine;
use crate::isa::InstructionSet;
use crate::options::{Alignment, Options};

/// Sweeps for a candidate: enough for the right pose to reach its image.
const SWEEPS: u32 = 8;
/// Sweeps for the best one, if those are not.
const PATIENT_SWEEPS: u32 = 64;
/// Sweeps for a candidate on the fine grid. The first is mostly enough for the right pose to stand
/// out, and the second is tried if not.
const FINE_GRID_SWEEPS: [u32; 2] = [1, 4];
/// A pose of a coarse grid is climbed from if it has this share of the best one's correlation.
const PROMISING: f64 = 0.6;
/// A climb can turn a pose by 0.7 to 0.8 of its grid's spacing. Past this, it may have further to go.
const STRETCHED: f64 = 0.6;
/// The angles of the fine grid that are tried before looking whether a pose stands out.
const ANGLES_AT_ONCE: usize = 4;

/// Returns the cue upright, with the pixels that are unknown or had left the frame filled in, and
/// the pose that it was in.
pub(crate) fn align(
    engine: &dyn Engine,
    cue: &Bitmap,
    known: &Bitmap,
    range: Alignment,
    isa: InstructionSet,
    workers: Workers,
) -> Result<(Bitmap, Pose)> {
    let probe = Probe { engine, cue: cue.combine(known, |cue, known| cue & known), known, isa, workers };
    let side = cue.size().width().max(cue.size().height());
    let pose = Search { probe, range, side }.best()?.pose;
    let (upright, known, options) = (pose.undo(cue), pose.undo(known), Options::default().with_isa(isa));
    Ok((engine.fill(&Stack::from(&upright), &Stack::from(&known), &options, workers)?.get(0), pose))
}

/// The distance between the poses of a grid.
#[derive(Clone, Copy)]
struct Spacing {
    pixels: i32,
    degrees: f64,
}

struct Search<'a> {
    probe: Probe<'a>,
    range: Alignment,
    side: usize,
}

impl Search<'_> {
    fn best(&self) -> Result<Fit> {
        // The shapes in a picture mostly grow with it, and so does the first grid.
        let relative = (self.side as i32 / 32).max(1);
        let mut best =
            self.coarse(Spacing { pixels: relative, degrees: self.turning(1.4 * f64::from(relative)) })?;
        if relative > 4 && !best.is_convincing() {
            best =
                Fit::best([best, self.coarse(Spacing { pixels: 4, degrees: self.turning(5.6).max(2.8) })?]);
        }
        for sweeps in FINE_GRID_SWEEPS {
            if !best.is_convincing() {
                best = Fit::best([best, self.fine(sweeps)?]);
            }
        }
        Ok(best)
    }

    /// The rotation that moves the rim of the image by this many pixels.
    fn turning(&self, pixels: f64) -> f64 {
        (2.0 * pixels / self.side as f64).to_degrees()
    }

    fn coarse(&self, spacing: Spacing) -> Result<Fit> {
        let (shifts, angles) = self.grid(spacing);
        let leaders = Fit::leaders(self.probe.recall(Poses { shifts: &shifts, angles: &angles }, SWEEPS)?);
        let least = PROMISING * leaders[0].correlation;
        let promising =
            leaders.into_iter().enumerate().filter(|(rank, fit)| *rank == 0 || fit.correlation > least);
        Ok(Fit::best(promising.map(|(_, fit)| self.climb(fit, spacing)).collect::<Result<Vec<_>>>()?))
    }

    /// Works outwards from upright, and stops early at a pose that stands out and then convinces.
    fn fine(&self, sweeps: u32) -> Result<Fit> {
        let spacing = Spacing { pixels: 1, degrees: self.turning(2.0).max(1.0) };
        let ((shifts, angles), mut leaders) = (self.grid(spacing), Vec::new());
        for latest in angles.chunks(ANGLES_AT_ONCE) {
            // Few of these have arrived anywhere yet, so only their correlation counts.
            let found = self.probe.recall(Poses { shifts: &shifts, angles: latest }, sweeps)?;
            leaders.extend(found.into_iter().map(Fit::restless));
            leaders.sort_by(Fit::order);
            let (best, worst) = (&leaders[0], &leaders[leaders.len() - 1]);
            if latest.contains(&best.pose.degrees) && best.correlation > 2.0 * worst.correlation {
                let climbed = self.climb(best.clone(), spacing)?;
                if climbed.is_convincing() {
                    return Ok(climbed);
                }
            }
        }
        self.climb(Fit::best(leaders), spacing)
    }

    /// The whole range, with the smaller angles first.
    fn grid(&self, spacing: Spacing) -> (Vec<(i32, i32)>, Vec<f64>) {
        let (most, reach) = (self.range.max_rotate, self.range.max_shift as i32);
        let turns = (most / spacing.degrees).ceil();
        let angles =
            (1..=turns as i32).flat_map(|turn| [-turn, turn]).map(|turn| most * f64::from(turn) / turns);
        (
            self.shifts_around(Pose::default(), reach, spacing.pixels),
            [0.0].into_iter().chain(angles).collect(),
        )
    }

    /// The shifts in range that are about `reach` or less from that of a pose.
    fn shifts_around(&self, Pose { dx, dy, .. }: Pose, reach: i32, stride: i32) -> Vec<(i32, i32)> {
        let (most, steps) = (self.range.max_shift as i32, (reach + stride / 2) / stride);
        let [across, down] = [dx, dy].map(|centre| {
            let mut places =
                Vec::from_iter((-steps..=steps).map(|step| (centre + step * stride).clamp(-most, most)));
            places.dedup();
            places
        });
        down.iter().flat_map(|&dy| across.iter().map(move |&dx| (dx, dy))).collect()
    }

    /// Improves a pose of a grid with ever smaller steps, until they move the rim by half a pixel.
    /// Once recall has come to rest, that state is what the cue is fitted to.
    fn climb(&self, mut fit: Fit, spacing: Spacing) -> Result<Fit> {
        let (mut reach, mut turn, most) =
            (spacing.pixels / 2 + 1, spacing.degrees / 2.0, self.range.max_rotate);
        let start = fit.pose.degrees;
        loop {
            let stride = (reach + 2) / 3;
            let angles = [-turn, 0.0, turn]
                .map(|turn| ((fit.pose.degrees + turn).clamp(-most, most) * 100.0).round() / 100.0);
            let poses = Poses { shifts: &self.shifts_around(fit.pose, reach, stride), angles: &angles };
            fit = match &fit.rest {
                Some(rest) => self.probe.overlay(rest, poses)?,
                None => Fit::best(self.probe.recall(poses, SWEEPS)?),
            };
            if stride == 1 && turn <= self.turning(0.5) {
                break;
            }
            (reach, turn) = (stride, turn / 2.5);
        }
        if fit.rest.is_some() {
            let is_stretched = (fit.pose.degrees - start).abs() > STRETCHED * spacing.degrees;
            return if is_stretched { self.climb(fit, spacing) } else { Ok(fit) };
        }
        // Near capacity, even the right pose takes longer to come to rest.
        let Pose { dx, dy, degrees } = fit.pose;
        let patient = self.probe.recall(Poses { shifts: &[(dx, dy)], angles: &[degrees] }, PATIENT_SWEEPS)?;
        Ok(Fit::best([fit].into_iter().chain(patient)))
    }
}
