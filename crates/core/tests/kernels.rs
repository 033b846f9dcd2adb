//! Every fast path against the plain reference, bit for bit.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sparsefield_base::{Bitmap, Purpose, Random, Size, Stack, Workers};
use sparsefield_core::{
    Catalog, InstructionSet, Kernel, Model, Network, Options, Status, Ties, Update, Width, reference,
};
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
    let topology = Blueprint::default()
        .with_size(size)
        .with_links(links)
        .with_seed(seed)
        .with_reciprocity(0.0)
        .generate()
        .unwrap();
    let mut random = Random::new(seed, Purpose::Pattern, 0);
    let weights: Vec<_> = topology.sources().map(|_| weight(&mut random)).collect();
    let biases: Vec<_> = (0..size.pixels()).map(|_| bias(&mut random)).collect();
    Model::new(&topology, weights, biases, &Catalog::default()).unwrap()
}

fn cues(size: Size, count: usize, dark: impl Fn(usize) -> f64) -> Stack<'static> {
    Stack::collect(
        size,
        (0..count).map(|cue| Bitmap::random(size, dark(cue), &mut Random::new(1, Purpose::Damage, cue))),
    )
}

const KERNELS: [Kernel; 6] = [
    Kernel::Scalar,
    Kernel::Routed,
    Kernel::Gathered,
    Kernel::Sliced(Width::Narrow),
    Kernel::Sliced(Width::Medium),
    Kernel::Sliced(Width::Wide),
];

fn check(model: &Model, cues: &Stack, update: Update, sweeps: u32) -> Vec<Status> {
    check_masked(model, cues, None, update, sweeps)
}

/// Returns the statuses, after checking each kernel on each instruction set, and the planned one on three threads.
fn check_masked(
    model: &Model,
    cues: &Stack,
    masks: Option<Stack>,
    update: Update,
    sweeps: u32,
) -> Vec<Status> {
    let expected = cues.iter().enumerate().map(|(index, cue)| {
        let filled =
            masks.as_ref().map(|masks| reference::fill(model, &cue, &masks.get(index % masks.len())));
        reference::recall(model, &filled.unwrap_or(cue), update, sweeps)
    });
    let (images, endings): (Vec<_>, Vec<_>) =
        expected.map(|(image, status, sweeps)| (image, (status, sweeps))).unzip();
    let can_gather = update == Update::Sync && model.layout().neurons() <= 1 << 16;
    let kernels = KERNELS.into_iter().filter(|&kernel| kernel != Kernel::Gathered || can_gather);
    for (kernel, threads) in kernels.map(|kernel| (Some(kernel), 1)).chain([(None, 3)]) {
        for isa in
            InstructionSet::available().take(if kernel == Some(Kernel::Scalar) { 1 } else { usize::MAX })
        {
            let options = Options::default()
                .with_update(update)
                .with_sweeps(sweeps)
                .with_isa(isa)
                .with_kernel(kernel)
                .with_mask(masks.clone());
            let recalled = model.recall(cues, &options, Workers::new(Some(threads)).unwrap()).unwrap();
            assert!(
                recalled.images == Stack::collect(cues.layout(), &images),
                "pixels of {kernel:?} on {isa}"
            );
            let found: Vec<_> =
                recalled.outcomes.iter().map(|outcome| (outcome.status, outcome.sweeps)).collect();
            assert_eq!(found, endings, "{kernel:?} on {isa}");
        }
    }
    endings.into_iter().map(|(status, _)| status).collect()
}

fn sign(random: &mut Random) -> i8 {
    // Mostly positive, so that some cues settle, some cycle and some never end.
    if random.below(8) == 0 { -1 } else { 1 }
}

const BATCHES: [usize; 23] =
    [0, 1, 2, 10, 11, 12, 31, 32, 33, 63, 64, 65, 127, 128, 129, 255, 256, 257, 511, 512, 513, 1024, 1025];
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
        masks in prop::sample::select(&["none", "none", "shared", "each"]),
        seed: u64,
    ) {
        let size = Size::new(width, height).unwrap();
        let weight = |random: &mut Random| match largest_weight {
            0 => sign(random),
            _ => sign(random) * random.below(largest_weight + 1) as i8,
        };
        let bias = |random: &mut Random| (random.below(2 * largest_bias + 1) as i32 - largest_bias as i32) as i16;
        let known = |cue| {
            let mut known = Bitmap::random(size, (seed % 10) as f64 / 10.0, &mut Random::new(seed, Purpose::Filler, cue));
            known.set(0, true);
            known
        };
        let masks = (masks != "none").then(|| Stack::collect(size, (0..if masks == "each" { batch } else { 1 }).map(known)));
        check_masked(&model(size, links, seed, weight, bias), &cues(size, batch, |cue| (cue % 9 + 1) as f64 / 10.0), masks, update, sweeps);
    }
}

#[test]
fn at_a_temperature_every_kernel_and_batch_agrees_with_the_reference() {
    let size = Size::new(37, 19).unwrap();
    for (links, largest, temperature) in
        [(7, 1, 0.15), (7, 1, 1e-300), (16, 3, 0.125), (30, 127, 0.5), (7, 1, 1e12)]
    {
        let weight = |random: &mut Random| sign(random) * (1 + random.below(largest)) as i8;
        let (model, cues) =
            (model(size, links, 4, weight, |random| random.below(5) as i16 - 2), cues(size, 20, |_| 0.4));
        for update in UPDATES {
            let warm = Options::default()
                .with_update(update)
                .with_sweeps(5)
                .with_temperature(temperature)
                .with_seed(9);
            let expected = Vec::from_iter(
                cues.iter().enumerate().map(|(index, cue)| reference::heat(&model, &cue, index, &warm)),
            );
            for (kernel, isa) in KERNELS[..2]
                .iter()
                .flat_map(|&kernel| InstructionSet::available().map(move |isa| (kernel, isa)))
            {
                let options = warm.clone().with_kernel(kernel).with_isa(isa);
                let all = model.recall(&cues, &options, Workers::default()).unwrap();
                assert!(
                    all.images == Stack::collect(size, &expected),
                    "{kernel:?} on {isa} at {temperature}"
                );
                let alone =
                    model.recall(&Stack::from(&cues.get(13)), &options.with_first_cue(13), Workers::SERIAL);
                assert_eq!(alone.unwrap().images.get(0), expected[13]);
            }
        }
    }
}

#[test]
fn every_order_and_rule_for_ties_agrees_with_the_reference() {
    let size = Size::new(23, 19).unwrap();
    // An even number of links makes ties common.
    let (model, cues) = (model(size, 6, 4, sign, |_| 0), cues(size, 40, |_| 0.4));
    let mut seen = Vec::new();
    for update in [Update::Sync, Update::Async, Update::Random] {
        for ties in [Ties::Dark, Ties::Light, Ties::Keep] {
            let options = Options::default().with_update(update).with_ties(ties).with_sweeps(12).with_seed(3);
            for (kernel, threads) in [(Some(Kernel::Scalar), 1), (None, 3)] {
                let recalled = model
                    .recall(&cues, &options.clone().with_kernel(kernel), Workers::new(Some(threads)).unwrap())
                    .unwrap();
                for (index, outcome) in recalled.outcomes.iter().enumerate() {
                    let expected = reference::recall_with(&model, &cues.get(index), index, &options);
                    assert_eq!(
                        (recalled.images.get(index), outcome.status, outcome.sweeps),
                        expected,
                        "{update}, {ties}"
                    );
                }
            }
            let first_sweep = reference::recall_with(&model, &cues.get(0), 0, &options.with_sweeps(1)).0;
            assert!(!seen.contains(&first_sweep), "{update}, {ties}");
            seen.push(first_sweep);
        }
    }
    let warm = Options::default().with_update(Update::Random).with_temperature(0.5).with_sweeps(3);
    let recalled = model.recall(&cues, &warm, Workers::default()).unwrap();
    assert_eq!(recalled.images.get(13), reference::heat(&model, &cues.get(13), 13, &warm));
}

#[test]
fn neurons_of_every_shape_share_one_network() {
    // Mostly majorities of seven, among others that are weighted, biased or partly deaf.
    let size = Size::new(67, 70).unwrap();
    let weight =
        |random: &mut Random| [0, 2, -127, 85].get(random.below(60)).copied().unwrap_or_else(|| sign(random));
    let model = model(size, 7, 8, weight, |random| [1, -3].get(random.below(20)).copied().unwrap_or(0));
    for update in UPDATES {
        check_masked(&model, &cues(size, 9, |_| 0.4), Some(cues(size, 9, |_| 0.6)), update, 12);
    }
}

#[test]
fn the_fields_of_many_states_are_those_of_each() {
    let size = Size::new(13, 11).unwrap();
    let model = model(size, 11, 6, |random| random.word() as i8, |random| random.word() as i16);
    for count in [0, 2, 16, 17, 35] {
        let (states, mut fields) = (cues(size, count, |_| 0.5), vec![0; count * size.pixels()]);
        model.fields_into(&states, Workers::default(), &mut fields).unwrap();
        assert_eq!(fields, Vec::from_iter(states.iter().flat_map(|state| model.fields(&state).unwrap())));
        let each = Vec::from_iter(states.iter().map(|state| model.energy(&state).unwrap()));
        assert_eq!(model.energies(&states, Workers::default()).unwrap(), each);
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
    for (size, links) in
        [(Size::DEFAULT, 7), (Size::new(131, 97).unwrap(), 16), (Size::new(257, 256).unwrap(), 5)]
    {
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

#[test]
fn a_last_batch_has_a_lane_for_each_cue_although_alone_it_would_be_gathered() {
    let size = Size::new(16, 16).unwrap();
    let model = model(size, 7, 2, |random| 127 * sign(random), |_| 0);
    model.prepare(Workers::SERIAL).unwrap();
    assert_eq!(model.plan(200, &Options::default(), Workers::SERIAL).unwrap(), Kernel::Gathered);
    check(&model, &cues(size, 1024 + 200, |_| 0.5), Update::Sync, 5);
}

/// Each neuron copies the one before it, so any cue goes round with a period of at most `length`.
fn ring(length: usize) -> Model {
    let sources = (0..length).map(|neuron| ((neuron + length - 1) % length) as u32).collect();
    let topology = Topology::new(Size::new(length, 1).unwrap(), 1, sources).unwrap();
    Model::new(&topology, vec![1; length], vec![0; length], &Catalog::default()).unwrap()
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
fn the_largest_network_that_is_gathered_reaches_its_last_neurons() {
    let (size, gathered) = (Size::new(256, 256).unwrap(), Options::default().with_kernel(Kernel::Gathered));
    check(&model(size, 3, 2, sign, |_| 0), &cues(size, 8, |_| 0.5), Update::Sync, 2);
    assert!(
        model(Size::new(257, 256).unwrap(), 3, 2, sign, |_| 0).plan(8, &gathered, Workers::SERIAL).is_err()
    );
}

#[test]
fn the_plan_follows_the_call_and_what_is_prepared() {
    let (sync, model) = (Options::default(), ring(90));
    let plan = |model: &Model, cues, options: &Options| model.plan(cues, options, Workers::SERIAL).unwrap();
    assert_eq!(
        [1, 64].map(|cues| plan(&model, cues, &sync)),
        [Kernel::Scalar, Kernel::Sliced(Width::Narrow)]
    );
    assert_eq!(plan(&model, 1000, &sync), Kernel::Sliced(Width::Wide));
    model.prepare(Workers::SERIAL).unwrap();
    let warm = sync.clone().with_temperature(1.0);
    assert_eq!([plan(&model, 1, &sync), plan(&model, 1000, &warm)], [Kernel::Routed; 2]);
    assert_eq!(
        [7, 8, 32].map(|cues| plan(&model, cues, &sync)),
        [Kernel::Routed, Kernel::Gathered, Kernel::Gathered]
    );
    assert!(model.plan(8, &warm.clone().with_kernel(Kernel::Gathered), Workers::SERIAL).is_err());
    assert!(model.plan(1, &warm.with_kernel(Kernel::Sliced(Width::Wide)), Workers::SERIAL).is_err());

    // A caller who comes back is prepared for without asking.
    let model = ring(90);
    for call in 0..12 {
        model.recall(&cues(model.size(), 1, |_| 0.5), &sync, Workers::SERIAL).unwrap();
        assert_eq!(plan(&model, 1, &sync), if call < 8 { Kernel::Scalar } else { Kernel::Routed });
    }
    let model = ring(90);
    (0..9).for_each(|_| drop(model.recall(&cues(model.size(), 20, |_| 0.5), &sync, Workers::SERIAL)));
    assert_eq!(plan(&model, 20, &sync), Kernel::Gathered);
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
