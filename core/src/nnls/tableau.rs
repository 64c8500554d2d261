//! Least squares on a support from inner products alone, by a swept tableau.
//!
//! With Gram matrix G and support S, the tableau has a row for each member: G_SS⁻¹ − I in the members'
//! columns, and −G_SS⁻¹ G_SN in the others. Adding cᵢ times each row to a target's products c gives the
//! weights and the slopes at once, and a change of support is one rank-1 update.

use super::active_set::Support;
use super::panels::{PanelsMut, PanelsRef, map, padded, zip_with};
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

pub(crate) struct Tableau<'a, T, const W: usize> {
    pub gram: PanelsRef<'a, T, W>,
    /// The products of the generators with the target. Call `aim` after changing them.
    pub target: &'a mut [T],
    resolution: Resolution<T>,
    tolerance: T,
    rows: PanelsMut<'a, T, W>,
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

impl<'a, T: Real, const W: usize> Tableau<'a, T, W> {
    /// An empty support, and a zero target.
    #[inline(always)]
    pub fn new(
        gram: PanelsRef<'a, T, W>,
        rank: usize,
        resolution: Resolution<T>,
        scratch: &mut Scratch<'a, T>,
    ) -> Result<Self> {
        let length = padded(gram.height(), W);
        let rows = PanelsMut::take(rank, length, scratch)?;
        let (vectors, members) = (scratch.reals(4 * length)?, scratch.indices(rank)?);
        map::<T, W>(vectors, |_, _| T::zero());
        let (target, vectors) = vectors.split_at_mut(length);
        let (values, vectors) = vectors.split_at_mut(length);
        let (pivot_row, factors) = vectors.split_at_mut(length);
        let tolerance = T::zero();
        Ok(Self { gram, target, resolution, tolerance, rows, members, size: 0, values, pivot_row, factors })
    }

    /// Solves for a new `target`, whose products have the rounding of sums of size `scale`.
    #[inline(always)]
    pub fn aim(&mut self, scale: T) {
        self.tolerance = (self.resolution.noise + self.resolution.noise) * scale;
        zip_with::<T, W>(self.values, self.target, |_, product| product);
        let values = core::mem::take(&mut self.values);
        self.apply(values);
        self.values = values;
    }

    /// Turns any vector's products into its weights on the support and its slopes elsewhere.
    #[inline(always)]
    pub fn apply(&mut self, products: &mut [T]) {
        let factors = &mut self.factors[..self.size];
        factors.iter_mut().zip(&*self.members).for_each(|(factor, &at)| *factor = products[at as usize]);
        self.rows.add_rows(factors, products);
    }

    /// Makes `pivot_row` that of an outside generator, and `factors` its column. Returns its squared
    /// distance from the members' span, and the error of that.
    #[inline(always)]
    fn border(&mut self, generator: usize) -> (T, T) {
        self.gram.copy_row(generator, self.pivot_row);
        let pivot_row = core::mem::take(&mut self.pivot_row);
        self.apply(pivot_row);
        let mut growth = T::zero();
        // By symmetry the column holds the same weights as the row, and with less rounding.
        for (place, (factor, &member)) in self.factors.iter_mut().zip(&self.members[..self.size]).enumerate()
        {
            *factor = self.rows.at(place, generator);
            pivot_row[member as usize] = -*factor;
            growth += *factor * *factor;
        }
        self.pivot_row = pivot_row;
        (self.pivot_row[generator], self.resolution.noise * growth)
    }

    /// Exchanges a generator's weight and slope in the values and in every row.
    #[inline(always)]
    fn sweep(&mut self, generator: usize, pivot: T) {
        let (inverse, value) = (T::one() / pivot, self.values[generator]);
        let own = inverse - T::one();
        map::<T, W>(self.pivot_row, |entry, at| if at == generator as u32 { own } else { -entry * inverse });
        zip_with::<T, W>(self.values, self.pivot_row, |old, entry| old + value * entry);
        self.rows.add_outer(&self.factors[..self.size], self.pivot_row);
    }

    #[inline(always)]
    fn append(&mut self, generator: usize, pivot: T) {
        self.sweep(generator, pivot);
        self.rows.set_row(self.size, self.pivot_row);
        self.members[self.size] = generator as u32;
        self.size += 1;
    }

    /// Sweeps the members in afresh.
    #[cold]
    fn rebuild(&mut self) {
        self.values.copy_from_slice(self.target);
        for place in 0..core::mem::take(&mut self.size) {
            let generator = self.members[place] as usize;
            let (pivot, error) = self.border(generator);
            self.append(generator, pivot.max(error).max(self.resolution.noise));
        }
    }
}

impl<T: Real, const W: usize> Support<T> for Tableau<'_, T, W> {
    #[inline(always)]
    fn members(&self) -> &[u32] {
        &self.members[..self.size]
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
        let generator = self.members[place] as usize;
        let pivot = self.rows.at(place, generator) + T::one();
        self.size -= 1;
        self.members[place] = self.members[self.size];
        // A nearly dependent member made the entries huge, and their rounding would outlast it.
        let rounding = pivot * self.gram.at(generator, generator) * T::epsilon();
        if !(rounding > T::zero() && rounding < T::from_f32(8.0) * self.resolution.floor) {
            return self.rebuild();
        }
        self.rows.copy_row(place, self.pivot_row);
        self.rows.copy_row(self.size, self.factors);
        self.rows.set_row(place, self.factors);
        for (place, factor) in self.factors[..self.size].iter_mut().enumerate() {
            *factor = self.rows.at(place, generator);
        }
        self.sweep(generator, pivot);
    }
}
