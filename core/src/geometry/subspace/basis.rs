//! Unit vectors of any scale, and orthonormal bases by pivoted Gram–Schmidt.

use super::rescale;
use crate::Real;
use crate::kernels::vectorize;
use crate::math::slice::Slice;
use crate::math::vector::{add, largest, scale};

/// Scales a finite vector to length 1, however large or small it is. Returns false for a zero vector.
pub fn normalize<T: Real>(vector: &mut [T]) -> bool {
    let mut square = T::dot(vector, vector);
    if !(square.is_finite() && square > T::epsilon() * T::epsilon()) {
        if rescale(vector) == T::zero() {
            return false;
        }
        square = T::dot(vector, vector);
    }
    shrink(vector, square);
    true
}

/// Turns the leading rows into an orthonormal basis for all, and returns how many that takes.
///
/// No row may be longer than 1. What is left of a row counts as nothing below a length of `tolerance`.
pub(super) fn orthonormalize<T: Real>(rows: &mut [T], dimension: usize, tolerance: T) -> usize {
    let (most, floor) = (dimension.min(rows.len() / dimension.max(1)), tolerance * tolerance);
    let mut longest = largest(rows.rows(dimension).map(|row| T::dot(row, row)), floor);
    for rank in 0..most {
        let Some((place, mut square)) = longest else { return rank };
        let (basis, rest) = rows.cut_mut(rank * dimension);
        let (next, rest) = rest.cut_mut(dimension);
        if place > 0 {
            let chosen = rest.tail_mut((place - 1) * dimension);
            vectorize(
                #[inline(always)]
                || next.iter_mut().zip(chosen).for_each(|(a, b)| (*a, *b) = (*b, *a)),
            );
        }
        // Cancellation magnifies what rounding left along the basis. A second pass is always enough.
        if square < T::from_f32(0.5) {
            basis.rows(dimension).for_each(|unit| reject(next, unit));
            square = T::dot(next, next);
            if square <= floor {
                return rank;
            }
        }
        shrink(next, square);
        let squares = rest.rows_mut(dimension).map(|row| {
            reject(row, next);
            T::dot(row, row)
        });
        longest = largest(squares, floor);
    }
    most
}

/// Divides a vector by its length, given the `square` of that.
fn shrink<T: Real>(vector: &mut [T], square: T) {
    vectorize(
        #[inline(always)]
        move || scale(vector, T::one() / square.sqrt()),
    );
}

/// Takes from `row` its part along `unit`.
fn reject<T: Real>(row: &mut [T], unit: &[T]) {
    let along = T::dot(row, unit);
    vectorize(
        #[inline(always)]
        move || add(row, -along, unit),
    );
}
