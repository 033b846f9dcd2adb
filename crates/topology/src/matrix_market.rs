//! Matrix Market output, which SciPy, MATLAB and Julia read.

use std::io::{self, Write};

use sparsefield_base::Workers;

/// Writes a matrix of whole numbers from `count` entries of `(row, column, value)`, numbered from
/// zero. It is declared `real`, because MATLAB's usual reader knows no other kind of number.
pub fn write_matrix_market(
    out: &mut dyn Write,
    (rows, columns, count): (usize, usize, usize),
    entries: impl Iterator<Item = (usize, usize, i32)>,
    workers: Workers,
) -> io::Result<()> {
    writeln!(out, "%%MatrixMarket matrix coordinate real general\n{rows} {columns} {count}")?;
    for (index, (row, column, value)) in entries.enumerate() {
        if index % (1 << 16) == 0 {
            workers.report("exporting", index, count).map_err(io::Error::other)?;
        }
        writeln!(out, "{} {} {value}", row + 1, column + 1)?;
    }
    Ok(())
}
