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
        let topology = Blueprint { size, links, family, reciprocity, seed, ..Blueprint::default() }.generate();
        // Three neurons with one link each cannot all be paired.
        prop_assume!(size.pixels() * links >= 16);
        let topology = topology.unwrap();
        for (neuron, row) in (0..).zip(topology.rows()) {
            prop_assert!(row.len() == links && row.is_sorted_by(|a, b| a < b) && !row.contains(&neuron));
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
        let topology = Blueprint { near: Some(0), reciprocity, ..Blueprint::default() }.generate().unwrap();
        let share = topology.statistics().reciprocal_share;
        assert!((share - expected).abs() <= tolerance, "{share} for {reciprocity}");
    }
}

#[test]
fn near_links_come_from_within_the_radius() {
    let topology = Blueprint { near: Some(8), radius: Some(2.0), reciprocity: 0.5, ..Blueprint::default() }
        .generate()
        .unwrap();
    for (neuron, row) in topology.rows().enumerate() {
        let (x, y) = Size::DEFAULT.position(neuron);
        let positions = row.iter().map(|&source| Size::DEFAULT.position(source as usize));
        let near =
            positions.filter(|(from_x, from_y)| (x - from_x).pow(2) + (y - from_y).pow(2) <= 4).count();
        let is_inner = (1..127).contains(&x) && (1..127).contains(&y);
        assert!(near >= if is_inner { 8 } else { 5 }, "{near} at {x},{y}");
    }
}

#[test]
fn gaussian_lengths_follow_the_deviation() {
    let topology =
        Blueprint { family: Family::Gaussian, radius: Some(5.0), ..Blueprint::default() }.generate().unwrap();
    let rayleigh_mean = 5.0 * std::f64::consts::FRAC_PI_2.sqrt();
    assert!((topology.statistics().mean_length - rayleigh_mean).abs() < 0.3);
}

#[test]
fn a_seed_gives_the_same_bytes_on_every_machine() {
    let checksum = |family, seed| {
        let blueprint = Blueprint {
            size: Size::new(40, 30).unwrap(),
            family,
            seed,
            reciprocity: 0.5,
            ..Blueprint::default()
        };
        crc32fast::hash(&blueprint.generate().unwrap().to_bytes())
    };
    assert_eq!(FAMILIES.map(|family| checksum(family, 7)), [2798640079, 2458474064, 36411189]);
    assert_ne!(checksum(Family::Uniform, 7), checksum(Family::Uniform, 8));
}

#[test]
fn impossible_parameters_are_named() {
    let default = Blueprint::default();
    for (blueprint, blamed) in [
        (Blueprint { links: 0, ..default }, "links"),
        (Blueprint { size: Size::new(4, 4).unwrap(), ..default }, "links"),
        (Blueprint { size: Size::new(2048, 2048).unwrap(), links: 33, ..default }, "links"),
        (Blueprint { near: Some(17), ..default }, "near"),
        (Blueprint { near: Some(5), radius: Some(1.0), ..default }, "near"),
        (Blueprint { near: Some(5), family: Family::Uniform, ..default }, "near"),
        (Blueprint { radius: Some(f64::NAN), ..default }, "radius"),
        (Blueprint { reciprocity: 1.5, ..default }, "reciprocity"),
        (Blueprint { size: Size::new(3, 1).unwrap(), links: 1, reciprocity: 1.0, ..default }, "reciprocity"),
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
    assert_eq!(Topology::new(size, 2, vec![2, 1, 0, 2, 1, 0]).unwrap().sources(), [1, 2, 0, 2, 0, 1]);
    for bad in [vec![0, 1, 0, 2, 0, 1], vec![1, 1, 0, 2, 0, 1], vec![1, 3, 0, 2, 0, 1], vec![1, 2]] {
        assert!(Topology::new(size, 2, bad).is_err());
    }
}
