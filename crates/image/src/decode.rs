//! Decoding an image file within the limits, and the right way up.

use std::io::{BufRead, Read, Seek};

use image::metadata::Orientation;
use image::{DynamicImage, GrayImage, ImageDecoder, ImageFormat, ImageReader, Limits, RgbImage};
use sparsefield_base::limits;
use tiff::ColorType;
use tiff::tags::Tag;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use crate::budget::{Claim, Failure};
use crate::fax;

/// The format of a file that starts with these bytes.
pub(crate) fn format_of(start: &[u8]) -> Option<ImageFormat> {
    let is_big_tiff = start.starts_with(b"II+\0") || start.starts_with(b"MM\0+");
    if is_big_tiff { Some(ImageFormat::Tiff) } else { image::guess_format(start).ok() }
}

pub(crate) fn decode(
    mut file: impl BufRead + Seek,
    format: ImageFormat,
    claim: &mut Claim,
) -> Result<DynamicImage, Failure> {
    if format == ImageFormat::Jpeg {
        return jpeg(file, claim);
    }
    if format == ImageFormat::Tiff {
        let mut tiff = tiff::decoder::Decoder::new(&mut file)?;
        let is_fax = fax::COMPRESSIONS.contains(&tiff.find_tag_unsigned(Tag::Compression)?.unwrap_or(1));
        if let Some(feature) = unsupported(&mut tiff, is_fax)? {
            return Err(format!("TIFF with {feature} is not supported; save it as PNG").into());
        }
        if is_fax {
            return fax::decode(tiff, claim);
        }
        file.rewind()?;
    }
    let mut reader = ImageReader::with_format(&mut file, format);
    let mut allowance = Limits::no_limits();
    allowance.max_alloc = Some(2 * limits::FILE_BYTES);
    reader.limits(allowance);
    let mut decoder = reader.into_decoder()?;
    let (width, height) = decoder.dimensions();
    claim.admit(width, height, decoder.total_bytes())?;
    let (mut exif, tagged) = (decoder.exif_metadata()?, decoder.orientation()?);
    let mut image = DynamicImage::from_decoder(decoder)?;
    if format == ImageFormat::Png && exif.is_none() {
        exif = exif_after_pixels(file);
    }
    image.apply_orientation(orientation(exif.as_ref()).unwrap_or(tagged));
    Ok(image)
}

/// The `image` crate would run this decoder leniently, which paints missing data grey.
fn jpeg(file: impl BufRead + Seek, claim: &mut Claim) -> Result<DynamicImage, Failure> {
    let strict =
        DecoderOptions::default().set_strict_mode(true).set_max_width(usize::MAX).set_max_height(usize::MAX);
    let mut decoder = zune_jpeg::JpegDecoder::new_with_options(file, strict);
    decoder.decode_headers()?;
    let is_grey = decoder.input_colorspace() == Some(ColorSpace::Luma);
    decoder.set_options(strict.jpeg_set_out_colorspace(if is_grey {
        ColorSpace::Luma
    } else {
        ColorSpace::RGB
    }));
    let info = decoder.info().ok_or("the JPEG has no frame")?;
    let (width, height) = (u32::from(info.width), u32::from(info.height));
    claim.admit(width, height, u64::from(width) * u64::from(height) * u64::from(info.components))?;
    let samples = decoder.decode()?;
    let image = match is_grey {
        true => GrayImage::from_raw(width, height, samples).map(DynamicImage::from),
        false => RgbImage::from_raw(width, height, samples).map(DynamicImage::from),
    };
    let mut image = image.ok_or("the JPEG data is cut short")?;
    image.apply_orientation(orientation(decoder.exif()).unwrap_or(Orientation::NoTransforms));
    Ok(image)
}

/// A feature that the decoders would misread, or refuse without naming it.
fn unsupported(
    tiff: &mut tiff::decoder::Decoder<impl Read + Seek>,
    is_fax: bool,
) -> Result<Option<String>, Failure> {
    let mut number = |tag| tiff.find_tag_unsigned::<u32>(tag);
    let feature =
        match (number(Tag::PhotometricInterpretation)?, number(Tag::FillOrder)?, number(Tag::TileWidth)?) {
            (Some(3), ..) => "a palette".into(),
            (Some(6), ..) => "YCbCr colour".into(),
            (.., Some(_)) if is_fax => "fax compression in tiles".into(),
            _ if is_fax => return Ok(None),
            (_, Some(2), _) => "FillOrder 2 (lowest bit first), except with fax compression,".into(),
            _ => match tiff.colortype()? {
                ColorType::Gray(bits) if ![1, 8, 16].contains(&bits) => format!("{bits}-bit grey"),
                ColorType::Multiband { .. } => "grey plus alpha or further bands".into(),
                ColorType::CMYKA(_) => "CMYK plus alpha".into(),
                ColorType::Lab(_) => "Lab colour".into(),
                _ => return Ok(None),
            },
        };
    Ok(Some(feature))
}

/// A PNG may have its EXIF chunk at the end. The pixels are whole by now, so a damaged end is no error.
fn exif_after_pixels(mut file: impl BufRead + Seek) -> Option<Vec<u8>> {
    file.rewind().ok()?;
    let mut reader = png::Decoder::new(file).read_info().ok()?;
    _ = reader.finish();
    reader.info().exif_metadata.as_deref().map(Vec::from)
}

/// Some programs keep the prefix that EXIF data has in a JPEG.
fn orientation(exif: Option<&Vec<u8>>) -> Option<Orientation> {
    Orientation::from_exif_chunk(exif.map(|exif| exif.strip_prefix(b"Exif\0\0").unwrap_or(exif))?)
}
