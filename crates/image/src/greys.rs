//! From colour and transparency to grey.

use image::DynamicImage;

use crate::region::{Region, View};

pub(crate) const WHITE: u32 = u16::MAX as u32;
/// Anything lighter would hardly show on white.
const NEAR_WHITE: u32 = WHITE / 8 * 7;

/// The grey of each pixel, from 0 to [`WHITE`].
pub(crate) fn greys(image: &DynamicImage, view: View) -> Vec<u16> {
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
fn of_samples<T: Copy>(samples: &[T], channels: usize, view: View, widen: impl Fn(T) -> u32) -> Vec<u16> {
    // The luma weights of ITU-R BT.601, in 256ths.
    let luma = |pixel: &[T]| (77 * widen(pixel[0]) + 150 * widen(pixel[1]) + 29 * widen(pixel[2])) >> 8;
    match channels {
        1 => return samples.iter().map(|&sample| widen(sample) as u16).collect(),
        3 => return samples.as_chunks::<3>().0.iter().map(|pixel| luma(pixel) as u16).collect(),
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
    greys_and_alphas(0..samples.len() / channels).map(laid).collect()
}
