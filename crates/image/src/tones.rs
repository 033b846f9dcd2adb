//! From colour, grey and transparency to dark and light.

use image::DynamicImage;

use crate::picture::Picture;

const WHITE: u32 = u16::MAX as u32;
const BINS: usize = 256;

/// Splits an image into dark and light at Otsu's threshold, whatever its contrast.
pub(crate) fn two_tone(image: DynamicImage) -> Picture {
    let (width, height) = (image.width() as usize, image.height() as usize);
    let channels = usize::from(image.color().channel_count());
    let greys = if usize::from(image.color().bytes_per_pixel()) == channels {
        greys(image.as_bytes(), channels, |sample| u32::from(sample) * 257)
    } else {
        greys(&image.into_rgba16(), 4, u32::from)
    };
    let cut = first_light_grey(&greys);
    Picture { width, height, dark: greys.iter().map(|&grey| u32::from(grey) < cut).collect() }
}

/// Lays the image on white, or on black if almost all that is visible is light and would vanish.
fn greys<T: Copy>(samples: &[T], channels: usize, widen: impl Fn(T) -> u32) -> Vec<u16> {
    if channels == 1 {
        return samples.iter().map(|&sample| widen(sample) as u16).collect();
    }
    let pixels = samples.chunks_exact(channels).map(|pixel| {
        // The luma weights of ITU-R BT.601, in 256ths.
        let grey = if channels < 3 {
            widen(pixel[0])
        } else {
            (77 * widen(pixel[0]) + 150 * widen(pixel[1]) + 29 * widen(pixel[2])) >> 8
        };
        (grey, if channels == 3 { WHITE } else { widen(pixel[channels - 1]) })
    });
    let (mut visible, mut visible_dark) = (0u64, 0u64);
    for (grey, alpha) in pixels.clone().filter(|_| channels != 3) {
        visible += u64::from(alpha);
        visible_dark += u64::from(alpha) * u64::from(grey <= WHITE / 2);
    }
    let backdrop = if visible_dark * 20 < visible { 0 } else { WHITE };
    pixels.map(|(grey, alpha)| ((grey * alpha + backdrop * (WHITE - alpha)) / WHITE) as u16).collect()
}

fn first_light_grey(greys: &[u16]) -> u32 {
    let (darkest, lightest) =
        greys.iter().fold((u16::MAX, 0), |(low, high), &grey| (low.min(grey), high.max(grey)));
    let mid_grey = WHITE.div_ceil(2);
    if darkest >= lightest {
        return mid_grey;
    }
    if greys.iter().fold(true, |two, &grey| two & ((grey == darkest) | (grey == lightest))) {
        return lightest.into();
    }
    let bin_width = u32::from(lightest - darkest) / BINS as u32 + 1;
    let mut histogram = [0.0; BINS];
    greys.iter().for_each(|&grey| histogram[(u32::from(grey - darkest) / bin_width) as usize] += 1.0);
    let (light_bin, dark_mean, light_mean) = otsu(&histogram);
    let grey_of = |bin: f64| f64::from(darkest) + bin * f64::from(bin_width);
    // Tones within 2% of each other are the grain of a blank page, not a picture.
    if grey_of(dark_mean) > 0.98 * grey_of(light_mean) { mid_grey } else { grey_of(light_bin as f64) as u32 }
}

/// The split with the greatest variance between its two sides: the first bin of the light side,
/// and the mean bin of each side.
fn otsu(histogram: &[f64; BINS]) -> (usize, f64, f64) {
    let weighted = |bin: usize| bin as f64 * histogram[bin];
    let (count, sum) = (histogram.iter().sum::<f64>(), (0..BINS).map(weighted).sum::<f64>());
    let (mut dark_count, mut dark_sum, mut greatest, mut best) = (0.0, 0.0, 0.0, (1, 0.0, 0.0));
    for bin in 1..BINS {
        dark_count += histogram[bin - 1];
        dark_sum += weighted(bin - 1);
        let (dark_mean, light_mean) = (dark_sum / dark_count, (sum - dark_sum) / (count - dark_count));
        let variance = dark_count * (count - dark_count) * (light_mean - dark_mean).powi(2);
        if variance > greatest {
            (greatest, best) = (variance, (bin, dark_mean, light_mean));
        }
    }
    best
}
