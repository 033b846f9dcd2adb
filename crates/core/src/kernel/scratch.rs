//! Working memory for the kernels, kept from one call to the next.

use std::cell::Cell;

use memmap2::MmapMut;

/// The kernels read their state at random, so huge pages spare them most TLB misses.
const HUGE_PAGE: usize = 2 << 20;
/// A thread keeps a buffer of up to this many bytes between calls.
const KEPT_BYTES: usize = 64 << 20;

thread_local!(static SPARE: Cell<Option<MmapMut>> = const { Cell::new(None) });

/// Lends `words` aligned words with arbitrary content.
pub(crate) fn with_scratch<T>(words: usize, work: impl FnOnce(&mut [u64]) -> T) -> T {
    let length = (words * 8).next_multiple_of(HUGE_PAGE) + HUGE_PAGE;
    let mut buffer = SPARE.take().filter(|spare| spare.len() >= length).unwrap_or_else(|| {
        let buffer = MmapMut::map_anon(length).expect("out of memory");
        // Only a hint: a system without huge pages is slower, not wrong.
        #[cfg(target_os = "linux")]
        let _ = buffer.advise(memmap2::Advice::HugePage);
        buffer
    });
    let skip = buffer.as_ptr().align_offset(HUGE_PAGE);
    let result = work(bytemuck::cast_slice_mut(&mut buffer[skip..][..words * 8]));
    SPARE.set(Some(buffer).filter(|buffer| buffer.len() <= KEPT_BYTES));
    result
}
