//! Least squares on a support by an updated QR factorisation, which does not square the condition number.
//!
//! A generator enters by Gram–Schmidt, done twice where it cancels, and leaves by Givens rotations.

use super::active_set::Support;
use crate::kernels::vectorize;
use crate::math::slice::Slice;
use crate::math::vector::add;
use crate::{Need, Real, Result, Rows, Scratch};

pub(super) struct Orthogonal<'a, T> {
    generators: Rows<'a, T>,
    members: &'a mut [u32],
    size: usize,
    /// Orthonormal rows that span the members.
    basis: &'a mut [T],
    /// Row i holds member i in the first i + 1 vectors of the basis.
    triangle: &'a mut [T],
    /// The target in the basis.
    coordinates: &'a mut [T],
    /// The rest of the target, and its length at the last pricing.
    residual: &'a mut [T],
    distance: T,
    values: &'a mut [T],
    along: &'a mut [T],
    spare: &'a mut [T],
}

/// The scratch for `count` generators of `dimension` values, at most `rank` of them in the support.
pub(super) const fn orthogonal_need(count: usize, dimension: usize, rank: usize) -> Need {
    let matrices = dimension.saturating_add(rank).saturating_mul(rank.saturating_add(2));
    Need::new(matrices.saturating_add(count), rank)
}

impl<'a, T: Real> Orthogonal<'a, T> {
    /// An empty support. The generators and the target have length 1 or 0.
    pub fn new(generators: Rows<'a, T>, target: &[T], mut scratch: Scratch<'a, T>) -> Result<Self> {
        let (count, dimension) = (generators.count(), generators.dimension());
        let rank = count.min(dimension);
        let basis = scratch.reals(rank * dimension)?;
        let (residual, spare) = (scratch.reals(dimension)?, scratch.reals(dimension)?);
        residual.copy_from(target);
        Ok(Self {
            generators,
            members: scratch.indices(rank)?,
            size: 0,
            basis,
            triangle: scratch.reals(rank * rank)?,
            coordinates: scratch.reals(rank)?,
            residual,
            distance: T::one(),
            values: scratch.reals(count)?,
            along: scratch.reals(rank)?,
            spare,
        })
    }

    /// Turns `along` from coordinates in the basis into weights of the members.
    fn substitute(&mut self) {
        let rank = self.members.len();
        vectorize(
            #[inline(always)]
            || {
                for place in (0..self.size).rev() {
                    let row = self.triangle.tail(place * rank);
                    let weight = self.along.at(place) / row.at(place);
                    add(self.along.head_mut(place), -weight, row);
                    self.along.put(place, weight);
                }
            },
        );
    }

    fn solve(&mut self) {
        self.along.copy_from(self.coordinates.head(self.size));
        self.substitute();
        for (&member, &weight) in self.members.head(self.size).iter().zip(&*self.along) {
            self.values.put(member as usize, weight);
        }
    }
}

impl<T: Real> Support<T> for Orthogonal<'_, T> {
    fn members(&self) -> &[u32] {
        self.members.head(self.size)
    }

    fn values(&self) -> &[T] {
        self.values
    }

    fn price(&mut self) -> T {
        // Once clear of the span, the residual gives slopes whose error is relative to its own length.
        let dimension = self.residual.len();
        let basis = Rows::strided(self.basis, self.size, dimension, dimension);
        self.distance = reject(self.residual, basis, self.coordinates, self.along, self.spare);
        T::products(Rows::single(self.residual), self.generators, self.values, 0);
        self.solve();
        if self.distance > T::epsilon() { T::epsilon() * self.distance } else { T::one() }
    }

    fn enter(&mut self, generator: usize, downhill: bool) -> bool {
        let (size, rank, dimension) = (self.size, self.members.len(), self.residual.len());
        if size == rank {
            return false;
        }
        let (basis, next) = self.basis.head_mut((size + 1) * dimension).cut_mut(size * dimension);
        let row = self.triangle.tail_mut(size * rank).head_mut(size + 1);
        next.copy_from(self.generators.row(generator));
        row.fill(T::zero());
        let basis = Rows::strided(basis, size, dimension, dimension);
        let length = reject(next, basis, row, self.along, self.spare);
        let slope = T::dot(next, self.residual);
        row.put(size, length);

        // A unit of this weight moves the others too, and all of them bring their rounding.
        self.along.copy_from(row.head(size));
        self.substitute();
        let moved = self.along.head(size).iter().fold(T::one(), |sum, &weight| sum + weight * weight);
        let noise = T::from_f32(4.0) * T::epsilon() * moved.sqrt();
        let gain = if self.values.at(generator) < T::zero() { -slope } else { slope };
        let useful =
            if downhill { gain > noise * self.distance } else { length > T::from_f32(1024.0) * noise };
        if !useful {
            return false;
        }

        let next = self.basis.tail_mut(size * dimension).head_mut(dimension);
        next.iter_mut().for_each(|value| *value /= length);
        self.coordinates.put(size, slope / length);
        add(self.residual, -(slope / length), next);
        self.members.put(size, generator as u32);
        self.size += 1;
        self.solve();
        true
    }

    fn leave(&mut self, place: usize) {
        let (rank, dimension) = (self.members.len(), self.residual.len());
        self.size -= 1;
        for at in place..self.size {
            self.members.put(at, self.members.at(at + 1));
            let (row, later) = self.triangle.tail_mut(at * rank).cut_mut(rank);
            row.head_mut(at + 2).copy_from(later);
        }
        vectorize(
            #[inline(always)]
            || {
                // Each later member now has one coordinate too many.
                for at in place..self.size {
                    let (x, y) = (self.triangle.at(at * rank + at), self.triangle.at(at * rank + at + 1));
                    let length = (x * x + y * y).sqrt();
                    let (cos, sin) = (x / length, y / length);
                    let turn = |x: &mut T, y: &mut T| (*x, *y) = (cos * *x + sin * *y, cos * *y - sin * *x);
                    let rows = self.triangle.head_mut(self.size * rank).tail_mut(at * rank).rows_mut(rank);
                    for row in rows.chain([&mut *self.coordinates]) {
                        if let [x, y, ..] = row.tail_mut(at) {
                            turn(x, y);
                        }
                    }
                    let (first, second) = self.basis.tail_mut(at * dimension).cut_mut(dimension);
                    first.iter_mut().zip(second).for_each(|(x, y)| turn(x, y));
                }
                add(self.residual, self.coordinates.at(self.size), self.basis.tail(self.size * dimension));
            },
        );
        self.solve();
    }
}

/// Moves the part of `vector` in the span of `basis` to its `coordinates`. Returns the length that is left.
fn reject<T: Real>(
    vector: &mut [T],
    basis: Rows<T>,
    coordinates: &mut [T],
    along: &mut [T],
    spare: &mut [T],
) -> T {
    let along = along.head_mut(basis.count());
    let mut square = T::zero();
    for _ in 0..3 {
        T::products(Rows::single(vector), basis, along, 0);
        T::combine(Rows::single(along), basis, spare, 0);
        add(vector, -T::one(), spare);
        add(coordinates, T::one(), along);
        square = T::dot(vector, vector);
        // Only cancellation magnifies what rounding leaves along the basis.
        if square >= T::dot(along, along) {
            break;
        }
    }
    square.sqrt()
}
