//! The fast paths. Both kernels add up bits with one carry-save [`adder`]:
//!
//! - [`batch`] holds a vector for each neuron, with one cue in each bit.
//! - [`single`] holds one cue, with one neuron in each bit, and moves the bits along the links
//!   through a [`benes`] network.
//!
//! Everything here is generic over the instruction set, and is inlined into the closure that
//! `dispatch!` compiles for each level.

mod adder;
pub(crate) mod batch;
mod benes;
mod circuit;
mod frontier;
mod gates;
mod lanes;
mod prefetch;
mod routed;
mod scratch;
pub(crate) mod single;
pub(crate) mod transpose;

use std::sync::atomic::{AtomicUsize, Ordering};

use once_cell::race::OnceBox;

use crate::Model;
use circuit::Circuit;
use frontier::FanOut;
use routed::Routed;

/// What the kernels derive from a model. Each part is built on first use, so opening stays quick.
#[derive(Default)]
pub(crate) struct Plans {
    circuit: OnceBox<Circuit>,
    fan_out: OnceBox<FanOut>,
    routed: OnceBox<Option<Routed>>,
    single_recalls: AtomicUsize,
}

impl Plans {
    /// Routing takes as long to plan as some dozens of recalls, so it waits for a caller who comes
    /// back: a program that recalls once and exits never pays for it. Past a million links it waits
    /// longer.
    pub fn note_single_recall(&self) {
        self.single_recalls.fetch_add(1, Ordering::Relaxed);
    }
}

impl Model {
    fn circuit(&self) -> &Circuit {
        self.plans.circuit.get_or_init(|| Box::new(Circuit::new(self)))
    }

    fn fan_out(&self) -> &FanOut {
        self.plans.fan_out.get_or_init(|| Box::new(FanOut::new(self.topology())))
    }

    fn routed(&self) -> Option<&Routed> {
        let wanted = self.plans.single_recalls.load(Ordering::Relaxed) > 32 * (self.weights().len() >> 20);
        wanted.then(|| self.plans.routed.get_or_init(|| Box::new(Routed::new(self))).as_ref())?
    }
}
