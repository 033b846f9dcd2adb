//! Large buffers, whose lack is an error and not the end of the process.

use crate::{Error, Result};

/// An empty vector with room for `count` values.
pub fn room_for<T>(count: usize) -> Result<Vec<T>> {
    let mut values = Vec::new();
    values
        .try_reserve_exact(count)
        .map_err(|_| Error::Memory { bytes: count.saturating_mul(size_of::<T>()) })?;
    Ok(values)
}

/// So many zeros, or an error if there is no room for them.
pub fn zeros(bytes: usize) -> Result<Vec<u8>> {
    // Asking first turns a lack of memory into an error. Zeroed pages then cost nothing.
    room_for::<u8>(bytes)?;
    Ok(vec![0; bytes])
}
