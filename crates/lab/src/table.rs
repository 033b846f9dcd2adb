//! The columns of each kind of result.

use serde::Serialize;
use sparsefield_base::printable;

use crate::text::{align_columns, percent};
use crate::{Basin, Capacity, Evaluation, charts};

/// Rows of results. They also serialise to JSON, with the names of the CSV columns.
pub trait Table {
    /// Aligned columns for a person to read.
    fn to_text(&self) -> String;
    /// A header, then every figure in full.
    fn to_csv(&self) -> String;
    /// A plot under the given title.
    fn to_svg(&self, title: &str) -> String;
}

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
        charts::evaluations(self, title)
    }
}

impl Table for [Capacity] {
    fn to_text(&self) -> String {
        let row = |row: &Capacity| {
            let count = |images, is_exhausted, low: Option<f64>, high: Option<f64>| match low.zip(high) {
                Some((low, high)) => {
                    format!("{images}{} ({low:.1} to {high:.1})", if is_exhausted { "+" } else { "" })
                }
                None => format!("{}{images}", if is_exhausted { "all " } else { "" }),
            };
            [
                row.rule.to_string(),
                row.links.to_string(),
                count(row.exact_images, row.exact_exhausted, row.exact_low, row.exact_high),
                count(row.images, row.exhausted, row.images_low, row.images_high),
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
        charts::capacities(self, title)
    }
}

impl Table for [Basin] {
    fn to_text(&self) -> String {
        let row = |row: &Basin| {
            [
                row.network.into(),
                row.rule.as_deref().map_or("?".into(), printable),
                row.attractor.to_string(),
                percent(row.share),
                format!("({:.1} to {:.1})", 100.0 * row.share_low, 100.0 * row.share_high),
                row.starts.to_string(),
                row.distinct.to_string(),
            ]
        };
        align_columns(
            ["network", "rule", "attractor", "share", "(95% interval)", "starts", "distinct"],
            self.iter().map(row),
            3,
        )
    }

    fn to_csv(&self) -> String {
        csv(self)
    }

    fn to_svg(&self, title: &str) -> String {
        charts::basins(self, title)
    }
}

fn csv(rows: &[impl Serialize]) -> String {
    let mut writer = csv::Writer::from_writer(Vec::new());
    rows.iter().for_each(|row| writer.serialize(row).expect("a row is a flat record"));
    String::from_utf8(writer.into_inner().expect("memory can be written")).expect("every field is text")
}
