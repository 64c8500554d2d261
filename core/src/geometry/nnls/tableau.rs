//! Least squares on a support from inner products alone, by a swept tableau.
//!
//! With Gram matrix G and support S, the tableau has a row for each member: G_SS⁻¹ − I in the members'
//! columns, and −G_SS⁻¹ G_SN in the others. Adding cᵢ times each row to a target's products c gives the
//! weights and the slopes at once, and a change of support is one rank-1 update.

use super::active_set::Support;
use super::panels::{Padded, PanelsMut, PanelsRef, padded};
use crate::kernels::Lanes;
use crate::math::slice::Slice;
use crate::{Need, Real, Result, Scratch};

/// What a Gram matrix of generators no longer than 1 can resolve.
#[derive(Clone, Copy)]
pub(crate) struct Resolution<T> {
    /// A squared length below this is nothing: 4e-12 in `f64` and 1e-5 in `f32`.
    pub floor: T,
    /// The error of an entry.
    pub noise: T,
}

impl<T: Real> Resolution<T> {
    #[inline]
    pub fn new() -> Self {
        let root = T::epsilon().sqrt();
        Self { floor: (root + root) * root.sqrt(), noise: T::from_f32(4.0) * T::epsilon() }
    }
}

pub(crate) struct Tableau<'a, T, L> {
    pub gram: PanelsRef<'a, T, L>,
    /// The products of the generators with the target. Call `aim` after changing them.
    pub target: &'a mut [T],
    resolution: Resolution<T>,
    tolerance: T,
    rows: PanelsMut<'a, T, L>,
    members: &'a mut [u32],
    size: usize,
    values: &'a mut [T],
    pivot_row: &'a mut [T],
    factors: &'a mut [T],
}

/// The scratch of a tableau for `count` generators, at most `rank` of them in the support.
pub(crate) const fn tableau_need(count: usize, rank: usize, width: usize) -> Need {
    Need::new(padded(count, width).saturating_mul(rank.saturating_add(4)), rank)
}

impl<'a, T: Real, L: Lanes<T>> Tableau<'a, T, L> {
    /// An empty support, and a zero target.
    #[inline(always)]
    pub fn new(
        gram: PanelsRef<'a, T, L>,
        rank: usize,
        resolution: Resolution<T>,
        scratch: &mut Scratch<'a, T>,
    ) -> Result<Self> {
        let length = padded(gram.height(), L::WIDTH);
        let rows = PanelsMut::take(gram.lanes, rank, length, scratch)?;
        let (vectors, members) = (scratch.reals(4 * length)?, scratch.indices(rank)?);
        vectors.fill(T::zero());
        let (target, vectors) = vectors.cut_mut(length);
        let (values, vectors) = vectors.cut_mut(length);
        let (pivot_row, factors) = vectors.cut_mut(length);
        let tolerance = T::zero();
        Ok(Self { gram, target, resolution, tolerance, rows, members, size: 0, values, pivot_row, factors })
    }

    /// Empties the support.
    #[inline(always)]
    pub fn clear(&mut self) {
        self.size = 0;
        self.values.copy_from(self.target);
    }

    /// Solves for a new `target`, whose products have the rounding of sums of size `scale`.
    #[inline(always)]
    pub fn aim(&mut self, scale: T) {
        self.tolerance = (self.resolution.noise + self.resolution.noise) * scale;
        let factors = gather(self.target, self.members.head(self.size), self.factors);
        self.rows.mix(factors, self.values, |at, old| L::vectors(self.target).at_or(at, old));
    }

    /// Turns any vector's products into its weights on the support and its slopes elsewhere.
    #[inline(always)]
    pub fn apply(&mut self, products: &mut [T]) {
        let factors = gather(products, self.members.head(self.size), self.factors);
        self.rows.mix(factors, products, |_, product| product);
    }

    /// Makes `pivot_row` that of an outside generator, and `factors` its column. Returns its squared
    /// distance from the members' span, and the error of that.
    #[inline(always)]
    fn border(&mut self, generator: usize) -> (T, T) {
        let members = self.members.head(self.size);
        self.gram.copy_row(generator, self.pivot_row);
        self.rows.mix(gather(self.pivot_row, members, self.factors), self.pivot_row, |_, product| product);
        // By symmetry the column holds the same weights as the row, and with less rounding.
        self.rows.copy_column(generator, self.factors.head_mut(self.size));
        let mut growth = T::zero();
        for (&factor, &member) in self.factors.iter().zip(members) {
            self.pivot_row.put(member as usize, -factor);
            growth += factor * factor;
        }
        (self.pivot_row.at(generator), self.resolution.noise * growth)
    }

    /// Exchanges a generator's weight and slope in the values and in every row. Its own entry in
    /// `pivot_row` is the pivot less 1.
    #[inline(always)]
    fn sweep(&mut self, generator: usize, pivot: T) {
        let (lanes, value) = (self.gram.lanes, self.values.at(generator));
        lanes.scale(self.pivot_row, -T::one() / pivot);
        lanes.add(self.values, value, self.pivot_row);
        self.rows.add_outer(self.factors.head(self.size), self.pivot_row);
    }

    #[inline(always)]
    fn append(&mut self, generator: usize, pivot: T) {
        self.pivot_row.put(generator, pivot - T::one());
        self.sweep(generator, pivot);
        self.rows.set_row(self.size, self.pivot_row);
        self.members.put(self.size, generator as u32);
        self.size += 1;
    }

    /// Sweeps the members in afresh.
    #[cold]
    fn rebuild(&mut self) {
        self.gram.lanes.vectorize(
            #[inline(always)]
            || {
                let size = self.size;
                self.clear();
                for place in 0..size {
                    let generator = self.members.at(place) as usize;
                    let (pivot, error) = self.border(generator);
                    self.append(generator, pivot.max(error).max(self.resolution.noise));
                }
            },
        );
    }
}

/// The members' entries of `vector`.
#[inline(always)]
pub(crate) fn gather<'o, T: Real>(vector: &[T], members: &[u32], out: &'o mut [T]) -> &'o [T] {
    let out = out.head_mut(members.len());
    out.iter_mut().zip(members).for_each(|(out, &member)| *out = vector.at(member as usize));
    out
}

impl<T: Real, L: Lanes<T>> Support<T> for Tableau<'_, T, L> {
    #[inline(always)]
    fn members(&self) -> &[u32] {
        self.members.head(self.size)
    }

    #[inline(always)]
    fn values(&self) -> &[T] {
        self.values
    }

    #[inline(always)]
    fn price(&mut self) -> T {
        self.tolerance
    }

    #[inline(always)]
    fn enter(&mut self, generator: usize, _downhill: bool) -> bool {
        if self.size == self.members.len() {
            return false;
        }
        let (pivot, error) = self.border(generator);
        let independent = pivot > self.resolution.floor + error;
        if independent {
            self.append(generator, pivot);
        }
        independent
    }

    #[inline(always)]
    fn leave(&mut self, place: usize) {
        let generator = self.members.at(place) as usize;
        let pivot = self.rows.at(place, generator) + T::one();
        self.size -= 1;
        self.members.put(place, self.members.at(self.size));
        // A nearly dependent member made the entries huge, and their rounding would outlast it.
        let rounding = pivot * self.gram.at(generator, generator) * T::epsilon();
        if !(rounding > T::zero() && rounding < T::from_f32(8.0) * self.resolution.floor) {
            return self.rebuild();
        }
        self.rows.copy_row(place, self.pivot_row);
        self.rows.copy_row(self.size, self.factors);
        self.rows.set_row(place, self.factors);
        self.rows.copy_column(generator, self.factors.head_mut(self.size));
        self.sweep(generator, pivot);
    }
}
