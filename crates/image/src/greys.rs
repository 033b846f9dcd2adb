//! From any colour and transparency to grey, or to plain RGB.

use image::{DynamicImage, GenericImageView};
use sparsefield_base::Tones;

use crate::region::{Region, View};

pub(crate) const WHITE: u32 = u16::MAX as u32;
/// Anything lighter would hardly show on white.
const NEAR_WHITE: u32 = WHITE / 8 * 7;

/// Eight bits for each channel of these tones.
pub(crate) fn samples(image: &DynamicImage, tones: Tones, view: View) -> Vec<u8> {
    if tones.channels() == 1 {
        return greys(image, view).0.into_iter().map(|grey| ((u32::from(grey) + 128) / 257) as u8).collect();
    }
    if !image.color().has_alpha() {
        return image.to_rgb8().into_raw();
    }
    let backdrop = greys(image, view).1 / 257;
    let laid = |sample: u8, alpha: u8| {
        ((u32::from(sample) * u32::from(alpha) + backdrop * u32::from(!alpha) + 127) / 255) as u8
    };
    image
        .to_rgba8()
        .pixels()
        .flat_map(|&image::Rgba([red, green, blue, alpha])| {
            [red, green, blue].map(|sample| laid(sample, alpha))
        })
        .collect()
}

/// The darkest and the lightest grey in some runs of pixels.
pub(crate) fn extremes<'a>(runs: impl Iterator<Item = &'a [u16]>) -> (u16, u16) {
    let widen =
        |range, run: &[u16]| run.iter().fold(range, |(low, high), &grey| (grey.min(low), grey.max(high)));
    runs.fold((u16::MAX, 0), widen)
}

/// The tones that would keep a picture, if it has more than two greys.
pub(crate) fn tones_in(image: &DynamicImage, greys: &[u16]) -> Option<Tones> {
    // Rows from all over the picture show it, at a cost that does not grow with the height.
    let (width, step) = (image.width() as usize, image.height().div_ceil(32) as usize);
    let rows = || greys.chunks(width).step_by(step);
    let (darkest, lightest) = extremes(rows());
    rows().find(|row| row.iter().fold(false, |found, &grey| found | (darkest < grey && grey < lightest)))?;
    let mut places = (0..image.height()).step_by(step).flat_map(|y| (0..image.width()).map(move |x| (x, y)));
    let is_coloured =
        |(x, y)| matches!(image.get_pixel(x, y).0, [red, green, blue, _] if red != green || green != blue);
    Some(if image.color().has_color() && places.any(is_coloured) { Tones::Colour(8) } else { Tones::Grey(8) })
}

/// The grey of each pixel, from 0 to [`WHITE`], and the one that the picture was laid on.
pub(crate) fn greys(image: &DynamicImage, view: View) -> (Vec<u16>, u32) {
    let (bytes, channels) = (image.as_bytes(), usize::from(image.color().channel_count()));
    match usize::from(image.color().bytes_per_pixel()) / channels {
        1 => of_samples(bytes, channels, view, |sample| u32::from(sample) * 257),
        2 => of_samples::<u16>(bytemuck::cast_slice(bytes), channels, view, u32::from),
        _ => of_samples(bytemuck::cast_slice(bytes), channels, view, |sample: f32| {
            (sample.clamp(0.0, 1.0) * WHITE as f32).round() as u32
        }),
    }
}

/// Lays the picture on white, or on black if what it shows would vanish there.
fn of_samples<T: Copy>(
    samples: &[T],
    channels: usize,
    view: View,
    widen: impl Fn(T) -> u32,
) -> (Vec<u16>, u32) {
    // The luma weights of ITU-R BT.601, in 256ths.
    let luma = |pixel: &[T]| (77 * widen(pixel[0]) + 150 * widen(pixel[1]) + 29 * widen(pixel[2])) >> 8;
    match channels {
        1 => return (samples.iter().map(|&sample| widen(sample) as u16).collect(), WHITE),
        3 => return (samples.as_chunks::<3>().0.iter().map(|pixel| luma(pixel) as u16).collect(), WHITE),
        _ => {}
    }
    let greys_and_alphas = |run: std::ops::Range<usize>| {
        let pixels = samples[run.start * channels..run.end * channels].chunks_exact(channels);
        pixels.map(|pixel| {
            (if channels == 2 { widen(pixel[0]) } else { luma(pixel) }, widen(pixel[channels - 1]))
        })
    };
    let (mut visible, mut distinct, mut is_opaque) = (0u64, 0u64, true);
    for (grey, alpha) in view.outside(Region::NONE).flat_map(greys_and_alphas) {
        visible += u64::from(alpha);
        distinct += u64::from(alpha) * u64::from(grey < NEAR_WHITE);
        is_opaque &= alpha == WHITE;
    }
    let is_local = |near_white: bool| {
        let shows = |(grey, alpha)| alpha > WHITE / 2 && (grey >= NEAR_WHITE) == near_white;
        view.region(|run| greys_and_alphas(run).any(shows)).is_local(view)
    };
    let would_vanish = !is_opaque && (distinct * 20 < visible || (is_local(false) && !is_local(true)));
    let backdrop = if would_vanish { 0 } else { WHITE };
    let laid = |(grey, alpha)| ((grey * alpha + backdrop * (WHITE - alpha)) / WHITE) as u16;
    (greys_and_alphas(0..samples.len() / channels).map(laid).collect(), backdrop)
}
