//! Matrix Market output, which SciPy, MATLAB and Julia read.

use std::io::{self, Write};

/// Writes an integer matrix from `(row, column, value)` entries numbered from zero.
pub fn write_matrix_market(
    out: &mut dyn Write,
    rows: usize,
    columns: usize,
    entries: impl Iterator<Item = (usize, usize, i32)> + Clone,
) -> io::Result<()> {
    writeln!(out, "%%MatrixMarket matrix coordinate integer general")?;
    writeln!(out, "{rows} {columns} {}", entries.clone().count())?;
    for (row, column, value) in entries {
        writeln!(out, "{} {} {value}", row + 1, column + 1)?;
    }
    Ok(())
}
