//! Evaluation and capacity, on networks whose answers are known.

use sparsefield_base::{Size, Stack, Workers};
use sparsefield_core::{Catalog, Dense};
use sparsefield_lab::{Experiment, Harm, Method, Source, Survey, Table, percent, random_patterns};

fn size() -> Size {
    Size::new(32, 32).unwrap()
}

#[test]
fn outcomes_are_told_apart() {
    let images = random_patterns(size(), 4, 0, Workers::SERIAL).unwrap();
    let network = Dense::new(&Catalog::numbered_names(4), &images).unwrap();
    let levels = vec![(Harm::Flip, 0.1), (Harm::Flip, 0.5), (Harm::Flip, 0.9), (Harm::Failed, 0.5)];
    let experiment = Experiment::default().with_levels(levels);
    let rows = experiment.run("dense", &network, &images, Workers::SERIAL).unwrap();
    assert_eq!(rows, experiment.run("dense", &network, &images, Workers::new(Some(3)).unwrap()).unwrap());
    assert!(rows.iter().all(|row| row.right
        + row.other
        + row.negative
        + row.spurious
        + row.cycle
        + row.capped
        == 200));
    assert_eq!((rows[0].right, rows[0].nearest_share, rows[0].pixel_error), (200, 1.0, 0.0));
    assert!(
        rows[1].other > rows[1].right && rows[1].spurious > 0 && (rows[1].nearest_share - 0.25).abs() < 0.1
    );
    assert_eq!((rows[2].negative, rows[2].pixel_error, rows[3].right), (200, 1.0, 200));

    assert_eq!(rows.to_csv().lines().count(), 5);
    let svg = rows.to_svg("<script>&\u{1}");
    assert!(svg.contains("&lt;script&gt;&amp;\\u{1}") && !svg.contains("<script>"));
}

#[test]
fn capacity_ranks_the_rules_and_finds_the_dense_limit() {
    let methods = vec![Method::Hebb, Method::Paper, Method::Learned, Method::Dense];
    let survey =
        Survey::default().with_methods(methods).with_links(vec![15]).with_flip(0.02).with_tolerance(0.016);
    let rows = survey.run(&Source::Random(size()), Workers::default()).unwrap();
    assert!(rows.is_sorted_by(|a, b| a.images < b.images), "{}", rows.to_text());
    assert!(rows.iter().all(|row| row.exact_images > 0) && rows[3].exact_images < rows[3].images / 2);
    assert!((0.12..0.16).contains(&rows[3].per_link), "{}", rows.to_text());
    let svg = rows.to_svg("");
    assert!(svg.contains("dense, at 1023 links") && !svg.contains("\n1000\n"), "the axis ends at 15 links");
}

#[test]
fn capacity_says_when_the_images_run_out() {
    let images = Stack::collect(size(), random_patterns(size(), 3, 0, Workers::SERIAL).unwrap().iter());
    let rows =
        Survey::default().with_links(vec![7]).run(&Source::Images(images), Workers::default()).unwrap();
    assert_eq!((rows[0].images, rows[0].exact_images, rows[0].exhausted), (3, 3, true));
}

#[test]
fn only_none_and_all_are_shown_as_such() {
    assert_eq!(
        [0.0, 0.00002, 0.256, 0.9998, 1.0].map(percent),
        ["0%", "0.0020%", "25.6%", "99.980%", "100%"]
    );
}
