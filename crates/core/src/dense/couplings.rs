//! From a state to its fields under each rule, with no N×N matrix.
//!
//! Every rule mixes the images: the fields are `Xᵀ c`, less what a neuron would send to itself.
//!
//! | Rule | `c` | Besides |
//! | --- | --- | --- |
//! | Hebb | `X s` | |
//! | Pseudo-inverse | `Uᵀ s`, where `U = X⁺` | |
//! | Storkey | `Uᵀ s` | `U X s` is added |
//! | Modern | `softmax(β X s)` | A neuron hears itself |

use sparsefield_base::{Result, Workers, room_for};

use super::patterns::{Patterns, add_scaled, dot};

/// An image whose share of a softmax has a logarithm below this is lost in rounding.
const NEGLIGIBLE: f64 = -50.0;

#[derive(Debug)]
pub(super) enum Couplings {
    Hebb,
    /// `inverse` is that of `X Xᵀ`, which gives `c` from the overlaps alone.
    PseudoInverse {
        factor: Factor,
        inverse: Vec<f64>,
    },
    Storkey(Factor),
    Modern {
        beta: f64,
    },
}

/// The N×M matrix U, and the weight that each neuron would have on itself.
#[derive(Debug)]
pub(super) struct Factor {
    pub rows: Vec<f64>,
    pub diagonal: Vec<f64>,
    images: usize,
}

impl Factor {
    pub fn zeros(patterns: &Patterns) -> Result<Self> {
        let (neurons, images) = (patterns.layout().neurons(), patterns.images.len());
        let mut rows = room_for(neurons * images)?;
        rows.resize(neurons * images, 0.0);
        Ok(Self { rows, diagonal: vec![0.0; neurons], images })
    }

    fn row(&self, neuron: usize) -> &[f64] {
        &self.rows[neuron * self.images..][..self.images]
    }
}

/// All that the fields need to know of a state, besides each neuron's own output.
pub(super) struct Reading {
    overlaps: Vec<f64>,
    coefficients: Vec<f64>,
}

impl Couplings {
    /// Each of `outputs` is +1 or −1, or 0 if the neuron is silent.
    pub fn read(&self, patterns: &Patterns, outputs: &[i8]) -> Reading {
        let overlaps = patterns.overlaps(outputs);
        let coefficients = match self {
            Self::Hebb => overlaps.clone(),
            Self::PseudoInverse { inverse, .. } => {
                inverse.chunks(overlaps.len()).map(|row| dot(row, &overlaps)).collect()
            }
            Self::Storkey(factor) => {
                let mut sums = vec![0.0; overlaps.len()];
                for (neuron, &output) in outputs.iter().enumerate().filter(|&(_, &output)| output != 0) {
                    add_scaled(&mut sums, output.into(), factor.row(neuron));
                }
                sums
            }
            Self::Modern { beta } => softmax(*beta, &overlaps).0,
        };
        Reading { overlaps, coefficients }
    }

    /// Brings a reading up to date after one neuron's output has changed by so much.
    pub fn update(&self, patterns: &Patterns, reading: &mut Reading, neuron: usize, change: f64) {
        patterns.add_column(neuron, change, &mut reading.overlaps);
        match self {
            Self::Hebb => reading.coefficients.copy_from_slice(&reading.overlaps),
            Self::PseudoInverse { factor, .. } | Self::Storkey(factor) => {
                add_scaled(&mut reading.coefficients, change, factor.row(neuron));
            }
            Self::Modern { beta } => reading.coefficients = softmax(*beta, &reading.overlaps).0,
        }
    }

    #[inline]
    pub fn field(&self, patterns: &Patterns, reading: &Reading, neuron: usize, output: i8) -> f64 {
        let mut field = [patterns.mix_at(neuron, &reading.coefficients)];
        self.correct(reading, neuron, &[output], &mut field);
        field[0]
    }

    pub fn fields(&self, patterns: &Patterns, outputs: &[i8], workers: Workers) -> Result<Vec<f64>> {
        let reading = self.read(patterns, outputs);
        let mut fields = patterns.mix(&reading.coefficients, workers)?;
        self.correct(&reading, 0, outputs, &mut fields);
        Ok(fields)
    }

    /// From the mix of the images to the fields, for the neurons from `first` on.
    #[inline(always)]
    fn correct(&self, reading: &Reading, first: usize, outputs: &[i8], fields: &mut [f64]) {
        let neurons = fields.iter_mut().zip(outputs.iter().map(|&output| f64::from(output)));
        match self {
            Self::Hebb => {
                neurons.for_each(|(field, output)| *field -= reading.overlaps.len() as f64 * output)
            }
            Self::PseudoInverse { factor, .. } => {
                neurons
                    .zip(&factor.diagonal[first..])
                    .for_each(|((field, output), own)| *field -= own * output);
            }
            Self::Storkey(factor) => neurons.zip(first..).for_each(|((field, output), neuron)| {
                *field += dot(factor.row(neuron), &reading.overlaps) - factor.diagonal[neuron] * output;
            }),
            Self::Modern { .. } => {}
        }
    }

    pub fn energy(&self, patterns: &Patterns, spins: &[i8], outputs: &[i8]) -> Result<f64> {
        if let Self::Modern { beta } = *self {
            return Ok(spins.len() as f64 / 2.0 - softmax(beta, &patterns.overlaps(outputs)).1);
        }
        let fields = self.fields(patterns, outputs, Workers::SERIAL)?;
        Ok(-0.5 * fields.iter().zip(spins).map(|(field, &spin)| field * f64::from(spin)).sum::<f64>())
    }
}

/// The shares, and `ln Σ exp(β x) / β`.
fn softmax(beta: f64, values: &[f64]) -> (Vec<f64>, f64) {
    let largest = values.iter().copied().fold(f64::MIN, f64::max);
    let power = |exponent| if exponent < NEGLIGIBLE { 0.0 } else { libm::exp(exponent) };
    let mut shares = Vec::from_iter(values.iter().map(|value| power(beta * (value - largest))));
    let total: f64 = shares.iter().sum();
    shares.iter_mut().for_each(|share| *share /= total);
    (shares, largest + libm::log(total) / beta)
}
