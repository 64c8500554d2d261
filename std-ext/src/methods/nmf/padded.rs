//! A matrix laid out for the kernels.

use conekit_core::kernels::vectorize;

use crate::workspace::{line_length, line_start};
use crate::{Real, Rows};

/// A matrix whose long rows start an odd number of cache lines apart, so that no load straddles two lines
/// and rows do not evict one another.
pub(super) struct Padded<T> {
    values: Vec<T>,
    start: usize,
    count: usize,
    dimension: usize,
    stride: usize,
}

impl<T: Real> Padded<T> {
    pub fn zeros(count: usize, dimension: usize) -> Self {
        let line = line_length::<T>();
        let stride = if dimension < line { dimension.max(1) } else { (dimension.div_ceil(line) | 1) * line };
        let mut values = vec![T::zero(); count * stride + line];
        let start = line_start(&values);
        values.truncate(start + count * stride);
        Self { values, start, count, dimension, stride }
    }

    pub fn rows(&self) -> Rows<'_, T> {
        Rows::strided(&self.values[self.start..], self.count, self.dimension, self.stride)
    }

    pub fn rows_mut(&mut self) -> impl Iterator<Item = &mut [T]> {
        self.values[self.start..].chunks_exact_mut(self.stride).map(|row| &mut row[..self.dimension])
    }

    /// All values, and the distance between rows.
    pub fn strided_mut(&mut self) -> (&mut [T], usize) {
        (&mut self.values[self.start..], self.stride)
    }

    /// Overwrites the columns from `first` on.
    pub fn set_block(&mut self, first: usize, block: Rows<T>) {
        for (row, values) in self.rows_mut().zip(block.iter()) {
            row[first..][..values.len()].copy_from_slice(values);
        }
    }

    pub fn set_row(&mut self, index: usize, row: &[T]) {
        self.values[self.start + index * self.stride..][..row.len()].copy_from_slice(row);
    }

    /// Takes the values of a matrix of the same shape.
    pub fn copy_from(&mut self, other: &Self) {
        self.values[self.start..].copy_from_slice(&other.values[other.start..]);
    }

    /// Calls `change` on each value and its counterpart in a matrix of the same shape.
    pub fn zip_with(&mut self, other: &mut Self, change: impl Fn(&mut T, &mut T)) {
        let pairs = self.values[self.start..].iter_mut().zip(&mut other.values[other.start..]);
        vectorize(
            #[inline(always)]
            move || pairs.for_each(|(value, other)| change(value, other)),
        );
    }
}

impl<T: Real> Clone for Padded<T> {
    fn clone(&self) -> Self {
        let mut copy = Self::zeros(self.count, self.dimension);
        copy.copy_from(self);
        copy
    }
}
