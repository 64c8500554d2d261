//! What some weights of the unit generators leave of a point at length 1.

use super::length::Length;
use crate::kernels::vectorize;
use crate::math::vector::{add, scale};
use crate::{Real, Rows};

pub(super) struct Fit<'a, T> {
    pub units: Rows<'a, T>,
    pub point: &'a [T],
    pub length: Length<T>,
    pub residual: &'a mut [T],
    /// The length of the residual, after `subtract`.
    pub distance: T,
    pub spare: &'a mut [T],
}

impl<T: Real> Fit<'_, T> {
    /// Goes back to no weights, and returns the point at length 1.
    pub fn restart(&mut self) -> &[T] {
        self.length.unit(self.point, self.residual);
        self.residual
    }

    /// The products of the generators with the point at length 1.
    #[inline(always)]
    pub fn products(&mut self, out: &mut [T]) {
        let units = self.units;
        if self.length.coarse != T::one() {
            return T::products(Rows::single(self.restart()), units, out, 0);
        }
        T::products(Rows::single(self.point), units, out, 0);
        scale(out, self.length.inverse());
    }

    pub fn subtract(&mut self, weights: &[T]) {
        T::combine(Rows::single(weights), self.units, self.spare, 0);
        vectorize(
            #[inline(always)]
            || add(self.residual, -T::one(), self.spare),
        );
        self.distance = Length::of(self.residual, 0).map_or(T::one(), |length| length.fine * length.coarse);
    }

    /// The angle to the projection that has these `weights`, accurate near 0 and near a right angle.
    pub fn angle(&mut self, weights: &[T]) -> T {
        let mut square = T::one() - self.distance * self.distance;
        if square < T::from_f32(1.0 / 64.0) {
            T::combine(Rows::single(weights), self.units, self.spare, 0);
            square = T::dot(self.spare, self.spare);
        }
        self.distance.atan2(square.sqrt())
    }
}
