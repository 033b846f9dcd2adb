//! Text patterns: `*` is a dark pixel, any other mark is a light one, and white space is ignored.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use sparsefield_base::{Bitmap, Defect, Error, Result, Size};

use crate::picture::Picture;

/// Room for the largest network, in UTF-16 with a space after each mark.
const MOST_BYTES: u64 = 20 << 20;

/// Reads the first `size.pixels()` marks of a file, however they are divided into lines.
pub fn read_first(path: &Path, size: Size) -> Result<Bitmap> {
    let text = File::open(path).map_err(Error::io(path)).and_then(|file| read_text(path, file))?;
    let found = marks(&text).take(size.pixels()).count();
    let problem = if text.contains('\0') {
        "this is not a text pattern".into()
    } else if found < size.pixels() {
        format!("{found} marks where {size} needs {}; white space does not count", size.pixels())
    } else {
        return Ok(Bitmap::from_pixels(size, marks(&text)));
    };
    Err(Error::file(path)(Defect::Invalid(problem)))
}

/// One line for each row, with `*` for dark and `light` for light.
pub fn to_text(bitmap: &Bitmap, light: char) -> String {
    let spins = bitmap.spins();
    spins
        .chunks(bitmap.size().width())
        .flat_map(|row| row.iter().map(|&spin| if spin > 0 { '*' } else { light }).chain(['\n']))
        .collect()
}

pub(crate) fn read_text(path: &Path, file: impl Read) -> Result<String> {
    let mut bytes = Vec::new();
    file.take(MOST_BYTES + 1).read_to_end(&mut bytes).map_err(Error::io(path))?;
    if bytes.len() as u64 > MOST_BYTES {
        return Err(Error::file(path)(Defect::Image(
            "not in a known format, and over 20 MiB, the limit for text".into(),
        )));
    }
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

fn marks(text: &str) -> impl Iterator<Item = bool> {
    text.chars().filter(|c| !c.is_whitespace()).map(|c| c == '*')
}

/// Tells a pattern from a note: it uses at most one letter or digit, and has a `*` or several rows.
pub(crate) fn is_pattern(text: &str) -> bool {
    let mut letters = text.chars().filter(|c| c.is_alphanumeric());
    let one_letter = letters.next().is_none_or(|first| letters.all(|letter| letter == first));
    let is_text = !text.contains(|c: char| c.is_control() && !c.is_whitespace());
    one_letter && is_text && (text.contains('*') || rows(text).count() > 1)
}

/// The lines that have marks, with their numbers.
fn rows(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines =
        (1..).zip(text.lines()).flat_map(|(number, line)| line.split('\r').map(move |row| (number, row)));
    lines.filter(|(_, row)| !row.trim().is_empty())
}

/// Each line is a row. If the lines are not the rows of a picture, but there is a mark for each
/// pixel of `expected`, the marks fill that size in order.
pub(crate) fn parse(text: &str, expected: Size) -> Result<Picture, Defect> {
    let dark: Vec<_> = marks(text).collect();
    if !dark.contains(&false) && rows(text).any(|(_, row)| row.trim().contains(' ')) {
        return Err(Defect::Image(
            "spaces are not pixels in a text pattern; write light pixels as _ or .".into(),
        ));
    }
    let mut kinds = text.chars().filter(|c| !c.is_whitespace());
    if let Some(first) = kinds.next().filter(|_| !dark.contains(&true))
        && let Some(second) = kinds.find(|&mark| mark != first)
    {
        return Err(Defect::Image(format!(
            "{first} and {second} would both be light; write dark pixels as *"
        )));
    }
    let width = rows(text).next().map_or(1, |(_, row)| marks(row).count());
    let ragged =
        rows(text).map(|(number, row)| (number, marks(row).count())).find(|&(_, length)| length != width);
    if (ragged.is_some() || width == dark.len()) && dark.len() == expected.pixels() {
        return Ok(Picture::new(expected.width(), dark));
    }
    match ragged {
        Some((line, length)) => {
            Err(Defect::Image(format!("line {line} has {length} marks, but the first row has {width}")))
        }
        None => Ok(Picture::new(width, dark)),
    }
}
