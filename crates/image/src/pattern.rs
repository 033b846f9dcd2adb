//! Text patterns as `classic` has them: `*` is dark, any other mark is light, and white space is ignored.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use sparsefield_base::{Bitmap, Defect, Error, Result, Size};

/// Room for the largest network, in UTF-16 with a space after each mark.
pub(crate) const MOST_ART_BYTES: u64 = 20 << 20;

/// Reads the first `size.pixels()` marks of a file, however they are divided into lines.
pub fn read_first(path: &Path, size: Size) -> Result<Bitmap> {
    let text = read_text(path, File::open(path).map_err(Error::io(path))?, MOST_ART_BYTES)?;
    let marks = text.chars().filter(|c| !c.is_whitespace()).map(|c| c == '*');
    let found = marks.clone().take(size.pixels()).count();
    let problem = if text.contains('\0') {
        "this is not a text pattern".into()
    } else if found < size.pixels() {
        format!("{found} marks where {size} needs {}; white space does not count", size.pixels())
    } else {
        return Ok(Bitmap::from_pixels(size, marks));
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

pub(crate) fn read_text(path: &Path, file: impl Read, most_bytes: u64) -> Result<String> {
    let mut bytes = Vec::new();
    file.take(most_bytes + 1).read_to_end(&mut bytes).map_err(Error::io(path))?;
    if bytes.len() as u64 > most_bytes {
        let problem = format!("not in a known format, and over {} MiB, the limit for text", most_bytes >> 20);
        return Err(Error::file(path)(Defect::Image(problem)));
    }
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}
