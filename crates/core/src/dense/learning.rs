//! The factors of the rules that have real weights.

use nalgebra::{Cholesky, DMatrix, DVector};
use sparsefield_base::{Result, Workers};

use super::couplings::{Couplings, Factor};
use super::patterns::Patterns;

/// An image is in the span of others if no more than this share of its squared length is outside.
const DEPENDENT: f64 = 1e-8;

/// `X⁺ = Xᵀ (X Xᵀ)⁻¹`. An image in the span of earlier ones changes nothing, and is left out.
pub(super) fn pseudo_inverse(patterns: &Patterns, workers: Workers) -> Result<Couplings> {
    let (images, (basis, gram)) = (patterns.images.len(), independent(patterns, workers)?);
    let (mut factor, mut inverse) = (Factor::zeros(patterns)?, vec![0.0; images * images]);
    // A few columns at a time share the threads, and the cache lines of the rows that they go in.
    for (block, members) in basis.chunks(32).enumerate() {
        workers.report("inverting", 32 * block, basis.len())?;
        let columns = workers.map("", 0..members.len(), |member| {
            let unit = DVector::from_fn(basis.len(), |row, _| f64::from(row == 32 * block + member));
            let mut coefficients = vec![0.0; images];
            basis.iter().zip(&gram.solve(&unit)).for_each(|(&image, &value)| coefficients[image] = value);
            Ok((patterns.mix(&coefficients, workers)?, coefficients))
        })?;
        for (&image, (_, coefficients)) in members.iter().zip(&columns) {
            inverse[image * images..][..images].copy_from_slice(coefficients);
        }
        for (neuron, row) in factor.rows.chunks_mut(images).enumerate() {
            members.iter().zip(&columns).for_each(|(&image, (column, _))| row[image] = column[neuron]);
        }
    }
    let rows = factor.rows.chunks(images).enumerate();
    factor.diagonal = rows.map(|(neuron, row)| patterns.mix_at(neuron, row)).collect();
    Ok(Couplings::PseudoInverse { factor, inverse })
}

/// The images that are outside the span of earlier ones, and the Cholesky factor of their overlaps.
/// It grows a row at a time, since the library's own would stop at the first dependent image.
fn independent(patterns: &Patterns, workers: Workers) -> Result<(Vec<usize>, Cholesky<f64, nalgebra::Dyn>)> {
    let (neurons, images) = (patterns.layout().neurons(), patterns.images.len());
    let (mut basis, mut lower) = (Vec::<usize>::new(), DMatrix::zeros(images, images));
    for (index, image) in patterns.images.iter().enumerate() {
        workers.report("factoring", index, images)?;
        let (rank, overlaps) = (basis.len(), patterns.overlaps(&image.spins()));
        let mut row = DVector::from_fn(rank, |member, _| overlaps[basis[member]]);
        lower.view((0, 0), (rank, rank)).solve_lower_triangular_unchecked_mut(&mut row);
        let outside = neurons as f64 - row.norm_squared();
        if rank < neurons && outside > DEPENDENT * neurons as f64 {
            lower.view_mut((rank, 0), (1, rank)).tr_copy_from(&row);
            lower[(rank, rank)] = outside.sqrt();
            basis.push(index);
        }
    }
    let gram = Cholesky::pack_dirty(lower.resize(basis.len(), basis.len(), 0.0));
    Ok((basis, gram))
}

/// With `hᵢⱼ = hᵢ − wᵢⱼ ξⱼ`, Storkey's step is `W ← (1 + 2/N) W + ξ uᵀ + u ξᵀ` off the diagonal, where
/// `u = (ξ/2 − h) / N`. So each image adds one column to U.
pub(super) fn storkey(patterns: &Patterns, workers: Workers) -> Result<Couplings> {
    let (neurons, images) = (patterns.layout().neurons() as f64, patterns.images.len());
    let (growth, mut couplings) = (1.0 + 2.0 / neurons, Couplings::Storkey(Factor::zeros(patterns)?));
    for (index, image) in patterns.images.iter().enumerate() {
        workers.report("learning", index, images)?;
        let spins = image.spins();
        let fields = couplings.fields(patterns, &spins, workers)?;
        let Couplings::Storkey(factor) = &mut couplings else { unreachable!("the rule stays the same") };
        for (neuron, (row, own)) in factor.rows.chunks_mut(images).zip(&mut factor.diagonal).enumerate() {
            let spin = f64::from(spins[neuron]);
            row[..index].iter_mut().for_each(|entry| *entry *= growth);
            row[index] = (spin / 2.0 - fields[neuron]) / neurons;
            *own = *own * growth + 2.0 * spin * row[index];
        }
    }
    Ok(couplings)
}
