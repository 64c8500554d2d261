//! Spans known only by inner products: a basis from a Gram matrix, and cos² of the angles of eq. 1.

use super::{eigenvalues, front, pivot, scale, subtract};
use crate::{Error, Need, Real, Result, Rows, Scratch};

/// The scratch of [`orthonormalizer`] for `count` generators.
pub const fn orthonormalizer_need(count: usize) -> Need {
    Need::new(count.saturating_mul(count.saturating_add(1)), 0)
}

/// Finds W with W G Wᵀ = I from the Gram matrix G of some generators, by pivoted Cholesky.
///
/// Each row of W weighs the generators into one vector of an orthonormal basis of their span, so the
/// number of rows is the rank. `weights` needs as many values as G. Generators may have any length, zero
/// included. One counts as dependent when it is within about 0.004 radians of the span of the others in
/// `f32`, and 2e-6 in `f64`.
///
/// ```
/// use conekit_core::{Rows, Scratch, subspace::orthonormalizer};
///
/// let gram = [[4.0, 2.0], [2.0, 1.0]]; // The first generator is twice the second.
/// let (mut weights, mut reals) = ([0.0; 4], [0.0; 6]);
/// let basis = orthonormalizer(Rows::from(&gram), &mut weights, Scratch::new(&mut reals, &mut []))?;
/// assert_eq!((basis.count(), basis.row(0)), (1, &[0.5, 0.0][..]));
/// # Ok::<(), conekit_core::Error>(())
/// ```
pub fn orthonormalizer<'w, T: Real>(
    gram: Rows<T>,
    weights: &'w mut [T],
    mut scratch: Scratch<T>,
) -> Result<Rows<'w, T>> {
    let count = gram.check()?.count();
    if gram.dimension() != count {
        return Err(Error::Dimension { expected: count, found: gram.dimension() });
    }
    let weights = front(weights, count.saturating_mul(count))?;
    scratch.require(orthonormalizer_need(count))?;
    // Row k holds each generator's coordinate along basis vector k.
    let coordinates = scratch.reals(count * count)?;
    // Each generator's squared distance from the span so far.
    let distances = scratch.reals(count)?;
    let square = |index: usize| gram.row(index)[index];
    distances.iter_mut().enumerate().for_each(|(index, distance)| *distance = square(index));

    let root = T::epsilon().sqrt();
    let tolerance = (root + root) * root.sqrt();
    let mut rank = 0;
    while rank < count {
        // A zero generator gives NaN, which is never the largest.
        let shares = distances.iter().enumerate().map(|(index, &distance)| distance / square(index).abs());
        let Some((next, _)) = pivot(shares, tolerance) else { break };
        let (earlier_weights, weight) = weights[..(rank + 1) * count].split_at_mut(rank * count);
        let (earlier, along) = coordinates[..(rank + 1) * count].split_at_mut(rank * count);
        weight.fill(T::zero());
        weight[next] = T::one();
        along.copy_from_slice(gram.row(next));
        for (earlier, earlier_weight) in earlier.chunks_exact(count).zip(earlier_weights.chunks_exact(count))
        {
            subtract(along, earlier[next], earlier);
            subtract(weight, earlier[next], earlier_weight);
        }
        let factor = T::one() / distances[next].sqrt();
        scale(along, factor);
        scale(weight, factor);
        distances.iter_mut().zip(&*along).for_each(|(distance, &along)| *distance -= along * along);
        distances[next] = T::zero();
        rank += 1;
    }
    Ok(Rows::strided(weights, rank, count, count))
}

/// The scratch of [`squared_cosines`] for a `cross` of `count` rows.
pub const fn squared_cosines_need(count: usize) -> Need {
    Need::new(count.saturating_mul(count.saturating_add(1)), 0)
}

/// cos² of the canonical angles, descending, where `cross[i][j]` = aᵢ · bⱼ for two orthonormal bases.
///
/// There is one for each vector of the smaller basis, which is best given as the rows. They stay in the
/// scratch memory.
///
/// ```
/// use conekit_core::{Rows, Scratch, subspace::squared_cosines};
///
/// let mut reals = [0.0; 6];
/// let cross = [[0.0, 0.5, 0.0], [1.0, 0.0, 0.0]];
/// assert_eq!(squared_cosines(Rows::from(&cross), Scratch::new(&mut reals, &mut []))?, [1.0, 0.25]);
/// # Ok::<(), conekit_core::Error>(())
/// ```
pub fn squared_cosines<'s, T: Real>(cross: Rows<T>, mut scratch: Scratch<'s, T>) -> Result<&'s [T]> {
    let count = cross.count();
    scratch.require(squared_cosines_need(count))?;
    let (squares, matrix) = (scratch.reals(count)?, scratch.reals(count * count)?);
    T::products(cross, cross, matrix, count);
    eigenvalues(matrix, squares)?;
    squares.iter_mut().for_each(|square| *square = square.max(T::zero()).min(T::one()));
    Ok(&squares[..count.min(cross.dimension())])
}
