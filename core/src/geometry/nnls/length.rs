//! Lengths of vectors whose squares may overflow or vanish.

use crate::kernels::vectorize;
use crate::{Error, Real, Result};

/// A length as the product of two factors, since it may itself be out of range.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Length<T> {
    /// 1, or the largest magnitude of a vector of extreme scale.
    pub coarse: T,
    /// The length after division by `coarse`.
    pub fine: T,
}

impl<T: Real> Length<T> {
    /// The length of a vector, which is row number `row` in an error.
    #[inline]
    pub fn of(vector: &[T], row: usize) -> Result<Self> {
        Self::from_square(T::dot(vector, vector), vector, row)
    }

    /// The length of a vector whose product with itself is `square`.
    #[inline]
    pub fn from_square(square: T, vector: &[T], row: usize) -> Result<Self> {
        // Terms that still count in a sum of this size are far from underflow.
        let tiny = square * T::epsilon() * T::epsilon() * T::epsilon();
        if tiny > T::zero() && (square + square).is_finite() {
            return Ok(Self { coarse: T::one(), fine: square.sqrt() });
        }
        Self::extreme(vector, row)
    }

    #[cold]
    fn extreme(vector: &[T], row: usize) -> Result<Self> {
        if let Some(column) = vector.iter().position(|value| !value.is_finite()) {
            return Err(Error::NotFinite { row, column });
        }
        let coarse = vector.iter().fold(T::zero(), |largest, value| largest.max(value.abs()));
        if coarse == T::zero() {
            return Ok(Self { coarse: T::one(), fine: T::zero() });
        }
        let square = vector.iter().fold(T::zero(), |sum, &value| sum + (value / coarse) * (value / coarse));
        Ok(Self { coarse, fine: square.sqrt() })
    }

    /// 1 / `fine`, or 0 for a zero vector.
    #[inline]
    pub fn inverse(self) -> T {
        if self.fine > T::zero() { T::one() / self.fine } else { T::zero() }
    }

    /// Writes the vector of this length at length 1, or zeros.
    #[inline]
    pub fn unit(self, vector: &[T], unit: &mut [T]) {
        let (pairs, inverse) = (unit.iter_mut().zip(vector), self.inverse());
        if self.coarse == T::one() {
            vectorize(
                #[inline(always)]
                || pairs.for_each(|(unit, &value)| *unit = value * inverse),
            );
        } else {
            pairs.for_each(|(unit, &value)| *unit = value / self.coarse * inverse);
        }
    }

    /// `value` × this length / `other`.
    #[inline]
    pub fn rescale(self, value: T, other: Self) -> T {
        if value == T::zero() {
            return value;
        }
        let (mine, theirs) = (self.coarse * self.fine, other.coarse * other.fine);
        if self.coarse == T::one() || other.coarse == T::one() {
            value * mine / theirs
        } else {
            value * (self.fine / other.fine) * (self.coarse / other.coarse)
        }
    }
}
