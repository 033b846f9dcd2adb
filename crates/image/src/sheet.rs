//! Bitmaps laid out in a labelled grid.

use std::path::Path;

use font8x8::legacy::BASIC_LEGACY;
use sparsefield_base::{Bitmap, Result, Tones, save};

use crate::write::{SIGNATURE, write_png};

const GAP: usize = 12;
const GLYPH: usize = 8;
/// The height of a line of a caption, the room below the last, and the most lines.
const LINE: usize = 10;
const BELOW_CAPTION: usize = 4;
const MOST_LINES: usize = 3;
/// Small images are enlarged to about this width, which also leaves room for a caption.
const PANEL_WIDTH: usize = 128;
const BACKGROUND: u8 = 228;
const UNKNOWN: u8 = 160;

/// One picture on a sheet.
#[derive(Clone, Debug)]
pub struct Panel {
    /// The words above it. Only ASCII is drawn, in up to three lines.
    pub caption: String,
    /// The pixels.
    pub bitmap: Bitmap,
    /// If given, the pixels that are light here are drawn grey.
    pub known: Option<Bitmap>,
}

impl Panel {
    /// A panel with every pixel known.
    pub fn new(caption: impl Into<String>, bitmap: Bitmap) -> Self {
        Self { caption: caption.into(), bitmap, known: None }
    }

    fn colours(&self) -> Vec<[u8; 3]> {
        let mut colours = colours(&self.bitmap);
        let hidden =
            self.known.iter().flat_map(Bitmap::pixels).zip(&mut colours).filter(|&(is_known, _)| !is_known);
        hidden.for_each(|(_, colour)| *colour = [UNKNOWN; 3]);
        colours
    }
}

/// The red, green and blue of each pixel.
pub(crate) fn colours(bitmap: &Bitmap) -> Vec<[u8; 3]> {
    let channels = bitmap.layout().tones().channels();
    bitmap
        .samples()
        .chunks(channels)
        .map(|pixel| std::array::from_fn(|channel| pixel[channel % channels]))
        .collect()
}

/// Writes panels of one size as a PNG, `columns` to a row.
///
/// # Panics
/// If there are no panels or no columns.
pub fn write_sheet(path: &Path, panels: &[Panel], columns: usize) -> Result<()> {
    let size = panels[0].bitmap.size();
    let zoom = (PANEL_WIDTH / size.width().max(size.height())).max(1);
    let (inner_width, inner_height) = (size.width() * zoom, size.height() * zoom);
    let cell_width = inner_width.max(PANEL_WIDTH) + GAP;
    let captions =
        Vec::from_iter(panels.iter().map(|panel| wrapped(&panel.caption, (cell_width - GAP) / GLYPH)));
    let caption_height = captions.iter().map(Vec::len).fold(1, usize::max) * LINE + BELOW_CAPTION;
    let cell_height = caption_height + inner_height + GAP;
    let (width, height) =
        (GAP + columns.min(panels.len()) * cell_width, GAP + panels.len().div_ceil(columns) * cell_height);
    let mut canvas = vec![[BACKGROUND; 3]; width * height];
    for (index, panel) in panels.iter().enumerate() {
        let cell =
            &mut canvas[(GAP + index / columns * cell_height) * width + GAP + index % columns * cell_width..];
        for (line, letters) in captions[index].iter().enumerate() {
            for (place, &letter) in letters.iter().enumerate() {
                let glyph = BASIC_LEGACY.get(letter as usize).unwrap_or(&BASIC_LEGACY[usize::from(b'?')]);
                for (x, y) in grid(GLYPH, GLYPH).filter(|&(x, y)| glyph[y] >> x & 1 == 1) {
                    cell[(line * LINE + y) * width + place * GLYPH + x] = [0; 3];
                }
            }
        }
        let colours = panel.colours();
        for (x, y) in grid(inner_width, inner_height) {
            cell[(caption_height + y) * width + x] = colours[y / zoom * size.width() + x / zoom];
        }
    }
    let (tones, samples) = match panels.iter().any(|panel| panel.bitmap.layout().tones().channels() > 1) {
        true => (Tones::Colour(8), canvas.into_flattened()),
        false => (Tones::Grey(8), canvas.into_iter().map(|[grey, ..]| grey).collect()),
    };
    save(path, |out| write_png(out, (width, height), tones, &samples, Some(SIGNATURE)))
}

/// The first lines of a caption, broken between words where those fit.
fn wrapped(caption: &str, per_line: usize) -> Vec<Vec<char>> {
    let mut lines = Vec::<Vec<char>>::new();
    for word in caption.split(' ') {
        for part in Vec::from_iter(word.chars()).chunks(per_line) {
            match lines.last_mut() {
                Some(line) if line.len() + 1 + part.len() <= per_line => {
                    line.extend([' '].iter().chain(part))
                }
                _ => lines.push(part.to_vec()),
            }
        }
    }
    lines.truncate(MOST_LINES);
    lines
}

fn grid(width: usize, height: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..height).flat_map(move |y| (0..width).map(move |x| (x, y)))
}
