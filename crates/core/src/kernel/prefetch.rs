//! Asking for sources before they are needed.
//!
//! With learned wiring, consecutive neurons share most of their sources. Only the few that are new
//! miss the cache, and those are known in advance.

use sparsefield_base::{Result, Workers};

use crate::matrix::Rows;

/// Sources that each neuron asks for.
pub(crate) const PREFETCHES: usize = 2;
/// How many neurons early a source is asked for, at least.
const LEAD: usize = 12;
/// A source that one of the last this many neurons has read is taken to be in the cache.
const MEMORY: usize = 512;

/// For each neuron, sources that later neurons will be the first in a while to read.
pub(crate) fn upcoming(rows: Rows, workers: Workers) -> Result<Vec<[u32; PREFETCHES]>> {
    let neurons = rows.neurons();
    let (mut cached_until, mut slots, mut next) = (vec![0; neurons], vec![[0; PREFETCHES]; neurons], 0);
    workers.each("preparing", 0..neurons, |neuron| {
        next = next.max(neuron.saturating_sub(2 * LEAD) * PREFETCHES);
        for source in rows.sources_of(neuron) {
            if cached_until[source] <= neuron && next < neuron.saturating_sub(LEAD) * PREFETCHES {
                slots[next / PREFETCHES][next % PREFETCHES] = source as u32;
                next += 1;
            }
            cached_until[source] = neuron + MEMORY;
        }
    })?;
    Ok(slots)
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
