//! Arrays that own their values, or borrow them from a file.

use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::ops::{Deref, Range};
use std::path::Path;
use std::sync::Arc;

use bytemuck::Pod;

use crate::limits;

/// The content of a file. Clones share it.
#[derive(Clone)]
pub struct Bytes(Arc<dyn AsRef<[u8]> + Send + Sync>);

/// How a file comes into memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// Mapped, where that is possible. The file must then be replaced only by renaming.
    Map,
    /// Copied, after which the file may change.
    Read,
}

impl Bytes {
    /// Brings in a file or pipe. Of one that does not start with `magic`, only the start may come.
    pub(crate) fn of(path: &Path, access: Access, magic: &[u8]) -> io::Result<Self> {
        let file = File::open(path)?;
        let length = file.metadata().map(|found| found.is_file().then_some(found.len()))?;
        if cfg!(not(target_family = "wasm")) && access == Access::Map && length.is_some() {
            #[cfg(not(target_family = "wasm"))]
            #[allow(unsafe_code)]
            // SAFETY: another process could change the file under the map. Ours never does, since
            // saving replaces a file by renaming. If another does, results may be wrong, and
            // truncation raises SIGBUS, but no unchecked index is ever read from the map.
            return Ok(Self(Arc::new(unsafe { memmap2::Mmap::map(&file) }?)));
        }
        let mut bytes = Vec::new();
        (&file).take(magic.len() as u64).read_to_end(&mut bytes)?;
        if bytes == magic {
            bytes.try_reserve_exact(length.unwrap_or(0).min(limits::FILE_BYTES) as usize)?;
            file.take(limits::FILE_BYTES).read_to_end(&mut bytes)?;
        }
        Ok(bytes.into())
    }
}

impl From<Vec<u8>> for Bytes {
    fn from(bytes: Vec<u8>) -> Self {
        Self(Arc::new(bytes))
    }
}

impl Deref for Bytes {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        (*self.0).as_ref()
    }
}

/// A slice that cannot change. Clones share it.
#[derive(Clone)]
pub struct Array<T>(Storage<T>);

#[derive(Clone)]
enum Storage<T> {
    Owned(Arc<Vec<T>>),
    InFile(Bytes, Range<usize>),
}

impl<T: Pod> Array<T> {
    /// The values in a part of a file, which holds a whole number of them.
    pub(crate) fn within(bytes: &Bytes, range: Range<usize>) -> Self {
        match bytemuck::try_cast_slice::<_, T>(&bytes[range.clone()]) {
            Ok(_) => Self(Storage::InFile(bytes.clone(), range)),
            // An allocator need not align bytes.
            Err(_) => bytes[range].chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned).collect(),
        }
    }
}

impl<T> From<Vec<T>> for Array<T> {
    fn from(values: Vec<T>) -> Self {
        Self(Storage::Owned(values.into()))
    }
}

impl<T> FromIterator<T> for Array<T> {
    fn from_iter<I: IntoIterator<Item = T>>(values: I) -> Self {
        Vec::from_iter(values).into()
    }
}

impl<T: Pod> Deref for Array<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        match &self.0 {
            Storage::Owned(values) => values,
            Storage::InFile(bytes, range) => bytemuck::cast_slice(&bytes[range.clone()]),
        }
    }
}

impl<T: Pod> fmt::Debug for Array<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{}; {}]", std::any::type_name::<T>(), self.len())
    }
}
