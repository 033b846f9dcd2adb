//! Pictures as people really save them. `python/tests/test_files.py` adds the encodings that only
//! another library can write.

use std::fs;
use std::io::Cursor;
use std::path::PathBuf;

use image::{DynamicImage, GrayImage, ImageBuffer, ImageFormat, Luma, Rgba, RgbaImage};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sparsefield_base::{Bitmap, Purpose, Random, Result, Size, Workers};
use sparsefield_image::pattern::to_text;
use sparsefield_image::{Damage, Framing, ImageSet, Input, Mask, find, read, write};

fn size(width: usize, height: usize) -> Size {
    Size::new(width, height).unwrap()
}

/// A shape without symmetry.
fn flag() -> Bitmap {
    Bitmap::from_fn(size(24, 16), |x, y| x < 3 || (y < 8 && x < 19))
}

fn grey(bitmap: &Bitmap, mut tone: impl FnMut(bool) -> u8) -> GrayImage {
    let (width, height) = (bitmap.size().width() as u32, bitmap.size().height() as u32);
    GrayImage::from_fn(width, height, |x, y| Luma([tone(bitmap.get((y * width + x) as usize))]))
}

fn encoded(image: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

fn decoded(bytes: &[u8], size: Size) -> Result<Bitmap> {
    Ok(Input::from_bytes("picture", bytes).read(size, None, Workers::SERIAL)?.bitmap)
}

fn through_png(image: impl Into<DynamicImage>, size: Size) -> Bitmap {
    decoded(&encoded(image, ImageFormat::Png), size).unwrap()
}

#[test]
fn every_format_gives_the_same_bitmap_and_is_refused_when_cut_short() {
    use ImageFormat::*;
    let picture = DynamicImage::from(grey(&flag(), |dark| if dark { 0 } else { 255 })).into_rgb8();
    for format in [Png, Jpeg, Bmp, Gif, WebP, Tiff, Pnm] {
        let bytes = encoded(picture.clone(), format);
        assert_eq!(decoded(&bytes, flag().size()).unwrap(), flag(), "{format:?}");
        assert!(decoded(&bytes[..bytes.len() * 4 / 5], flag().size()).is_err(), "{format:?}");
    }
}

#[test]
fn contrast_does_not_matter() {
    let mut random = Random::new(0, Purpose::Pattern, 0);
    let size = flag().size();
    assert_eq!(through_png(grey(&flag(), |dark| u8::from(!dark)), size), flag());
    assert_eq!(
        through_png(grey(&flag(), |dark| if dark { 244 } else { 250 } + random.below(3) as u8), size),
        flag()
    );
    let deep = ImageBuffer::from_fn(24, 16, |x, y| Luma([u16::from(!flag().get((y * 24 + x) as usize))]));
    assert_eq!(through_png(deep, size), flag());
    let blank_page = grey(&flag(), |_| 251 + random.below(5) as u8);
    assert_eq!(through_png(blank_page, size), Bitmap::blank(size));
}

#[test]
fn icons_on_a_clear_background_keep_their_shape() {
    let icon = |tone| {
        RgbaImage::from_fn(24, 16, |x, y| {
            Rgba([tone, tone, tone, 255 * u8::from(flag().get((y * 24 + x) as usize))])
        })
    };
    assert_eq!(through_png(icon(0), flag().size()), flag());
    assert_eq!(through_png(icon(170), flag().size()), flag());
    assert_eq!(through_png(icon(255), flag().size()), flag().negative());
}

#[test]
fn scaling_keeps_shapes_thin_lines_and_plain_pages() {
    let tone = |dark| if dark { 0 } else { 255 };
    let large = through_png(grey(&flag(), tone), size(72, 80));
    assert_eq!(through_png(grey(&large, tone), flag().size()), flag());
    let line = Bitmap::from_fn(size(400, 400), |x, _| x == 205);
    assert_eq!(through_png(grey(&line, tone), size(40, 40)), Bitmap::from_fn(size(40, 40), |x, _| x == 20));
    assert_eq!(through_png(grey(&flag(), |_| 255), Size::DEFAULT), Bitmap::blank(Size::DEFAULT));
    assert_eq!(through_png(grey(&flag(), |_| 0), Size::DEFAULT), Bitmap::blank(Size::DEFAULT).negative());
}

#[test]
fn text_patterns_survive_editors() {
    let text = to_text(&flag(), '_');
    let utf_16 = [0xfeff].into_iter().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    let variants = [
        text.replace('\n', "\r\n"),
        format!("\u{feff}{text}"),
        text.replace('_', "\t."),
        text.replace('\n', " \n\n"),
        text.replace('\n', ""),
    ];
    for variant in variants.map(String::into_bytes).into_iter().chain([utf_16]) {
        assert_eq!(decoded(&variant, flag().size()).unwrap(), flag());
    }
    let complaint = |text: &str| decoded(text.as_bytes(), flag().size()).unwrap_err().to_string();
    assert!(complaint("**_\n\n*_\n").contains("line 3 has 2 marks"));
    assert!(complaint("Scanned on Monday.\n").contains("not PNG"));
}

#[test]
fn a_header_past_the_limit_is_refused() {
    let mut png = encoded(grey(&flag(), |_| 0), ImageFormat::Png);
    png[16..24].copy_from_slice([60_000u32.to_be_bytes(); 2].as_flattened());
    let checksum = crc32fast::hash(&png[12..29]);
    png[29..33].copy_from_slice(&checksum.to_be_bytes());
    for bytes in [png.as_slice(), b"P4\n60000 60000\n"] {
        assert!(
            decoded(bytes, Size::DEFAULT).unwrap_err().to_string().contains("60000x60000, and the limit is")
        );
    }
}

#[test]
fn folders_yield_their_images_whatever_else_is_there() {
    let folder = tempfile::tempdir().unwrap();
    let (path, inputs) = (|name: &str| folder.path().join(name), [folder.path().to_path_buf()]);
    let png = encoded(grey(&flag(), |dark| u8::from(!dark)), ImageFormat::Png);
    for name in
        ["A.PNG", "a.jpg", "a-2.dat", "no extension", "猫 の 絵.png", "._A.PNG", ".DS_Store", "Thumbs.db"]
    {
        fs::write(path(name), &png).unwrap();
    }
    fs::write(path("notes.txt"), "BMW photos:\n* first\n* second\n").unwrap();
    write(path("pattern.txt"), &flag()).unwrap();
    let set = ImageSet::read(&find(&inputs).unwrap(), None, Workers::SERIAL).unwrap();
    assert_eq!(set.names, ["A", "a-2", "a-3", "no extension", "pattern", "猫 の 絵"]);
    assert!(set.images.iter().all(|image| image == flag()));
    assert!(matches!(set.notices.as_slice(), [notice] if notice.contains("notes.txt")));

    fs::write(path("broken.png"), "").unwrap();
    let error = ImageSet::read(&find(&inputs).unwrap(), None, Workers::SERIAL).unwrap_err();
    assert!(error.to_string().contains("broken.png"));
}

#[test]
fn images_keep_their_size_if_they_agree_and_are_small() {
    let folder = tempfile::tempdir().unwrap();
    let file = |size: Size| -> PathBuf {
        let path = folder.path().join(format!("{size}.pbm"));
        write(&path, &Bitmap::blank(size)).unwrap();
        path
    };
    let natural_size = |files: &[PathBuf]| {
        Framing::default().settle(&find(files).unwrap().files, Workers::SERIAL).unwrap().size()
    };
    assert_eq!(natural_size(&[file(size(100, 20)), file(size(100, 20))]), size(100, 20));
    assert_eq!(natural_size(&[file(size(100, 20)), file(size(20, 100))]), Size::DEFAULT);
    assert_eq!(natural_size(&[file(size(129, 20))]), Size::DEFAULT);
    assert_eq!(read(&file(size(129, 20)), Size::DEFAULT).unwrap().scaled_from, Some((129, 20)));
}

#[test]
fn any_name_gives_a_file_of_its_own_in_the_folder() {
    let names = ["../../up", "a", "A", "", "猫:\n", &"é".repeat(500)].map(String::from);
    assert_eq!(
        sparsefield_image::file_stems(&names),
        ["_._.._up", "a", "A-2", "_", "猫__", &"é".repeat(115)]
    );
}

#[test]
fn a_cluster_is_one_patch_of_the_share_asked_for() {
    let damage = Damage::default().with_cluster(0.25);
    let (white, black) = (Bitmap::blank(Size::DEFAULT), Bitmap::blank(Size::DEFAULT).negative());
    // Inside the patch, and only there, both images become the same noise.
    let mut patch =
        damage.apply(&white, 1, 0).unwrap().combine(&damage.apply(&black, 1, 0).unwrap(), |a, b| !(a ^ b));
    assert_eq!(patch.count_dark(), 4096);
    let mut reached: Vec<_> = patch.dark_pixels().take(1).collect();
    while let Some(pixel) = reached.pop() {
        if patch.get(pixel) {
            patch.flip(pixel);
            let (x, y) = Size::DEFAULT.position(pixel);
            reached.extend(
                [(1, 0), (-1, 0), (0, 1), (0, -1)]
                    .iter()
                    .filter_map(|(dx, dy)| Size::DEFAULT.pixel_at(x + dx, y + dy)),
            );
        }
    }
    assert_eq!(patch, white);
}

/// A drawing of lines one pixel wide, 512 pixels square, with a black square of this side in a corner.
fn drawing(ink: u8, paper: u8, mark: u32) -> GrayImage {
    GrayImage::from_fn(512, 512, |x, y| {
        let on_line = x % 90 == 41 || y == 300 || x + y == 600;
        Luma([if x < 8 + mark && y < 8 + mark && x.min(y) >= 8 {
            0
        } else if on_line {
            ink
        } else {
            paper
        }])
    })
}

#[test]
fn a_local_mark_has_only_a_local_effect() {
    let corner = Bitmap::from_fn(size(64, 64), |x, y| x.max(y) < 12);
    for (ink, paper) in [(0, 255), (200, 255), (255, 0)] {
        let plain = through_png(drawing(ink, paper, 0), corner.size());
        assert!(
            (0..64)
                .all(|x| plain.get(37 * 64 + x) == (ink < paper) && plain.get(61 * 64 + 1) == (ink > paper))
        );
        for mark in [8, 70] {
            let marked = through_png(drawing(ink, paper, mark), corner.size());
            assert!(marked.get(64 + 1) && plain.over(&marked, &corner) == plain, "{ink} on {paper}, {mark}");
        }
    }
    let icon = |mark| {
        let drawing = drawing(255, 128, mark);
        RgbaImage::from_fn(512, 512, |x, y| {
            let [tone] = drawing[(x, y)].0;
            Rgba([tone, tone, tone, if tone == 128 { 0 } else { 255 }])
        })
    };
    let (plain, marked) = (through_png(icon(0), corner.size()), through_png(icon(70), corner.size()));
    assert_eq!(plain.over(&marked, &corner), plain);
}

#[test]
fn noise_and_halftones_are_not_taken_for_thin_lines() {
    let tone = |dark| if dark { 0 } else { 255 };
    // The most wrong pixels are what a plain majority gives, and a little more.
    for (factor, flip, most_wrong) in
        [(2, 0.05, 0.025), (2, 0.2, 0.2), (4, 0.02, 0.002), (4, 0.3, 0.09), (8, 0.2, 0.001)]
    {
        let noise =
            Bitmap::random(size(64 * factor, 64 * factor), flip, &mut Random::new(0, Purpose::Damage, 0));
        let wrong = through_png(grey(&noise, tone), size(64, 64)).count_dark() as f64 / 4096.0;
        assert!(wrong <= most_wrong, "{wrong} at {factor} times, {flip} flips");
    }
    let halftone = Bitmap::from_fn(size(512, 512), |x, y| x % 7 < 3 && y % 7 < 3);
    assert_eq!(through_png(grey(&halftone, tone), size(64, 64)).count_dark(), 0);
}

#[test]
fn a_mask_that_hides_everything_is_refused() {
    let white = Input::from_bytes("white.png", encoded(grey(&flag(), |_| 255), ImageFormat::Png));
    let error = Mask::read(&white, flag().size(), Workers::SERIAL).unwrap_err();
    assert!(error.to_string().contains("white.png") && error.to_string().contains("hides every pixel"));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn what_a_mask_hides_has_no_effect(
        (width, height) in (20..150u32, 20..150u32),
        network in prop::sample::select(&[(24, 16), (7, 40), (150, 150)]),
        has_alpha: bool,
        seed: u64,
    ) {
        let picture = |hidden: [u8; 4]| {
            let mut random = Random::new(seed, Purpose::Pattern, 0);
            let picture = RgbaImage::from_fn(width, height, |x, y| {
                let [grey, alpha] = [100 + random.below(60) as u8, if has_alpha { random.word() as u8 } else { 255 }];
                let is_known = flag().get((y * 16 / height * 24 + x * 24 / width) as usize);
                Rgba(if is_known { [grey, grey, grey, alpha] } else { hidden })
            });
            let (input, mask) = (Input::from_bytes("cue", encoded(picture, ImageFormat::Png)), Mask::from(&flag()));
            let loaded = input.read(size(network.0, network.1), Some(&mask), Workers::SERIAL).unwrap();
            (loaded.bitmap, loaded.known.unwrap())
        };
        let (cue, known) = picture([0, 0, 0, 255]);
        prop_assert!(cue.count_dark() > 0 && cue.count_dark() < known.count_dark());
        for hidden in [[255; 4], [0; 4], [131, 7, 200, 90]] {
            prop_assert_eq!(&picture(hidden), &(cue.clone(), known.clone()));
        }
    }

    #[test]
    fn what_is_written_reads_back(width in 1..70usize, height in 2..20usize, seed: u64) {
        let folder = tempfile::tempdir().unwrap();
        let bitmap = Bitmap::random(size(width, height), 0.3, &mut Random::new(seed, Purpose::Pattern, 0));
        for name in ["out.png", "out.PBM", "out.txt"] {
            write(folder.path().join(name), &bitmap).unwrap();
            prop_assert_eq!(&read(&folder.path().join(name), bitmap.size()).unwrap().bitmap, &bitmap);
        }
    }
}
