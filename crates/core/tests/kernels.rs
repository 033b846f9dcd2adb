//! Every fast path against the plain reference, bit for bit.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sparsefield_base::{Bitmap, Purpose, Random, Size, Stack, Workers};
use sparsefield_core::{Catalog, Level, Model, Network, Options, Status, Update, reference};
use sparsefield_topology::{Blueprint, Topology};

/// A model with random wiring, whose weights and biases come from the given functions.
fn model(
    size: Size,
    links: usize,
    seed: u64,
    weight: impl Fn(&mut Random) -> i8,
    bias: impl Fn(&mut Random) -> i16,
) -> Model {
    let links = links.min(size.pixels() - 1);
    let topology =
        Blueprint { size, links, seed, reciprocity: 0.0, ..Blueprint::default() }.generate().unwrap();
    let mut random = Random::new(seed, Purpose::Pattern, 0);
    let weights: Vec<_> = topology.sources().iter().map(|_| weight(&mut random)).collect();
    let biases: Vec<_> = (0..size.pixels()).map(|_| bias(&mut random)).collect();
    Model::new(&topology, &weights, &biases, &Catalog::default()).unwrap()
}

fn cues(size: Size, count: usize, dark: impl Fn(usize) -> f64) -> Stack<'static> {
    Stack::collect(
        size,
        (0..count).map(|cue| Bitmap::random(size, dark(cue), &mut Random::new(1, Purpose::Damage, cue))),
    )
}

/// Returns the statuses, after checking each level with one and with three threads.
fn check(model: &Model, cues: &Stack, update: Update, sweeps: u32) -> Vec<Status> {
    let expected: Vec<_> = cues.iter().map(|cue| reference::recall(model, &cue, update, sweeps)).collect();
    for level in Level::available() {
        for threads in [1, 3] {
            let options = Options { update, sweeps, level, ..Options::default() };
            let recalled = model.recall(cues, &options, Workers::new(Some(threads)).unwrap()).unwrap();
            assert_eq!(recalled.outcomes.len(), cues.len());
            let images = Stack::collect(cues.size(), expected.iter().map(|(image, ..)| image));
            assert!(recalled.images == images, "pixels differ on {level} with {threads} threads");
            for (outcome, (_, status, sweeps)) in recalled.outcomes.iter().zip(&expected) {
                assert_eq!(
                    (outcome.status, outcome.sweeps),
                    (*status, *sweeps),
                    "on {level} with {threads} threads"
                );
            }
        }
    }
    expected.into_iter().map(|(_, status, _)| status).collect()
}

fn sign(random: &mut Random) -> i8 {
    // Mostly positive, so that some cues settle, some cycle and some never end.
    if random.below(8) == 0 { -1 } else { 1 }
}

const BATCHES: [usize; 20] =
    [0, 1, 2, 10, 11, 12, 63, 64, 65, 127, 128, 129, 255, 256, 257, 511, 512, 513, 1024, 1025];
const UPDATES: [Update; 2] = [Update::Sync, Update::Async];

proptest! {
    #![proptest_config(ProptestConfig { cases: 150, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_model_recalls_as_the_reference_does(
        (width, height) in (2..30usize, 1..26usize),
        links in prop_oneof![Just(7), Just(16), 1..45usize],
        (largest_weight, largest_bias) in (prop::sample::select(&[0, 0, 1, 3, 15, 127]), prop::sample::select(&[0, 0, 3, 40, 32767])),
        batch in prop_oneof![1..10usize, prop::sample::select(&BATCHES)],
        update in prop::sample::select(&UPDATES),
        sweeps in 0..24u32,
        seed: u64,
    ) {
        let size = Size::new(width, height).unwrap();
        let weight = |random: &mut Random| match largest_weight {
            0 => sign(random),
            _ => sign(random) * random.below(largest_weight + 1) as i8,
        };
        let bias = |random: &mut Random| (random.below(2 * largest_bias + 1) as i32 - largest_bias as i32) as i16;
        check(&model(size, links, seed, weight, bias), &cues(size, batch, |cue| (cue % 9 + 1) as f64 / 10.0), update, sweeps);
    }
}

#[test]
fn every_batch_size_around_a_lane_boundary() {
    let size = Size::new(13, 11).unwrap();
    let model = model(size, 7, 3, sign, |_| 0);
    for (batch, update) in BATCHES.into_iter().flat_map(|batch| UPDATES.map(|update| (batch, update))) {
        check(&model, &cues(size, batch, |_| 0.5), update, 40);
    }
}

#[test]
fn full_size_networks_end_with_sparse_sweeps() {
    for (size, links) in [(Size::DEFAULT, 7), (Size::new(131, 97).unwrap(), 16)] {
        let model = model(size, links, 5, |_| 1, |_| 0);
        for (batch, update) in [3, 20].into_iter().flat_map(|batch| UPDATES.map(|update| (batch, update))) {
            assert!(check(&model, &cues(size, batch, |_| 0.3), update, 100).contains(&Status::Settled));
        }
    }
}

#[test]
fn the_widest_weights_do_not_overflow() {
    let size = Size::new(33, 32).unwrap();
    for weight in [i8::MIN, i8::MAX, 119] {
        let model = model(size, 1024, 2, |_| weight, |random| random.word() as i16);
        for batch in [2, 12] {
            check(&model, &cues(size, batch, |cue| cue as f64 / (batch - 1) as f64), Update::Sync, 2);
        }
    }
}

/// Each neuron copies the one before it, so any cue goes round with a period of at most `length`.
fn ring(length: usize) -> Model {
    let sources = (0..length).map(|neuron| ((neuron + length - 1) % length) as u32).collect();
    let topology = Topology::new(Size::new(length, 1).unwrap(), 1, sources).unwrap();
    Model::new(&topology, &vec![1; length], &vec![0; length], &Catalog::default()).unwrap()
}

#[test]
fn cycles_of_any_length_are_reported() {
    for (length, found_at) in [(2, 2), (5, 13), (21, 53)] {
        let model = ring(length);
        let cue = Bitmap::from_pixels(model.size(), [true]);
        assert_eq!(reference::recall(&model, &cue, Update::Sync, 100).2, found_at);
        for batch in [1, 70] {
            let cues = Stack::collect(model.size(), vec![&cue; batch]);
            assert_eq!(check(&model, &cues, Update::Sync, 100), vec![Status::Cycle; batch]);
        }
    }
}

#[test]
fn stragglers_get_the_same_result_as_on_their_own() {
    let model = ring(90);
    let statuses = check(
        &model,
        &cues(model.size(), 1100, |cue| if cue % 50 == 7 { 0.5 } else { 0.0 }),
        Update::Sync,
        60,
    );
    assert_eq!(statuses.iter().filter(|&&status| status == Status::Capped).count(), 22);
}

#[test]
fn padding_bits_in_a_cue_are_ignored() {
    let model = ring(5);
    for batch in [1, 20] {
        let cues = Stack::from_bytes(model.size(), vec![0b0000_0111; batch]).unwrap();
        let recalled = model.recall(&cues, &Options::default(), Workers::SERIAL).unwrap();
        assert_eq!(recalled.images.bytes(), vec![0; batch]);
    }
}
