//! Figures that describe a wiring.

use sparsefield_base::{Result, Workers, room_for};

use crate::topology::Topology;

/// How reciprocal, how long and how evenly spread the links are. Lengths are in pixels.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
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
        self.statistics_with(Workers::SERIAL).expect("out of memory")
    }

    /// Like [`Self::statistics`], and reports its progress.
    pub fn statistics_with(&self, workers: Workers) -> Result<Statistics> {
        let (layout, links) = (self.layout(), self.sources().len());
        let (mut fan_out, mut lengths) = (vec![0; self.neurons()], room_for(links)?);
        workers.each("measuring", self.rows().enumerate(), |(neuron, row)| {
            let (x, y) = layout.position(neuron);
            for source in row {
                let (from_x, from_y) = layout.position(source);
                lengths.push((((x - from_x) as f64).powi(2) + ((y - from_y) as f64).powi(2)).sqrt());
                fan_out[source] += 1;
            }
        })?;
        Ok(Statistics {
            reciprocal_share: self.reciprocal_share(workers)?,
            mean_length: lengths.iter().sum::<f64>() / links as f64,
            max_length: lengths.iter().copied().fold(0.0, f64::max),
            median_length: *lengths.select_nth_unstable_by((links - 1) / 2, f64::total_cmp).1,
            max_fan_out: fan_out.into_iter().max().unwrap_or(0),
        })
    }

    pub(crate) fn reciprocal_share(&self, workers: Workers) -> Result<f64> {
        let mut answered = 0;
        workers.each("measuring", self.rows().enumerate(), |(neuron, row)| {
            answered += row.filter(|&source| self.sources_of(source).includes(neuron)).count();
        })?;
        Ok(answered as f64 / self.sources().len() as f64)
    }
}
