//! What the theory of Hopfield networks predicts.

use sparsefield_base::{Bitmap, Purpose, Random, Size, Stack, Workers};
use sparsefield_core::{Catalog, Dense, Model, Network, Options, Status, Update};
use sparsefield_topology::{Blueprint, Topology};

fn patterns(size: Size, count: usize, seed: u64) -> Stack<'static> {
    Stack::collect(
        size,
        (0..count).map(|index| Bitmap::random(size, 0.5, &mut Random::new(seed, Purpose::Pattern, index))),
    )
}

fn dense(images: &Stack) -> Dense {
    Dense::new(&Catalog::numbered_names(images.len()), images).unwrap()
}

/// Hebb's weights on wiring in which every link has its reverse.
fn symmetric(images: &Stack) -> Model {
    let (size, neurons) = (images.size(), images.size().pixels());
    let sources = (0..neurons).flat_map(|neuron| {
        [1, 5, 17].into_iter().flat_map(move |step| [neuron + step, neuron + neurons - step])
    });
    let topology = Topology::new(size, 6, sources.map(|source| (source % neurons) as u32).collect()).unwrap();
    let weight = |(link, source): (usize, usize)| {
        images.iter().map(|image| image.spin(link / 6) * image.spin(source)).sum()
    };
    let weights: Vec<_> = topology.sources().enumerate().map(weight).collect();
    Model::new(
        &topology,
        weights,
        (0..neurons).map(|neuron| neuron as i16 % 5 - 2).collect::<Vec<_>>(),
        &Catalog::default(),
    )
    .unwrap()
}

#[test]
fn dense_recall_equals_the_explicit_matrix() {
    let size = Size::new(9, 7).unwrap();
    // An even number of images makes zero fields, which must give light.
    let images: Vec<_> = patterns(size, 8, 1).iter().collect();
    let weight = |i, j| {
        if i == j { 0 } else { images.iter().map(|image| i32::from(image.spin(i) * image.spin(j))).sum() }
    };
    let network = dense(&Stack::collect(size, &images));
    for (cue, update) in
        patterns(size, 30, 2).iter().flat_map(|cue| [(cue.clone(), Update::Sync), (cue, Update::Async)])
    {
        let trace = network.trace(&cue, &Options::default().with_update(update), Workers::SERIAL).unwrap();
        for pair in trace.states.windows(2) {
            let mut state = pair[0].clone();
            for i in 0..63 {
                let seen = if update == Update::Sync { &pair[0] } else { &state };
                let field: i32 = (0..63).map(|j| weight(i, j) * i32::from(seen.spin(j))).sum();
                state.set(i, field > 0);
            }
            assert_eq!(state, pair[1]);
        }
    }
}

#[test]
fn energy_never_rises_under_async_with_symmetric_weights() {
    let size = Size::new(20, 15).unwrap();
    let images = patterns(size, 5, 3);
    let options = Options::default().with_update(Update::Async);
    for network in [&dense(&images) as &dyn Network, &symmetric(&images)] {
        for cue in patterns(size, 20, 4).iter() {
            let trace = network.trace(&cue, &options, Workers::SERIAL).unwrap();
            let energies: Vec<_> = trace.states.iter().map(|state| network.energy(state).unwrap()).collect();
            assert!(energies.is_sorted_by(|a, b| a >= b) && energies[1] < energies[0], "{energies:?}");
            assert_eq!(trace.outcome.status, Status::Settled);
        }
    }
}

#[test]
fn a_known_two_cycle_is_reported() {
    let size = Size::new(2, 1).unwrap();
    let network = dense(&Stack::from(&Bitmap::from_bools(size, &[true, true])));
    let trace = network
        .trace(&Bitmap::from_bools(size, &[true, false]), &Options::default(), Workers::SERIAL)
        .unwrap();
    assert_eq!((trace.outcome.status, trace.outcome.sweeps), (Status::Cycle, 2));
    assert_eq!(trace.states[1], trace.states[0].negative());
}

#[test]
fn dense_recall_works_at_a_tenth_of_n_and_fails_at_a_fifth() {
    let size = Size::new(40, 40).unwrap();
    let error = |count| {
        let images = patterns(size, count, 5);
        let cues = Stack::collect(size, images.iter().take(20));
        let recalled = dense(&images).recall(&cues, &Options::default(), Workers::default()).unwrap();
        recalled.images.iter().zip(cues.iter()).map(|(a, b)| a.distance(&b)).sum::<usize>() as f64
            / (20.0 * 1600.0)
    };
    assert!(error(160) < 0.005);
    assert!(error(320) > 0.15);
}

#[test]
fn heat_follows_the_glauber_rule_and_its_seed() {
    // With zero weights, each neuron is a coin that its bias tilts.
    let topology = Blueprint::default().with_links(1).generate().unwrap();
    let model = Model::new(&topology, [0; 16384], [1; 16384], &Catalog::default()).unwrap();
    let cues = patterns(Size::DEFAULT, 3, 6);
    let recall = |seed, threads| {
        let options = Options::default().with_temperature(2.0).with_sweeps(2).with_seed(seed);
        model.recall(&cues, &options, Workers::new(Some(threads)).unwrap()).unwrap()
    };
    let recalled = recall(1, 1);
    let dark = recalled.images.get(0).count_dark() as f64 / 16384.0;
    assert!((dark - 1.0 / (1.0 + (-1.0f64).exp())).abs() < 0.014, "four standard errors");
    assert_eq!((recalled.outcomes[0].status, recalled.outcomes[0].sweeps), (Status::Capped, 2));
    assert_ne!(recalled.images.get(0), recalled.images.get(1));
    assert_eq!(recalled, recall(1, 3));
    assert_ne!(recalled, recall(2, 1));
}

#[test]
fn failed_neurons_send_nothing() {
    let size = Size::new(20, 15).unwrap();
    let (images, failed, state) =
        (patterns(size, 5, 7), patterns(size, 1, 8).get(0), patterns(size, 1, 9).get(0));
    let scrambled = state.combine(&failed, |state, failed| state ^ failed);
    for network in [&dense(&images) as &dyn Network, &symmetric(&images)] {
        assert_ne!(network.fields(&state).unwrap(), network.fields(&scrambled).unwrap());
        let lesioned = network.silenced(&failed).unwrap();
        assert_eq!(lesioned.field_scale(), network.field_scale());
        assert_eq!(lesioned.fields(&state).unwrap(), lesioned.fields(&scrambled).unwrap());
    }
}

#[test]
fn a_state_of_another_layout_is_an_error_everywhere() {
    let images = patterns(Size::new(20, 15).unwrap(), 5, 7);
    let (other, options) = (Bitmap::blank(Size::new(15, 20).unwrap()), Options::default());
    for network in [&dense(&images) as &dyn Network, &symmetric(&images)] {
        let recalled = network.recall(&images, &options, Workers::SERIAL).unwrap();
        assert!(network.recall(&Stack::from(&other), &options, Workers::SERIAL).is_err());
        assert!(network.recall_into(&images, &options, Workers::SERIAL, &mut [0; 38]).is_err());
        assert!(network.trace(&other, &options, Workers::SERIAL).is_err());
        assert!(
            network.closeness(&Stack::from(&images.get(0)), &options, &recalled, Workers::SERIAL).is_err()
        );
        assert!(
            network.fields(&other).is_err()
                && network.energy(&other).is_err()
                && network.silenced(&other).is_err()
        );
    }
}

#[test]
fn the_dense_fields_are_those_of_its_symmetric_matrix() {
    let size = Size::new(5, 4).unwrap();
    let (network, state) = (dense(&patterns(size, 3, 1)), patterns(size, 1, 2).get(0));
    let rows: Vec<_> = (0..20).map(|neuron| network.weights_of(neuron).unwrap()).collect();
    let field = |row: &Vec<f64>| {
        row.iter().zip(state.spins()).map(|(&weight, spin)| weight as i32 * i32::from(spin)).sum()
    };
    assert_eq!(rows.iter().map(field).collect::<Vec<i32>>(), network.fields(&state).unwrap());
    assert!((0..20).all(|a| rows[a][a] == 0.0 && (0..20).all(|b| rows[a][b] == rows[b][a])));
}
