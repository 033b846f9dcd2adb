//! Filling in unknown pixels.
//!
//! An unknown neuron starts silent: it adds nothing to any field. While the known pixels are held,
//! each unknown one takes the sign of what its sources send, or stays silent if that is zero. Biases
//! stay out of it, since they would speak before any evidence had arrived. Ordinary recall follows.

use sparsefield_base::{Bitmap, Layout, Purpose, Random, Result, Stack, Workers};

use crate::engine::Engine;

/// The `sync` sweeps of filling.
pub(crate) const SWEEPS: u32 = 4;

/// The neurons that are dark, and those that are light. The others are silent.
pub(crate) type Ternary = [Bitmap; 2];

/// Fixed noise for pixels about which nothing is known: it favours no image.
pub(crate) fn filler(layout: Layout) -> Bitmap {
    Bitmap::random(layout, 0.5, &mut Random::new(0, Purpose::Filler, 0))
}

/// Fills one cue at a time. `signs` takes a state and the unknown neurons, and gives the signs of
/// at least their inputs.
pub(crate) fn fill_each(
    signs: impl Fn(&Ternary, &Bitmap) -> Result<Ternary> + Sync,
    cues: &Stack,
    masks: &Stack,
    workers: Workers,
) -> Result<Stack<'static>> {
    let filler = filler(cues.layout());
    Stack::generate(cues.layout(), cues.len(), "filling", workers, |index| {
        let (cue, known) = (cues.get(index), masks.get(index % masks.len()));
        let given =
            [cue.combine(&known, |cue, known| cue & known), cue.combine(&known, |cue, known| !cue & known)];
        let (mut state, unknown) = (given.clone(), known.negative());
        for _ in 0..SWEEPS {
            let heard = signs(&state, &unknown)?;
            let next = [0, 1].map(|tone| given[tone].over(&heard[tone], &known));
            if std::mem::replace(&mut state, next) == state {
                break;
            }
        }
        let [dark, light] = state;
        Ok(filler.combine(&light, |noise, light| noise & !light).combine(&dark, |noise, dark| noise | dark))
    })
}

/// The signs for [`fill_each`] in any network, one neuron at a time.
pub(crate) fn signs(
    engine: &dyn Engine,
    [dark, light]: &Ternary,
    unknown: &Bitmap,
    workers: Workers,
) -> Result<Ternary> {
    let state =
        Vec::from_iter(dark.spins().into_iter().zip(light.spins()).map(|(dark, light)| (dark - light) / 2));
    let (neurons, mut signs) = (Vec::from_iter(unknown.dark_pixels()), vec![0; state.len()]);
    for (&neuron, input) in neurons.iter().zip(engine.inputs(&state, &neurons, workers)?) {
        signs[neuron] = input.signum() as i8;
    }
    Ok([1, -1].map(|wanted| {
        Bitmap::from_bools(dark.layout(), &Vec::from_iter(signs.iter().map(|&sign| sign == wanted)))
    }))
}
