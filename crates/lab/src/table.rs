//! Results as text, CSV and plots.

use serde::Serialize;
use sparsefield_base::printable;

use crate::plot::{Chart, Line, Point, bars, to_svg};
use crate::{Basin, Capacity, Evaluation, Harm};

/// Rows of results. They also serialise to JSON, with the names of the CSV columns.
pub trait Table {
    /// Aligned columns for a person to read.
    fn to_text(&self) -> String;
    /// A header, then every figure in full.
    fn to_csv(&self) -> String;
    /// A plot under the given title.
    fn to_svg(&self, title: &str) -> String;
}

/// Picks a share from a row, with its interval if it has one.
type Figure = fn(&Evaluation) -> (f64, Option<(f64, f64)>);

impl Table for [Evaluation] {
    fn to_text(&self) -> String {
        let header = [
            "network",
            "rule",
            "damage",
            "level",
            "exact",
            "(95% interval)",
            "pixel error",
            "squared error",
            "sweeps",
            "other",
            "negative",
            "spurious",
            "cycle",
            "capped",
            "nearest",
        ];
        let row = |row: &Evaluation| {
            let interval = format!("({:.1} to {:.1})", 100.0 * row.exact_low, 100.0 * row.exact_high);
            let error =
                format!("{} ±{:.2}", percent(row.pixel_error), 100.0 * (row.error_high - row.pixel_error));
            let [other, negative, spurious, cycle, capped] =
                [row.other, row.negative, row.spurious, row.cycle, row.capped]
                    .map(|cues| percent(cues as f64 / row.cues as f64));
            let (damage, level, sweeps) =
                (row.damage.to_string(), row.level.to_string(), format!("{:.1}", row.sweeps));
            [
                row.network.into(),
                row.rule.as_deref().map_or("?".into(), printable),
                damage,
                level,
                percent(row.exact_share),
                interval,
                error,
                format!("{:.5}", row.mean_squared_error),
                sweeps,
                other,
                negative,
                spurious,
                cycle,
                capped,
                percent(row.nearest_share),
            ]
        };
        align_columns(header, self.iter().map(row), 3)
    }

    fn to_csv(&self) -> String {
        csv(self)
    }

    fn to_svg(&self, title: &str) -> String {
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
        to_svg(title, &group(self, |row| row.damage).into_iter().flat_map(charts).collect::<Vec<_>>(), 2)
    }
}

impl Table for [Capacity] {
    fn to_text(&self) -> String {
        let row = |row: &Capacity| {
            let count = |images, low: Option<f64>, high: Option<f64>| match low.zip(high) {
                Some((low, high)) => {
                    format!("{images}{} ({low:.1} to {high:.1})", if row.exhausted { "+" } else { "" })
                }
                None => {
                    format!("{}{images}", if row.exhausted && images == row.images { "all " } else { "" })
                }
            };
            [
                row.rule.to_string(),
                row.links.to_string(),
                count(row.exact_images, row.exact_low, row.exact_high),
                count(row.images, row.images_low, row.images_high),
                format!("{:.3}", row.per_link),
                format!("{:.3}", row.per_bit),
                percent(row.pixel_error),
            ]
        };
        align_columns(
            ["rule", "links", "exact images", "images", "per link", "pixels per bit", "pixel error"],
            self.iter().map(row),
            1,
        )
    }

    fn to_csv(&self) -> String {
        csv(self)
    }

    fn to_svg(&self, title: &str) -> String {
        let line = |rows: Vec<&Capacity>| Line {
            name: rows[0].rule.to_string(),
            points: rows
                .iter()
                .map(|row| Point {
                    x: row.links as f64,
                    y: row.exact_images as f64,
                    interval: row.exact_low.zip(row.exact_high),
                })
                .collect(),
        };
        let lines = group(self, |row| row.rule).into_iter().map(line).collect();
        to_svg(title, &[Chart { x_label: "links per neuron", y_label: "images recalled exactly", lines }], 1)
    }
}

impl Table for [Basin] {
    fn to_text(&self) -> String {
        let row = |row: &Basin| {
            [
                row.rule.as_deref().map_or("?".into(), printable),
                row.attractor.to_string(),
                percent(row.share),
                format!("({:.1} to {:.1})", 100.0 * row.share_low, 100.0 * row.share_high),
                row.starts.to_string(),
                row.distinct.to_string(),
            ]
        };
        align_columns(
            ["rule", "attractor", "share", "(95% interval)", "starts", "distinct"],
            self.iter().map(row),
            2,
        )
    }

    fn to_csv(&self) -> String {
        csv(self)
    }

    fn to_svg(&self, title: &str) -> String {
        let shares = Vec::from_iter(self.iter().map(|row| (row.attractor.to_string(), 100.0 * row.share)));
        bars(title, "random starts (%)", &shares)
    }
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

/// A share as a percentage, with enough digits that only none reads 0% and only all reads 100%.
pub fn percent(share: f64) -> String {
    let from_end = 100.0 * share.min(1.0 - share);
    let decimals =
        if from_end <= 0.0 { 0 } else { (1.0 - from_end.log10().floor()).clamp(1.0, 6.0) as usize };
    format!("{:.decimals$}%", 100.0 * share)
}

/// Lays out a table, with the first `text_columns` flush left and the rest flush right.
pub fn align_columns<const N: usize>(
    header: [&str; N],
    rows: impl Iterator<Item = [String; N]>,
    text_columns: usize,
) -> String {
    let rows: Vec<_> = [header.map(String::from)].into_iter().chain(rows).collect();
    let widths: [usize; N] =
        std::array::from_fn(|column| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0));
    let cell = |(column, (text, width)): (usize, (&String, usize))| {
        if column < text_columns { format!("{text:<width$}") } else { format!("{text:>width$}") }
    };
    let line = |row: &[String; N]| {
        row.iter()
            .zip(widths)
            .enumerate()
            .filter(|(_, (_, width))| *width > 0)
            .map(cell)
            .collect::<Vec<_>>()
            .join("  ")
            .trim_end()
            .to_string()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}

fn csv(rows: &[impl Serialize]) -> String {
    let mut writer = csv::Writer::from_writer(Vec::new());
    rows.iter().for_each(|row| writer.serialize(row).expect("a row is a flat record"));
    String::from_utf8(writer.into_inner().expect("memory can be written")).expect("every field is text")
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
