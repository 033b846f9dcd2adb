//! Decoding an image file within the limits, and the right way up.

use std::error::Error;
use std::io::{BufRead, Seek};

use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, Limits};
use sparsefield_base::limits;

use crate::fax;

pub(crate) fn decode(
    mut file: impl BufRead + Seek,
    format: ImageFormat,
) -> Result<DynamicImage, Box<dyn Error>> {
    if format == ImageFormat::Tiff
        && let Some(page) = fax::decode(&mut file)?
    {
        return Ok(page);
    }
    if format == ImageFormat::Jpeg && !reaches_end_of_image(&mut file)? {
        return Err("the JPEG data is cut short".into());
    }
    file.rewind()?;
    let mut reader = ImageReader::with_format(file, format);
    let mut allowance = Limits::no_limits();
    allowance.max_alloc = Some(2 * limits::FILE_BYTES);
    reader.limits(allowance);
    let mut decoder = reader.into_decoder()?;
    let (width, height) = decoder.dimensions();
    check_size(width, height, decoder.total_bytes())?;
    let orientation = decoder.orientation()?;
    let mut image = DynamicImage::from_decoder(decoder)?;
    image.apply_orientation(orientation);
    Ok(image)
}

pub(crate) fn check_size(width: u32, height: u32, bytes: u64) -> Result<(), String> {
    if (1..=limits::FILE_PIXELS).contains(&(u64::from(width) * u64::from(height)))
        && bytes <= limits::FILE_BYTES
    {
        return Ok(());
    }
    Err(format!(
        "it is {width}x{height}, and the limit is 1 to {} pixels and 1 GiB of samples",
        limits::FILE_PIXELS
    ))
}

/// The JPEG decoder paints missing data grey without a word, so look for the closing marker.
fn reaches_end_of_image(file: &mut (impl BufRead + Seek)) -> std::io::Result<bool> {
    let mut pair = [0; 2];
    while file.skip_until(0xff)? > 0 {
        match file.fill_buf()?.first() {
            Some(0xd9) => return Ok(true),
            // An application segment, which may hold a thumbnail with a closing marker of its own.
            Some(0xe0..=0xef) => {
                file.consume(1);
                file.read_exact(&mut pair)?;
                file.seek_relative(i64::from(u16::from_be_bytes(pair).saturating_sub(2)))?;
            }
            _ => {}
        }
    }
    Ok(false)
}
