//! Writing bitmaps.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use bitvec::{order::Msb0, view::BitView};
use npyz::WriterBuilder;
use sparsefield_base::{Bitmap, Error, Layout, Result, Stack, Tones, save};

use crate::pattern;

/// What sheets and animations carry near their start, so that they can be told from a user's own.
pub const SIGNATURE: &str = "sparsefield";

/// The formats that a bitmap can be written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// PNG, with one bit for each pixel if there are two tones.
    Png,
    /// Raw PBM.
    Pbm,
    /// A text pattern of `*` and `_`.
    Text,
    /// A row for each image: 1 for dark and 0 for light, or else the samples.
    Csv,
    /// A NumPy array of bool in which true is dark, or else of the samples.
    Npy,
}

impl Format {
    /// The format that a path's extension names.
    pub fn of(path: &Path) -> Result<Self> {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("png") => Ok(Self::Png),
            Some("pbm") => Ok(Self::Pbm),
            Some("txt") => Ok(Self::Text),
            Some("csv") => Ok(Self::Csv),
            Some("npy") => Ok(Self::Npy),
            _ => Err(Error::io(path)(io::Error::other(
                "an image's name must end in .png, .pbm, .txt, .csv or .npy",
            ))),
        }
    }

    /// Whether one file can hold several images.
    pub fn holds_several(self) -> bool {
        matches!(self, Self::Csv | Self::Npy)
    }

    /// Fails if this format cannot hold so many images of a layout.
    pub fn check(self, layout: Layout, count: usize) -> io::Result<()> {
        if count != 1 && !self.holds_several() {
            return Err(io::Error::other(format!(
                "this format holds one image, not {count}; use .csv or .npy"
            )));
        }
        if layout.tones() != Tones::Two && matches!(self, Self::Pbm | Self::Text) {
            return Err(io::Error::other("this format has only two tones; use .png, .csv or .npy"));
        }
        Ok(())
    }

    /// Writes a bitmap in this format. A PNG carries the `signature` near its start.
    pub fn encode(self, out: &mut dyn Write, bitmap: &Bitmap, signature: Option<&str>) -> io::Result<()> {
        self.encode_all(out, &Stack::from(bitmap), signature)
    }

    /// Like [`Self::encode`], for as many images as the format holds.
    pub fn encode_all(self, out: &mut dyn Write, images: &Stack, signature: Option<&str>) -> io::Result<()> {
        let (layout, sides) = (images.layout(), (images.size().width(), images.size().height()));
        self.check(layout, images.len())?;
        match self {
            // A set bit is black in PBM and white in PNG.
            Self::Png if layout.tones() == Tones::Two => {
                write_png(out, sides, Tones::Two, &padded_rows(&images.get(0).negative()), signature)
            }
            Self::Png => write_png(out, sides, layout.tones(), &images.get(0).samples(), signature),
            Self::Pbm => {
                writeln!(out, "P4\n{} {}", sides.0, sides.1)?;
                out.write_all(&padded_rows(&images.get(0)))
            }
            Self::Text => out.write_all(pattern::to_text(&images.get(0), '_').as_bytes()),
            Self::Csv => write_csv(out, images),
            Self::Npy if layout.tones() == Tones::Two => {
                write_npy(out, images, |image| image.pixels().collect())
            }
            Self::Npy => write_npy(out, images, Bitmap::samples),
        }
    }
}

/// Writes a bitmap atomically, in the format that the extension names.
pub fn write(path: impl AsRef<Path>, bitmap: &Bitmap) -> Result<()> {
    write_all(path, &Stack::from(bitmap))
}

/// Like [`write()`], for as many images as the format holds.
pub fn write_all(path: impl AsRef<Path>, images: &Stack) -> Result<()> {
    let format = Format::of(path.as_ref())?;
    save(path.as_ref(), |out| format.encode_all(out, images, None))
}

/// Writes rows of bits for two tones, and otherwise of samples. The `signature` is the first chunk of
/// text, as the software that made it.
pub(crate) fn write_png(
    out: &mut dyn Write,
    (width, height): (usize, usize),
    tones: Tones,
    rows: &[u8],
    signature: Option<&str>,
) -> io::Result<()> {
    let mut encoder = png::Encoder::new(out, width as u32, height as u32);
    encoder.set_color(if tones.channels() == 1 { png::ColorType::Grayscale } else { png::ColorType::Rgb });
    signature.map(|signature| encoder.add_text_chunk("Software".into(), signature.into())).transpose()?;
    if tones == Tones::Two {
        encoder.set_depth(png::BitDepth::One);
        // These are small however they are packed, and are written by the thousand.
        encoder.set_compression(png::Compression::Fast);
    }
    let mut writer = encoder.write_header()?;
    writer.write_image_data(rows)?;
    Ok(writer.finish()?)
}

fn write_csv(out: &mut dyn Write, images: &Stack) -> io::Result<()> {
    let is_two_tone = images.layout().tones() == Tones::Two;
    let numbers: Vec<_> = (0..=u8::MAX)
        .map(|sample| if is_two_tone { u8::from(sample == 0) } else { sample }.to_string())
        .collect();
    let mut table = csv::Writer::from_writer(out);
    for image in images.iter() {
        table.write_record(image.samples().into_iter().map(|sample| &numbers[usize::from(sample)]))?;
    }
    table.flush()
}

/// Always a stack, since a lone picture would read back as rows.
fn write_npy<T: npyz::AutoSerialize>(
    out: &mut dyn Write,
    images: &Stack,
    values: impl Fn(&Bitmap) -> Vec<T>,
) -> io::Result<()> {
    let (layout, size) = (images.layout(), images.size());
    let (height, channels) = (
        (!layout.is_vector()).then_some(size.height()),
        Some(layout.tones().channels()).filter(|&channels| channels > 1),
    );
    let shape: Vec<_> = [Some(images.len()), height, Some(size.width()), channels]
        .into_iter()
        .flatten()
        .map(|side| side as u64)
        .collect();
    let mut array =
        npyz::WriteOptions::new().default_dtype().shape(&shape).writer(BufWriter::new(out)).begin_nd()?;
    images.iter().try_for_each(|image| array.extend(values(&image)))?;
    array.finish()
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
