//! Bitmaps drawn with Braille characters, eight pixels to each.

use sparsefield_base::{Bitmap, Size, Workers};

use crate::picture::Picture;
use crate::scale::scale;

const GAP: &str = "  ";
/// The bit of a Braille character for each row and column of its dots.
const DOTS: [[u32; 2]; 4] = [[0, 3], [1, 4], [2, 5], [6, 7]];

/// Draws bitmaps of one size next to each other, shrunk if need be to fit in `columns` characters.
/// A dot is a dark pixel.
pub fn side_by_side(bitmaps: &[&Bitmap], columns: usize) -> String {
    let Some(size) = bitmaps.first().map(|bitmap| bitmap.size()) else { return String::new() };
    let width = size.width().min(2 * (columns / bitmaps.len()).saturating_sub(GAP.len()).max(1));
    let size = Size::new(width, (size.height() * width).div_ceil(size.width())).unwrap_or(size);
    let shrink =
        |bitmap| scale(&Picture::of(bitmap), size, Workers::SERIAL).expect("nothing can interrupt it").dark;
    let shrunk: Vec<_> = bitmaps.iter().copied().map(shrink).collect();
    let line = |top: usize| {
        let strip =
            |bitmap| (0..size.width()).step_by(2).map(|left| braille(bitmap, left, top)).collect::<String>();
        shrunk.iter().map(strip).collect::<Vec<_>>().join(GAP) + "\n"
    };
    (0..size.height()).step_by(4).map(line).collect()
}

fn braille(bitmap: &Bitmap, left: usize, top: usize) -> char {
    let mut code = 0x2800;
    for (y, row) in (top..).zip(DOTS) {
        for (x, bit) in (left..).zip(row) {
            let dark = bitmap.size().pixel_at(x as isize, y as isize).is_some_and(|pixel| bitmap.get(pixel));
            code |= u32::from(dark) << bit;
        }
    }
    char::from_u32(code).expect("every Braille pattern is a character")
}
