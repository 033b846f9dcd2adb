//! The bytes of an image, from a file, a pipe or memory.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Cursor, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use image::ImageFormat;
use sparsefield_base::{Defect, Error, Result, Workers, limits};

use crate::decode::format_of;
use crate::framing::Framing;
use crate::patterns::{Patterns, is_named_table};

/// An image that can be read any number of times.
#[derive(Clone, Debug)]
pub struct Input {
    path: PathBuf,
    /// The content, if it cannot be read from the path again.
    held: Option<Arc<Vec<u8>>>,
    /// All the patterns of the file, and which of them this is, once the file is split.
    part: Option<(Arc<Patterns>, usize)>,
}

/// What the decoders read from.
pub(crate) trait Content: BufRead + Seek {}

impl<T: BufRead + Seek> Content for T {}

impl Input {
    /// The file at `path`. A pipe is read now, since it gives its bytes only once.
    pub fn at(path: &Path) -> Result<Self> {
        if fs::metadata(path).map_err(Error::io(path))?.is_file() {
            return Ok(Self::file(path.into()));
        }
        let mut bytes = Vec::new();
        let drained =
            File::open(path).and_then(|pipe| pipe.take(limits::FILE_BYTES + 1).read_to_end(&mut bytes));
        drained.map_err(Error::io(path))?;
        Ok(Self::from_bytes(path, bytes))
    }

    /// The content of a file, with the name by which errors call it.
    pub fn from_bytes(name: impl Into<PathBuf>, bytes: impl Into<Vec<u8>>) -> Self {
        Self { path: name.into(), held: Some(bytes.into().into()), part: None }
    }

    pub(crate) fn file(path: PathBuf) -> Self {
        Self { path, held: None, part: None }
    }

    /// Its path or name.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Its path, and if the file holds several patterns, a colon and the number of this one.
    pub fn label(&self) -> String {
        let number = self.part().map(|(_, index)| format!(":{}", index + 1));
        format!("{}{}", self.path.display(), number.unwrap_or_default())
    }

    pub(crate) fn part(&self) -> Option<(&Patterns, usize)> {
        self.part.as_ref().map(|(patterns, index)| (&**patterns, *index))
    }

    /// The format for pictures that the content is in. A table may start with a heading such as `P1`,
    /// which is all the signature that some formats have.
    pub(crate) fn format(&self, content: &mut impl BufRead) -> Result<Option<ImageFormat>> {
        let start = content.fill_buf().map_err(Error::io(&self.path))?;
        let first_line = start.split(|&byte| byte == b'\n').next().unwrap_or_default();
        let is_heading = is_named_table(&self.path)
            && str::from_utf8(first_line)
                .is_ok_and(|line| line.contains([',', ';', '\t']) && !line.contains('\0'));
        Ok(format_of(start).filter(|_| !is_heading))
    }

    /// The file's patterns, unless it is in a format for pictures.
    pub(crate) fn patterns(&self, framing: Framing, workers: Workers) -> Result<Option<Arc<Patterns>>> {
        if let Some((patterns, _)) = &self.part {
            return Ok(Some(patterns.clone()));
        }
        let mut content = self.open(workers)?;
        let is_picture = self.format(&mut content)?.is_some();
        (!is_picture).then(|| Patterns::read(&self.path, content, framing, workers).map(Arc::new)).transpose()
    }

    /// An input for each of the file's patterns.
    pub(crate) fn parts(&self, patterns: Arc<Patterns>) -> impl Iterator<Item = Self> {
        (0..patterns.len())
            .map(move |index| Self { part: Some((patterns.clone(), index)), ..Self::file(self.path.clone()) })
    }

    pub(crate) fn held_bytes(&self) -> usize {
        self.held.as_ref().map_or(0, |bytes| bytes.len())
    }

    pub(crate) fn open<'a>(&'a self, workers: Workers<'a>) -> Result<Box<dyn Content + 'a>> {
        let (length, content): (_, Box<dyn Content>) = match &self.held {
            Some(bytes) => (bytes.len() as u64, Box::new(Cursor::new(bytes.as_slice()))),
            None => {
                let file = File::open(&self.path).map_err(Error::io(&self.path))?;
                let length = file.metadata().map_err(Error::io(&self.path))?.len();
                (length, Box::new(BufReader::new(Watched { file, workers })))
            }
        };
        if length > limits::FILE_BYTES {
            return Err(self.defect("it is over 1 GiB, the limit for an image file"));
        }
        Ok(content)
    }

    pub(crate) fn defect(&self, problem: impl ToString) -> Error {
        Error::file(&self.path)(Defect::Image(problem.to_string()))
    }
}

/// A file whose reading, and so its decoding, can be interrupted.
struct Watched<'a> {
    file: File,
    workers: Workers<'a>,
}

impl Read for Watched<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.workers.heartbeat().map_err(io::Error::other)?;
        self.file.read(buffer)
    }
}

impl Seek for Watched<'_> {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.file.seek(position)
    }
}
