//! What a path stands for when it is written to.

use std::path::{Path, PathBuf};
use std::{fs, io};

/// As many symbolic links in a row as Linux follows.
const MOST_LINKS: usize = 40;

/// Where the bytes for a path go.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Destination {
    /// A regular file, which is replaced whole. This is its path at the end of any symbolic links,
    /// whether it exists yet or not.
    File(PathBuf),
    /// The process's own standard output, wherever that leads.
    StandardOutput,
    /// The process's own standard error.
    StandardError,
    /// A pipe, a device or another open descriptor, which is appended to.
    Stream,
}

impl Destination {
    /// The name of standard output, on every system.
    pub const STANDARD_OUTPUT: &str = "/dev/stdout";

    /// Follows `path` to its end. Changes nothing.
    pub fn of(path: &Path) -> io::Result<Self> {
        let mut path = path.to_path_buf();
        for _ in 0..MOST_LINKS {
            let kind = fs::symlink_metadata(&path).map(|found| found.file_type()).ok();
            let is_link = kind.is_some_and(|kind| kind.is_symlink());
            if let Some(descriptor) = Self::descriptor(&path, is_link) {
                return Ok(descriptor);
            }
            if is_link {
                path = path.with_file_name(fs::read_link(&path)?);
            } else if kind.is_some_and(|kind| kind.is_dir())
                || path.to_string_lossy().ends_with(std::path::is_separator)
            {
                return Err(io::Error::new(io::ErrorKind::IsADirectory, "a folder, where a file is needed"));
            } else if kind.is_some_and(|kind| !kind.is_file()) {
                return Ok(Self::Stream);
            } else {
                return std::path::absolute(path).map(Self::File);
            }
        }
        Err(io::Error::other("too many levels of symbolic links"))
    }

    /// An open descriptor may lead to a regular file, but that file is not ours to replace.
    fn descriptor(path: &Path, is_link: bool) -> Option<Self> {
        if path == Path::new(Self::STANDARD_OUTPUT) {
            return Some(Self::StandardOutput);
        }
        let (folder, own) = (path.parent()?, Path::new("/dev/fd"));
        let is_own =
            folder == own || (is_link && fs::canonicalize(folder).ok()? == fs::canonicalize(own).ok()?);
        is_own.then(|| match path.file_name().and_then(|name| name.to_str()) {
            Some("1") => Self::StandardOutput,
            Some("2") => Self::StandardError,
            _ => Self::Stream,
        })
    }
}
