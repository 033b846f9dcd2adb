//! Filling in unknown pixels.
//!
//! An unknown neuron starts silent: it adds nothing to any field. While the known pixels are held,
//! each unknown one takes the sign of what its sources send, or stays silent if that is zero. Biases
//! stay out of it, since they would speak before any evidence had arrived. Ordinary recall follows.

use sparsefield_base::{Bitmap, Layout, Purpose, Random, Result, Stack, Workers};

use crate::engine::Engine;

/// The most `sync` sweeps of filling. It ends sooner at a fixed point or a two-cycle.
pub(crate) const SWEEPS: u32 = 4;

/// Fixed noise for pixels about which nothing is known: it favours no image.
pub(crate) fn filler(layout: Layout) -> Bitmap {
    Bitmap::random(layout, 0.5, &mut Random::new(0, Purpose::Filler, 0))
}

/// Fills one cue at a time, in any network.
pub(crate) fn fill_each(
    engine: &dyn Engine,
    cues: &Stack,
    masks: &Stack,
    workers: Workers,
) -> Result<Stack<'static>> {
    let (layout, filler) = (cues.layout(), filler(cues.layout()).spins());
    Stack::generate(layout, cues.len(), "filling", workers, |index| {
        let (cue, known) = (cues.get(index), masks.get(index % masks.len()));
        let (mut state, unknown): (_, Vec<_>) = (cue.spins(), known.negative().dark_pixels().collect());
        let (mut last, mut before_last) = (vec![0; unknown.len()], Vec::new());
        unknown.iter().for_each(|&pixel| state[pixel] = 0);
        for _ in 0..SWEEPS {
            let signs: Vec<_> =
                engine.inputs(&state, &unknown, workers)?.into_iter().map(|sum| sum.signum() as i8).collect();
            unknown.iter().zip(&signs).for_each(|(&pixel, &sign)| state[pixel] = sign);
            if signs == last || signs == before_last {
                break;
            }
            before_last = std::mem::replace(&mut last, signs);
        }
        let fired: Vec<_> = state.iter().zip(&filler).map(|(&spin, &noise)| 2 * spin + noise > 0).collect();
        Ok(Bitmap::from_bools(layout, &fired))
    })
}
