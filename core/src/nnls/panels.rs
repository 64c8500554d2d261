//! Small matrices laid out so that their row operations are whole vector instructions.
//!
//! A matrix is cut into panels of `W` columns, each stored row after row. Vectors are padded with zeros to
//! a multiple of `W`. With `W` = 1 nothing is padded, and the same loops suit a processor without vectors.

use core::ops::{Deref, DerefMut};

use crate::{Real, Result, Rows, Scratch};

/// The width of a panel where memory is plentiful.
pub(crate) const WIDE: usize =
    if cfg!(any(target_arch = "x86_64", target_arch = "aarch64")) { 16 } else { 1 };

/// `count` rounded up to whole panels.
pub(crate) const fn padded(count: usize, width: usize) -> usize {
    count.div_ceil(width).saturating_mul(width)
}

/// A matrix of `height` rows.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Panels<B> {
    blocks: B,
    height: usize,
}

pub(crate) type PanelsRef<'a, T, const W: usize> = Panels<&'a [[T; W]]>;
pub(crate) type PanelsMut<'a, T, const W: usize> = Panels<&'a mut [[T; W]]>;

impl<'a, T, const W: usize> PanelsRef<'a, T, W> {
    pub fn over(values: &'a [T], height: usize) -> Self {
        Self { blocks: values.as_chunks().0, height }
    }
}

impl<'a, T, const W: usize> PanelsMut<'a, T, W> {
    #[inline]
    pub fn over_mut(values: &'a mut [T], height: usize) -> Self {
        Self { blocks: values.as_chunks_mut().0, height }
    }

    #[inline]
    pub fn take(height: usize, columns: usize, scratch: &mut Scratch<'a, T>) -> Result<Self> {
        Ok(Self::over_mut(scratch.reals(height * padded(columns, W))?, height))
    }
}

impl<T: Real, const W: usize, B: Deref<Target = [[T; W]]>> Panels<B> {
    #[inline(always)]
    pub fn view(&self) -> PanelsRef<'_, T, W> {
        Panels { blocks: &self.blocks, height: self.height }
    }

    #[inline(always)]
    pub fn height(&self) -> usize {
        self.height
    }

    #[inline(always)]
    pub fn at(&self, row: usize, column: usize) -> T {
        self.blocks[column / W * self.height + row][column % W]
    }

    #[inline(always)]
    pub fn trace(&self) -> T {
        (0..self.height).fold(T::zero(), |sum, index| sum + self.at(index, index))
    }

    #[inline(always)]
    pub fn copy_row(&self, row: usize, out: &mut [T]) {
        for (panel, out) in out.as_chunks_mut().0.iter_mut().enumerate() {
            *out = self.blocks[panel * self.height + row];
        }
    }

    /// `out` += Σᵢ `factors[i]` × row i, over the leading rows.
    #[inline(always)]
    pub fn add_rows(&self, factors: &[T], out: &mut [T]) {
        for (panel, out) in out.as_chunks_mut().0.iter_mut().enumerate() {
            let rows = self.blocks[panel * self.height..].iter().zip(factors);
            *out = rows.fold(*out, |sum, (row, &factor)| add_scaled(sum, factor, *row));
        }
    }

    /// `out` = Σ `factors[i]` × row i, over the `chosen` rows.
    #[inline(always)]
    pub fn sum_rows(&self, chosen: &[u32], factors: &[T], out: &mut [T]) {
        for (panel, out) in out.as_chunks_mut().0.iter_mut().enumerate() {
            let rows = &self.blocks[panel * self.height..];
            let mut sum = [T::zero(); W];
            for &row in chosen {
                sum = add_scaled(sum, factors[row as usize], rows[row as usize]);
            }
            *out = sum;
        }
    }
}

impl<T: Real, const W: usize, B: DerefMut<Target = [[T; W]]>> Panels<B> {
    #[inline(always)]
    pub fn set(&mut self, row: usize, column: usize, value: T) {
        self.blocks[column / W * self.height + row][column % W] = value;
    }

    #[inline(always)]
    pub fn set_row(&mut self, row: usize, values: &[T]) {
        for (panel, values) in values.as_chunks().0.iter().enumerate() {
            self.blocks[panel * self.height + row] = *values;
        }
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.blocks.fill([T::zero(); W]);
    }

    /// Sets the first `columns` columns to `entry(row, column)`, and the padding to zero.
    #[inline(always)]
    pub fn fill(&mut self, columns: usize, entry: impl Fn(usize, usize) -> T) {
        self.clear();
        for (panel, first) in (0..columns).step_by(W).enumerate() {
            for (row, block) in self.blocks[panel * self.height..][..self.height].iter_mut().enumerate() {
                for (value, column) in block.iter_mut().zip(first..columns) {
                    *value = entry(row, column);
                }
            }
        }
    }

    /// Sets the matrix to the inner products of `rows`, working out only one of each mirrored pair.
    pub fn gram_of(&mut self, rows: Rows<T>) {
        const BAND: usize = 4;
        let count = self.height;
        self.clear();
        for (panel, first) in (0..count).step_by(W).enumerate() {
            for top in (first..count).step_by(BAND) {
                let out = self.blocks[panel * count + top..].as_flattened_mut();
                T::products(
                    rows.slice(top..top + BAND),
                    rows.slice(first..(first + W).min(top + BAND)),
                    out,
                    W,
                );
            }
        }
        for row in 0..count {
            (0..row).for_each(|column| self.set(column, row, self.at(row, column)));
        }
    }

    /// Sets the matrix to `scale` times the square of `matrix`.
    #[inline(always)]
    pub fn square_of(&mut self, matrix: PanelsRef<T, W>, scale: T) {
        let size = self.height;
        for panel in 0..size.div_ceil(W) {
            let terms = &matrix.blocks[panel * size..][..size];
            for (row, out) in self.blocks[panel * size..][..size].iter_mut().enumerate() {
                let mut sum = [T::zero(); W];
                for (column, &term) in terms.iter().enumerate() {
                    sum = add_scaled(sum, matrix.at(row, column), term);
                }
                *out = add_scaled([T::zero(); W], scale, sum);
            }
        }
    }

    /// Row i += `factors[i]` × `values`, over the leading rows.
    #[inline(always)]
    pub fn add_outer(&mut self, factors: &[T], values: &[T]) {
        for (panel, &values) in values.as_chunks().0.iter().enumerate() {
            for (row, &factor) in self.blocks[panel * self.height..].iter_mut().zip(factors) {
                *row = add_scaled(*row, factor, values);
            }
        }
    }
}

#[inline(always)]
fn add_scaled<T: Real, const W: usize>(mut sum: [T; W], factor: T, values: [T; W]) -> [T; W] {
    for lane in 0..W {
        sum[lane] += factor * values[lane];
    }
    sum
}

/// Replaces each value of a padded vector by `change(value, other)`.
#[inline(always)]
pub(crate) fn zip_with<T: Real, const W: usize>(vector: &mut [T], other: &[T], change: impl Fn(T, T) -> T) {
    for (block, &other) in vector.as_chunks_mut::<W>().0.iter_mut().zip(other.as_chunks::<W>().0) {
        let mut changed = *block;
        for lane in 0..W {
            changed[lane] = change(changed[lane], other[lane]);
        }
        *block = changed;
    }
}

/// Replaces each value of a padded vector by `change(value, index)`.
#[inline(always)]
pub(crate) fn map<T: Real, const W: usize>(vector: &mut [T], change: impl Fn(T, u32) -> T) {
    for (panel, block) in vector.as_chunks_mut::<W>().0.iter_mut().enumerate() {
        let mut changed = *block;
        for (lane, value) in changed.iter_mut().enumerate() {
            *value = change(*value, (panel * W + lane) as u32);
        }
        *block = changed;
    }
}
