//! The one place that chooses a kernel.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use sparsefield_base::{Result, Workers, require};

use crate::isa::Width;
use crate::kernel::{Compiled, FEWEST_TO_GATHER};
use crate::options::{Kernel, Options, Ties, Update};

/// A call, as far as the choice of a kernel depends on it.
#[derive(Clone, Copy)]
pub(crate) struct Call<'a> {
    pub compiled: &'a Compiled,
    pub cues: usize,
    pub options: &'a Options<'a>,
    pub threads: usize,
}

impl Call<'_> {
    /// The kernel that the options name, or else the fastest that is ready.
    pub fn kernel(self) -> Result<Kernel> {
        let Some(kernel) = self.options.kernel else {
            return Ok(self.fastest(|kernel| self.is_ready(kernel)));
        };
        require(self.suits(kernel), "kernel", || {
            format!("{kernel:?} cannot run these updates on this network")
        })?;
        Ok(kernel)
    }

    /// The same for filling in masked cues, which is `sync` and cold, and is never gathered.
    pub fn kernel_to_fill(self) -> Result<Kernel> {
        let options = &Options { isa: self.options.isa, kernel: self.options.kernel, ..Options::default() };
        let call = Call { options, ..self };
        match options.kernel {
            Some(_) => call.kernel(),
            None => Ok(call.fastest(|kernel| kernel != Kernel::Gathered && call.is_ready(kernel))),
        }
    }

    fn is_ready(self, kernel: Kernel) -> bool {
        !needs_routing(kernel) || self.compiled.is_routed()
    }

    fn suits(self, kernel: Kernel) -> bool {
        let Options { update, temperature, ties, .. } = *self.options;
        let is_plain = temperature == 0.0 && matches!(ties, None | Some(Ties::Dark));
        match kernel {
            Kernel::Scalar => true,
            _ if update == Update::Random => false,
            Kernel::Routed => self.compiled.can_route(),
            Kernel::Gathered => self.compiled.can_gather() && is_plain && update == Update::Sync,
            Kernel::Sliced(width) => width <= Width::WIDEST && is_plain,
        }
    }

    /// A sliced sweep costs the same however few of its lanes are in use, and it pays for every binary
    /// digit of a weight, where the others pay mostly for the link. The figures are measured.
    fn fastest(self, is_allowed: impl Fn(Kernel) -> bool) -> Kernel {
        let (compiled, each) = (self.compiled, self.cues.div_ceil(self.threads));
        let fewest_to_slice = match self.options.update {
            _ if !compiled.can_route() => 0,
            Update::Sync if compiled.matrix.topology.links() < 32 => 15,
            Update::Sync => 9,
            Update::Async | Update::Random => 6,
        };
        let by_digits = |cues: usize| (cues as f64 * mean_digits(&compiled.matrix.weights)) as usize;
        let pays = |kernel| match kernel {
            Kernel::Gathered => each >= FEWEST_TO_GATHER && each <= by_digits(36),
            Kernel::Sliced(_) => self.cues > 1 && self.cues >= by_digits(fewest_to_slice),
            Kernel::Routed | Kernel::Scalar => true,
        };
        [Kernel::Gathered, Kernel::Sliced(Width::holding(each)), Kernel::Routed]
            .into_iter()
            .find(|&kernel| self.suits(kernel) && is_allowed(kernel) && pays(kernel))
            .unwrap_or(Kernel::Scalar)
    }
}

fn needs_routing(kernel: Kernel) -> bool {
    matches!(kernel, Kernel::Routed | Kernel::Gathered)
}

/// The set bits in a weight's magnitude, from a sample.
fn mean_digits(weights: &[i8]) -> f64 {
    const SAMPLE: usize = 64;
    let sample = (0..SAMPLE).map(|index| weights[index * 104_729 % weights.len()]);
    f64::from(sample.map(|weight| weight.unsigned_abs().count_ones()).sum::<u32>()) / SAMPLE as f64
}

/// Preparing the routed kernel takes about as long as this many scalar sweeps.
const ROUTING_SWEEPS: usize = 300;
/// A caller who has had this many is likely to want many more. A recall counts as so many.
const REGULAR_SWEEPS: usize = 32;
const RECALL_SWEEPS: u32 = 4;

/// Prepares the routed kernel for callers who did not ask for it ahead, but keep coming back. It
/// counts their scalar sweeps.
///
/// A program that recalls once and exits must not pay for it. Past a million links it waits longer.
#[derive(Default)]
pub(crate) struct Demand(AtomicUsize);

impl Demand {
    pub fn meet(&self, call: Call, workers: Workers) -> Result<()> {
        let Call { compiled, options, .. } = call;
        if options.kernel.is_some() || options.update == Update::Random || compiled.is_routed() {
            return Ok(());
        }
        let cues = match call.kernel()? {
            Kernel::Scalar => call.cues,
            // A small batch costs about as much as one cue.
            _ if needs_routing(call.fastest(|_| true)) => 1,
            _ => return Ok(()),
        };
        let each = if options.temperature > 0.0 { options.sweeps } else { options.sweeps.min(RECALL_SWEEPS) };
        let (sweeps, millions) = (cues.saturating_mul(each as usize), compiled.matrix.weights.len() >> 20);
        if sweeps >= ROUTING_SWEEPS
            || self.0.fetch_add(sweeps, Relaxed) >= REGULAR_SWEEPS * (1 + 4 * millions)
        {
            if compiled.can_route() {
                compiled.routed(workers)?;
            } else if options.temperature == 0.0 {
                compiled.fan_out(workers)?;
            }
        }
        Ok(())
    }
}
