//! Files of marks or numbers, which may hold many patterns.

mod arrays;
mod art;
mod table;
mod values;

use std::io::BufRead;
use std::path::Path;

use image::{DynamicImage, GrayImage, RgbImage};
use sparsefield_base::{Defect, Error, Result, Size, Workers, limits};

use self::table::Dialect;
use crate::budget::{Claim, Failure};
use crate::framing::Framing;
use crate::pattern::{MOST_ART_BYTES, read_text};

/// The names of files with one pattern a row, and of NumPy's files.
const TABLES: [&str; 3] = ["csv", "tsv", "dat"];
const ARRAYS: [&str; 2] = ["npy", "npz"];
const MOST_TABLE_BYTES: u64 = 256 << 20;
const MOST_PATTERNS: usize = 1 << 20;

/// How much a file says of its patterns' shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    /// The width and height.
    Picture,
    /// The height. Light columns may be missing at the right.
    Open,
    /// Only the number of values, which stands as the width.
    Flat,
}

/// Patterns of one shape.
#[derive(Debug)]
pub(crate) struct Patterns {
    pub width: usize,
    pub height: usize,
    channels: usize,
    pub form: Form,
    /// End to end, with 0 for black.
    pub samples: Vec<u8>,
    /// One for each, or none.
    pub names: Vec<String>,
}

impl Patterns {
    /// Reads any file that is not in a format for pictures.
    pub fn read(
        path: &Path,
        mut content: impl BufRead + std::io::Seek,
        framing: Framing,
        workers: Workers,
    ) -> Result<Self> {
        let start = content.fill_buf().map_err(Error::io(path))?;
        let parsed = if arrays::is_npy(start) {
            arrays::npy(content, framing, workers)
        } else if arrays::is_npz(start) {
            arrays::npz(content, framing, workers)
        } else {
            let is_named_table = is_named_table(path);
            let text =
                read_text(path, content, if is_named_table { MOST_TABLE_BYTES } else { MOST_ART_BYTES })?;
            let dialect = Dialect::of(&text);
            let is_table = dialect.is_table || (is_named_table && table::is_column(&text));
            let is_drawn =
                art::has_own_marks(&text) || !(is_table || is_named_table && text.contains([',', ';']));
            if is_drawn && art::is_art(&text) {
                art::parse(&text, framing.size)
            } else if is_table || is_named_table {
                table::parse(&text, dialect, is_named_table, framing, workers)
            } else {
                Err("it is not PNG, JPEG, BMP, GIF, WebP, TIFF, PNM or a file of patterns".into())
            }
        };
        workers.heartbeat()?;
        let checked = parsed.and_then(Self::within_limits);
        checked.map_err(|failure| Error::file(path)(Defect::Image(failure.to_string())))
    }

    fn new(width: usize, height: usize, form: Form, samples: Vec<u8>) -> Self {
        Self { width, height, channels: 1, form, samples, names: Vec::new() }
    }

    /// A pattern a row. A single column is one pattern, and so are rows that make up `size` exactly.
    fn of_rows(length: usize, samples: Vec<u8>, size: Option<Size>) -> Self {
        let rows = samples.len() / length.max(1);
        match size {
            Some(size) if (length, rows) == (size.width(), size.height()) => {
                Self::new(length, rows, Form::Picture, samples)
            }
            _ if length == 1 => Self::new(rows, 1, Form::Flat, samples),
            _ => Self::new(length, 1, Form::Flat, samples),
        }
    }

    fn within_limits(self) -> Result<Self, Failure> {
        if self.samples.is_empty() {
            return Err("it holds no values".into());
        }
        if self.len() > MOST_PATTERNS || self.width.max(self.height) > limits::NEURONS {
            let (count, width, height) = (self.len(), self.width, self.height);
            return Err(format!("it holds {count} of {width}x{height}; the limits are {MOST_PATTERNS} patterns, and {} on a side", limits::NEURONS).into());
        }
        Ok(self)
    }

    pub fn len(&self) -> usize {
        self.samples.len() / (self.width * self.height * self.channels)
    }

    /// One of them, laid out for `framing` where the file leaves that open.
    pub fn image(&self, index: usize, framing: Framing, claim: &mut Claim) -> Result<DynamicImage, Failure> {
        let length = self.width * self.height * self.channels;
        claim.admit(self.width as u32, self.height as u32, length as u64)?;
        let mut samples = self.samples[index * length..][..length].to_vec();
        let (mut width, mut height, mut channels) = (self.width, self.height, self.channels);
        match (self.form, framing.size) {
            (Form::Flat, Some(size)) => {
                channels = framing.tones.unwrap_or_default().channels();
                if length != size.pixels() * channels {
                    return Err(format!(
                        "a row has {length} values, but the network needs {}",
                        size.pixels() * channels
                    )
                    .into());
                }
                (width, height) = (size.width(), size.height());
            }
            (Form::Open, Some(size)) if height == size.height() && width < size.width() => {
                let margin = vec![u8::MAX; size.width() - width];
                samples = samples.chunks(width).flat_map(|row| [row, &margin].concat()).collect();
                width = size.width();
            }
            _ => {}
        }
        let (width, height) = (width as u32, height as u32);
        let image = match channels {
            1 => GrayImage::from_raw(width, height, samples).map(DynamicImage::from),
            _ => RgbImage::from_raw(width, height, samples).map(DynamicImage::from),
        };
        Ok(image.expect("there is a sample for each channel of each pixel"))
    }
}

/// Whether a file in a folder is meant as patterns, by its name or else by its text.
pub(crate) fn is_meant(path: &Path, content: impl BufRead) -> bool {
    let has_patterns = |text: String| {
        art::is_art(&text) || Dialect::of(&text).is_table || (is_named_table(path) && table::is_column(&text))
    };
    // A table may as well be a list of labels, and `.dat` may be anything.
    let most = if is_named_table(path) { MOST_TABLE_BYTES } else { MOST_ART_BYTES };
    has_extension(path, &ARRAYS) || read_text(path, content, most).is_ok_and(has_patterns)
}

pub(crate) fn is_named_table(path: &Path) -> bool {
    has_extension(path, &TABLES)
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|extension| own.eq_ignore_ascii_case(extension)))
}
