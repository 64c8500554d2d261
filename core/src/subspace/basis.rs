//! Unit vectors of any scale, and orthonormal bases by pivoted Gram–Schmidt.

use super::{pivot, rescale, scale, subtract};
use crate::Real;
use crate::kernels::vectorize;

/// Scales a finite vector to length 1, however large or small it is. Returns false for a zero vector.
pub fn normalize<T: Real>(vector: &mut [T]) -> bool {
    let mut square = T::dot(vector, vector);
    if !(square.is_finite() && square > T::epsilon() * T::epsilon()) {
        if rescale(vector) == T::zero() {
            return false;
        }
        square = T::dot(vector, vector);
    }
    vectorize(
        #[inline(always)]
        || scale(vector, T::one() / square.sqrt()),
    );
    true
}

/// Turns the leading rows into an orthonormal basis for all, and returns how many that takes.
///
/// No row may be longer than 1. What is left of a row counts as nothing below a length of `tolerance`.
pub(super) fn orthonormalize<T: Real>(rows: &mut [T], dimension: usize, tolerance: T) -> usize {
    let most = dimension.min(rows.len() / dimension);
    for rank in 0..most {
        let (basis, rest) = rows.split_at_mut(rank * dimension);
        let squares = rest.chunks_exact(dimension).map(|row| T::dot(row, row));
        let Some((longest, square)) = pivot(squares, tolerance * tolerance) else { return rank };
        let (next, rest) = rest.split_at_mut(dimension);
        if longest > 0 {
            next.swap_with_slice(&mut rest[(longest - 1) * dimension..][..dimension]);
        }
        // Cancellation magnifies what rounding left along the basis. A second pass is always enough.
        if square < T::from_f32(0.5) {
            basis.chunks_exact(dimension).for_each(|unit| reject(next, unit));
            if T::dot(next, next) <= tolerance * tolerance {
                return rank;
            }
        }
        normalize(next);
        rest.chunks_exact_mut(dimension).for_each(|row| reject(row, next));
    }
    most
}

/// Takes from `row` its part along `unit`.
fn reject<T: Real>(row: &mut [T], unit: &[T]) {
    let along = T::dot(row, unit);
    vectorize(
        #[inline(always)]
        || subtract(row, along, unit),
    );
}
