//! What is plotted of each kind of result.

use crate::plot::{Chart, Line, Point, bars, to_svg};
use crate::{Basin, Capacity, Evaluation, Harm};

/// Picks a share from a row, with its interval if it has one.
type Figure = fn(&Evaluation) -> (f64, Option<(f64, f64)>);

pub(crate) fn evaluations(rows: &[Evaluation], title: &str) -> String {
    let charts = |rows: Vec<&Evaluation>| {
        let x_label = match rows[0].damage {
            Harm::Flip => "share of pixels flipped",
            Harm::Noise => "deviation of the noise",
            Harm::SaltPepper => "share of salt and pepper",
            Harm::Drop => "share of pixels dropped",
            Harm::Cluster => "share of the area in the cluster",
            Harm::LoseInk => "share of the ink lost",
            Harm::AddInk => "share of the background inked",
            Harm::PaintWhite => "share of the frame painted white",
            Harm::PaintBlack => "share of the frame painted black",
            Harm::Shift => "shift along both axes (pixels)",
            Harm::Rotate => "rotation (degrees)",
            Harm::Failed => "share of neurons failed",
        };
        let label = |row: &Evaluation| {
            row.rule.as_ref().map_or(row.network.into(), |rule| format!("{}, {rule}", row.network))
        };
        let networks = group(rows, label);
        let line = |name: &str, rows: &[&Evaluation], figure: Figure| {
            let point = |row: &&Evaluation| {
                let (y, interval) = figure(row);
                Point {
                    x: row.level,
                    y: 100.0 * y,
                    interval: interval.map(|(low, high)| (100.0 * low, 100.0 * high)),
                }
            };
            Line { name: name.into(), points: rows.iter().map(point).collect() }
        };
        let lines =
            |figure| networks.iter().map(|rows| line(&label(rows[0]), rows, figure)).collect::<Vec<_>>();
        let mut exact = lines(|row| (row.exact_share, Some((row.exact_low, row.exact_high))));
        exact.push(line("nearest image", &networks[0], |row| (row.nearest_share, None)));
        let error = lines(|row| (row.pixel_error, Some((row.error_low, row.error_high))));
        [
            Chart { x_label, y_label: "exact recalls (%)", lines: exact },
            Chart { x_label, y_label: "wrong pixels (%)", lines: error },
        ]
    };
    to_svg(title, &group(rows, |row| row.damage).into_iter().flat_map(charts).collect::<Vec<_>>(), 2)
}

/// Beside sparse networks, a dense one is a level line, since its links would dwarf theirs.
pub(crate) fn capacities(rows: &[Capacity], title: &str) -> String {
    let most_links = rows.iter().filter(|row| !row.rule.is_dense()).map(|row| row.links).max();
    let point = |row: &Capacity, links: usize| Point {
        x: links as f64,
        y: row.exact_images as f64,
        interval: row.exact_low.zip(row.exact_high),
    };
    let line = |rows: Vec<&Capacity>| match (rows[0], most_links) {
        (row, Some(most)) if row.rule.is_dense() => Line {
            name: format!("{}, at {} links", row.rule, row.links),
            points: vec![point(row, 0), point(row, most)],
        },
        (row, _) => Line {
            name: row.rule.to_string(),
            points: rows.iter().map(|row| point(row, row.links)).collect(),
        },
    };
    let lines = group(rows, |row| row.rule).into_iter().map(line).collect();
    to_svg(title, &[Chart { x_label: "links per neuron", y_label: "images recalled exactly", lines }], 1)
}

pub(crate) fn basins(rows: &[Basin], title: &str) -> String {
    let shares = Vec::from_iter(rows.iter().map(|row| (row.attractor.to_string(), 100.0 * row.share)));
    bars(title, "random starts (%)", &shares)
}

/// Plots a training's share of unstable pixels by epoch, as SVG.
pub fn epoch_plot(title: &str, error_by_epoch: &[f64]) -> String {
    let points = (0..)
        .zip(error_by_epoch)
        .map(|(epoch, error)| Point { x: epoch.into(), y: 100.0 * error, interval: None })
        .collect();
    let lines = vec![Line { name: "rounded weights".into(), points }];
    to_svg(title, &[Chart { x_label: "epoch", y_label: "unstable pixels (%)", lines }], 1)
}

/// Rows with equal keys together, in the order in which the keys first appear.
fn group<'a, T, K: PartialEq>(
    rows: impl IntoIterator<Item = &'a T>,
    key: impl Fn(&T) -> K,
) -> Vec<Vec<&'a T>> {
    let mut groups: Vec<Vec<&T>> = Vec::new();
    for row in rows {
        match groups.iter_mut().find(|group| key(group[0]) == key(row)) {
            Some(group) => group.push(row),
            None => groups.push(vec![row]),
        }
    }
    groups
}
