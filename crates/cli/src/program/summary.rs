//! What training or editing achieved, for people and as JSON.

use std::path::Path;

use anyhow::Result;
use serde_json::{Value, json};
use sparsefield_base::printable;
use sparsefield_core::Network;
use sparsefield_lab::{align_columns, percent};
use sparsefield_trainer::{ImageReport, Report, Trained};

use super::screen::{Screen, counted, shown};

/// Rows in the table. `--json` has every image.
const MOST_ROWS: usize = 30;

/// Reports on a model that was saved as `path`. `wiring` says how it got its links, and `extra` has
/// more for the JSON.
pub fn summarise(
    trained: &Trained,
    path: &Path,
    wiring: &str,
    seconds: f64,
    extra: Value,
    screen: &Screen,
) -> Result<()> {
    let Trained { model, report, .. } = trained;
    let (size, stored) = (model.size(), report.images.iter().filter(|image| image.stored()).count());
    let text = format!(
        "Stored {stored} of {} at {} with {} per neuron ({wiring}) in {seconds:.2} s.\n\n{}\n\nSaved {} ({} kB)",
        counted(report.images.len(), "image"),
        model.layout(),
        counted(report.links, "link"),
        image_table(report),
        shown(path),
        model.file_bytes().div_ceil(1000),
    );
    let own = json!({ "width": size.width(), "height": size.height(), "tones": model.layout().tones().name(), "stored": stored, "seconds": seconds });
    let data: serde_json::Map<_, _> =
        [json!(report), extra, own].iter().flat_map(Value::as_object).flat_map(Clone::clone).collect();
    screen.report(&data, &text)?;
    report.warnings().iter().for_each(|warning| screen.warning(warning));
    Ok(())
}

/// Every image, or the worst of many.
fn image_table(report: &Report) -> String {
    let mut images: Vec<_> = report.images.iter().collect();
    let left_out = images.len().saturating_sub(MOST_ROWS);
    if left_out > 0 {
        images.sort_by(|a, b| {
            a.exact_share.total_cmp(&b.exact_share).then(b.pixel_error.total_cmp(&a.pixel_error))
        });
    }
    let row = |image: &&ImageReport| {
        let [exact, nearest, other] =
            [image.exact_share, image.nearest_share, image.other_share].map(percent);
        [
            printable(&image.name),
            image.verdict.to_string(),
            image.unstable_pixels.to_string(),
            exact,
            nearest,
            other,
        ]
    };
    let header =
        ["image", "verdict", "unstable pixels", "exact from noise", "nearest image", "another image"];
    let table = align_columns(header, images.iter().take(MOST_ROWS).map(row), 2);
    if left_out > 0 { format!("{table}\nand {left_out} more that do no worse") } else { table }
}
