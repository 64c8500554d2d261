//! The kernels on one number at a time, for any float type and processor.

use super::tiles::{self, Lanes};
use crate::{Element, Real, Rows};

#[derive(Clone, Copy)]
pub(super) struct OneLane;

impl<T: Real> Lanes<T> for OneLane {
    type Vector = T;
    const WIDTH: usize = 1;
    const REGISTERS: usize = 32;

    #[inline(always)]
    fn splat(self, value: T) -> T {
        value
    }
    #[inline(always)]
    fn numbers(vector: &mut T) -> &mut [T] {
        core::slice::from_mut(vector)
    }
    #[inline(always)]
    fn mul_add(self, a: T, b: T, sum: T) -> T {
        // A fused multiply-add runs in software on small processors.
        a * b + sum
    }
    #[inline(always)]
    fn total(self, vector: T) -> T {
        vector
    }
}

/// The portable [`Real::dot`].
pub fn dot<T: Real, E: Element<T>>(a: &[T], b: &[E]) -> T {
    tiles::dot(OneLane, a, b)
}

/// The portable [`Real::products`].
pub fn products<T: Real, E: Element<T>>(a: Rows<T>, b: Rows<E>, out: &mut [T], stride: usize) {
    tiles::products(OneLane, a, b, out, stride);
}

/// The portable [`Real::combine`].
pub fn combine<T: Real>(weights: Rows<T>, b: Rows<T>, out: &mut [T], stride: usize) {
    tiles::combine(OneLane, weights, b, out, stride);
}
