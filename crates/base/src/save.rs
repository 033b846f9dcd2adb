//! Saving that never leaves half a file.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::thread;
use std::time::Duration;

use tempfile::NamedTempFile;

use crate::{Destination, Error, Result};

/// The temporary files that exist, and whether their writers must give up. Neither is a lock,
/// which a forked child could inherit in its locked state.
static UNFINISHED: AtomicUsize = AtomicUsize::new(0);
static ABANDONED: AtomicBool = AtomicBool::new(false);

/// Writes a sibling of `path`, syncs it to disk and renames it into place. A failure leaves the
/// previous file whole, and readers who mapped that file keep it.
///
/// A pipe, a device or an open descriptor such as `/dev/stdout` is written to, and never replaced.
pub fn save(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    deliver(path, write, true).map_err(Error::io(path))
}

/// Like [`save`], but does not wait for the disk, which would take most of the time when writing
/// thousands of small files. It is for results that can be made again.
pub fn save_unsynced(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    deliver(path, write, false).map_err(Error::io(path))
}

/// Finds out, before a long job, whether [`save`] could write to `path`. Changes nothing.
pub fn check_destination(path: &Path) -> Result<()> {
    let check = || match Destination::of(path)? {
        Destination::File(target) => Sibling::of(&target).map(drop),
        _ => Ok(()),
    };
    check().map_err(Error::io(path))
}

/// For a process that is about to end: fails every save from now on, and returns once their
/// temporary files are gone.
pub fn abandon_saves() {
    ABANDONED.store(true, SeqCst);
    while UNFINISHED.load(SeqCst) > 0 {
        thread::sleep(Duration::from_millis(1));
    }
}

fn deliver(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>, sync: bool) -> io::Result<()> {
    let buffered = |out: &mut dyn Write| {
        let mut out = BufWriter::new(out);
        write(&mut out).and_then(|()| out.flush())
    };
    let streamed = match Destination::of(path)? {
        Destination::StandardOutput => buffered(&mut io::stdout()),
        Destination::StandardError => buffered(&mut io::stderr()),
        Destination::Stream => buffered(&mut File::options().append(true).open(path)?),
        Destination::File(target) => {
            let mut sibling = Sibling::of(&target)?;
            buffered(&mut sibling)?;
            return sibling.replace(&target, sync);
        }
    };
    // A reader who has left, as `head` does, has had all that it wanted.
    streamed.or_else(|error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })
}

/// A temporary file beside the one that it is to replace. Dropping it removes it.
struct Sibling {
    file: NamedTempFile,
    /// Dropped after the file.
    _unfinished: Unfinished,
}

impl Sibling {
    fn of(target: &Path) -> io::Result<Self> {
        let permissions = fs::metadata(target).map(|found| found.permissions()).ok();
        if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
        }
        let (unfinished, folder) = (Unfinished::new(), target.parent().unwrap_or(target));
        unless_abandoned()?;
        let file = tempfile::Builder::new()
            .prefix(".sparsefield-")
            .make_in(folder, |path| File::create_new(path))?;
        permissions.map(|permissions| file.as_file().set_permissions(permissions)).transpose()?;
        Ok(Self { file, _unfinished: unfinished })
    }

    fn replace(mut self, target: &Path, sync: bool) -> io::Result<()> {
        if sync {
            self.file.as_file().sync_all()?;
        }
        // Unlike `NamedTempFile::persist`, this works on Windows while the old file is mapped.
        fs::rename(self.file.path(), target)?;
        self.file.disable_cleanup(true);
        Ok(())
    }
}

impl Write for Sibling {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        unless_abandoned()?;
        self.file.as_file().write(&bytes[..bytes.len().min(1 << 24)])
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Counts in [`UNFINISHED`] while it lives.
struct Unfinished(());

impl Unfinished {
    fn new() -> Self {
        UNFINISHED.fetch_add(1, SeqCst);
        Self(())
    }
}

impl Drop for Unfinished {
    fn drop(&mut self) {
        UNFINISHED.fetch_sub(1, SeqCst);
    }
}

fn unless_abandoned() -> io::Result<()> {
    if ABANDONED.load(SeqCst) { Err(io::Error::other(Error::Interrupted)) } else { Ok(()) }
}
