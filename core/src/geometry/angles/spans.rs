//! The ranks of the two cones, and the last angles: the canonical ones of their spans (eq. 1).
//!
//! Both come from pivoted Gram–Schmidt on the Gram matrix, where a step is a rank-1 update.

use core::hint::select_unpredictable;

use super::deflate::Cones;
use crate::kernels::Lanes;
use crate::math::slice::Slice;
use crate::math::vector::largest;
use crate::nnls::active_set::DEAD;
use crate::nnls::panels::{Padded, PanelsMut, padded};
use crate::subspace::{squared_cosines, squared_cosines_need};
use crate::{Need, Real, Result, Rows, Scratch};

/// A generator's flag: it has become a vector of the basis.
const BASIS: u32 = 16;

/// The scratch for cones of at most `count` generators.
pub(super) const fn need(count: usize, width: usize) -> Need {
    let copy = Need::new(padded(count, width).saturating_mul(count.saturating_add(3)), count);
    copy.and(squared_cosines_need(count))
}

impl<T: Real, L: Lanes<T>> Cones<'_, T, L> {
    pub fn least_rank(&self, mut scratch: Scratch<T>) -> Result<usize> {
        let mut least = usize::MAX;
        for side in &self.sides {
            let (count, mut scratch) = (side.flags.len(), scratch.reborrow());
            let mut own = PanelsMut::take(side.own.lanes, count, count, &mut scratch)?;
            own.copy_from(side.own.view());
            let flags = scratch.indices(count)?;
            flags.copy_from(side.flags);
            least = least.min(orthonormalize(&mut own, flags, None, self.shortest(), scratch)?);
        }
        Ok(least)
    }

    /// Writes cos² of the canonical angles, descending, or just their sum into the first place.
    pub fn canonical_squares(self, squares: &mut [T], sum_only: bool, mut scratch: Scratch<T>) -> Result<()> {
        let shortest = self.shortest();
        let [mut a, mut b] = self.sides;
        let rank_a = orthonormalize(&mut a.own, a.flags, Some(&mut b.cross), shortest, scratch.reborrow())?;
        a.cross.transpose_of(b.cross.view());
        let rank_b = orthonormalize(&mut b.own, b.flags, Some(&mut a.cross), shortest, scratch.reborrow())?;

        let (cross, mut filled) = (scratch.reals(rank_a * rank_b)?, 0);
        for row in (0..b.flags.len()).filter(|&row| b.flags.at(row) & BASIS != 0) {
            for column in (0..a.flags.len()).filter(|&column| a.flags.at(column) & BASIS != 0) {
                cross.put(filled, a.cross.at(row, column));
                filled += 1;
            }
        }
        if sum_only {
            squares.put(0, T::dot(cross, cross).min(T::from_usize(squares.len())));
        } else if filled > 0 {
            let found = squared_cosines(Rows::new(cross, rank_a)?, scratch)?;
            squares.iter_mut().zip(found).for_each(|(square, &found)| *square = found);
        }
        Ok(())
    }
}

/// Flags a basis of the generators whose Gram matrix is `own`, which it overwrites, and returns the rank.
///
/// `products` has a row for each generator. Those of the basis become the rows of orthonormal vectors.
fn orthonormalize<T: Real, L: Lanes<T>>(
    own: &mut PanelsMut<T, L>,
    flags: &mut [u32],
    mut products: Option<&mut PanelsMut<T, L>>,
    shortest: T,
    mut scratch: Scratch<T>,
) -> Result<usize> {
    let (lanes, count) = (own.lanes, flags.len());
    let length = padded(count, L::WIDTH);
    let other_length = products.as_ref().map_or(0, |products| products.row_length());
    let (factors, row) = (scratch.reals(length)?, scratch.reals(length.max(other_length))?);
    // Each generator's squared distance from the span so far.
    let left = scratch.reals(length)?;
    left.fill(T::zero());
    for (index, (left, &flag)) in left.iter_mut().zip(&*flags).enumerate() {
        *left = select_unpredictable(flag & DEAD == 0, own.at(index, index), T::zero());
    }
    Ok(lanes.vectorize(
        #[inline(always)]
        || {
            for rank in 0..count {
                let Some((next, square)) = largest(left.head(count).iter().copied(), shortest) else {
                    return rank;
                };
                flags.update(next, |flag| *flag |= BASIS);
                let inverse = T::one() / square;
                own.copy_row(next, row.head_mut(length));
                lanes.set_scaled(factors, -inverse, row);
                lanes.add_products(left, factors, row);
                own.add_outer(factors.head(count), row.head(length));
                if let Some(products) = &mut products {
                    let row = row.head_mut(other_length);
                    products.copy_row(next, row);
                    products.add_outer(factors.head(count), row);
                    lanes.scale(row, inverse.sqrt());
                    products.set_row(next, row);
                }
            }
            count
        },
    ))
}
