//! The kernels on one number at a time, for any float type and processor.

use super::{OneLane, tiles};
use crate::{Element, Real, Rows};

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
