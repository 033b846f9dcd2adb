//! How often each value of some measure occurs.

/// Where the values of a measure lie. All are zero if there are no values.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Spread {
    /// The smallest value.
    pub min: f64,
    /// The value that half do not exceed.
    pub median: f64,
    /// The value that 90% do not exceed.
    pub p90: f64,
    /// The value that 99% do not exceed.
    pub p99: f64,
    /// The largest value.
    pub max: f64,
}

/// Values in rising order, each with its count.
pub(crate) struct Tally(Vec<(f64, usize)>);

impl Tally {
    /// From counts, and the value that the place of each stands for.
    pub fn new(counts: Vec<usize>, value: impl Fn(usize) -> f64) -> Self {
        let occurring = counts.into_iter().enumerate().filter(|&(_, count)| count > 0);
        let mut entries: Vec<_> = occurring.map(|(place, count)| (value(place), count)).collect();
        entries.sort_by(|a, b| a.0.total_cmp(&b.0));
        Self(entries)
    }

    pub fn total(&self) -> usize {
        self.0.iter().map(|&(_, count)| count).sum()
    }

    pub fn spread(&self) -> Spread {
        let [min, median, p90, p99, max] = [0, 50, 90, 99, 100].map(|percent| {
            let (rank, mut seen) = ((self.total() as u64 * percent).div_ceil(100), 0);
            let reaches = |&&(_, count): &&(f64, usize)| {
                seen += count as u64;
                seen >= rank
            };
            self.0.iter().find(reaches).map_or(0.0, |&(value, _)| value)
        });
        Spread { min, median, p90, p99, max }
    }

    /// The counts in at most `most` bins from zero up, and the whole number that is their width.
    pub fn histogram(&self, most: usize) -> (Vec<usize>, usize) {
        let largest = self.spread().max as usize;
        let width = (largest + 1).div_ceil(most);
        let mut bins = vec![0; largest / width + 1];
        self.0.iter().for_each(|&(value, count)| bins[value as usize / width] += count);
        (bins, width)
    }
}
