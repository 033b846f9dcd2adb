//! Grey and colour: reading them, and damaging them.

use std::io::Cursor;

use image::{DynamicImage, ImageFormat, Rgb, RgbImage, Rgba, RgbaImage};
use sparsefield_base::{Bitmap, Layout, Size, Tones, Workers};
use sparsefield_image::{Damage, Found, Framing, ImageSet, Input, Mask, Side};

fn layout(side: usize, tones: Tones) -> Layout {
    Layout::picture(Size::new(side, side).unwrap(), tones).unwrap()
}

fn file(image: impl Into<DynamicImage>) -> Input {
    let mut bytes = Cursor::new(Vec::new());
    image.into().write_to(&mut bytes, ImageFormat::Png).unwrap();
    Input::from_bytes("photo.png", bytes.into_inner())
}

fn ramp() -> RgbImage {
    RgbImage::from_fn(6, 6, |x, y| Rgb([40 * x as u8, 40 * y as u8, 200]))
}

#[test]
fn neighbouring_samples_differ_in_one_bit_and_fewer_bits_round_to_the_nearest() {
    let pixel = |tones, sample| Bitmap::from_samples(layout(1, tones), &[sample]);
    assert_eq!(pixel(Tones::Grey(8), 255).count_dark(), 0);
    for sample in 0..255 {
        assert_eq!(pixel(Tones::Grey(8), sample).samples(), [sample]);
        assert_eq!(pixel(Tones::Grey(8), sample).distance(&pixel(Tones::Grey(8), sample + 1)), 1);
        assert!(pixel(Tones::Grey(2), sample).samples()[0].abs_diff(sample) <= 42);
    }
}

#[test]
fn scaling_takes_the_mean_of_what_is_known_and_transparency_is_laid_on_white() {
    let half = layout(3, Tones::Colour(8));
    let first =
        |input: Input, mask| input.read(half, mask, Workers::SERIAL).unwrap().bitmap.samples()[..3].to_vec();
    assert_eq!(first(file(ramp()), None), [20, 20, 200]);
    let mask = Mask::from(&Bitmap::from_fn(Size::new(6, 6).unwrap(), |x, _| x > 0));
    assert_eq!(first(file(ramp()), Some(&mask)), [40, 20, 200]);
    assert_eq!(first(file(RgbaImage::from_pixel(3, 3, Rgba([0, 0, 255, 51]))), None), [204, 204, 255]);
}

#[test]
fn a_colour_file_is_cut_to_two_tones_with_a_note_unless_tones_are_chosen() {
    let found = Found { files: vec![file(ramp())], passed_over: Vec::new() };
    let notices = |tones: Option<Tones>| {
        ImageSet::read(&found, Framing::default().with_tones(tones), Workers::SERIAL).unwrap().notices
    };
    assert!(notices(None)[0].ends_with("set the tones to colour"));
    assert!(notices(Some(Tones::Two)).is_empty() && notices(Some(Tones::Grey(8))).is_empty());
}

#[test]
fn damage_acts_on_whole_pixels_and_noise_has_its_deviation() {
    let (none, layout) = (Damage::default(), layout(101, Tones::Colour(8)));
    let plain = Bitmap::from_samples(layout, &[100, 120, 140].repeat(101 * 101));
    let share = |damage: Damage, colour: [u8; 3]| {
        let samples = damage.apply(&plain, 3, 0).unwrap().samples();
        samples.chunks(3).filter(|&pixel| pixel == colour).count() as f64 / 101f64.powi(2)
    };
    for (damage, colour, expected) in [
        (none.with_salt_pepper(0.4), [0; 3], 0.2),
        (none.with_salt_pepper(0.4), [255; 3], 0.2),
        (none.with_drop(0.3), [0; 3], 0.3),
        (none.with_flip(0.3), [155, 135, 115], 0.3),
        (none.with_cluster(0.3), [100, 120, 140], 0.7),
        (none.with_paint_black(0.5).with_side(Side::Top), [0; 3], 0.5),
    ] {
        assert!((share(damage, colour) - expected).abs() < 0.02, "{damage:?}");
    }
    let error = none.with_noise(0.1).apply(&plain, 3, 0).unwrap().mean_squared_error(&plain);
    assert!((error - 0.01).abs() < 0.0003, "{error}");
}
