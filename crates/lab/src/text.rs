//! Figures and columns for a person to read.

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
