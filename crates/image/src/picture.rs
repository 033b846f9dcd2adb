//! A two-tone picture at the size of its file, and the rule that scales it.

use sparsefield_base::{Bitmap, Size};

/// Unlike a [`Bitmap`], it may be larger than any network.
pub(crate) struct Picture {
    pub width: usize,
    pub height: usize,
    pub dark: Vec<bool>,
}

impl Picture {
    pub fn of(bitmap: &Bitmap) -> Self {
        Self { width: bitmap.size().width(), height: bitmap.size().height(), dark: bitmap.pixels().collect() }
    }

    /// Stretches the picture over `size`. A new pixel is dark if the dark share of the area that it
    /// covers is at least halfway between the least and the greatest such share. Usually that is
    /// half, but a drawing made only of thin lines keeps them.
    pub fn scaled(&self, size: Size) -> Bitmap {
        if (self.width, self.height) == (size.width(), size.height()) {
            return Bitmap::from_bools(size, &self.dark);
        }
        let columns: Vec<_> = overlaps(self.width, size.width()).collect();
        let mut coverage = vec![0; size.pixels()];
        for (from_y, to_y, rows) in overlaps(self.height, size.height()) {
            let (from, to) = (&self.dark[from_y * self.width..], &mut coverage[to_y * size.width()..]);
            for &(from_x, to_x, length) in &columns {
                to[to_x] += usize::from(from[from_x]) * length * rows;
            }
        }
        let (least, greatest) =
            coverage.iter().fold((usize::MAX, 0), |(low, high), &area| (low.min(area), high.max(area)));
        let doubled_cut = if least < greatest { least + greatest } else { self.width * self.height };
        Bitmap::from_pixels(size, coverage.iter().map(|area| 2 * area >= doubled_cut))
    }
}

/// Divides a line into `from` cells and into `to` cells, and lists the pairs that overlap with the
/// length that they share, in units that make the whole line `from × to` long.
fn overlaps(from: usize, to: usize) -> impl Iterator<Item = (usize, usize, usize)> {
    let mut position = 0;
    std::iter::from_fn(move || {
        let (start, old, new) = (position, position / to, position / from);
        position = ((old + 1) * to).min((new + 1) * from);
        (old < from).then_some((old, new, position - start))
    })
}
