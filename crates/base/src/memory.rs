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
