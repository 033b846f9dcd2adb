//! The limits on one image file, and the memory that all the files being read may take together.

use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::thread;
use std::time::Duration;

use sparsefield_base::{Workers, limits, process_id};

/// Why a file could not be decoded, in the words of whichever library found out.
pub(crate) type Failure = Box<dyn std::error::Error>;

/// In KiB. A file that needs more is read alone.
const BUDGET: u64 = 3 << 19;
/// The most bytes in use for each decoded byte: the samples, the decoder's copy, and a turned one.
const PER_SAMPLE_BYTE: u64 = 3;
/// The bytes for each pixel in the steps after decoding.
const PER_PIXEL: u64 = 6;

/// The process's number in the high half, and the KiB that its threads have claimed in the low.
/// By the number, a forked child knows that the claims are its parent's.
static CLAIMED: AtomicU64 = AtomicU64::new(0);

/// One file's share of the budget, which it gives back when dropped.
pub(crate) struct Claim<'a> {
    workers: Workers<'a>,
    kib: u64,
}

impl<'a> Claim<'a> {
    pub fn new(workers: Workers<'a>) -> Self {
        Self { workers, kib: 0 }
    }

    /// Checks a header against the limits, and waits until there is memory for its picture.
    pub fn admit(&mut self, width: u32, height: u32, sample_bytes: u64) -> Result<(), Failure> {
        let pixels = u64::from(width) * u64::from(height);
        if !(1..=limits::FILE_PIXELS).contains(&pixels)
            || width.max(height) > limits::FILE_SIDE
            || sample_bytes > limits::FILE_BYTES
        {
            let (pixels, side) = (limits::FILE_PIXELS, limits::FILE_SIDE);
            return Err(format!(
                "it is {width}x{height}, and the limit is 1 to {pixels} pixels, {side} on a side and 1 GiB of samples"
            )
            .into());
        }
        let kib = (PER_SAMPLE_BYTE * sample_bytes + PER_PIXEL * pixels).div_ceil(1024);
        let own = u64::from(process_id()) << 32;
        let add = |claimed: u64| {
            let others = if claimed >> 32 == own >> 32 { claimed - own } else { 0 };
            (others == 0 || others + kib <= BUDGET).then_some(own + others + kib)
        };
        while CLAIMED.fetch_update(SeqCst, SeqCst, add).is_err() {
            self.workers.heartbeat()?;
            thread::sleep(Duration::from_millis(2));
        }
        self.kib += kib;
        Ok(())
    }
}

impl Drop for Claim<'_> {
    fn drop(&mut self) {
        CLAIMED.fetch_sub(self.kib, SeqCst);
    }
}
