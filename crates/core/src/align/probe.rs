//! Trying a cue in many poses at once.

use fearless_simd::dispatch;
use sparsefield_base::{Bitmap, Pose, Result, Stack, Workers, zeros};

use super::fit::Fit;
use crate::catalog::Catalog;
use crate::engine::Engine;
use crate::isa::{InstructionSet, Width, simd};
use crate::kernel::rearrange::gather;
use crate::likeness::Likeness;
use crate::mask;
use crate::options::Options;
use crate::outcome::Status;

/// The pixels of candidates to recall at once, unless those are too few to fill a vector.
const BATCH_PIXELS: usize = 1024 * 128 * 128;

/// Every combination of a shift and an angle.
#[derive(Clone, Copy)]
pub(super) struct Poses<'a> {
    pub shifts: &'a [(i32, i32)],
    pub angles: &'a [f64],
}

impl Poses<'_> {
    fn iter(self) -> impl Iterator<Item = Pose> {
        let at = move |&degrees: &f64| self.shifts.iter().map(move |&(dx, dy)| Pose { dx, dy, degrees });
        self.angles.iter().flat_map(at)
    }
}

pub(super) struct Probe<'a> {
    pub engine: &'a dyn Engine,
    /// Light where it is not known.
    pub cue: Bitmap,
    pub known: &'a Bitmap,
    pub isa: InstructionSet,
    pub workers: Workers<'a>,
}

impl Probe<'_> {
    /// Undoes and recalls each pose. Gives the leaders of each batch.
    pub fn recall(&self, poses: Poses, sweeps: u32) -> Result<Vec<Fit>> {
        let layout = self.cue.layout();
        let (batch, mut fits) = ((BATCH_PIXELS / layout.neurons()).max(Width::Narrow.lanes()), Vec::new());
        for shifts in poses.shifts.chunks(batch) {
            let shifted = Stack::collect(layout, shifts.iter().flat_map(|&shift| self.shifted_back(shift)));
            let batches = self.workers.map("", poses.angles.chunks(batch / shifts.len()), |angles| {
                self.recall_batch(&shifted, Poses { shifts, angles }, sweeps)
            })?;
            fits.extend(batches.into_iter().flatten());
        }
        Ok(fits)
    }

    /// In `shifted`, the cue and the extent of what is known move together, as alternate images.
    fn recall_batch(&self, shifted: &Stack, poses: Poses, sweeps: u32) -> Result<Vec<Fit>> {
        let (layout, stride) = (self.cue.layout(), self.cue.bytes().len());
        let width = Width::holding(shifted.len());
        let mut turned = zeros(poses.angles.len() * shifted.bytes().len())?;
        for (&degrees, turned) in poses.angles.iter().zip(turned.chunks_mut(shifted.bytes().len())) {
            gather(shifted, Pose::landings(layout, degrees), width, self.isa, turned)?;
        }
        let pairs = turned.chunks(2 * stride).map(|pair| pair.split_at(stride));
        let (filler, mut cues) = (mask::filler(layout), Vec::new());
        for (cue, known) in pairs.clone() {
            cues.extend(
                cue.iter().zip(known).zip(filler.bytes()).map(|((cue, known), noise)| cue | noise & !known),
            );
        }
        let (options, mut results) =
            (Options { sweeps, isa: self.isa, ..Options::default() }, zeros(cues.len())?);
        let (cues, alone) = (Stack::from_bytes(layout, cues)?, self.workers.alone());
        let outcomes = self.engine.settle(&cues, &options, &Catalog::default(), alone, &mut results)?;
        let fits = poses.iter().zip(pairs).zip(results.chunks(stride).zip(outcomes));
        let fits = fits.map(|((pose, (cue, known)), (result, outcome))| {
            let likeness = dispatch!(simd(self.isa), _ => Likeness::of(cue, result, known));
            Fit::new(pose, (outcome.status == Status::Settled).then_some(result), likeness)
        });
        let leaders = Fit::leaders(fits.collect()).into_iter();
        Ok(leaders.map(|fit| fit.map(|rest| Bitmap::from_bytes(layout, rest))).collect())
    }

    /// The pose in which a state that recall has reached is most like the cue. It takes no sweep.
    pub fn overlay(&self, rest: &Bitmap, poses: Poses) -> Result<Fit> {
        let whole = Bitmap::blank(rest.size()).negative();
        let turned = self.workers.map("", poses.angles.iter(), |&degrees| {
            let turn = Pose { degrees, ..Pose::default() };
            Ok((degrees, turn.apply(rest), turn.apply(&whole).spread(rest.layout())))
        })?;
        let fits = self.workers.map("", poses.shifts.iter(), |&(dx, dy)| {
            let [cue, known] = self.shifted_back((dx, dy));
            Ok(Fit::best(turned.iter().map(|&(degrees, ref turned, ref frame)| {
                let [cue, known] = [&cue, &known].map(|image| image.combine(frame, |a, b| a & b));
                let likeness =
                    dispatch!(simd(self.isa), _ => Likeness::of(cue.bytes(), turned.bytes(), known.bytes()));
                Fit::new(Pose { dx, dy, degrees }, Some(()), likeness)
            })))
        })?;
        Ok(Fit::best(fits).map(|()| rest.clone()))
    }

    fn shifted_back(&self, (dx, dy): (i32, i32)) -> [Bitmap; 2] {
        [&self.cue, self.known].map(|image| image.shifted(-dx as isize, -dy as isize))
    }
}
