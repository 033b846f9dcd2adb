//! Adding images to a model, and removing them.

mod common;

use common::*;
use sparsefield_base::{Error, Purpose, Random, Size, Stack, Workers};
use sparsefield_core::{Catalog, Model, Network, Options};
use sparsefield_trainer::{Rule, Settings, Trained, add, remove};

fn with(model: &Model, images: &Stack, index: usize) -> Trained {
    add(model, &[index.to_string()], &Stack::from(&images.get(index)), None, Workers::default()).unwrap()
}

fn without(model: &Model, name: &str) -> Model {
    remove(model, &[name.into()], None, Workers::default()).unwrap().model
}

fn assert_as_good_as_fresh(model: &Model, settings: Settings) {
    let images = model.catalog().originals().unwrap();
    let fresh = trained(&images, settings).model;
    for flip in [0.2, 0.3] {
        let [edited, fresh] = [model, &fresh].map(|model| against_lookup(model, &images, flips(flip)).0);
        assert!(edited >= fresh - 0.02, "{edited} against {fresh} from {flip}");
    }
}

#[test]
fn a_twelfth_glyph_keeps_most_links() {
    let (letters, nine) = (folder("samples/letters", 12, Size::DEFAULT), Settings::default().with_links(9));
    let eleven = trained(&folder("samples/letters", 11, Size::DEFAULT), nine.clone()).model;
    let Trained { model, report, .. } = with(&eleven, &letters, 11);
    assert!(
        report.links == 9 && (1..model.weights().len() / 2).contains(&report.rewired_links),
        "{}",
        report.rewired_links
    );
    assert_eq!(model.catalog().originals(), Some(letters));
    assert_as_good_as_fresh(&model, nine);
}

#[test]
fn a_removed_image_no_longer_comes_back() {
    for images in
        [photos(), folder("samples/letters", 12, Size::DEFAULT), patterns(Size::new(40, 40).unwrap(), 25)]
    {
        let (model, gone) = (without(&trained(&images, Settings::default()).model, "2"), images.get(2));
        let result =
            model.recall(&Stack::from(&gone), &Options::default(), Workers::SERIAL).unwrap().images.get(0);
        assert!(
            result.distance(&gone) > gone.layout().neurons() / 50
                && !model.catalog().names().contains(&"2".into())
        );
        assert_as_good_as_fresh(&model, Settings::default().with_links(model.topology().links()));
    }
}

#[test]
fn a_hundred_edits_recall_as_well_as_fresh_training() {
    let (all, nine) =
        (folder("samples/drawings", 40, Size::new(48, 48).unwrap()), Settings::default().with_links(9));
    let mut model = trained(&Stack::collect(all.size(), all.iter().take(6)), nine.clone()).model;
    let mut random = Random::new(0, Purpose::Pattern, 0);
    for _ in 0..100 {
        let names = model.catalog().names().to_vec();
        let absent: Vec<_> = (0..all.len()).filter(|index| !names.contains(&index.to_string())).collect();
        model = match names.len() > 4 + random.below(5) {
            true => without(&model, &names[random.below(names.len())]),
            false => with(&model, &all, absent[random.below(absent.len())]).model,
        };
    }
    assert_as_good_as_fresh(&model, nine);
}

#[test]
fn fixed_wiring_stays_fixed() {
    let images = patterns(Size::new(20, 20).unwrap(), 3);
    let paper = Settings::default().with_rule(Rule::Paper).with_epochs(20).with_seed(5);
    let edited = with(&trained(&patterns(images.size(), 2), paper.clone()).model, &images, 2).model;
    assert_eq!(edited.to_bytes(), trained(&images, paper).model.to_bytes());
}

#[test]
fn a_model_without_its_originals_says_so_and_can_be_given_them() {
    let (images, names) = (patterns(Size::new(32, 32).unwrap(), 4), Catalog::numbered_names(4));
    let three = patterns(images.size(), 3);
    let bare = trained(&three, Settings::default().with_bare(true)).model;
    // Without its settings too, it is as a version 1 file is.
    for model in [bare.clone(), bare.with_settings(None)] {
        let refusal =
            add(&model, &names[..1], &Stack::from(&images.get(0)), None, Workers::SERIAL).unwrap_err();
        assert!(refusal.to_string().ends_with("as they were: 1, 2"), "{refusal}");
        assert!(matches!(remove(&model, &names[..1], None, Workers::SERIAL), Err(Error::Lacking(_))));
        let completed = add(&model, &names[..3], &three, None, Workers::SERIAL).unwrap().model;
        assert_eq!(
            (completed.weights(), completed.catalog().originals()),
            (model.weights(), Some(three.clone()))
        );
        let grown = add(&model, &names, &images, None, Workers::SERIAL).unwrap();
        assert!(grown.report.recalls_well && grown.model.catalog().names() == names);
    }
    let paper = trained(&three, Settings::default().with_rule(Rule::Paper)).model.with_settings(None);
    assert!(matches!(
        add(&paper, &names, &images, None, Workers::SERIAL),
        Err(Error::Parameter { name: "rule", .. })
    ));
    assert_eq!(
        add(&paper, &names, &images, Some(Rule::Paper), Workers::SERIAL).unwrap().model.topology(),
        paper.topology()
    );
}
