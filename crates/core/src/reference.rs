//! Recall written as plainly as possible: the definition that every fast path is tested against.

use sparsefield_base::Bitmap;

use crate::{Model, Status, Update};

/// Recalls one cue, and returns the final state, why it is final, and the sweeps that ran.
pub fn recall(model: &Model, cue: &Bitmap, update: Update, max_sweeps: u32) -> (Bitmap, Status, u32) {
    let mut history = vec![cue.pixels().map(|dark| if dark { 1 } else { -1 }).collect::<Vec<i32>>()];
    let mut status = Status::Capped;
    while status == Status::Capped && history.len() <= max_sweeps as usize {
        let now = history.len();
        let state = sweep(model, &history[now - 1], update);
        // Longer cycles are found by Brent's method: compare with the state after sweep 8, 16, 32…
        let checkpoint = now.next_power_of_two() / 2;
        if state == history[now - 1] {
            status = Status::Settled;
        } else if (now >= 2 && state == history[now - 2]) || (checkpoint >= 8 && state == history[checkpoint])
        {
            status = Status::Cycle;
        }
        history.push(state);
    }
    let sweeps = history.len() - 1;
    (Bitmap::from_pixels(cue.size(), history[sweeps].iter().map(|&spin| spin > 0)), status, sweeps as u32)
}

fn sweep(model: &Model, before: &[i32], update: Update) -> Vec<i32> {
    let mut state = before.to_vec();
    for neuron in 0..state.len() {
        let seen = if update == Update::Sync { before } else { &state };
        let mut field = i32::from(model.biases()[neuron]);
        for (&source, &weight) in model.topology().sources_of(neuron).iter().zip(model.weights_of(neuron)) {
            field += i32::from(weight) * seen[source as usize];
        }
        state[neuron] = if field >= 0 { 1 } else { -1 };
    }
    state
}
