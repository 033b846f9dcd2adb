//! Figures that describe a wiring.

use crate::Topology;

/// How reciprocal, how long and how evenly spread the links are. Lengths are in pixels.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Statistics {
    /// The share of links whose reverse is also a link.
    pub reciprocal_share: f64,
    /// The mean length of a link.
    pub mean_length: f64,
    /// The length that half the links do not exceed.
    pub median_length: f64,
    /// The length of the longest link.
    pub max_length: f64,
    /// The most links that leave one neuron.
    pub max_fan_out: usize,
}

impl Topology {
    /// Measures the wiring.
    pub fn statistics(&self) -> Statistics {
        let size = self.size();
        let mut fan_out = vec![0; size.pixels()];
        let mut lengths = Vec::with_capacity(self.sources().len());
        for (neuron, row) in self.rows().enumerate() {
            let (x, y) = size.position(neuron);
            for &source in row {
                let (from_x, from_y) = size.position(source as usize);
                lengths.push((((x - from_x).pow(2) + (y - from_y).pow(2)) as f64).sqrt());
                fan_out[source as usize] += 1;
            }
        }
        let (links, total) = (lengths.len(), lengths.iter().sum::<f64>());
        Statistics {
            reciprocal_share: self.reciprocal_share(),
            mean_length: total / links as f64,
            max_length: lengths.iter().copied().fold(0.0, f64::max),
            median_length: *lengths.select_nth_unstable_by((links - 1) / 2, f64::total_cmp).1,
            max_fan_out: fan_out.into_iter().max().unwrap_or(0),
        }
    }

    pub(crate) fn reciprocal_share(&self) -> f64 {
        let answered = |(neuron, row): (usize, &[u32])| {
            row.iter()
                .filter(|&&source| self.sources_of(source as usize).binary_search(&(neuron as u32)).is_ok())
                .count()
        };
        self.rows().enumerate().map(answered).sum::<usize>() as f64 / self.sources().len() as f64
    }
}
