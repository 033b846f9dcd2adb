//! TIFF files with fax compression. The general TIFF decoder knows only Group 4, and only with
//! the high bit first, where fax machines mostly write Group 3 with the low bit first.

use std::io::{Read, Seek, SeekFrom};

use hayro_ccitt::{DecodeSettings, EncodingMode};
use image::metadata::Orientation;
use image::{DynamicImage, GrayImage};
use tiff::decoder::Decoder;
use tiff::tags::Tag;

use crate::budget::{Claim, Failure};

/// The compressions that this module reads: modified Huffman, Group 3 and Group 4.
pub(crate) const COMPRESSIONS: std::ops::RangeInclusive<u32> = 2..=4;
const GROUP_3_OPTIONS: Tag = Tag::Unknown(292);

/// The first page, the right way up.
pub(crate) fn decode(
    mut tiff: Decoder<impl Read + Seek>,
    claim: &mut Claim,
) -> Result<DynamicImage, Failure> {
    let (width, height) = tiff.dimensions()?;
    claim.admit(width, height, u64::from(width) * u64::from(height))?;
    let mut number = |tag, default: u32| tiff.find_tag_unsigned(tag).map(|value| value.unwrap_or(default));
    let compression = number(Tag::Compression, 1)?;
    let encoding = match compression {
        3 if number(GROUP_3_OPTIONS, 0)? & 1 == 1 => EncodingMode::Group3_2D,
        4 => EncodingMode::Group4,
        _ => EncodingMode::Group3_1D,
    };
    let (low_bit_first, first_run_is_black) =
        (number(Tag::FillOrder, 1)? == 2, number(Tag::PhotometricInterpretation, 0)? == 1);
    let (strip_rows, orientation) =
        (number(Tag::RowsPerStrip, height)?.clamp(1, height), number(Tag::Orientation, 1)?);
    let strips =
        tiff.get_tag_u64_vec(Tag::StripOffsets)?.into_iter().zip(tiff.get_tag_u64_vec(Tag::StripByteCounts)?);

    let mut page = Page {
        width: width as usize,
        first_grey: if first_run_is_black { 0 } else { 255 },
        greys: Vec::new(),
    };
    for (top, (offset, length)) in (0..height).step_by(strip_rows as usize).zip(strips) {
        let (mut data, file) = (Vec::new(), tiff.inner());
        file.seek(SeekFrom::Start(offset))?;
        file.take(length).read_to_end(&mut data)?;
        if low_bit_first {
            data.iter_mut().for_each(|byte| *byte = byte.reverse_bits());
        }
        let settings = DecodeSettings {
            columns: width,
            rows: strip_rows.min(height - top),
            end_of_block: false,
            end_of_line: compression == 3,
            rows_are_byte_aligned: compression == 2,
            encoding,
            strict: true,
            cancel: None,
        };
        hayro_ccitt::decode(&data, &mut page, &settings)?;
    }
    let mut image = DynamicImage::from(
        GrayImage::from_raw(width, height, page.greys).ok_or("the fax data is cut short")?,
    );
    image.apply_orientation(Orientation::from_exif(orientation as u8).unwrap_or(Orientation::NoTransforms));
    Ok(image)
}

struct Page {
    width: usize,
    first_grey: u8,
    greys: Vec<u8>,
}

impl hayro_ccitt::Decoder for Page {
    fn push_row(&mut self, changes: &[u32]) {
        let (start, mut grey) = (self.greys.len(), self.first_grey);
        for end in changes.iter().map(|&change| self.width.min(change as usize)).chain([self.width]) {
            self.greys.resize(start + end, grey);
            grey = !grey;
        }
    }
}
