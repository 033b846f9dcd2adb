//! One cue in a sparse network: routed sweeps while much is changing, then neuron by neuron.

use sparsefield_base::Bitmap;

use super::frontier::Frontier;
use super::transpose::HIGH_BIT_FIRST;
use crate::{Level, Model, Run, Update};

pub(crate) struct Single<'a> {
    model: &'a Model,
    level: Level,
    state: Bitmap,
    /// The state before the last sweep, if the only changes since are that sweep's.
    previous: Option<Bitmap>,
}

impl<'a> Single<'a> {
    /// A routed sweep costs about as much as visiting one neuron in this many.
    const ROUTED_ADVANTAGE: usize = 10;

    pub fn new(model: &'a Model, cue: Bitmap, level: Level) -> Self {
        Self { model, level, state: cue, previous: None }
    }

    /// Updates one neuron, from `seen` or else from the current state, and says if it changed.
    #[inline]
    fn visit(&mut self, neuron: usize, seen: Option<&Bitmap>) -> bool {
        let changes = (field(self.model, seen.unwrap_or(&self.state), neuron) >= 0) != self.state.get(neuron);
        if changes {
            self.state.flip(neuron);
        }
        changes
    }
}

impl Run for Single<'_> {
    fn state(&self) -> &Bitmap {
        &self.state
    }

    fn field(&self, neuron: usize) -> i64 {
        field(self.model, &self.state, neuron).into()
    }

    fn flip(&mut self, neuron: usize) {
        self.state.flip(neuron);
        self.previous = None;
    }

    fn sweep(&mut self, update: Update) {
        let routed = if update == Update::Sync { self.model.routed() } else { None };
        let frontier = self.previous.take().and_then(|previous| {
            let changed = previous.combine(&self.state, |a, b| a ^ b);
            let sparsity = if routed.is_some() { Self::ROUTED_ADVANTAGE } else { 1 };
            let mut neurons = dark_pixels(changed.bytes());
            Frontier::after(
                self.model,
                (0..changed.count_dark()).map(|_| neurons.next().unwrap_or(0)),
                sparsity,
            )
        });
        let before = self.state.clone();
        let seen = (update == Update::Sync).then_some(&before);
        match (frontier, routed) {
            (Some(mut frontier), _) => {
                while let Some(neuron) = frontier.next() {
                    if self.visit(neuron, seen) && update == Update::Async {
                        frontier.add_listeners(self.model, neuron);
                    }
                }
            }
            (None, Some(routed)) => self.state = routed.sweep(&before, self.level),
            (None, None) => (0..before.size().pixels()).for_each(|neuron| _ = self.visit(neuron, seen)),
        }
        self.previous = Some(before);
    }
}

#[inline]
fn field(model: &Model, state: &Bitmap, neuron: usize) -> i32 {
    let inputs = model.links_of(neuron).map(|(source, weight)| weight * i32::from(state.spin(source)));
    inputs.sum::<i32>() + i32::from(model.biases()[neuron])
}

fn dark_pixels(packed: &[u8]) -> impl Iterator<Item = usize> {
    packed.iter().enumerate().filter(|&(_, &byte)| byte != 0).flat_map(|(index, &byte)| {
        (0..8).filter(move |bit| byte >> bit & 1 == 1).map(move |bit| 8 * index + (bit ^ HIGH_BIT_FIRST))
    })
}
