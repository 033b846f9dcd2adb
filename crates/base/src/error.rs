//! The one error type of the sparsefield libraries.

use std::fmt::Display;
use std::io;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

/// The result of anything in sparsefield that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why an operation failed. Each message names the file or parameter at fault.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The system could not read or write a file.
    #[error("{}: {cause}", path.display())]
    Io {
        /// The file or folder.
        path: PathBuf,
        /// What the system reported.
        cause: io::Error,
    },
    /// A file's content cannot be used.
    #[error("{}: {defect}", path.display())]
    File {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        defect: Defect,
    },
    /// A parameter is out of range or contradicts another.
    #[error("{name}: {problem}")]
    Parameter {
        /// The parameter, as the command line and Python both call it.
        name: &'static str,
        /// What is wrong, and what would be right.
        problem: String,
    },
    /// A model lacks something that the job needs, such as its original images.
    #[error("{0}")]
    Lacking(String),
    /// The system could not provide the memory that a job needs.
    #[error("out of memory: {} MB more are needed", bytes.div_ceil(1_000_000))]
    Memory {
        /// The size of the buffer that was refused.
        bytes: usize,
    },
    /// The progress callback asked to stop.
    #[error("interrupted")]
    Interrupted,
}

/// What is wrong with the content of a file.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Defect {
    /// The file does not start like one of ours.
    #[error("not a sparsefield topology or model")]
    Foreign,
    /// A topology was given for a model, or the reverse.
    #[error("this is a {found} file, but a {expected} is needed")]
    WrongKind {
        /// What the file is.
        found: &'static str,
        /// What was asked for.
        expected: &'static str,
    },
    /// The file comes from a later release.
    #[error("format version {0} is newer than this release can read; upgrade sparsefield")]
    NewerVersion(u32),
    /// The file has a section from a later release, without which it cannot be used.
    #[error("its section {0} is newer than this release can read; upgrade sparsefield")]
    NewerSection(String),
    /// The file is shorter or longer than its header says.
    #[error("truncated or damaged: {found} bytes where {expected} are expected")]
    Length {
        /// The length of the file.
        found: usize,
        /// The length that its header implies.
        expected: usize,
    },
    /// The content has changed since it was saved.
    #[error("damaged: the checksum does not match the content")]
    Checksum,
    /// The content breaks a rule of the format or a limit.
    #[error("invalid content: {0}")]
    Invalid(String),
    /// An image could not be decoded.
    #[error("cannot read this image: {0}")]
    Image(String),
}

impl Error {
    /// Wraps an I/O error with its path, for use with `map_err`.
    pub fn io(path: &Path) -> impl FnOnce(io::Error) -> Self {
        // An error of ours that had to pass through a reader or writer comes out as itself.
        move |cause| cause.downcast().unwrap_or_else(|cause| Self::Io { path: path.into(), cause })
    }

    /// Wraps a defect with its path, for use with `map_err`.
    pub fn file(path: &Path) -> impl FnOnce(Defect) -> Self {
        move |defect| Self::File { path: path.into(), defect }
    }

    /// An error that blames the parameter `name`.
    pub fn parameter(name: &'static str, problem: impl Into<String>) -> Self {
        Self::Parameter { name, problem: problem.into() }
    }
}

/// A parameter that came from a file is a defect of that file.
impl From<Error> for Defect {
    fn from(error: Error) -> Self {
        Self::Invalid(error.to_string())
    }
}

/// Blames the parameter `name` unless `condition` holds.
pub fn require(condition: bool, name: &'static str, problem: impl FnOnce() -> String) -> Result<()> {
    if condition { Ok(()) } else { Err(Error::parameter(name, problem())) }
}

/// Blames the parameter `name` unless `value` is in `range`. NaN is in no range.
pub fn require_within<T: PartialOrd + Display>(
    name: &'static str,
    value: T,
    range: RangeInclusive<T>,
) -> Result<()> {
    require(range.contains(&value), name, || {
        format!("must be from {} to {}, not {value}", range.start(), range.end())
    })
}
