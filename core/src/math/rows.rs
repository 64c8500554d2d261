//! A borrowed matrix whose rows are frames or generators.

use core::ops::Range;

use super::slice::Slice;
use crate::{Error, Real, Result};

/// A borrowed matrix whose rows are frames or generators.
///
/// With the default feature `nalgebra`, the *columns* of its matrices become the rows, since they are the
/// same memory.
///
/// ```
/// use conekit_core::Rows;
///
/// let from_slice = Rows::new(&[1.0, 0.0, 0.0, 1.0, 1.0, 0.0], 3)?;
/// let from_arrays = Rows::from(&[[1.0, 0.0, 0.0], [1.0, 1.0, 0.0]]);
/// let matrix = nalgebra::Matrix3x2::new(1.0, 1.0, 0.0, 1.0, 0.0, 0.0);
/// assert!(from_slice.iter().eq(from_arrays.iter()));
/// assert!(from_slice.iter().eq(Rows::from(&matrix).iter()));
/// # Ok::<(), conekit_core::Error>(())
/// ```
#[derive(Debug)]
pub struct Rows<'a, E> {
    values: &'a [E],
    count: usize,
    dimension: usize,
    stride: usize,
}

impl<E> Clone for Rows<'_, E> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<E> Copy for Rows<'_, E> {}

impl<'a, E> Rows<'a, E> {
    /// Reads `values` as rows of `dimension` numbers.
    ///
    /// Fails with [`Error::Empty`] if there are none, and [`Error::Ragged`] if the last row is short.
    pub fn new(values: &'a [E], dimension: usize) -> Result<Self> {
        if values.is_empty() || dimension == 0 {
            return Err(Error::Empty);
        }
        if !values.len().is_multiple_of(dimension) {
            return Err(Error::Ragged { values: values.len(), dimension });
        }
        Ok(Self::strided(values, values.len() / dimension, dimension, dimension))
    }

    /// Views up to `count` rows that start `stride` values apart: as many as `values` holds.
    #[inline]
    pub fn strided(values: &'a [E], count: usize, dimension: usize, stride: usize) -> Self {
        let fit = |count: usize| {
            let last = count.saturating_sub(1).saturating_mul(stride);
            last.saturating_add(dimension) <= values.len()
        };
        let count = match values.len().checked_sub(dimension) {
            Some(_) if fit(count) => count,
            Some(spare) => spare / stride.max(1) + 1,
            None => 0,
        };
        Self { values, count, dimension, stride }
    }

    /// Views a slice as a matrix of one row.
    #[inline]
    pub fn single(row: &'a [E]) -> Self {
        Self { values: row, count: 1, dimension: row.len(), stride: row.len() }
    }

    /// Returns the number of rows.
    #[inline]
    pub fn count(self) -> usize {
        self.count
    }

    /// Returns the length of a row.
    #[inline]
    pub fn dimension(self) -> usize {
        self.dimension
    }

    /// Returns all values as one slice, unless there are gaps between the rows.
    #[inline]
    pub fn contiguous(self) -> Option<&'a [E]> {
        let has_gaps = self.count > 1 && self.stride != self.dimension;
        if has_gaps { None } else { self.values.get(..self.count * self.dimension) }
    }

    /// Returns a row, or an empty slice past the last one.
    #[inline]
    pub fn row(self, index: usize) -> &'a [E] {
        if index >= self.count {
            return &[];
        }
        let start = index * self.stride;
        self.values.get(start..start + self.dimension).unwrap_or_default()
    }

    /// Gives the next row from `first` on at each call, running on past its end. That is the cheapest walk, for a caller
    /// that keeps to the count and the dimension.
    #[inline(always)]
    pub(crate) fn walk(self, first: usize) -> impl FnMut() -> &'a [E] {
        let mut rest = self.values.get(first * self.stride..).unwrap_or_default();
        move || {
            let row = rest;
            rest = row.get(self.stride..).unwrap_or_default();
            row
        }
    }

    /// Iterates down four columns from `first` on, running on past the last row.
    #[inline(always)]
    pub(crate) fn four_columns(self, first: usize) -> impl Iterator<Item = [E; 4]>
    where
        E: Copy,
    {
        let mut rest = self.values.tail(first);
        core::iter::from_fn(move || {
            let [a, b, c, d] = rest.first_chunk()?;
            rest = rest.tail(self.stride);
            Some([*a, *b, *c, *d])
        })
    }

    /// Iterates down a column that exists.
    #[cfg(any(soft_float, test))]
    #[inline(always)]
    pub(crate) fn column(self, index: usize) -> impl Iterator<Item = &'a E> {
        (0..self.count).map_while(move |row| self.values.get(row * self.stride + index))
    }

    /// Iterates over the rows.
    #[inline]
    pub fn iter(self) -> impl ExactSizeIterator<Item = &'a [E]> + DoubleEndedIterator + Clone {
        (0..self.count).map(move |index| self.row(index))
    }

    /// Returns the rows in `range`, as far as they exist.
    #[inline]
    pub fn slice(self, range: Range<usize>) -> Self {
        let count = range.end.min(self.count).saturating_sub(range.start);
        let values = self.values.get(range.start.saturating_mul(self.stride)..);
        Self { values: values.unwrap_or_default(), count, ..self }
    }

    /// Returns the columns in `range`, as far as they exist.
    #[inline]
    pub fn columns(self, range: Range<usize>) -> Self {
        let dimension = range.end.min(self.dimension).saturating_sub(range.start);
        Self { values: self.values.get(range.start..).unwrap_or_default(), dimension, ..self }
    }
}

impl<T: Real> Rows<'_, T> {
    /// Returns the matrix, or fails with [`Error::Empty`] or [`Error::NotFinite`].
    pub fn check(self) -> Result<Self> {
        if self.count == 0 || self.dimension == 0 {
            return Err(Error::Empty);
        }
        for (row, values) in self.iter().enumerate() {
            // A finite sum of squares clears the whole row at the speed of the kernel.
            if !T::dot(values, values).is_finite()
                && let Some(column) = values.iter().position(|value| !value.is_finite())
            {
                return Err(Error::NotFinite { row, column });
            }
        }
        Ok(self)
    }
}

impl<'a, E, const D: usize> From<&'a [[E; D]]> for Rows<'a, E> {
    fn from(rows: &'a [[E; D]]) -> Self {
        Self::strided(rows.as_flattened(), rows.len(), D, D)
    }
}

impl<'a, E, const D: usize, const N: usize> From<&'a [[E; D]; N]> for Rows<'a, E> {
    fn from(rows: &'a [[E; D]; N]) -> Self {
        rows.as_slice().into()
    }
}

#[cfg(feature = "nalgebra")]
impl<'a, E, R: nalgebra::Dim, C: nalgebra::Dim, S> From<&'a nalgebra::Matrix<E, R, C, S>> for Rows<'a, E>
where
    S: nalgebra::RawStorage<E, R, C> + nalgebra::IsContiguous,
{
    fn from(matrix: &'a nalgebra::Matrix<E, R, C, S>) -> Self {
        Self::strided(matrix.as_slice(), matrix.ncols(), matrix.nrows(), matrix.nrows())
    }
}
