//! Asking for sources before they are needed.
//!
//! With learned wiring, consecutive neurons share most of their sources. Only the few that are new
//! miss the cache, and those are known in advance.

use sparsefield_topology::Topology;

/// Sources that each neuron asks for.
pub(crate) const PREFETCHES: usize = 2;
/// How many neurons early a source is asked for, at least.
const LEAD: usize = 12;
/// A source that one of the last this many neurons has read is taken to be in the cache.
const MEMORY: usize = 512;

/// For each neuron, sources that later neurons will be the first in a while to read.
pub(crate) fn upcoming(topology: &Topology) -> Vec<[u32; PREFETCHES]> {
    let neurons = topology.size().pixels();
    let (mut cached_until, mut slots, mut next) = (vec![0; neurons], vec![[0; PREFETCHES]; neurons], 0);
    for (neuron, row) in topology.rows().enumerate() {
        next = next.max(neuron.saturating_sub(2 * LEAD) * PREFETCHES);
        for &source in row {
            if cached_until[source as usize] <= neuron && next < neuron.saturating_sub(LEAD) * PREFETCHES {
                slots[next / PREFETCHES][next % PREFETCHES] = source;
                next += 1;
            }
            cached_until[source as usize] = neuron + MEMORY;
        }
    }
    slots
}

/// A hint, and on other architectures nothing.
#[inline(always)]
pub(crate) fn prefetch(_address: *const u64) {
    #[cfg(target_arch = "x86_64")]
    #[allow(unsafe_code)]
    // SAFETY: a prefetch reads nothing and cannot fault, and every x86-64 has SSE.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(_address.cast());
    }
}
