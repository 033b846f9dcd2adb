//! A two-tone picture at the size of its file.

use sparsefield_base::Bitmap;

/// Unlike a [`Bitmap`], it may be larger than any network, and parts of it may be hidden.
#[derive(Clone, Debug)]
pub(crate) struct Picture {
    pub width: usize,
    pub height: usize,
    /// Row by row: +1 for dark, −1 for light, and 0 for hidden.
    pub spins: Vec<i8>,
}

impl Picture {
    pub fn new(width: usize, dark: impl IntoIterator<Item = bool>) -> Self {
        let spins: Vec<_> = dark.into_iter().map(|dark| 2 * i8::from(dark) - 1).collect();
        Self { width, height: spins.len() / width, spins }
    }

    pub fn of(bitmap: &Bitmap) -> Self {
        Self { width: bitmap.size().width(), height: bitmap.size().height(), spins: bitmap.spins() }
    }

    pub fn hide(&mut self, known: &[bool]) {
        self.spins.iter_mut().zip(known).for_each(|(spin, &known)| *spin *= i8::from(known));
    }

    /// Stretches this picture over another as its mask. A pixel there is known if no light pixel
    /// of the mask overlaps it.
    pub fn known_over(&self, width: usize, height: usize) -> Vec<bool> {
        let span = |start: usize, end: usize, from: usize, to: usize| {
            let (from, to) = (from as u64, to as u64);
            (start as u64 * to / from) as usize..(end as u64 * to).div_ceil(from) as usize
        };
        let mut known = vec![true; width * height];
        for (y, row) in self.spins.chunks(self.width).enumerate() {
            let mut x = 0;
            for run in row.chunk_by(|a, b| a == b) {
                if run[0] < 0 {
                    let columns = span(x, x + run.len(), self.width, width);
                    span(y, y + 1, self.height, height)
                        .for_each(|y| known[y * width..][columns.clone()].fill(false));
                }
                x += run.len();
            }
        }
        known
    }
}
