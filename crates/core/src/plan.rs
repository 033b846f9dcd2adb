//! The one place that chooses a kernel.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use sparsefield_base::{Result, Workers, require};

use crate::kernel::Compiled;
use crate::level::Width;
use crate::options::{Kernel, Options, Update};

/// The kernel for a call: the one that the options name, or else the fastest that is ready.
pub(crate) fn choose(compiled: &Compiled, cues: usize, options: &Options, threads: usize) -> Result<Kernel> {
    let suits = |kernel| match kernel {
        Kernel::Scalar => true,
        Kernel::Routed => {
            options.temperature == 0.0 && options.update == Update::Sync && compiled.can_route()
        }
        Kernel::Sliced(_) => options.temperature == 0.0,
    };
    if let Some(kernel) = options.kernel {
        require(suits(kernel), "kernel", || format!("{kernel:?} cannot run these updates on this network"))?;
        return Ok(kernel);
    }
    let width =
        if cues.div_ceil(threads) <= Width::Narrow.lanes() { Width::Narrow } else { options.level.width() };
    let ready = [
        (Kernel::Sliced(width), cues >= fewest_to_slice(options.update, compiled.matrix.topology.links())),
        (Kernel::Routed, compiled.is_routed()),
    ];
    Ok(ready
        .into_iter()
        .find(|&(kernel, ready)| ready && suits(kernel))
        .map_or(Kernel::Scalar, |(kernel, _)| kernel))
}

/// A sliced sweep costs the same however few of its lanes are in use. Below this many cues,
/// sweeping each on its own is faster.
fn fewest_to_slice(update: Update, links: usize) -> usize {
    match update {
        Update::Sync => 7 + 32 / links.max(7),
        Update::Async => 2,
    }
}

/// Prepares the routed kernel for callers who did not ask for it ahead, but keep coming back.
///
/// Routing takes as long to prepare as some dozens of scalar recalls, so a program that recalls
/// once and exits must not pay for it. Past a million links it waits longer.
#[derive(Default)]
pub(crate) struct Demand(AtomicUsize);

impl Demand {
    pub fn meet(&self, compiled: &Compiled, cues: usize, options: &Options, workers: Workers) -> Result<()> {
        let routed = Options { kernel: Some(Kernel::Routed), mask: None, ..*options };
        let is_missed = options.kernel.is_none()
            && choose(compiled, cues, options, 1)? == Kernel::Scalar
            && choose(compiled, cues, &routed, 1).is_ok();
        if is_missed && self.0.fetch_add(1, Relaxed) > 32 * (compiled.matrix.weights.len() >> 20) {
            compiled.routed(workers)?;
        }
        Ok(())
    }
}
