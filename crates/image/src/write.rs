//! Writing a bitmap.

use std::io::{self, Write};
use std::path::Path;

use bitvec::{order::Msb0, view::BitView};
use sparsefield_base::{Bitmap, Error, Result, save};

use crate::pattern;

/// What sheets and animations carry near their start, so that they can be told from a user's own.
pub const SIGNATURE: &str = "sparsefield";

/// The formats that a bitmap can be written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// PNG with one bit for each pixel.
    Png,
    /// Raw PBM.
    Pbm,
    /// A text pattern of `*` and `_`.
    Text,
}

impl Format {
    /// The format that a path's extension names.
    pub fn of(path: &Path) -> Result<Self> {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("png") => Ok(Self::Png),
            Some("pbm") => Ok(Self::Pbm),
            Some("txt") => Ok(Self::Text),
            _ => Err(Error::io(path)(io::Error::other("an image's name must end in .png, .pbm or .txt"))),
        }
    }

    /// Writes a bitmap in this format. A PNG carries the `signature` near its start.
    pub fn encode(self, out: &mut dyn Write, bitmap: &Bitmap, signature: Option<&str>) -> io::Result<()> {
        let (width, height) = (bitmap.size().width(), bitmap.size().height());
        match self {
            // A set bit is black in PBM and white in PNG.
            Self::Png => write_grey_png(
                out,
                (width, height),
                png::BitDepth::One,
                &padded_rows(&bitmap.negative()),
                signature,
            ),
            Self::Pbm => {
                writeln!(out, "P4\n{width} {height}")?;
                out.write_all(&padded_rows(bitmap))
            }
            Self::Text => out.write_all(pattern::to_text(bitmap, '_').as_bytes()),
        }
    }
}

/// Writes a bitmap atomically, in the format that the extension names.
pub fn write(path: impl AsRef<Path>, bitmap: &Bitmap) -> Result<()> {
    let format = Format::of(path.as_ref())?;
    save(path.as_ref(), |out| format.encode(out, bitmap, None))
}

/// Writes a grey PNG. Its `signature` is its first chunk of text, as the software that made it.
pub(crate) fn write_grey_png(
    out: &mut dyn Write,
    (width, height): (usize, usize),
    depth: png::BitDepth,
    rows: &[u8],
    signature: Option<&str>,
) -> io::Result<()> {
    let mut encoder = png::Encoder::new(out, width as u32, height as u32);
    encoder.set_depth(depth);
    signature.map(|signature| encoder.add_text_chunk("Software".into(), signature.into())).transpose()?;
    if depth == png::BitDepth::One {
        // These are small however they are packed, and are written by the thousand.
        encoder.set_compression(png::Compression::Fast);
    }
    let mut writer = encoder.write_header()?;
    writer.write_image_data(rows)?;
    Ok(writer.finish()?)
}

/// The pixels with each row starting on a new byte.
fn padded_rows(bitmap: &Bitmap) -> Vec<u8> {
    let width = bitmap.size().width();
    if width.is_multiple_of(8) {
        return bitmap.bytes().to_vec();
    }
    let mut bytes = vec![0; width.div_ceil(8) * bitmap.size().height()];
    for (padded, row) in
        bytes.chunks_mut(width.div_ceil(8)).zip(bitmap.bytes().view_bits::<Msb0>().chunks_exact(width))
    {
        padded.view_bits_mut::<Msb0>()[..width].copy_from_bitslice(row);
    }
    bytes
}
