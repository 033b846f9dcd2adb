//! The C header: one table, and the recall that reads it.

use std::fmt::{self, Display};
use std::io::{self, Write};

use sparsefield_base::{Bitmap, Workers};
use sparsefield_core::{Model, Network};

use crate::format::Format;
use crate::table::{SCRATCH_STATES, Table};
use crate::text::{fill, heading};

pub(crate) fn write(model: &Model, name: &str, out: &mut dyn Write, workers: Workers) -> io::Result<()> {
    let (layout, table) = (model.layout(), Table::new(model, workers).map_err(io::Error::other)?);
    let stream = table.pack(model, workers).map_err(io::Error::other)?;
    let last_byte = Bitmap::blank(layout).negative().bytes()[layout.bytes() - 1];
    heading(out, Format::C, model)?;
    fill(
        out,
        include_str!("../templates/recall.h"),
        &[
            ("name", &name),
            ("NAME", &name.to_ascii_uppercase()),
            ("columns", &layout.size().width()),
            ("rows", &layout.size().height()),
            ("planes", &layout.planes()),
            ("neurons", &layout.neurons()),
            ("bytes", &layout.bytes()),
            ("last_byte", &format!("{last_byte:#04x}")),
            ("scratch_bytes", &(SCRATCH_STATES * layout.bytes())),
            ("table_bytes", &table.bytes),
            ("table", &Initialiser(&stream)),
            ("origin", &table.origin),
            ("gap_bits", &table.gap_bits),
            ("least_links", &table.links.least()),
            ("links_bits", &table.links.bits()),
            ("least_threshold", &table.threshold.least()),
            ("threshold_bits", &table.threshold.bits()),
            ("least_magnitude", &table.magnitude.least()),
            ("magnitude_bits", &table.magnitude.bits()),
        ],
    )
}

/// The lines of an array's initialiser.
struct Initialiser<'a>(&'a [u8]);

impl Display for Initialiser<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chunks(20).try_for_each(|line| {
            f.write_str("    ")?;
            line.iter().try_for_each(|byte| write!(f, "{byte:#04x},"))?;
            writeln!(f)
        })
    }
}
