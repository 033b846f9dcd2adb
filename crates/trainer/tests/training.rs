//! What training achieves, judged by recall.

mod common;

use common::*;
use sparsefield_base::{Bitmap, Pose, Size, Stack, Workers};
use sparsefield_core::{Alignment, Catalog, InstructionSet, Match, Network, Options};
use sparsefield_image::{Damage, Side};
use sparsefield_topology::Blueprint;
use sparsefield_trainer::{Advice, Rule, Settings, Trained, train};

fn assert_stored_and_recalled(images: &Stack, flip: f64, least_exact: f64) {
    let Trained { model, report, .. } = trained(images, Settings::default());
    assert!(report.images.iter().all(|image| image.stored()), "{:?}", report.warnings());
    let (exact, _) = score(&model, images, flips(flip), Options::default(), 20);
    assert!(exact >= least_exact, "{exact} with {} links", report.links);
}

#[test]
fn seven_images_at_seven_links_survive_heavy_noise_and_masks() {
    // The letters are so alike that the trainer would take nine links for them.
    let sets = real_sets().into_iter().chain([patterns(Size::DEFAULT, 7)]);
    for (images, from_heavy_noise) in sets.zip([0.99, 0.93, 0.99, 0.99]) {
        let Trained { model, report, .. } = trained(&images, Settings::default().with_links(7));
        assert!(report.warnings().is_empty());
        assert!(model.file_bytes() < 400_000 && model.weights().iter().all(|weight| weight.abs() == 1));
        assert!(score(&model, &images, flips(0.3), Options::default(), 50).0 >= 0.99);
        assert!(score(&model, &images, flips(0.4), Options::default(), 50).0 >= from_heavy_noise);
        for known in
            [Bitmap::from_fn(Size::DEFAULT, |x, _| x < 64), Bitmap::from_fn(Size::DEFAULT, |_, y| y >= 64)]
        {
            let masked = Options::default().with_mask(Stack::from(&known));
            assert!(score(&model, &images, flips(0.1), masked, 10).0 >= 0.95);
        }
    }
}

#[test]
fn one_sided_damage_is_undone_without_a_mask() {
    let none = Damage::default();
    let painted = Side::ALL.into_iter().flat_map(|side| {
        [none.with_paint_white(0.5), none.with_paint_black(0.5)].map(|paint| paint.with_side(side))
    });
    let damages: Vec<_> = painted.chain([none.with_lose_ink(0.5), none.with_add_ink(0.5)]).collect();
    for (images, most_links) in [(photos(), 7), (folder("samples/drawings", 20, Size::DEFAULT), 31)] {
        let model = trained(&images, Settings::default()).model;
        assert!(model.topology().links() <= most_links);
        for &damage in &damages {
            let (exact, findable) = against_lookup(&model, &images, damage);
            assert!(exact >= 0.95 * findable, "{exact} of {findable} from {damage:?}");
        }
    }
}

#[test]
fn alignment_finds_the_pose_of_coarse_and_fine_images() {
    let drawings = folder("samples/drawings", 7, Size::DEFAULT);
    let large = Size::new(256, 192).unwrap();
    for images in
        [photos(), drawings, patterns(Size::DEFAULT, 7), folder("images", 7, large), patterns(large, 7)]
    {
        let model = trained(&images, Settings::default()).model;
        for (image, pose) in
            [(0, Pose { dx: -12, dy: 9, degrees: 19.3 }), (5, Pose { dx: 3, dy: -7, degrees: -6.6 })]
        {
            let cue = flips(0.1).with_pose(pose).apply(&images.get(image), 0, 0).unwrap();
            let options = Options::default().with_align(Alignment::default());
            let recalled = model.recall(&Stack::from(&cue), &options, Workers::default()).unwrap();
            assert_eq!(recalled.outcomes[0].matched, Match::Image(image as u32));
            let found = recalled.poses.unwrap()[0];
            assert!(
                (found.dx, found.dy) == (pose.dx, pose.dy) && (found.degrees - pose.degrees).abs() < 1.0,
                "{found:?}"
            );
        }
    }
}

#[test]
fn all_26_letters() {
    assert_stored_and_recalled(&folder("samples/letters", 26, Size::DEFAULT), 0.1, 0.99);
}

#[test]
fn glyphs_at_16_and_32_pixels() {
    assert_stored_and_recalled(&folder("samples/letters", 26, Size::new(16, 16).unwrap()), 0.02, 0.9);
    assert_stored_and_recalled(&folder("samples/letters", 26, Size::new(32, 32).unwrap()), 0.05, 0.97);
}

#[test]
fn a_non_square_size() {
    assert_stored_and_recalled(&folder("images", 7, Size::new(101, 37).unwrap()), 0.1, 0.99);
}

#[test]
fn a_single_image() {
    for image in [photos().get(5), Bitmap::blank(Size::DEFAULT)] {
        assert_stored_and_recalled(&Stack::from(&image), 0.3, 1.0);
    }
}

#[test]
fn an_image_with_its_negative() {
    let horse = photos().get(5);
    assert_stored_and_recalled(&Stack::collect(Size::DEFAULT, [horse.negative(), horse]), 0.3, 1.0);
}

#[test]
fn two_images_that_differ_in_one_patch() {
    let (cat, patch) = (photos().get(2), Bitmap::from_fn(Size::DEFAULT, |x, y| x / 8 == 5 && y / 8 == 9));
    assert_stored_and_recalled(
        &Stack::collect(Size::DEFAULT, [cat.combine(&patch, |a, b| a ^ b), cat]),
        0.1,
        1.0,
    );
}

#[test]
fn tiny_networks_train() {
    for (width, height) in [(2, 1), (3, 1), (2, 2), (3, 3), (5, 4)] {
        let image = patterns(Size::new(width, height).unwrap(), 1);
        assert!(trained(&image, Settings::default()).report.images[0].stored());
    }
}

#[test]
fn images_one_pixel_apart_are_named_and_cost_no_links() {
    let mut images: Vec<_> = photos().iter().chain([photos().get(1), photos().get(3)]).collect();
    images[8].flip(1000);
    let report = trained(&Stack::collect(Size::DEFAULT, images), Settings::default()).report;
    assert!(report.twins.iter().map(|twins| (twins.images, twins.distance)).eq([([1, 7], 0), ([3, 8], 1)]));
    assert_eq!((report.links, report.images.iter().filter(|image| !image.stored()).count()), (7, 1));
    assert!(
        report.warnings().contains(&"one pixel apart, so that they cannot both be stable: 3 and 8".into())
    );
}

#[test]
fn more_images_get_more_links() {
    let images = patterns(Size::new(48, 48).unwrap(), 60);
    let report = trained(&images, Settings::default()).report;
    assert!((13..=31).contains(&report.links) && report.recalls_well, "{}", report.links);
    assert_eq!(trained(&images, Settings::default().with_links(7)).report.advice, Some(Advice::MoreLinks));
}

#[test]
fn seven_links_hold_44_patterns_or_28_drawings_exactly() {
    for images in [patterns(Size::DEFAULT, 44), folder("samples/drawings", 28, Size::DEFAULT)] {
        let model = trained(&images, Settings::default().with_links(7)).model;
        assert!(score(&model, &images, flips(0.2), Options::default(), 30).0 >= 0.99);
    }
}

#[test]
fn the_papers_rule_keeps_its_wiring_and_beats_hebb() {
    let blueprint = Blueprint::default().with_near(8).with_radius(2.0).with_reciprocity(0.5);
    let settings = Settings::default().with_topology(blueprint.generate().unwrap());
    for images in real_sets() {
        let Trained { model, report, .. } = trained(&images, settings.clone());
        assert_eq!(Some(model.topology()), settings.topology.as_ref());
        let unstable =
            report.images.iter().map(|image| image.unstable_pixels).sum::<usize>() as f64 / (7.0 * 16384.0);
        assert!(unstable <= 0.0005 && report.error_by_epoch.last() == Some(&unstable));
        assert!(score(&model, &images, flips(0.2), Options::default(), 10).1 <= 0.002);
        let hebb = trained(&images, settings.clone().with_rule(Rule::Hebb)).model;
        assert!(score(&hebb, &images, flips(0.2), Options::default(), 2).1 > 0.01);
    }
}

#[test]
fn rewiring_makes_recall_exact_and_keeps_most_links() {
    let topology = Blueprint::default().with_links(7).generate().unwrap();
    let Trained { model, report, .. } =
        trained(&photos(), Settings::default().with_topology(topology.clone()).with_rewire(true));
    assert!(report.images.iter().all(|image| image.stored()));
    assert!((1..topology.sources().len() / 3).contains(&report.rewired_links));
    assert!(model.topology().statistics().mean_length <= 1.1 * topology.statistics().mean_length);
    assert!(score(&model, &photos(), flips(0.2), Options::default(), 50).0 >= 0.95);
}

#[test]
fn model_bytes_are_the_same_on_every_machine_thread_count_and_level() {
    let (crowded, tiny) = (patterns(Size::new(33, 31).unwrap(), 26), patterns(Size::new(5, 5).unwrap(), 4));
    let (learned, paper) =
        (Settings::default().with_links(7), Settings::default().with_links(7).with_rule(Rule::Paper));
    let local = learned.clone().with_max_length(9.0).with_max_fan_out(9);
    // Between them, these rehearse, repair, correct, honour limits and polish.
    let mut found = Vec::new();
    for (images, settings) in [
        (&photos(), &Settings::default()),
        (&crowded, &learned),
        (&crowded, &paper),
        (&crowded, &local),
        (&tiny, &learned),
    ] {
        let checksums =
            InstructionSet::available().zip([1, 2, 3].into_iter().cycle()).map(|(isa, threads)| {
                let (names, workers) =
                    (Catalog::numbered_names(images.len()), Workers::new(Some(threads)).unwrap());
                crc32fast::hash(
                    &train(&names, images, &settings.clone().with_isa(isa), workers)
                        .unwrap()
                        .model
                        .to_bytes(),
                )
            });
        let mut checksums: Vec<_> = checksums.collect();
        checksums.dedup();
        found.extend(checksums);
    }
    assert_eq!(found, [692759160, 2984615845, 1561346927, 4282845826, 2949611355]);
}
