//! What generated topologies promise.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sparsefield_base::{Error, Size};
use sparsefield_topology::{Blueprint, Family, Topology};

const FAMILIES: [Family; 3] = [Family::NearFar, Family::Uniform, Family::Gaussian];

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn every_neuron_has_its_distinct_sources(
        (width, height) in (2..24usize, 1..24usize),
        links in 1..50usize,
        family in prop::sample::select(&FAMILIES),
        reciprocity in 0.0..0.8,
        seed: u64,
    ) {
        let size = Size::new(width, height).unwrap();
        let links = links.min(size.pixels() - 1);
        let topology = Blueprint::default().with_size(size).with_links(links).with_family(family).with_reciprocity(reciprocity).with_seed(seed).generate();
        // Three neurons with one link each cannot all be paired.
        prop_assume!(size.pixels() * links >= 16);
        let topology = topology.unwrap();
        for (neuron, row) in (0..).zip(topology.rows()) {
            prop_assert!(row.len() == links && row.is_sorted_by(|a, b| a < b) && !row.includes(neuron));
        }
        prop_assert!(topology.statistics().reciprocal_share >= reciprocity - 0.01);
        prop_assert_eq!(Topology::from_bytes(&topology.to_bytes()).unwrap(), topology);
    }
}

#[test]
fn reciprocity_is_chance_or_what_was_asked() {
    for (reciprocity, expected, tolerance) in
        [(0.0, 16.0 / 16384.0, 0.0003), (0.5, 0.5, 0.002), (1.0, 1.0, 0.001)]
    {
        let topology = Blueprint::default().with_near(0).with_reciprocity(reciprocity).generate().unwrap();
        let share = topology.statistics().reciprocal_share;
        assert!((share - expected).abs() <= tolerance, "{share} for {reciprocity}");
    }
}

#[test]
fn near_links_come_from_within_the_radius() {
    let topology =
        Blueprint::default().with_near(8).with_radius(2.0).with_reciprocity(0.5).generate().unwrap();
    for (neuron, row) in topology.rows().enumerate() {
        let (x, y) = Size::DEFAULT.position(neuron);
        let positions = row.map(|source| Size::DEFAULT.position(source));
        let near =
            positions.filter(|(from_x, from_y)| (x - from_x).pow(2) + (y - from_y).pow(2) <= 4).count();
        let is_inner = (1..127).contains(&x) && (1..127).contains(&y);
        assert!(near >= if is_inner { 8 } else { 5 }, "{near} at {x},{y}");
    }
}

#[test]
fn gaussian_lengths_follow_the_deviation() {
    let topology = Blueprint::default().with_family(Family::Gaussian).with_radius(5.0).generate().unwrap();
    let rayleigh_mean = 5.0 * std::f64::consts::FRAC_PI_2.sqrt();
    assert!((topology.statistics().mean_length - rayleigh_mean).abs() < 0.3);
}

#[test]
fn a_seed_gives_the_same_wiring_on_every_machine() {
    let checksum = |family, seed| {
        let blueprint = Blueprint::default()
            .with_size(Size::new(40, 30).unwrap())
            .with_family(family)
            .with_seed(seed)
            .with_reciprocity(0.5);
        let sources = blueprint
            .generate()
            .unwrap()
            .sources()
            .flat_map(|source| (source as u32).to_le_bytes())
            .collect::<Vec<_>>();
        crc32fast::hash(&sources)
    };
    assert_eq!(FAMILIES.map(|family| checksum(family, 7)), [3509403414, 4052642232, 2548614887]);
    assert_ne!(checksum(Family::Uniform, 7), checksum(Family::Uniform, 8));
}

#[test]
fn impossible_parameters_are_named() {
    let default = Blueprint::default();
    for (blueprint, blamed) in [
        (default.with_links(0), "links"),
        (default.with_size(Size::new(4, 4).unwrap()), "links"),
        (default.with_size(Size::new(2048, 2048).unwrap()).with_links(33), "links"),
        (default.with_near(17), "near"),
        (default.with_near(5).with_radius(1.0), "near"),
        (default.with_near(5).with_family(Family::Uniform), "near"),
        (default.with_radius(f64::NAN), "radius"),
        (default.with_reciprocity(1.5), "reciprocity"),
        (default.with_size(Size::new(3, 1).unwrap()).with_links(1).with_reciprocity(1.0), "reciprocity"),
    ] {
        assert!(
            matches!(blueprint.generate(), Err(Error::Parameter { name, .. }) if name == blamed),
            "{blueprint:?}"
        );
    }
}

#[test]
fn wiring_by_hand_is_checked() {
    let size = Size::new(3, 1).unwrap();
    assert_eq!(
        Topology::new(size, 2, vec![2, 1, 0, 2, 1, 0]).unwrap().sources().collect::<Vec<_>>(),
        [1, 2, 0, 2, 0, 1]
    );
    for bad in [vec![0, 1, 0, 2, 0, 1], vec![1, 1, 0, 2, 0, 1], vec![1, 3, 0, 2, 0, 1], vec![1, 2]] {
        assert!(Topology::new(size, 2, bad).is_err());
    }
}
