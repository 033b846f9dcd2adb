//! Finding the lines that are too thin to cover half of a new pixel.
//!
//! A line is ink on clean paper: more of it than the noise around explains, and enough to be more
//! than dust. Paper is whichever tone prevails nearby, so light lines on dark are found too.

use sparsefield_base::{Result, Size, Workers};

use crate::picture::Picture;

/// The least ink in three by three cells, as the number of cells that a one-pixel line crosses.
const SHORTEST_LINE: f32 = 2.0;
/// By how many standard deviations that ink must exceed the noise.
const SIGNIFICANCE: f32 = 4.0;
/// Up to 40% flips, at least one flipped pixel in this many is a speck.
const NOISE_PER_SPECK: f32 = 16.0;
/// Some cell nearby must have at most this share of the line's ink. In a halftone, none has.
const CLEAN: f32 = 0.25;

/// A picture divided into the cells that become its new pixels. Hidden cells have no shares.
pub(crate) struct Cells {
    pub size: Size,
    /// The width and height of a cell, in old pixels.
    pub cell: (f32, f32),
    /// The share of each cell that is dark.
    pub dark: Vec<Option<f32>>,
    /// The share of each cell that is [`specks`].
    pub specks: Vec<Option<f32>>,
}

impl Cells {
    /// The tone of the thin line that runs through a cell, if one does.
    pub fn thin_line_at(&self, pixel: usize) -> Option<bool> {
        let own = self.dark[pixel].filter(|&share| share > 0.0 && share < 1.0)?;
        let mut wide: Vec<_> = self.around(&self.dark, pixel, 2).collect();
        wide.sort_unstable_by(f32::total_cmp);
        let is_dark = wide[wide.len() / 2] < 0.5;
        let ink = |share: f32| if is_dark { share } else { 1.0 - share };
        let (usual, cleanest) = (ink(wide[wide.len() / 2]), ink(wide[0]).min(ink(wide[wide.len() - 1])));

        // The usual ink is noise only as far as specks bear that out. Otherwise it is more lines.
        let specks = self.around(&self.specks, pixel, 2).sum::<f32>() / wide.len() as f32;
        let noise = usual.min(NOISE_PER_SPECK * specks).max(specks).max(cleanest);
        let near = self.around(&self.dark, pixel, 1).map(ink);
        let (peak, excess) =
            near.fold((0.0, 0.0), |(peak, excess), ink| (ink.max(peak), excess + ink - noise));
        let (width, height) = (self.cell.0.max(1.0), self.cell.1.max(1.0));
        let needed =
            (SHORTEST_LINE / width.max(height)).max(SIGNIFICANCE * (9.0 * noise / (width * height)).sqrt());
        (excess >= needed && cleanest <= CLEAN * peak && 2.0 * ink(own) >= noise + peak).then_some(is_dark)
    }

    fn around(&self, shares: &[Option<f32>], pixel: usize, reach: isize) -> impl Iterator<Item = f32> {
        let (x, y) = self.size.position(pixel);
        let places = (y - reach..=y + reach).flat_map(move |y| (x - reach..=x + reach).map(move |x| (x, y)));
        places.filter_map(|(x, y)| shares[self.size.pixel_at(x, y)?])
    }
}

/// The pixels whose tone at most one of their eight neighbours shares. Noise has many; lines have
/// them only at their ends.
pub(crate) fn specks(picture: &Picture, workers: Workers) -> Result<Vec<bool>> {
    let (width, mut specks) = (picture.width, vec![false; picture.spins.len()]);
    let mut columns = vec![0; width];
    workers.each("", 1..picture.height.max(2) - 1, |y| {
        let [above, row, below] = [y - 1, y, y + 1].map(|y| &picture.spins[y * width..][..width]);
        for (column, ((above, own), below)) in columns.iter_mut().zip(above.iter().zip(row).zip(below)) {
            *column = above + own + below;
        }
        let Some(inner) = width.checked_sub(2) else { return };
        let (specks, row) = (&mut specks[y * width + 1..][..inner], &row[1..][..inner]);
        let [left, middle, right] = [0, 1, 2].map(|first| &columns[first..][..inner]);
        for x in 0..inner {
            specks[x] = row[x] * (left[x] + middle[x] + right[x]) <= -5;
        }
    })?;
    Ok(specks)
}
