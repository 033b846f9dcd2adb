//! The one place that chooses a kernel.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use sparsefield_base::{Result, Workers, require};

use crate::kernel::Compiled;
use crate::level::{Level, Width};
use crate::matrix::Matrix;
use crate::options::{Kernel, Options, Ties, Update};

/// Beyond this many neurons, the widest vectors lose more in the cache than they gain.
const CACHED_NEURONS: usize = 40_000;

/// The kernel for a call: the one that the options name, or else the fastest that is ready.
pub(crate) fn choose(compiled: &Compiled, cues: usize, options: &Options, threads: usize) -> Result<Kernel> {
    let suits = |kernel| match kernel {
        Kernel::Scalar => true,
        _ if options.update == Update::Random => false,
        Kernel::Routed => compiled.can_route(),
        Kernel::Sliced(width) if width > Width::WIDEST => false,
        Kernel::Sliced(_) => options.temperature == 0.0 && matches!(options.ties, None | Some(Ties::Dark)),
    };
    if let Some(kernel) = options.kernel {
        require(suits(kernel), "kernel", || format!("{kernel:?} cannot run these updates on this network"))?;
        return Ok(kernel);
    }
    let width = width(cues.div_ceil(threads), compiled.neurons(), options.level);
    let ready = [
        (Kernel::Sliced(width), cues > 1 && cues >= fewest_to_slice(compiled, options.update)),
        (Kernel::Routed, compiled.is_routed()),
    ];
    Ok(ready
        .into_iter()
        .find(|&(kernel, ready)| ready && suits(kernel))
        .map_or(Kernel::Scalar, |(kernel, _)| kernel))
}

/// The narrowest vector that holds the cues, unless a state would then be far too large for the cache.
pub(crate) fn width(cues: usize, neurons: usize, level: Level) -> Width {
    let widest = if neurons <= CACHED_NEURONS { level.width() } else { Width::Medium };
    [Width::Narrow, Width::Medium]
        .into_iter()
        .find(|width| cues <= width.lanes())
        .unwrap_or(widest)
        .min(Width::WIDEST)
}

/// A sliced sweep costs the same however few of its lanes are in use. Below this many cues,
/// sweeping each on its own is faster. The figures are measured.
fn fewest_to_slice(compiled: &Compiled, update: Update) -> usize {
    const SAMPLE: usize = 64;
    let Matrix { topology, weights, .. } = &compiled.matrix;
    let with_unit_weights = match update {
        _ if !compiled.can_route() => return 2,
        Update::Sync => {
            if topology.links() < 32 {
                15
            } else {
                9
            }
        }
        Update::Async | Update::Random => 6,
    };
    // The sliced kernel pays for every binary digit of a weight, and routing only for the link.
    let sample = (0..SAMPLE).map(|index| weights[index * 104_729 % weights.len()]);
    let digits: u32 = sample.map(|weight| weight.unsigned_abs().count_ones()).sum();
    (with_unit_weights * digits as usize / SAMPLE).max(2)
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
    pub fn meet(&self, compiled: &Compiled, cues: usize, options: &Options, workers: Workers) -> Result<()> {
        if options.kernel.is_some()
            || options.update == Update::Random
            || choose(compiled, cues, options, 1)? != Kernel::Scalar
        {
            return Ok(());
        }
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
