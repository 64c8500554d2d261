//! Spans known only by inner products: a basis from a Gram matrix, and cos² of the angles of eq. 1.

use super::{eigenvalues, front};
use crate::math::slice::Slice;
use crate::math::vector::largest;
use crate::{Error, Need, Real, Result, Rows, Scratch};

/// Returns the scratch of [`orthonormalizer`] for `count` generators.
pub const fn orthonormalizer_need(count: usize) -> Need {
    Need::new(count.saturating_mul(3), 0)
}

/// Finds W with W G Wᵀ = I from the Gram matrix G of some generators, by pivoted Cholesky.
///
/// Each row of W weighs the generators into one vector of an orthonormal basis of their span, so the
/// number of rows is the rank. `weights` needs as many values as G. Generators may have any length, zero
/// included. One counts as dependent when it is within about 0.004 radians of the span of the others in
/// `f32`, and 2e-6 in `f64`.
///
/// Fails if G is empty, not square or not finite, or either buffer is short.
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
    // The share of each squared length that lies outside the span so far, and 1 over that squared length.
    // Both are 0 for a generator that is zero or has been taken.
    let (shares, inverses) = (scratch.reals(count)?, scratch.reals(count)?);
    let overlaps = scratch.reals(count)?;
    for (index, (share, inverse)) in shares.iter_mut().zip(inverses.iter_mut()).enumerate() {
        let one_over = T::one() / gram.row(index).at(index);
        let usable = one_over > T::zero() && one_over.is_finite();
        (*share, *inverse) = if usable { (T::one(), one_over) } else { (T::zero(), T::zero()) };
    }

    // W and the Cholesky factor fill opposite triangles, so one matrix holds both: row k has the weights
    // of the generators taken, and the coordinates of the others along basis vector k.
    let root = T::epsilon().sqrt();
    let tolerance = (root + root) * root.sqrt();
    let mut rank = 0;
    while let Some((next, share)) = largest(shares.iter().copied(), tolerance) {
        let factor = T::one() / (share * gram.row(next).at(next)).sqrt();
        shares.put(next, T::zero());
        inverses.put(next, T::zero());
        let (earlier, row) = weights.head_mut((rank + 1) * count).cut_mut(rank * count);
        for (index, overlap) in overlaps.head_mut(rank).iter_mut().enumerate() {
            earlier.update(index * count + next, |entry| *overlap = core::mem::replace(entry, T::zero()));
        }
        T::combine(Rows::single(overlaps.head(rank)), Rows::strided(earlier, rank, count, count), row, count);
        let others = shares.iter_mut().zip(&*inverses).zip(gram.row(next));
        for (value, ((share, &inverse), &product)) in row.iter_mut().zip(others) {
            *value = factor * (if inverse > T::zero() { product } else { T::zero() } - *value);
            *share -= *value * inverse * *value;
        }
        row.update(next, |weight| *weight += factor);
        rank += 1;
    }
    for column in (0..count).filter(|&column| inverses.at(column) > T::zero()) {
        (0..rank).for_each(|row| weights.put(row * count + column, T::zero()));
    }
    Ok(Rows::strided(weights, rank, count, count))
}

/// Returns the scratch of [`squared_cosines`] for a `cross` of `count` rows.
pub const fn squared_cosines_need(count: usize) -> Need {
    Need::new(count.saturating_mul(count.saturating_add(1)), 0)
}

/// Computes cos² of the canonical angles, descending, where `cross[i][j]` = aᵢ · bⱼ for two orthonormal bases.
///
/// There is one for each vector of the smaller basis, which is best given as the rows. They stay in the
/// scratch memory. Fails if `cross` is not finite or the scratch is short.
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
    Ok(squares.head(cross.dimension()))
}
