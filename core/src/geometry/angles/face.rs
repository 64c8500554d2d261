//! One cone in the search for the closest pair: its point, and the face that the point lies in.

use super::deflate::Side;
use crate::kernels::Lanes;
use crate::math::slice::Slice;
use crate::math::vector::magnitude;
use crate::nnls::active_set::{ActiveSet, Support};
use crate::nnls::panels::{Padded, PanelsRef};
use crate::nnls::tableau::{Resolution, Tableau};
use crate::{Real, Result, Scratch};

/// One cone, and its point of the pair.
pub(super) struct Face<'a, T, L> {
    pub set: ActiveSet<'a, T, Tableau<'a, T, L>>,
    pub cross: PanelsRef<'a, T, L>,
    /// Room for one vector. A start is given here.
    pub spare: &'a mut [T],
    /// 0 for cone A, and 1 for B.
    index: u32,
}

impl<'a, T: Real, L: Lanes<T>> Face<'a, T, L> {
    /// Also returns the side's `pair`, for the answer.
    pub fn new(
        side: &'a mut Side<T, L>,
        index: u32,
        resolution: Resolution<T>,
        scratch: &mut Scratch<'a, T>,
    ) -> Result<(Self, &'a mut [T])> {
        let Side { own, cross, flags, pair } = side;
        own.lanes.vectorize(
            #[inline(always)]
            || {
                let tableau = Tableau::new(own.view(), flags.len(), resolution, scratch)?;
                let (weights, spare) = (scratch.reals(pair.len())?, scratch.reals(pair.len())?);
                weights.fill(T::zero());
                Ok((
                    Self { set: ActiveSet::new(tableau, weights, flags), cross: cross.view(), spare, index },
                    &mut **pair,
                ))
            },
        )
    }

    #[inline(always)]
    pub fn members(&self) -> &[u32] {
        self.set.support.members()
    }

    /// A number that is the same for the same support of the same cone, and almost never for another.
    #[inline(always)]
    pub fn fingerprint(&self) -> u32 {
        self.members().iter().fold(0, |sum: u32, member| {
            let key = (2 * member + self.index + 1).wrapping_mul(0x9E37_79B1);
            sum.wrapping_add((key ^ (key >> 15)).wrapping_mul(0x85EB_CA6B).rotate_left(13))
        })
    }

    /// The product of the weights with a padded vector.
    #[inline(always)]
    pub fn weigh(&self, vector: &[T]) -> T {
        self.cross.lanes.dot(self.set.weights, vector)
    }

    /// The squared length of the point.
    #[inline(always)]
    pub fn square(&mut self) -> T {
        self.set.support.gram.sum_rows(self.set.weights.head(self.set.flags.len()), self.spare);
        self.weigh(self.spare)
    }

    /// Projects the point of the other cone that has these weights, after scaling them to a sum of
    /// magnitudes of 1. Returns whether the support changed.
    #[inline(always)]
    pub fn project(&mut self, weights: &mut [T]) -> bool {
        let count = self.cross.height();
        let sum = magnitude(weights.head(count));
        let scale = if sum > T::zero() { T::one() / sum } else { sum };
        self.cross.sum_rows(weights.head(count), self.set.support.target);
        self.cross.lanes.scale(self.set.support.target, scale);
        self.cross.lanes.scale(weights, scale);
        self.set.support.aim(T::one());
        self.set.solve().changes > 0
    }

    /// Makes `spare` the least-squares weights, on this face, of the `other` face's `spare`.
    #[inline(always)]
    pub fn follow(&mut self, other: &Face<T, L>) {
        self.cross.sum_chosen(other.members(), other.spare, self.spare);
        self.set.support.apply(self.spare);
    }
}
