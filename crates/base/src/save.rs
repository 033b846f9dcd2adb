//! Saving that never leaves half a file.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::{Error, Result};

/// Writes a sibling of `path`, syncs it to disk and renames it into place. A failure leaves the
/// previous file whole, and readers who mapped that file keep it.
pub fn save(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    replace(path, write, true).map_err(Error::io(path))
}

/// Like [`save`], but does not wait for the disk, which would take most of the time when writing
/// thousands of small results. Only a power cut can tell the difference.
pub fn save_unsynced(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    replace(path, write, false).map_err(Error::io(path))
}

/// Finds out, before a long job, whether [`save`] could write to `path`. Changes nothing.
pub fn check_destination(path: &Path) -> Result<()> {
    sibling(path).map(drop).map_err(Error::io(path))
}

fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>, sync: bool) -> io::Result<()> {
    let (sibling, target) = sibling(path)?;
    let mut out = BufWriter::new(sibling.as_file());
    write(&mut out)?;
    let file = out.into_inner()?;
    if sync {
        file.sync_all()?;
    }
    sibling.persist(target)?;
    Ok(())
}

/// A temporary file, and the path that it is to replace.
fn sibling(path: &Path) -> io::Result<(NamedTempFile, PathBuf)> {
    let existing = fs::metadata(path).ok();
    let target = match &existing {
        // A rename would replace a device or pipe, and would fail on a folder only at the end.
        Some(found) if !found.is_file() => return Err(io::Error::other("exists, and is not a regular file")),
        Some(found) if found.permissions().readonly() => return Err(io::Error::other("is read-only")),
        // Through a symbolic link, it is the target that is replaced.
        Some(_) => fs::canonicalize(path)?,
        None if path.as_os_str().to_string_lossy().ends_with(std::path::is_separator) => {
            return Err(io::Error::other("names a folder, where a file is needed"));
        }
        None => std::path::absolute(path)?,
    };
    let folder = target.parent().unwrap_or(&target);
    let sibling = tempfile::Builder::new()
        .prefix(".sparsefield-")
        .make_in(folder, |path| fs::File::create_new(path))?;
    if let Some(found) = existing {
        sibling.as_file().set_permissions(found.permissions())?;
    }
    Ok((sibling, target))
}
