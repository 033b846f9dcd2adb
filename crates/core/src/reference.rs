//! Recall written as plainly as possible: the definition that every fast path is tested against.

use sparsefield_base::Bitmap;

use crate::heat::Heat;
use crate::mask::filler;
use crate::model::Model;
use crate::network::Network;
use crate::options::{Options, Ties, Update};
use crate::order::Shuffle;
use crate::outcome::Status;

/// Recalls one cue, and returns the final state, why it is final, and the sweeps that ran.
pub fn recall(model: &Model, cue: &Bitmap, update: Update, max_sweeps: u32) -> (Bitmap, Status, u32) {
    recall_with(model, cue, 0, &Options::default().with_update(update).with_sweeps(max_sweeps))
}

/// Likewise with any order and rule for ties, for the cue at `index` of a batch.
pub fn recall_with(model: &Model, cue: &Bitmap, index: usize, options: &Options) -> (Bitmap, Status, u32) {
    let mut history = vec![cue.pixels().map(|dark| if dark { 1 } else { -1 }).collect::<Vec<i32>>()];
    let mut shuffle = Shuffle::new(options, index, cue.layout().neurons());
    let mut status = Status::Capped;
    while status == Status::Capped && history.len() <= options.sweeps as usize {
        let now = history.len();
        let state = sweep(model, &history[now - 1], options, &mut shuffle, |_| 0);
        // Longer cycles are found by Brent's method: compare with the state after sweep 8, 16, 32…
        let checkpoint = now.next_power_of_two() / 2;
        if state == history[now - 1] {
            status = Status::Settled;
        } else if shuffle.is_none()
            && ((now >= 2 && state == history[now - 2]) || (checkpoint >= 8 && state == history[checkpoint]))
        {
            status = Status::Cycle;
        }
        history.push(state);
    }
    let sweeps = history.len() - 1;
    (Bitmap::from_pixels(cue.layout(), history[sweeps].iter().map(|&spin| spin > 0)), status, sweeps as u32)
}

/// The state after all the sweeps at a temperature, for the cue at `index` of a batch.
///
/// # Panics
/// If the temperature is zero.
pub fn heat(model: &Model, cue: &Bitmap, index: usize, options: &Options) -> Bitmap {
    let mut state: Vec<_> = cue.spins().into_iter().map(i32::from).collect();
    let mut heat =
        Heat::new(options, index, state.len(), || model.field_scale()).expect("a temperature above zero");
    let mut shuffle = Shuffle::new(options, index, state.len());
    for _ in 0..options.sweeps {
        let jolts = heat.draw();
        state = sweep(model, &state, options, &mut shuffle, |neuron| jolts[neuron]);
    }
    Bitmap::from_pixels(cue.layout(), state.into_iter().map(|spin| spin > 0))
}

fn sweep(
    model: &Model,
    before: &[i32],
    options: &Options,
    shuffle: &mut Option<Shuffle>,
    jolt: impl Fn(usize) -> i32,
) -> Vec<i32> {
    let mut state = before.to_vec();
    let order =
        shuffle.as_mut().map_or_else(|| (0..state.len()).collect(), |shuffle| shuffle.draw().to_vec());
    for neuron in order {
        let seen = if options.update == Update::Sync { before } else { &state };
        let field = i32::from(model.biases()[neuron]) + input(model, neuron, seen);
        state[neuron] = match (field + jolt(neuron), options.ties) {
            (0, None | Some(Ties::Dark)) => 1,
            (0, Some(Ties::Light)) => -1,
            (0, Some(Ties::Keep)) => state[neuron],
            (field, _) => field.signum(),
        };
    }
    state
}

/// The state that recall starts from, when only the neurons that are dark in `known` are.
///
/// The others start silent. For four sweeps, each takes the sign of its input while the known
/// ones are held. Any that is still silent then takes fixed noise.
pub fn fill(model: &Model, cue: &Bitmap, known: &Bitmap) -> Bitmap {
    let neurons = 0..cue.layout().neurons();
    let given = |neuron| known.get(neuron).then(|| i32::from(cue.spin(neuron)));
    let mut state: Vec<_> = neurons.clone().map(|neuron| given(neuron).unwrap_or(0)).collect();
    for _ in 0..4 {
        let heard = |neuron| given(neuron).unwrap_or_else(|| input(model, neuron, &state).signum());
        state = neurons.clone().map(heard).collect();
    }
    let noise = filler(cue.layout());
    Bitmap::from_pixels(
        cue.layout(),
        neurons.map(|neuron| if state[neuron] == 0 { noise.get(neuron) } else { state[neuron] > 0 }),
    )
}

fn input(model: &Model, neuron: usize, state: &[i32]) -> i32 {
    let links = model.topology().sources_of(neuron).zip(model.weights_of(neuron));
    links.map(|(source, &weight)| i32::from(weight) * state[source]).sum()
}
