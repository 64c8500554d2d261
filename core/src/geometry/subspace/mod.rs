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

use crate::{Error, Real, Result};

/// The first `needed` values of a caller's buffer.
fn front<T>(buffer: &mut [T], needed: usize) -> Result<&mut [T]> {
    let capacity = buffer.len();
    buffer.get_mut(..needed).ok_or(Error::Capacity { needed, capacity })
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
