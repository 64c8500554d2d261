//! An owned matrix whose rows are frames or generators.

use std::any::Any;
use std::fmt;

use conekit_core::{Real, Rows};

use crate::ErrorKind;
use crate::buffer::Buffer;
use crate::interrupt::checkpoint;

/// An owned matrix whose rows are frames or generators.
#[derive(Clone, PartialEq)]
pub struct Matrix<T = f32> {
    values: Buffer<T>,
    dimension: usize,
    /// The index and length of a row that was not of that dimension, if this stands for such frames.
    ragged: Option<(usize, usize)>,
}

impl<T: fmt::Debug> fmt::Debug for Matrix<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Matrix").field("values", &self.values).field("dimension", &self.dimension).finish()
    }
}

impl<T: Real> Matrix<T> {
    /// Takes `values` as rows of `dimension` finite numbers. There must be at least one row.
    pub fn new(values: Vec<T>, dimension: usize) -> conekit_core::Result<Self> {
        Rows::new(&values, dimension)?.check()?;
        Ok(Self { values: values.into(), dimension, ragged: None })
    }

    /// Takes rows that the caller has already found to be whole and finite.
    pub(crate) fn checked_before(values: Buffer<T>, dimension: usize) -> Self {
        Self { values, dimension, ragged: None }
    }

    /// Takes rows of any numbers. If they differ in length it has none, and [`whole`](Self::whole) says why.
    pub(crate) fn from_rows<R: ExactSizeIterator<Item = T>>(rows: impl ExactSizeIterator<Item = R>) -> Self {
        let (count, mut matrix) = (rows.len(), Self::zeros(0, 0));
        for (index, row) in rows.enumerate() {
            if index == 0 {
                matrix = Self::zeros(count, row.len());
            } else if row.len() != matrix.dimension {
                return Self { ragged: Some((index, row.len())), ..Self::zeros(0, matrix.dimension) };
            }
            matrix.values[index * matrix.dimension..].iter_mut().zip(row).for_each(|(to, from)| *to = from);
        }
        matrix
    }

    /// Returns the rows, or refuses a matrix that was made of rows of different lengths.
    pub(crate) fn whole(&self) -> crate::Result<Rows<'_, T>> {
        match self.ragged {
            Some((frame, found)) => Err(ErrorKind::Ragged { frame, found, expected: self.dimension }.into()),
            None => Ok(self.rows()),
        }
    }

    /// A matrix of zeros.
    pub fn zeros(count: usize, dimension: usize) -> Self {
        Self { values: vec![T::zero(); count * dimension].into(), dimension, ragged: None }
    }

    /// The matrix whose entry at a row and column is `entry(row, column)`.
    pub fn from_fn(count: usize, dimension: usize, mut entry: impl FnMut(usize, usize) -> T) -> Self {
        let mut values = Vec::with_capacity(count * dimension);
        (0..count).for_each(|row| values.extend((0..dimension).map(|column| entry(row, column))));
        Self { values: values.into(), dimension, ragged: None }
    }

    /// The number of rows.
    pub fn count(&self) -> usize {
        self.values.len() / self.dimension.max(1)
    }

    /// The length of a row.
    pub fn dimension(&self) -> usize {
        self.dimension
    }

    /// The view that the core's algorithms take.
    pub fn rows(&self) -> Rows<'_, T> {
        Rows::strided(&self.values, self.count(), self.dimension, self.dimension)
    }

    /// A row, or an empty slice past the last one.
    pub fn row(&self, index: usize) -> &[T] {
        self.rows().row(index)
    }

    /// The rows, to change.
    pub fn rows_mut(&mut self) -> std::slice::ChunksExactMut<'_, T> {
        self.values.chunks_exact_mut(self.dimension.max(1))
    }

    /// All values, row after row.
    pub fn values(&self) -> &[T] {
        &self.values
    }

    /// All values, to change.
    pub fn values_mut(&mut self) -> &mut [T] {
        &mut self.values
    }

    /// The same numbers in another float type.
    pub fn cast<U: Real>(&self) -> Matrix<U> {
        let values: Vec<U> = self.values.iter().map(|value| U::from_f64(value.to_f64())).collect();
        Matrix { values: values.into(), dimension: self.dimension, ragged: self.ragged }
    }

    /// Returns the same numbers in another float type, with no copy if it is the same type.
    pub(crate) fn into_cast<U: Real>(mut self) -> Matrix<U> {
        match (&mut self as &mut dyn Any).downcast_mut() {
            Some(same) => std::mem::replace(same, Matrix::zeros(0, 0)),
            None => self.cast(),
        }
    }

    /// The matrix whose rows are this one's columns.
    pub fn transposed(&self) -> Self {
        Self::from_fn(self.dimension, self.count(), |row, column| self.values[column * self.dimension + row])
    }

    /// All inner products of rows, A Bᵀ.
    pub fn products(a: Rows<T>, b: Rows<T>) -> Self {
        checkpoint();
        let mut out = Self::zeros(a.count(), b.count());
        T::products(a, b, &mut out.values, b.count());
        out
    }

    /// Weighted sums of rows, W B.
    pub fn combine(weights: Rows<T>, b: Rows<T>) -> Self {
        let mut out = Self::zeros(weights.count(), b.dimension());
        T::combine(weights, b, &mut out.values, b.dimension());
        out
    }
}

impl<T: Real> From<Rows<'_, T>> for Matrix<T> {
    fn from(rows: Rows<T>) -> Self {
        let mut values = Vec::with_capacity(rows.count() * rows.dimension());
        rows.iter().for_each(|row| values.extend_from_slice(row));
        Self { values: values.into(), dimension: rows.dimension(), ragged: None }
    }
}

impl<'a, T: Real> From<&'a Matrix<T>> for Rows<'a, T> {
    fn from(matrix: &'a Matrix<T>) -> Self {
        matrix.rows()
    }
}
