//! The axes in which a sound view compares generators: those that tell moments and classes apart, and not takes.
//!
//! They are Fisher's discriminants. The scatter within is that of the gaps between each generator and the one
//! that matches it best in another take of its class, so it holds what speakers, microphones and noise change.

use crate::linalg::{Eigen, add_ridge, combine, evenly, products, scatter, stack, trace, whitener};
use crate::{Matrix, Real, Result, Rows};

/// The ridge on the scatter within, in its mean eigenvalues. From 0.1 to 0.5 did equally well on spoken digits.
const RIDGE: f64 = 0.25;
/// How many places earlier or later a generator's match may be.
const REACH: usize = 2;
/// Enough takes for the two scatters.
const MOST_TAKES: usize = 1200;
/// Keeps the scatters positive when all takes are the same.
const TINY: f64 = 1e-6;

/// Returns the centre of the takes' generators, then `count` axes in which their mean squared length is 1.
///
/// The takes come with their classes, in runs of one class.
pub(super) fn discriminants(takes: &[(usize, &Matrix)], count: usize) -> Result<Matrix> {
    let classes = takes.chunk_by(|a, b| a.0 == b.0);
    let share = MOST_TAKES.div_ceil(classes.clone().count());
    let pairs = classes.flat_map(|class| {
        // Neighbours in a run are copies of one take. The golden section lines up with no such period.
        let partner =
            move |index: usize| (index + (0.382 * class.len() as f64).ceil() as usize) % class.len();
        evenly(class.len(), share).map(move |index| (class[index].1, class[partner(index)].1))
    });
    let pairs: Vec<_> = pairs.collect();
    let mut generators = stack(pairs.iter().map(|(take, _)| take.rows()));
    let shares = vec![1.0 / generators.count() as f32; generators.count()];
    let centre = combine(Rows::single(&shares), generators.rows());
    generators
        .rows_mut()
        .for_each(|row| row.iter_mut().zip(centre.values()).for_each(|(value, centre)| *value -= centre));

    let gaps: Vec<_> = pairs.iter().map(|(take, other)| gaps(take, other)).collect();
    let mut within = scatter(stack(gaps.iter().map(Matrix::rows)).rows());
    let ridge = RIDGE * trace(&within) / within.count() as f64;
    add_ridge(&mut within, ridge + TINY);
    let (whitening, mut total) = (whitener(&within)?, scatter(generators.rows()));
    add_ridge(&mut total, TINY);
    let eigen = Eigen::of(&products(products(whitening.rows(), total.rows()).rows(), whitening.rows()))?;
    let spread = eigen.values.iter().take(count).sum::<f64>() / generators.count() as f64;
    let axes = combine(eigen.scaled(count, |_| spread.sqrt().recip()).rows(), whitening.rows());
    Ok(stack([centre.rows(), axes.cast().rows()]))
}

/// Returns each generator of a take less the nearest of those around its place in the `other`.
fn gaps(take: &Matrix, other: &Matrix) -> Matrix {
    let mut gaps = take.clone();
    for (place, gap) in gaps.rows_mut().enumerate() {
        let near = other.rows().slice(place.saturating_sub(REACH)..place + REACH + 1).iter();
        let distances = near.map(|row| (f32::dot(row, row) - 2.0 * f32::dot(row, gap), row));
        let (_, nearest) = distances.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
        gap.iter_mut().zip(nearest).for_each(|(value, other)| *value -= other);
    }
    gaps
}
