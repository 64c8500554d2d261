//! Small matrices laid out so that their row operations are whole vector instructions.
//!
//! A matrix is cut into panels one vector wide, each stored row after row. Rows are padded with zeros to
//! whole vectors. With one lane nothing is padded, and the same loops suit a processor without vectors.

use core::ops::{Deref, DerefMut};

use crate::kernels::Lanes;
use crate::math::slice::Slice;
use crate::{Real, Result, Rows, Scratch};

/// Rounds `count` up to whole vectors, whose `width` is a power of two.
pub(crate) const fn padded(count: usize, width: usize) -> usize {
    count.saturating_add(width - 1) & !(width - 1)
}

/// A matrix of `height` rows.
#[derive(Clone, Copy)]
pub(crate) struct Panels<Values, L> {
    pub lanes: L,
    values: Values,
    height: usize,
}

pub(crate) type PanelsRef<'a, T, L> = Panels<&'a [T], L>;
pub(crate) type PanelsMut<'a, T, L> = Panels<&'a mut [T], L>;

impl<'a, T: Real, L: Lanes<T>> PanelsMut<'a, T, L> {
    #[inline]
    pub fn take(lanes: L, height: usize, columns: usize, scratch: &mut Scratch<'a, T>) -> Result<Self> {
        Ok(Self::over(lanes, scratch.reals(height * padded(columns, L::WIDTH))?, height))
    }
}

impl<T: Real, L: Lanes<T>, Values: Deref<Target = [T]>> Panels<Values, L> {
    #[inline(always)]
    pub fn over(lanes: L, values: Values, height: usize) -> Self {
        Self { lanes, values, height }
    }

    #[inline(always)]
    pub fn view(&self) -> PanelsRef<'_, T, L> {
        Panels::over(self.lanes, &*self.values, self.height)
    }

    #[inline(always)]
    pub fn height(&self) -> usize {
        self.height
    }

    /// The length of a row with its padding.
    #[inline(always)]
    pub fn row_length(&self) -> usize {
        self.values.len() / self.height.max(1)
    }

    #[inline(always)]
    fn place(&self, row: usize, column: usize) -> usize {
        (column / L::WIDTH * self.height + row) * L::WIDTH + column % L::WIDTH
    }

    #[inline(always)]
    pub fn panel(&self, index: usize) -> &[L::Vector] {
        L::vectors(&self.values).tail(index * self.height)
    }

    #[inline(always)]
    pub fn at(&self, row: usize, column: usize) -> T {
        self.values.at(self.place(row, column))
    }

    #[inline(always)]
    pub fn copy_row(&self, row: usize, out: &mut [T]) {
        for (panel, out) in L::vectors_mut(out).iter_mut().enumerate() {
            *out = L::vectors(&self.values).at_or(panel * self.height + row, *out);
        }
    }

    /// Copies a column, over the leading rows.
    #[inline(always)]
    pub fn copy_column(&self, column: usize, out: &mut [T]) {
        let rows = self.values.tail(column / L::WIDTH * self.height * L::WIDTH).rows(L::WIDTH);
        out.iter_mut().zip(rows).for_each(|(out, row)| *out = row.at(column % L::WIDTH));
    }

    /// `out` = Σᵢ `factors[i]` × row i over the leading rows, plus `start` of the place of each of its
    /// vectors and what was there.
    #[inline(always)]
    pub fn mix(&self, factors: &[T], out: &mut [T], start: impl Fn(usize, L::Vector) -> L::Vector) {
        let lanes = self.lanes;
        for (panel, out) in L::vectors_mut(out).iter_mut().enumerate() {
            let mut sum = start(panel, *out);
            for (&row, &factor) in self.panel(panel).iter().zip(factors) {
                sum = lanes.mul_add(lanes.splat(factor), row, sum);
            }
            *out = sum;
        }
    }

    /// `out` = Σᵢ `factors[i]` × row i, over the leading rows.
    #[inline(always)]
    pub fn sum_rows(&self, factors: &[T], out: &mut [T]) {
        let zero = self.lanes.zero();
        self.mix(factors, out, |_, _| zero);
    }

    /// `out` = Σᵢ `factors[i]` × row i, over the `chosen` rows.
    #[inline(always)]
    pub fn sum_chosen(&self, chosen: &[u32], factors: &[T], out: &mut [T]) {
        let lanes = self.lanes;
        for (panel, out) in L::vectors_mut(out).iter_mut().enumerate() {
            let (rows, mut sum) = (self.panel(panel), lanes.zero());
            for &row in chosen {
                let (factor, row) = (factors.at(row as usize), rows.at_or(row as usize, lanes.zero()));
                sum = lanes.mul_add(lanes.splat(factor), row, sum);
            }
            *out = sum;
        }
    }
}

impl<T: Real, L: Lanes<T>, Values: DerefMut<Target = [T]>> Panels<Values, L> {
    #[inline(always)]
    pub fn set(&mut self, row: usize, column: usize, value: T) {
        let place = self.place(row, column);
        self.values.put(place, value);
    }

    #[inline(always)]
    pub fn set_row(&mut self, row: usize, values: &[T]) {
        for (panel, &values) in L::vectors(values).iter().enumerate() {
            L::vectors_mut(&mut self.values).put(panel * self.height + row, values);
        }
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.values.fill(T::zero());
    }

    /// Copies a matrix of the same shape.
    #[inline(always)]
    pub fn copy_from(&mut self, other: PanelsRef<T, L>) {
        self.values.copy_from(other.values);
    }

    /// Copies `rows` and pads them, unless a value is not finite.
    pub fn load(&mut self, rows: Rows<T>) -> Result<()> {
        let lanes = self.lanes;
        let square = lanes.vectorize(
            #[inline(always)]
            || {
                for (row, values) in rows.iter().enumerate() {
                    for (panel, values) in values.chunks(L::WIDTH).enumerate() {
                        L::vectors_mut(&mut self.values)
                            .put(panel * self.height + row, lanes.load_part(values));
                    }
                }
                lanes.dot(&self.values, &self.values)
            },
        );
        if !square.is_finite() {
            rows.check()?;
        }
        Ok(())
    }

    /// Sets the matrix to the transpose of `other`, leaving the padding.
    #[inline(always)]
    pub fn transpose_of(&mut self, other: PanelsRef<T, L>) {
        let mut column = 0;
        for panel in self.values.rows_mut(self.height * L::WIDTH) {
            let width = L::WIDTH.min(other.height - column);
            for (row, values) in panel.rows_mut(L::WIDTH).enumerate() {
                let from = other.values.tail(other.place(column, row)).iter().step_by(L::WIDTH);
                values.head_mut(width).iter_mut().zip(from).for_each(|(value, &from)| *value = from);
            }
            column += width;
        }
    }

    /// Sets the matrix to the inner products of `rows`, working out only one of each mirrored pair.
    pub fn gram_of(&mut self, rows: Rows<T>) {
        const BAND: usize = 4;
        self.clear();
        for first in (0..self.height).step_by(L::WIDTH) {
            for top in (first..self.height).step_by(BAND) {
                let (columns, place) = (first..(first + L::WIDTH).min(top + BAND), self.place(top, first));
                T::products(
                    rows.slice(top..top + BAND),
                    rows.slice(columns),
                    self.values.tail_mut(place),
                    L::WIDTH,
                );
            }
        }
        for row in 0..self.height {
            (0..row).for_each(|column| self.set(column, row, self.at(row, column)));
        }
    }

    /// Row i += `factors[i]` × `values`, over the leading rows.
    #[inline(always)]
    pub fn add_outer(&mut self, factors: &[T], values: &[T]) {
        let lanes = self.lanes;
        for (panel, &values) in L::vectors(values).iter().enumerate() {
            let rows = L::vectors_mut(&mut self.values).tail_mut(panel * self.height);
            for (row, &factor) in rows.iter_mut().zip(factors) {
                *row = lanes.mul_add(lanes.splat(factor), values, *row);
            }
        }
    }
}

/// Operations on rows that are padded to whole vectors.
pub(crate) trait Padded<T: Real>: Lanes<T> {
    #[inline(always)]
    fn scale(self, row: &mut [T], factor: T) {
        for vector in Self::vectors_mut(row) {
            *vector = self.mul_add(self.splat(factor), *vector, self.zero());
        }
    }

    /// `row` = `factor` × `other`.
    #[inline(always)]
    fn set_scaled(self, row: &mut [T], factor: T, other: &[T]) {
        for (vector, &other) in Self::vectors_mut(row).iter_mut().zip(Self::vectors(other)) {
            *vector = self.mul_add(self.splat(factor), other, self.zero());
        }
    }

    /// `row` += `a` × `b`, value by value.
    #[inline(always)]
    fn add_products(self, row: &mut [T], a: &[T], b: &[T]) {
        for (vector, (&a, &b)) in
            Self::vectors_mut(row).iter_mut().zip(Self::vectors(a).iter().zip(Self::vectors(b)))
        {
            *vector = self.mul_add(a, b, *vector);
        }
    }

    /// `row` += `factor` × `other`.
    #[inline(always)]
    fn add(self, row: &mut [T], factor: T, other: &[T]) {
        for (vector, &other) in Self::vectors_mut(row).iter_mut().zip(Self::vectors(other)) {
            *vector = self.mul_add(self.splat(factor), other, *vector);
        }
    }

    #[inline(always)]
    fn dot(self, a: &[T], b: &[T]) -> T {
        let mut sum = self.zero();
        for (&a, &b) in Self::vectors(a).iter().zip(Self::vectors(b)) {
            sum = self.mul_add(a, b, sum);
        }
        self.total(sum)
    }
}

impl<T: Real, L: Lanes<T>> Padded<T> for L {}
