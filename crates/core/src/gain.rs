//! How much a sparse network's weights amplify: the scale of its fields at a temperature.
//!
//! Near chance, a sweep at temperature T multiplies the mean state by W / T. So order can arise below
//! the spectral radius of W, and that is the textbook's T = 1.

use crate::mask::filler;
use crate::matrix::Matrix;

/// Steps of power iteration that let the strongest patterns come forward, and those that measure them.
const STEPS: (usize, usize) = (16, 8);

/// An estimate of the spectral radius, or 1 if every signal dies out. It is the same on every machine.
pub(crate) fn gain(matrix: &Matrix) -> f64 {
    // Unequal sizes keep the start from being orthogonal to any pattern of ±1.
    let spins = filler(matrix.topology.layout()).spins().into_iter();
    let start = (1..).zip(spins).map(|(place, spin)| f64::from(spin) * (1.0 + 1.0 / f64::from(place)));
    let (rows, mut state, mut growth) = (matrix.rows(), Vec::from_iter(start), 0.0);
    for step in 0..STEPS.0 + STEPS.1 {
        let input =
            |neuron| rows.links_of(neuron).map(|(source, weight)| f64::from(weight) * state[source]).sum();
        let next: Vec<f64> = (0..rows.neurons()).map(input).collect();
        let length = next.iter().map(|value| value * value).sum::<f64>().sqrt();
        if length == 0.0 {
            return 1.0;
        }
        growth += if step < STEPS.0 { 0.0 } else { libm::log(length) };
        state = next.into_iter().map(|value| value / length).collect();
    }
    libm::exp(growth / STEPS.1 as f64)
}
