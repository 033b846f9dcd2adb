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

/// Lays the image on white, or on black if almost all that is visible is near white and would vanish.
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
    let (mut visible, mut distinct) = (0u64, 0u64);
    for (grey, alpha) in pixels.clone().filter(|_| channels != 3) {
        visible += u64::from(alpha);
        distinct += u64::from(alpha) * u64::from(grey < WHITE / 8 * 7);
    }
    let backdrop = if distinct * 20 < visible { 0 } else { WHITE };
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
    let split = otsu(&histogram);
    // Close tones that do not fall into two clear groups are the grain of a blank page.
    let is_grain = split.gap * f64::from(bin_width) < 0.03 * f64::from(lightest) && split.explained < 0.81;
    if is_grain { mid_grey } else { u32::from(darkest) + split.first_light_bin * bin_width }
}

#[derive(Default)]
struct Split {
    first_light_bin: u32,
    /// Between the mean bins of the two sides.
    gap: f64,
    /// The share of the variance that lies between the sides. For noise it is 0.64 to 0.8.
    explained: f64,
}

/// The split that explains the most variance.
fn otsu(histogram: &[f64; BINS]) -> Split {
    let moment =
        |power| (0..).zip(histogram).map(|(bin, count)| f64::from(bin).powi(power) * count).sum::<f64>();
    let (count, sum) = (moment(0), moment(1));
    let variance = count * moment(2) - sum * sum;
    let (mut dark_count, mut dark_sum, mut best) = (0.0, 0.0, Split::default());
    for (bin, in_bin) in (0..).zip(&histogram[..BINS - 1]) {
        dark_count += in_bin;
        dark_sum += f64::from(bin) * in_bin;
        let gap = (sum - dark_sum) / (count - dark_count) - dark_sum / dark_count;
        let explained = dark_count * (count - dark_count) * gap * gap / variance;
        if explained > best.explained {
            best = Split { first_light_bin: bin + 1, gap, explained };
        }
    }
    best
}
