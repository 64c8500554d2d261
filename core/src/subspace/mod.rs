//! Canonical angles between the spans of two sets of generators, and their similarity (eq. 1-2).
//!
//! [`canonical_angles`] starts from raw generators and resolves the tiniest angles. A classifier that
//! holds only inner products uses the quicker pieces instead: [`orthonormalizer`] turns each Gram matrix
//! into a basis, and [`squared_cosines`] compares two bases.

mod basis;
mod canonical;
mod eigenvalues;
mod gram;

pub use basis::normalize;
pub use canonical::{CanonicalAngles, canonical_angles, canonical_angles_need};
pub use eigenvalues::eigenvalues;
pub use gram::{orthonormalizer, orthonormalizer_need, squared_cosines, squared_cosines_need};

use core::hint::select_unpredictable;

use crate::{Error, Real, Result};

/// The first `needed` values of a caller's buffer.
fn front<T>(buffer: &mut [T], needed: usize) -> Result<&mut [T]> {
    let capacity = buffer.len();
    buffer.get_mut(..needed).ok_or(Error::Capacity { needed, capacity })
}

/// Takes `factor` × `other` from `row`.
#[inline(always)]
fn subtract<T: Real>(row: &mut [T], factor: T, other: &[T]) {
    row.iter_mut().zip(other).for_each(|(value, &other)| *value -= factor * other);
}

#[inline(always)]
fn scale<T: Real>(row: &mut [T], factor: T) {
    row.iter_mut().for_each(|value| *value *= factor);
}

/// Divides by the largest magnitude, if there is one, and returns it. No square can then overflow.
fn rescale<T: Real>(values: &mut [T]) -> T {
    let largest = values.iter().fold(T::zero(), |largest, value| largest.max(value.abs()));
    if largest > T::zero() {
        // The reciprocal of a subnormal number would overflow.
        values.iter_mut().for_each(|value| *value /= largest);
    }
    largest
}

/// The place and size of the first of the largest `values`, if it is above `floor`.
#[inline]
fn pivot<T: Real>(values: impl Iterator<Item = T>, floor: T) -> Option<(usize, T)> {
    let (mut place, mut largest) = (0, floor);
    for (index, value) in values.enumerate() {
        (place, largest) = (select_unpredictable(value > largest, index, place), largest.max(value));
    }
    (largest > floor).then_some((place, largest))
}
