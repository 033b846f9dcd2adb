//! Stretching a picture over a network. Each new pixel depends only on what lies near it.

use sparsefield_base::{Bitmap, Layout, Result, Size, Workers};

use crate::picture::Picture;
use crate::region::View;
use crate::strokes::{Cells, specks};

/// A picture at the size of a network.
pub(crate) struct Scaled {
    /// Light where nothing is known.
    pub dark: Bitmap,
    /// If part of the picture is hidden, the pixels that cover something known.
    pub known: Option<Bitmap>,
}

/// A new pixel is dark if at least half of the known area that it covers is, unless it lies on a
/// thin line.
pub(crate) fn scale(picture: &Picture, size: Size, workers: Workers) -> Result<Scaled> {
    let (own, is_masked) = ((picture.width, picture.height), picture.spins.contains(&0));
    let bitmap = |dark: Vec<bool>| Bitmap::from_bools(size, &dark);
    if own == (size.width(), size.height()) {
        let marked = |test: fn(i8) -> bool| bitmap(picture.spins.iter().map(|&spin| test(spin)).collect());
        return Ok(Scaled {
            dark: marked(|spin| spin > 0),
            known: is_masked.then(|| marked(|spin| spin != 0)),
        });
    }
    let dark = areas(&picture.spins, own, size, |spin| (spin > 0).into(), workers)?;
    let known = areas(&picture.spins, own, size, |spin| (spin != 0).into(), workers)?;
    let mut is_dark: Vec<_> =
        dark.iter().zip(&known).map(|(&dark, &known)| dark > 0 && 2 * dark >= known).collect();
    if picture.width > size.width() || picture.height > size.height() {
        let shares = |areas: Vec<u64>| {
            areas
                .iter()
                .zip(&known)
                .map(|(&area, &known)| (known > 0).then(|| area as f32 / known as f32))
                .collect()
        };
        let specks = areas(&specks(picture, workers)?, own, size, u32::from, workers)?;
        let cell = (picture.width as f32 / size.width() as f32, picture.height as f32 / size.height() as f32);
        let cells = Cells { size, cell, dark: shares(dark), specks: shares(specks) };
        workers.each("", is_dark.iter_mut().enumerate(), |(pixel, is_dark)| {
            *is_dark = cells.thin_line_at(pixel).unwrap_or(*is_dark);
        })?;
    }
    let known = is_masked.then(|| bitmap(known.iter().map(|&area| area > 0).collect()));
    Ok(Scaled { dark: bitmap(is_dark), known })
}

/// Each new sample is the mean of the known ones that it covers.
pub(crate) fn scale_samples(samples: &[u8], view: View, layout: Layout, workers: Workers) -> Result<Scaled> {
    let (own, size, channels) = ((view.width, view.height), layout.size(), layout.tones().channels());
    if own == (size.width(), size.height()) && view.known.is_none() {
        return Ok(Scaled { dark: Bitmap::from_samples(layout, samples), known: None });
    }
    let is_known = view.known.map_or_else(|| vec![true; own.0 * own.1].into(), std::borrow::Cow::from);
    let (known, mut means) =
        (areas(&is_known, own, size, u32::from, workers)?, vec![u8::MAX; layout.samples()]);
    for channel in 0..channels {
        let shown = samples
            .chunks_exact(channels)
            .zip(&*is_known)
            .map(|(pixel, &known)| pixel[channel] * u8::from(known));
        let sums = areas(&Vec::from_iter(shown), own, size, u32::from, workers)?;
        for ((pixel, sum), &area) in means.chunks_exact_mut(channels).zip(sums).zip(&known) {
            pixel[channel] = (sum + area / 2).checked_div(area).map_or(u8::MAX, |mean| mean as u8);
        }
    }
    let known = view.known.map(|_| Bitmap::from_pixels(size, known.iter().map(|&area| area > 0)));
    Ok(Scaled { dark: Bitmap::from_samples(layout, &means), known })
}

/// For each new pixel, the area of the old pixels under it, each times what it `counts` for, in a
/// unit that keeps every area whole.
fn areas<T: Copy>(
    values: &[T],
    (width, height): (usize, usize),
    size: Size,
    counts: impl Fn(T) -> u32,
    workers: Workers,
) -> Result<Vec<u64>> {
    // Rows are widened last, so that a tall and narrow picture costs no more than its pixels.
    let narrow = width.min(size.width());
    let (columns, mut sums) = (spans(width, narrow), vec![0; narrow * size.height()]);
    for (span, sums) in spans(height, size.height()).iter().zip(sums.chunks_mut(narrow)) {
        workers.each("", span.first..span.last + 1, |y| {
            let (row, weight) = (&values[y * width..][..width], span.weight(y));
            let count = |part: &[T]| part.iter().map(|&value| counts(value)).sum::<u32>().into();
            sums.iter_mut().zip(&columns).for_each(|(sum, column)| *sum += weight * column.total(row, count));
        })?;
    }
    let columns = spans(narrow, size.width());
    let widened = |row| columns.iter().map(move |column| column.total(row, |part: &[u64]| part.iter().sum()));
    Ok(if narrow == size.width() { sums } else { sums.chunks(narrow).flat_map(widened).collect() })
}

/// The old cells that one new cell overlaps, along one axis.
struct Span {
    first: usize,
    last: usize,
    /// The length of an old cell, and the parts of the first and the last that lie outside.
    whole: u64,
    before: u64,
    after: u64,
}

/// Divides a line into `from` cells and into `to` cells, in units that make it `from × to` long.
fn spans(from: usize, to: usize) -> Vec<Span> {
    let (from, to) = (from as u64, to as u64);
    let span = |cell: u64| {
        let (start, end) = (cell * from, (cell + 1) * from);
        let (first, last) = ((start / to) as usize, ((end - 1) / to) as usize);
        Span { first, last, whole: to, before: start % to, after: end.next_multiple_of(to) - end }
    };
    (0..to).map(span).collect()
}

impl Span {
    /// The length that an old cell shares with this one.
    fn weight(&self, cell: usize) -> u64 {
        self.whole - u64::from(cell == self.first) * self.before - u64::from(cell == self.last) * self.after
    }

    /// The cells of `line`, added up by `sum` and weighted by the length that they share.
    fn total<T>(&self, line: &[T], sum: impl Fn(&[T]) -> u64) -> u64 {
        let cells = &line[self.first..=self.last];
        self.whole * sum(cells) - self.before * sum(&cells[..1]) - self.after * sum(&cells[cells.len() - 1..])
    }
}
