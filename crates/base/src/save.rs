//! Saving that never leaves half a file.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use atomic_write_file::AtomicWriteFile;

use crate::{Error, Result};

/// Writes a sibling of `path` and renames it into place, so that a failure leaves the previous
/// file whole, and readers who mapped that file keep it.
pub fn save(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let attempt = || {
        let mut file = BufWriter::new(open(path)?);
        write(&mut file)?;
        file.into_inner()?.commit()
    };
    attempt().map_err(Error::io(path))
}

/// Finds out, before a long job, whether [`save`] could write to `path`. Changes nothing.
pub fn check_destination(path: &Path) -> Result<()> {
    open(path).and_then(AtomicWriteFile::discard).map_err(Error::io(path))
}

fn open(path: &Path) -> io::Result<AtomicWriteFile> {
    match fs::metadata(path) {
        // A rename would replace a device or pipe, and would fail on a folder only at the end.
        Ok(found) if !found.is_file() => Err(io::Error::other("exists, and is not a regular file")),
        Ok(found) if found.permissions().readonly() => Err(io::Error::other("is read-only")),
        // Through a symbolic link, it is the target that is replaced.
        Ok(_) => AtomicWriteFile::open(fs::canonicalize(path)?),
        Err(_) => AtomicWriteFile::open(path),
    }
}
