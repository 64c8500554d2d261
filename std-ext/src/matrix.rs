//! An owned matrix whose rows are frames or generators.

use conekit_core::{Real, Rows};

/// An owned matrix whose rows are frames or generators.
#[derive(Clone, Debug, PartialEq)]
pub struct Matrix<T = f32> {
    values: Vec<T>,
    dimension: usize,
}

impl<T: Real> Matrix<T> {
    /// Takes `values` as rows of `dimension` finite numbers. There must be at least one row.
    pub fn new(values: Vec<T>, dimension: usize) -> conekit_core::Result<Self> {
        Rows::new(&values, dimension)?.check()?;
        Ok(Self { values, dimension })
    }

    /// A matrix of zeros.
    pub fn zeros(count: usize, dimension: usize) -> Self {
        Self { values: vec![T::zero(); count * dimension], dimension }
    }

    /// The matrix whose entry at a row and column is `entry(row, column)`.
    pub fn from_fn(count: usize, dimension: usize, mut entry: impl FnMut(usize, usize) -> T) -> Self {
        let mut values = Vec::with_capacity(count * dimension);
        (0..count).for_each(|row| values.extend((0..dimension).map(|column| entry(row, column))));
        Self { values, dimension }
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
        let values = self.values.iter().map(|value| U::from_f64(value.to_f64())).collect();
        Matrix { values, dimension: self.dimension }
    }

    /// The matrix whose rows are this one's columns.
    pub fn transposed(&self) -> Self {
        Self::from_fn(self.dimension, self.count(), |row, column| self.values[column * self.dimension + row])
    }

    /// All inner products of rows, A Bᵀ.
    pub fn products(a: Rows<T>, b: Rows<T>) -> Self {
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
        Self { values, dimension: rows.dimension() }
    }
}

impl<'a, T: Real> From<&'a Matrix<T>> for Rows<'a, T> {
    fn from(matrix: &'a Matrix<T>) -> Self {
        matrix.rows()
    }
}
