//! Working memory for the kernels, kept from one call to the next.

use std::cell::Cell;

use sparsefield_base::Result;

/// A thread keeps a buffer of up to this many bytes between calls.
const KEPT_BYTES: usize = 64 << 20;

thread_local!(static SPARE: Cell<Option<Buffer>> = const { Cell::new(None) });

/// Lends `words` words with arbitrary content, aligned to a cache line.
pub(crate) fn with_scratch<T>(words: usize, work: impl FnOnce(&mut [u64]) -> Result<T>) -> Result<T> {
    let spare = SPARE.take().and_then(|mut spare| (spare.words().len() >= words).then_some(spare));
    let mut buffer = spare.map_or_else(|| Buffer::new(words), Ok)?;
    let result = work(&mut buffer.words()[..words]);
    SPARE.set((8 * buffer.words().len() <= KEPT_BYTES).then_some(buffer));
    result
}

/// The kernels read their state at random, so huge pages spare them most TLB misses.
#[cfg(target_os = "linux")]
struct Buffer(memmap2::MmapMut);

#[cfg(target_os = "linux")]
impl Buffer {
    const HUGE_PAGE: usize = 2 << 20;

    fn new(words: usize) -> Result<Self> {
        let bytes = (words * 8).next_multiple_of(Self::HUGE_PAGE) + Self::HUGE_PAGE;
        let map = memmap2::MmapMut::map_anon(bytes).map_err(|_| sparsefield_base::Error::Memory { bytes })?;
        // Only a hint: a system without huge pages is slower, not wrong.
        _ = map.advise(memmap2::Advice::HugePage);
        Ok(Self(map))
    }

    fn words(&mut self) -> &mut [u64] {
        let skip = self.0.as_ptr().align_offset(Self::HUGE_PAGE);
        bytemuck::cast_slice_mut(&mut self.0[skip..])
    }
}

#[cfg(not(target_os = "linux"))]
struct Buffer(Vec<super::lanes::Line>);

#[cfg(not(target_os = "linux"))]
impl Buffer {
    fn new(words: usize) -> Result<Self> {
        let mut lines = sparsefield_base::room_for(words.div_ceil(8))?;
        lines.resize(words.div_ceil(8), super::lanes::Line::default());
        Ok(Self(lines))
    }

    fn words(&mut self) -> &mut [u64] {
        bytemuck::cast_slice_mut(&mut self.0)
    }
}
