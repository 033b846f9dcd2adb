//! What the Verilog and the C have in common: templates, and the comment at the top.

use std::fmt::Display;
use std::io::{self, Write};

use sparsefield_base::{Tones, Workers};
use sparsefield_core::{Model, Network};

use crate::format::Format;

/// Writes a template, with a value in place of each `«key»`.
pub(crate) fn fill(out: &mut dyn Write, template: &str, values: &[(&str, &dyn Display)]) -> io::Result<()> {
    for (index, piece) in template.split(['«', '»']).enumerate() {
        if index % 2 == 0 {
            out.write_all(piece.as_bytes())?;
        } else {
            let (_, value) = values.iter().find(|(key, _)| *key == piece).expect("each key has a value");
            write!(out, "{value}")?;
        }
    }
    Ok(())
}

/// Says what a file is, and which memory it holds.
pub(crate) fn heading(out: &mut dyn Write, format: Format, model: &Model) -> io::Result<()> {
    let (layout, names) = (model.layout(), model.catalog().names());
    writeln!(out, "{} Export it again rather than edit it.\n//", format.signature())?;
    writeln!(
        out,
        "// A sparse Hopfield memory of {layout}, with {} links into each neuron.",
        model.topology().links()
    )?;
    match layout.tones() {
        Tones::Two => writeln!(out, "// It has one plane of neurons, in which 1 is dark.")?,
        _ => writeln!(
            out,
            "// It has {} planes of neurons: every channel's highest bit, then every channel's next, and so on.",
            layout.planes()
        )?,
    }
    if !names.is_empty() {
        writeln!(out, "// Its images are:")?;
    }
    names.iter().try_for_each(|name| writeln!(out, "//   {}", quoted(name)))
}

/// Reports progress from inside a writer.
pub(crate) fn report(workers: Workers, done: usize, total: usize) -> io::Result<()> {
    workers.report("exporting", done, total).map_err(io::Error::other)
}

/// Text as a string of either language. Whatever could end a comment, join two lines or start a
/// macro is an octal escape, and so is all that is not ASCII.
fn quoted(text: &str) -> String {
    let spell = |byte: u8| {
        if byte.is_ascii_alphanumeric() || b" _-+.,:;=!#&'()[]".contains(&byte) {
            char::from(byte).to_string()
        } else {
            format!("\\{byte:03o}")
        }
    };
    format!("\"{}\"", text.bytes().map(spell).collect::<String>())
}
