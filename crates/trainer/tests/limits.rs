//! Limits on length, fan-out and weight are hard.

mod common;

use common::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sparsefield_base::{Error, Size, Workers};
use sparsefield_core::{Catalog, Model, Options};
use sparsefield_topology::Blueprint;
use sparsefield_trainer::{Rule, Settings, add, train};

fn assert_within(model: &Model, settings: &Settings) {
    let found = model.topology().statistics();
    assert!(settings.max_length.is_none_or(|most| found.max_length <= most), "{found:?}");
    assert!(settings.max_fan_out.is_none_or(|most| found.max_fan_out <= most), "{found:?}");
    assert!(
        model
            .weights()
            .iter()
            .all(|weight| usize::from(weight.unsigned_abs()) <= settings.max_weight.unwrap_or(127))
    );
}

#[test]
fn short_wires_recall_seven_images() {
    let settings =
        Settings::default().with_links(9).with_max_length(16.0).with_max_fan_out(24).with_max_weight(1);
    for name in ["images", "samples/letters", "samples/drawings"] {
        let images = folder(name, 7, Size::new(64, 64).unwrap());
        let model = trained(&images, settings.clone()).model;
        assert_within(&model, &settings);
        assert!(score(&model, &images, flips(0.2), Options::default(), 100).0 >= 0.95, "{name}");
    }
}

#[test]
fn impossible_limits_are_named() {
    let (images, nine) = (patterns(Size::new(16, 16).unwrap(), 2), Settings::default().with_links(9));
    for (settings, blamed) in [
        (nine.clone().with_max_length(2.0), "max_length"),
        (nine.clone().with_max_length(f64::NAN), "max_length"),
        (nine.clone().with_max_fan_out(9), "max_fan_out"),
        (nine.clone().with_max_weight(0), "max_weight"),
        (nine.with_rule(Rule::Paper).with_max_length(5.0), "max_length"),
    ] {
        let error = train(&Catalog::numbered_names(2), &images, &settings, Workers::SERIAL).unwrap_err();
        assert!(matches!(error, Error::Parameter { name, .. } if name == blamed), "{error}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn training_rewiring_and_editing_all_honour_them(
        (width, height, count) in (21..30usize, 21..30usize, 2..7usize),
        links in prop::option::of(3..9usize),
        length in prop::option::of(4.0..12.0),
        spare in prop::option::of(2..6usize),
        weight in prop::option::of(1..4usize),
        rewire: bool,
    ) {
        let images = patterns(Size::new(width, height).unwrap(), count);
        let mut settings = Settings::default().with_links(links).with_max_length(length).with_max_weight(weight);
        settings.max_fan_out = spare.map(|spare| links.unwrap_or(8) + spare);
        if rewire {
            let blueprint = Blueprint::default().with_size(images.size()).with_links(links.unwrap_or(8));
            settings = settings.with_rewire(true).with_topology(blueprint.generate().unwrap());
        }
        let model = trained(&patterns(images.size(), count - 1), settings.clone()).model;
        assert_within(&model, &settings);
        assert_within(&add(&model, &Catalog::numbered_names(count), &images, None, Workers::default()).unwrap().model, &settings);
    }
}
