//! Bitmaps drawn with characters: two tones in Braille, and more in coloured half blocks.

use sparsefield_base::{Bitmap, Layout, Size, Tones, Workers};

use crate::picture::Picture;
use crate::region::View;
use crate::scale::{scale, scale_samples};
use crate::sheet::colours;

const GAP: &str = "  ";
/// The bit of a Braille character for each row and column of its dots.
const DOTS: [[u32; 2]; 4] = [[0, 3], [1, 4], [2, 5], [6, 7]];

/// Draws bitmaps of one layout next to each other, shrunk if need be to fit in `columns` characters.
/// A dot is a dark pixel. Grey and colour are cut at mid-grey, unless `may_colour` allows escape codes.
pub fn side_by_side(bitmaps: &[&Bitmap], columns: usize, may_colour: bool) -> String {
    let Some(layout) = bitmaps.first().map(|bitmap| bitmap.layout()) else { return String::new() };
    let (own, in_blocks) = (layout.size(), may_colour && layout.tones() != Tones::Two);
    let (across, down) = if in_blocks { (1, 2) } else { (2, 4) };
    let width = own.width().min(across * (columns / bitmaps.len()).saturating_sub(GAP.len()).max(1));
    let size = Size::new(width, (own.height() * width).div_ceil(own.width())).unwrap_or(own);
    let lines = |bitmap: &&Bitmap| -> Vec<String> {
        let shrunk = shrunk(bitmap, size, in_blocks).expect("it is no larger, and nothing can interrupt it");
        if in_blocks {
            return colours(&shrunk)
                .chunks(down * size.width())
                .map(|rows| blocks(rows, size.width()))
                .collect();
        }
        let line = |top| (0..size.width()).step_by(across).map(|left| braille(&shrunk, left, top)).collect();
        (0..size.height()).step_by(down).map(line).collect()
    };
    let drawn: Vec<_> = bitmaps.iter().map(lines).collect();
    let joined = |row: usize| Vec::from_iter(drawn.iter().map(|lines| lines[row].as_str())).join(GAP) + "\n";
    (0..drawn[0].len()).map(joined).collect()
}

fn shrunk(bitmap: &Bitmap, size: Size, keeps_tones: bool) -> sparsefield_base::Result<Bitmap> {
    let (width, height) = (bitmap.size().width(), bitmap.size().height());
    let scaled = if keeps_tones {
        let layout = Layout::picture(size, bitmap.layout().tones())?;
        scale_samples(&bitmap.samples(), View { width, height, known: None }, layout, Workers::SERIAL)
    } else {
        let is_dark = |colour: [u8; 3]| colour.map(u32::from).iter().sum::<u32>() < 3 * 128;
        scale(&Picture::new(width, colours(bitmap).into_iter().map(is_dark)), size, Workers::SERIAL)
    };
    Ok(scaled?.dark)
}

/// One line for one or two rows of pixels.
fn blocks(rows: &[[u8; 3]], width: usize) -> String {
    let paint = |layer: u8, [red, green, blue]: [u8; 3]| format!("\x1b[{layer};2;{red};{green};{blue}m");
    let block = |x: usize| {
        paint(38, rows[x]) + &rows.get(width + x).map(|&lower| paint(48, lower)).unwrap_or_default() + "▀"
    };
    (0..width).map(block).collect::<String>() + "\x1b[0m"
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
