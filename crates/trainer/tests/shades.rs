//! Many grey and colour images, whose core is more than the top plane.

mod common;

use common::{score, trained};
use sparsefield_base::{Bitmap, Layout, Purpose, Random, Size, Stack, Tones, Workers};
use sparsefield_core::{Model, Network, Options};
use sparsefield_image::Damage;
use sparsefield_trainer::{Settings, add, remove};

/// Blotches between two levels, with the grain of a photo. The planes do not end on whole bytes.
fn pictures(count: usize, tones: Tones, (darkest, lightest): (usize, usize)) -> Stack<'static> {
    let layout = Layout::picture(Size::new(23, 21).unwrap(), tones).unwrap();
    let picture = |index| {
        let mut random = Random::new(3, Purpose::Pattern, index);
        let blotches = Vec::from_iter((0..3 * 64).map(|_| darkest + random.below(lightest - darkest - 8)));
        let sample = |sample: usize| {
            let ((x, y), channel) = (layout.position(sample / tones.channels()), sample % tones.channels());
            (blotches[64 * channel + (y / 3 * 8 + x / 3) as usize] + random.below(8)) as u8
        };
        Bitmap::from_samples(layout, &Vec::from_iter((0..layout.samples()).map(sample)))
    };
    Stack::collect(layout, (0..count).map(picture))
}

fn bits_in_use(model: &Model) -> Vec<usize> {
    let mut bits = Vec::from_iter(model.topology().sources().map(|source| source / model.layout().samples()));
    bits.sort_unstable();
    bits.dedup();
    bits
}

fn exact(model: &Model, images: &Stack, noise: f64) -> f64 {
    score(model, images, Damage::default().with_noise(noise), Options::default(), 4).0
}

#[test]
fn many_grainy_pictures_survive_noise_and_masks() {
    let images = pictures(70, Tones::Colour(8), (0, 256));
    let model = trained(&images, Settings::default()).model;
    assert_eq!(bits_in_use(&model), [0, 6, 7]);
    assert!(exact(&model, &images, 0.4) > 0.97);
    let strip = Bitmap::from_fn(images.size(), |x, _| x < 6).spread(images.layout());
    let masked = Options::default().with_mask(Stack::from(&strip));
    assert!(score(&model, &images, Damage::default(), masked, 1).0 > 0.95);
}

#[test]
fn a_change_of_brightness_that_inverts_a_fine_plane_is_undone() {
    let images = pictures(30, Tones::Grey(8), (0, 256));
    let model = trained(&images, Settings::default()).model;
    for change in [-6, -2, 2, 4, 10] {
        let changed = |image: Bitmap| {
            let samples = Vec::from_iter(
                image.samples().into_iter().map(|sample| sample.saturating_add_signed(change)),
            );
            Bitmap::from_samples(images.layout(), &samples)
        };
        let cues = Stack::collect(images.layout(), images.iter().map(changed));
        let recalled = model.recall(&cues, &Options::default(), Workers::default()).unwrap();
        assert!(recalled.images == images, "by {change}");
    }
}

#[test]
fn dark_pictures_come_back_by_their_lower_planes() {
    for count in [5, 30] {
        let images = pictures(count, Tones::Grey(8), (0, 100));
        let model = trained(&images, Settings::default()).model;
        assert!(bits_in_use(&model).contains(&1));
        assert!(exact(&model, &images, 0.05) > 0.97, "{count} pictures");
    }
}

#[test]
fn editing_keeps_a_core_whose_planes_are_apart() {
    let (images, workers) = (pictures(21, Tones::Grey(6), (0, 256)), Workers::default());
    let (first, last) = (Stack::collect(images.layout(), images.iter().take(20)), images.get(20));
    let before = trained(&first, Settings::default()).model;
    let added = add(&before, &["new".into()], &Stack::from(&last), None, workers).unwrap();
    assert_eq!([bits_in_use(&before), bits_in_use(&added.model)], [[0, 4, 5]; 2]);
    assert!(2 * added.report.rewired_links < before.weights().len());
    assert!(exact(&added.model, &images, 0.2) > 0.97);
    let removed = remove(&added.model, &["new".into()], None, workers).unwrap().model;
    assert!(exact(&removed, &first, 0.2) > 0.97);
    assert_ne!(
        removed.recall(&Stack::from(&last), &Options::default(), workers).unwrap().images.get(0),
        last
    );
}

#[test]
fn hundreds_of_links_are_chosen_a_hand_at_a_time() {
    let images = pictures(14, Tones::Grey(2), (0, 256));
    let model = trained(&images, Settings::default().with_links(401)).model;
    assert!(exact(&model, &images, 0.2) > 0.97);
}
