//! A matrix, with what the kernels derive from it. Each part is built on first use, so that
//! opening a model stays quick.

use std::sync::atomic::{AtomicU32, Ordering::SeqCst};
use std::thread;
use std::time::Duration;

use once_cell::race::OnceBox;
use sparsefield_base::{Result, Workers, process_id};

use super::circuit::Circuit;
use super::frontier::FanOut;
use super::gathered::Gatherer;
use super::routed::Routed;
use crate::gain::gain;
use crate::matrix::Matrix;

pub(crate) struct Compiled {
    pub matrix: Matrix,
    circuit: Lazy<Circuit>,
    fan_out: Lazy<FanOut>,
    routed: Lazy<Routed>,
    pub field_scale: OnceBox<f64>,
}

impl Compiled {
    pub fn new(matrix: Matrix) -> Self {
        Self {
            matrix,
            circuit: Lazy::new(),
            fan_out: Lazy::new(),
            routed: Lazy::new(),
            field_scale: OnceBox::new(),
        }
    }

    /// Builds every part now.
    pub fn prepare(&self, workers: Workers) -> Result<()> {
        self.circuit(workers)?;
        self.fan_out(workers)?;
        self.can_route().then(|| self.routed(workers)).transpose().map(drop)
    }

    pub fn neurons(&self) -> usize {
        self.matrix.biases.len()
    }

    pub fn field_scale(&self) -> f64 {
        *self.field_scale.get_or_init(|| gain(&self.matrix).into())
    }

    pub fn has_fan_out(&self) -> bool {
        self.fan_out.value.get().is_some()
    }

    pub fn can_route(&self) -> bool {
        self.matrix.weights.len() <= Routed::MOST_LINKS
    }

    pub fn can_gather(&self) -> bool {
        self.can_route() && Gatherer::suits(self.neurons())
    }

    pub fn is_routed(&self) -> bool {
        self.routed.value.get().is_some()
    }

    pub fn routed(&self, workers: Workers) -> Result<&Routed> {
        self.routed.get(workers, || Routed::new(&self.matrix, self.fan_out(workers)?, workers))
    }

    pub(super) fn circuit(&self, workers: Workers) -> Result<&Circuit> {
        self.circuit.get(workers, || Circuit::new(self.matrix.rows(), workers))
    }

    /// The most neurons whose listeners are no more than one neuron in `sparsity`.
    pub(super) fn few(&self, sparsity: usize) -> usize {
        self.neurons() / (self.matrix.topology.links() * sparsity)
    }

    pub fn fan_out(&self, workers: Workers) -> Result<&FanOut> {
        self.fan_out.get(workers, || FanOut::new(self.matrix.rows(), workers))
    }
}

/// A value that is built once. Unlike a `OnceLock`, it cannot make a forked child wait for a
/// thread of its parent, and waiting for it can be interrupted.
struct Lazy<T> {
    value: OnceBox<T>,
    /// The process in which a thread is building the value, or zero.
    builder: AtomicU32,
}

impl<T> Lazy<T> {
    fn new() -> Self {
        Self { value: OnceBox::new(), builder: AtomicU32::new(0) }
    }

    fn get(&self, workers: Workers, build: impl FnOnce() -> Result<T>) -> Result<&T> {
        /// Lets another thread try, however the building ends.
        struct Turn<'a>(&'a AtomicU32);
        impl Drop for Turn<'_> {
            fn drop(&mut self) {
                self.0.store(0, SeqCst);
            }
        }
        loop {
            if let Some(value) = self.value.get() {
                return Ok(value);
            }
            if self.builder.swap(process_id(), SeqCst) != process_id() {
                let _turn = Turn(&self.builder);
                return self.value.get_or_try_init(|| build().map(Box::new));
            }
            workers.heartbeat()?;
            thread::sleep(Duration::from_micros(50));
        }
    }
}
