//! Images to train on, and recall to judge by.

#![allow(dead_code, reason = "each test file uses a part")]

use std::path::Path;

use sparsefield_base::{Bitmap, Purpose, Random, Size, Stack, Workers};
use sparsefield_core::{Catalog, Lookup, Model, Network, Options};
use sparsefield_image::{Damage, ImageSet, find};
use sparsefield_trainer::{Settings, Trained, train};

pub fn folder(name: &str, count: usize, size: Size) -> Stack<'static> {
    let mut found = find(&[Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(name)]).unwrap();
    found.files.truncate(count);
    ImageSet::read(&found, Some(size), Workers::default()).unwrap().images
}

pub fn photos() -> Stack<'static> {
    folder("images", 7, Size::DEFAULT)
}

pub fn patterns(size: Size, count: usize) -> Stack<'static> {
    Stack::collect(
        size,
        (0..count).map(|index| Bitmap::random(size, 0.5, &mut Random::new(0, Purpose::Pattern, index))),
    )
}

pub fn real_sets() -> [Stack<'static>; 3] {
    [photos(), folder("samples/letters", 7, Size::DEFAULT), folder("samples/drawings", 7, Size::DEFAULT)]
}

pub fn trained(images: &Stack, settings: Settings) -> Trained {
    train(&Catalog::numbered_names(images.len()), images, &settings, Workers::default()).unwrap()
}

pub fn flips(flip: f64) -> Damage {
    Damage::default().with_flip(flip)
}

/// The share of exact recalls and the mean share of wrong pixels, over `rounds` cues of each image.
pub fn score(model: &Model, images: &Stack, damage: Damage, options: Options, rounds: usize) -> (f64, f64) {
    let clean = Stack::collect(images.layout(), (0..rounds).flat_map(|_| images.iter()));
    let cues = damage.apply_all(&clean, 9, Workers::default()).unwrap();
    let recalled = model.recall(&cues, &options, Workers::default()).unwrap();
    let wrong: Vec<_> = recalled.images.iter().zip(clean.iter()).map(|(a, b)| a.distance(&b)).collect();
    let exact = wrong.iter().filter(|&&pixels| pixels == 0).count();
    (
        exact as f64 / wrong.len() as f64,
        wrong.iter().sum::<usize>() as f64 / (wrong.len() * images.layout().neurons()) as f64,
    )
}

/// The share of about 2,000 cues that is recalled exactly, and the share that plain lookup finds.
pub fn against_lookup(model: &Model, images: &Stack, damage: Damage) -> (f64, f64) {
    let (all, rounds) = (Vec::from_iter(images.iter()), 2000 / images.len());
    let cue = |index: usize| damage.apply(&all[index % all.len()], 9, index).unwrap();
    let lookup = Lookup::new(&all);
    let found =
        |&index: &usize| lookup.find(&cue(index), None, damage.is_one_sided()) == Some(index % all.len());
    let cues = rounds * all.len();
    (
        score(model, images, damage, Options::default(), rounds).0,
        (0..cues).filter(found).count() as f64 / cues as f64,
    )
}
