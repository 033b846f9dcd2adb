//! Writing a bitmap.

use std::io::{self, Write};
use std::path::Path;

use bitvec::{order::Msb0, view::BitView};
use sparsefield_base::{Bitmap, Error, Result, save_unsynced};

use crate::pattern;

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
}

/// Writes a bitmap atomically, in the format that the extension names.
pub fn write(path: &Path, bitmap: &Bitmap) -> Result<()> {
    let (format, size) = (Format::of(path)?, bitmap.size());
    save_unsynced(path, |out| match format {
        // A set bit is black in PBM and white in PNG.
        Format::Png => write_grey_png(
            out,
            size.width(),
            size.height(),
            png::BitDepth::One,
            &padded_rows(&bitmap.negative()),
        ),
        Format::Pbm => {
            writeln!(out, "P4\n{} {}", size.width(), size.height())?;
            out.write_all(&padded_rows(bitmap))
        }
        Format::Text => out.write_all(pattern::to_text(bitmap, '_').as_bytes()),
    })
}

pub(crate) fn write_grey_png(
    out: &mut dyn Write,
    width: usize,
    height: usize,
    depth: png::BitDepth,
    rows: &[u8],
) -> io::Result<()> {
    let mut encoder = png::Encoder::new(out, width as u32, height as u32);
    encoder.set_depth(depth);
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
    let mut bytes = vec![0; width.div_ceil(8) * bitmap.size().height()];
    for (padded, row) in bytes.chunks_mut(width.div_ceil(8)).zip(bitmap.bits().chunks(width)) {
        padded.view_bits_mut::<Msb0>()[..width].copy_from_bitslice(row);
    }
    bytes
}
