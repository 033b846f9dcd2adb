//! Small and similar images, judged against plain lookup of the nearest one.

mod common;

use common::*;
use sparsefield_base::{Size, Stack, Workers};
use sparsefield_core::{Network, Options};
use sparsefield_image::ImageSet;
use sparsefield_trainer::{Settings, Verdict};

fn case(name: &str) -> Stack<'static> {
    ImageSet::open([format!("{}/tests/cases/{name}", env!("CARGO_MANIFEST_DIR"))]).unwrap().images
}

/// The points by which default training falls short of lookup, at each share of flips.
fn shortfalls<const N: usize>(name: &str, shares: [f64; N]) -> [f64; N] {
    let model = trained(&case(name), Settings::default()).model;
    shares
        .map(|share| against_lookup(&model, &case(name), flips(share)))
        .map(|(exact, findable)| 100.0 * (findable - exact))
}

#[test]
fn images_that_differ_in_a_few_pixels() {
    for name in ["forms", "frames"] {
        let [light, usual] = shortfalls(name, [0.1, 0.2]);
        assert!(light <= 4.0 && usual <= 7.5, "{name}: {light}, {usual}");
    }
}

#[test]
fn small_patterns() {
    let ([sparse], [similar]) = (shortfalls("low-activity", [0.05]), shortfalls("similar-8x8", [0.2]));
    assert!(sparse <= 1.0 && similar <= 4.0, "{sparse}, {similar}");
}

#[test]
fn verdicts_fit_the_size() {
    let tiny = trained(&case("three-tiny"), Settings::default()).report;
    assert!(tiny.recalls_well && tiny.warnings().is_empty());
    // Two of these differ in four pixels, far fewer than one in a thousand.
    let forms = trained(&case("forms"), Settings::default().with_links(7)).report;
    assert!(forms.images.iter().any(|image| matches!(image.verdict, Verdict::Confused | Verdict::Ambiguous)));
    assert!(forms.warnings().iter().any(|warning| warning.contains("another image")));
}

#[test]
fn a_cue_one_bit_away_comes_back() {
    let (images, cue) = (case("tiny-vectors/stored"), case("tiny-vectors/cue.txt"));
    assert_eq!(images.size(), Size::new(11, 1).unwrap());
    let recalled = trained(&images, Settings::default())
        .model
        .recall(&cue, &Options::default(), Workers::SERIAL)
        .unwrap();
    assert_eq!(recalled.images.get(0), images.get(1));
}

#[test]
fn patches_of_wrong_pixels() {
    let (images, cues) = (case("patchy/stored"), case("patchy/cues"));
    let recalled = trained(&images, Settings::default())
        .model
        .recall(&cues, &Options::default(), Workers::SERIAL)
        .unwrap();
    let right = recalled.images.iter().zip(images.iter()).filter(|(result, image)| result == image).count();
    assert!(right >= 16, "{right} of 20, where lookup finds 18");
}
