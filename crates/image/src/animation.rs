//! A series of bitmaps as an animated GIF.

use std::io;
use std::path::Path;

use gif::{Encoder, Extension, Frame, Repeat};
use sparsefield_base::{Bitmap, Result, Tones, save};

use crate::sheet::colours;
use crate::write::SIGNATURE;

const WHITE_THEN_BLACK: [u8; 6] = [255, 255, 255, 0, 0, 0];
/// How coarsely a palette is fitted to a frame with over 256 colours: the encoder's advice.
const PALETTE_SPEED: i32 = 10;

/// Writes a looping GIF that lingers on its first and last frames.
///
/// # Panics
/// If there are no frames.
pub fn write_animation(path: &Path, frames: &[Bitmap]) -> Result<()> {
    save(path, |out| {
        let side = |pixels| {
            u16::try_from(pixels).map_err(|_| io::Error::other("a GIF's sides are at most 65535 pixels"))
        };
        let (width, height) = (side(frames[0].size().width())?, side(frames[0].size().height())?);
        let encode = || {
            let mut encoder = Encoder::new(out, width, height, &WHITE_THEN_BLACK)?;
            encoder.set_repeat(Repeat::Infinite)?;
            encoder.write_raw_extension(Extension::Comment.into(), &[SIGNATURE.as_bytes()])?;
            for (index, bitmap) in frames.iter().enumerate() {
                let hundredths = if index == 0 || index + 1 == frames.len() { 120 } else { 40 };
                let frame = match bitmap.layout().tones() {
                    Tones::Two => Frame::from_indexed_pixels(
                        width,
                        height,
                        Vec::from_iter(bitmap.pixels().map(u8::from)),
                        None,
                    ),
                    _ => Frame::from_rgb_speed(width, height, colours(bitmap).as_flattened(), PALETTE_SPEED),
                };
                encoder.write_frame(&Frame { delay: hundredths, ..frame })?;
            }
            encoder.into_inner().map(drop)
        };
        encode().map_err(io::Error::other)
    })
}
