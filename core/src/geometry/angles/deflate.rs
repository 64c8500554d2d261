//! Two cones as their joint Gram matrix, and their projection off span{p, q} as a rank-2 update of it.
//!
//! Generators are not scaled back to length 1, so that rounding stays the same size in every entry.

use super::Grams;
use crate::kernels::Lanes;
use crate::math::slice::Slice;
use crate::nnls::active_set::{DEAD, FREE};
use crate::nnls::panels::{Padded, PanelsMut, padded};
use crate::nnls::tableau::Resolution;
use crate::{Real, Result, Scratch};

/// What is left of one cone.
pub(super) struct Side<'a, T, L> {
    pub own: PanelsMut<'a, T, L>,
    /// A row for each generator of the other cone, and a column for each of this one.
    pub cross: PanelsMut<'a, T, L>,
    pub flags: &'a mut [u32],
    /// The weights of this cone's half of the closest pair.
    pub pair: &'a mut [T],
}

pub(super) struct Cones<'a, T, L> {
    pub sides: [Side<'a, T, L>; 2],
    pub resolution: Resolution<T>,
}

impl<'a, T: Real, L: Lanes<T>> Cones<'a, T, L> {
    pub fn new(lanes: L, grams: Grams<T>, scratch: &mut Scratch<'a, T>) -> Result<Self> {
        let (count_a, count_b) = (grams.a.count(), grams.b.count());
        let mut a = Side::take(lanes, count_a, count_b, scratch)?;
        let mut b = Side::take(lanes, count_b, count_a, scratch)?;
        for (block, rows) in [(&mut a.own, grams.a), (&mut b.own, grams.b), (&mut b.cross, grams.cross)] {
            block.load(rows)?;
        }
        a.cross.clear();
        a.cross.transpose_of(b.cross.view());
        let mut cones = Self { sides: [a, b], resolution: Resolution::new() };
        cones.drop_short();
        Ok(cones)
    }

    /// Whether at most one generator has a fixed sign. The angles are then those of the spans, since
    /// the other cone is symmetric.
    pub fn are_spans(&self) -> bool {
        let signed = |side: &Side<T, L>| side.flags.iter().filter(|&&flag| flag & (FREE | DEAD) == 0).count();
        signed(&self.sides[0]) + signed(&self.sides[1]) <= 1
    }

    /// Projects both cones off the unit vectors p and q of `pair`. Returns whether they are one ray.
    pub fn deflate(&mut self, mut scratch: Scratch<T>) -> Result<bool> {
        let lengths = self.sides.each_ref().map(|side| side.pair.len());
        let mut vectors = || Ok([scratch.reals(lengths[0])?, scratch.reals(lengths[1])?]);
        let (mut along, mut spare): ([&mut [T]; 2], _) = (vectors()?, vectors()?);
        let (mut shared, floor) = (false, self.resolution.floor);
        self.sides[0].own.lanes.vectorize(
            #[inline(always)]
            || {
                for sign in [T::one(), -T::one()] {
                    shared = !self.remove(sign, &mut along, &mut spare);
                }
                // A shared ray is placed only to √ε, and removing p + q passes that error on. This turns it
                // into removing p from A and q from B, which leaves only the error's square.
                if shared {
                    self.sides[1].own.lanes.scale(spare[1], -T::one());
                    for (rows, columns) in [(&along, &spare), (&spare, &along)] {
                        self.add_outer(rows, columns);
                    }
                }
            },
        );
        // A shared ray is known less precisely than any other pair.
        let negligible = if shared { floor } else { T::epsilon() / T::from_f32(16.0) };
        self.sides.iter_mut().for_each(|side| side.free_support(negligible));
        self.drop_short();
        Ok(shared)
    }

    /// Adds an outer product to the joint Gram matrix. Each factor has a part for each cone.
    #[inline(always)]
    fn add_outer(&mut self, rows: &[&mut [T]; 2], columns: &[&mut [T]; 2]) {
        for index in 0..2 {
            let side = &mut self.sides[index];
            side.own.add_outer(rows[index].head(side.flags.len()), columns[index]);
            side.cross.add_outer(rows[1 - index].head(side.cross.height()), columns[index]);
        }
    }

    /// Projects every generator off v = p + `sign` × q, unless that has no length.
    ///
    /// `along` gets the generators' products with v. If v is removed, `spare` gets those over −v · v.
    #[inline(always)]
    fn remove(&mut self, sign: T, along: &mut [&mut [T]; 2], spare: &mut [&mut [T]; 2]) -> bool {
        let (lanes, mut square, mut size) = (self.sides[0].own.lanes, T::zero(), T::zero());
        for index in 0..2 {
            let (along, factor) = (&mut *along[index], if index == 0 { T::one() } else { sign });
            let (side, other) = (&self.sides[index], &self.sides[1 - index]);
            side.cross.sum_rows(other.pair.head(other.flags.len()), along);
            lanes.scale(along, sign);
            side.own.mix(side.pair.head(side.flags.len()), along, |_, product| product);
            square += lanes.dot(side.pair, along);
            size += lanes.dot(side.pair, side.pair);
            lanes.scale(along, factor);
        }
        let rounding = T::from_f32(4.0) * T::epsilon() * size;
        if square <= (rounding + rounding).max(self.resolution.floor) {
            return false;
        }
        let (inverse, mut removed) = (T::one() / square, T::zero());
        for (spare, along) in spare.iter_mut().zip(&*along) {
            lanes.set_scaled(spare, -inverse, along);
        }
        self.add_outer(along, spare);
        for (along, side) in along.iter().zip(&self.sides) {
            removed = along.iter().take(side.flags.len()).fold(removed, |most, &x| most.max(x * x));
        }
        // The error in that square leaves a trace of what was removed.
        self.resolution.noise = self.resolution.noise.max(rounding * inverse * removed * inverse);
        true
    }

    /// A squared length up to this is nothing.
    pub fn shortest(&self) -> T {
        self.resolution.floor + self.resolution.noise
    }

    fn drop_short(&mut self) {
        let shortest = self.shortest();
        for side in &mut self.sides {
            for (index, flag) in side.flags.iter_mut().enumerate() {
                *flag |= DEAD * u32::from(side.own.at(index, index) <= shortest);
            }
        }
    }
}

impl<'a, T: Real, L: Lanes<T>> Side<'a, T, L> {
    fn take(lanes: L, count: usize, others: usize, scratch: &mut Scratch<'a, T>) -> Result<Self> {
        let own = PanelsMut::take(lanes, count, count, scratch)?;
        let cross = PanelsMut::take(lanes, others, count, scratch)?;
        let flags = scratch.indices(count)?;
        flags.fill(0);
        Ok(Self { own, cross, flags, pair: scratch.reals(padded(count, L::WIDTH))? })
    }

    /// The pair projects to zero, so its support now spans a subspace: free the signs and drop one
    /// generator. A weight counts if its square is above a `negligible` share of the largest.
    fn free_support(&mut self, negligible: T) {
        let (mut largest, mut dropped) = (T::zero(), 0);
        for (index, &weight) in self.pair.head(self.flags.len()).iter().enumerate() {
            if weight * weight > largest {
                (largest, dropped) = (weight * weight, index);
            }
        }
        for (flag, &weight) in self.flags.iter_mut().zip(&*self.pair) {
            *flag |= FREE * u32::from(weight * weight > negligible * largest);
        }
        self.flags.update(dropped, |flag| *flag |= DEAD);
    }
}
