//! A matrix of stored weights, read in place at any alignment.

use core::ops::Range;

use super::parts::Shape;
use crate::kernels::vectorize;
use crate::math::slice::Slice;
use crate::spec::Precision;
use crate::{Element, Real, Rows};

/// Stores `scale` × `row` in `out`: as `f32`s, or as one `f32` step and `i8` multiples.
pub fn encode_row<T: Real>(row: &[T], scale: T, precision: Precision, out: &mut [u8]) {
    let values = row.iter().map(|&value| (value * scale).to_f32());
    if precision == Precision::Float {
        out.as_chunks_mut().0.iter_mut().zip(values).for_each(|(to, value)| *to = value.to_le_bytes());
    } else if let Some((stored_step, multiples)) = out.split_first_chunk_mut() {
        let step = values.clone().fold(0.0, |largest, value| Real::max(largest, value.abs())) / 127.0;
        *stored_step = step.to_le_bytes();
        // A row of zeros gives NaN here, which casts to 0.
        let rounded = values.map(|value| (value / step + 0.5f32.copysign(value)) as i8);
        multiples.iter_mut().zip(rounded).for_each(|(to, multiple)| *to = multiple as u8);
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Table<'a> {
    bytes: &'a [u8],
    shape: Shape,
}

impl<'a> Table<'a> {
    /// Reads a table at the start of `bytes`. If they run out, its last rows are missing.
    pub const fn new(bytes: &'a [u8], shape: Shape) -> Self {
        Self { bytes, shape }
    }

    #[inline(always)]
    fn is_quantized(self) -> bool {
        self.shape.precision == Precision::Quantized
    }

    pub fn count(self) -> usize {
        self.shape.rows
    }

    pub fn dimension(self) -> usize {
        self.shape.columns
    }

    pub fn slice(self, rows: Range<usize>) -> Self {
        let length = self.shape.row_bytes();
        let bytes = self.bytes.get(rows.start * length..rows.end * length).unwrap_or_default();
        Self { bytes, shape: Shape { rows: rows.len(), ..self.shape } }
    }

    /// Returns the rows of a table that is not quantized.
    pub fn floats(self) -> Rows<'a, [u8; 4]> {
        Rows::strided(self.bytes.as_chunks().0, self.shape.rows, self.shape.columns, self.shape.columns)
    }

    #[inline(always)]
    fn multiples(self) -> Rows<'a, i8> {
        let values = bytemuck::try_cast_slice(self.bytes.get(4..).unwrap_or_default()).unwrap_or_default();
        Rows::strided(values, self.shape.rows, self.shape.columns, self.shape.row_bytes())
    }

    /// Iterates over the rows of a quantized table: the step of each, and its multiples as bytes.
    #[inline(always)]
    fn quantized_rows<T: Real>(self) -> impl Iterator<Item = (T, &'a [u8])> {
        let rows = self.bytes.rows(self.shape.columns.saturating_add(4));
        rows.map_while(<[u8]>::split_first_chunk::<4>).map(|(step, multiples)| (step.value(), multiples))
    }

    /// Computes A·Bᵀ for this table B: `out[i * stride + j]` = `a[i]` · row j.
    #[inline(always)]
    pub fn products<T: Real>(self, a: Rows<T>, out: &mut [T], stride: usize) {
        self.unscaled_products(0, a, out, stride);
        self.scale(a.count(), out, stride);
    }

    /// Computes A·Bᵀ over columns `column..`, without the row steps that [`scale`](Self::scale) applies.
    #[inline(always)]
    pub fn unscaled_products<T: Real>(self, column: usize, a: Rows<T>, out: &mut [T], stride: usize) {
        let columns = column..self.shape.columns;
        if self.is_quantized() {
            T::products(a, self.multiples().columns(columns), out, stride);
        } else {
            T::products(a, self.floats().columns(columns), out, stride);
        }
    }

    /// Multiplies `count` rows of products, `stride` apart, by the steps of this table's rows.
    #[inline(always)]
    pub fn scale<T: Real>(self, count: usize, products: &mut [T], stride: usize) {
        for index in 0..if self.is_quantized() { count } else { 0 } {
            let row = products.tail_mut(index * stride).head_mut(self.shape.rows);
            row.iter_mut().zip(self.quantized_rows()).for_each(|(product, (step, _))| *product *= step);
        }
    }

    /// Copies the rows to `out`, `stride` apart.
    pub fn read<T: Real>(self, out: &mut [T], stride: usize) {
        let targets = out.chunks_mut(stride.max(1));
        vectorize(
            #[inline(always)]
            || {
                if self.is_quantized() {
                    for (to, (step, from)) in targets.zip(self.quantized_rows::<T>()).take(self.shape.rows) {
                        to.iter_mut()
                            .zip(from)
                            .for_each(|(to, from)| *to = step * from.cast_signed().value());
                    }
                } else {
                    for (to, from) in targets.zip(self.floats().iter()) {
                        to.iter_mut().zip(from).for_each(|(to, from)| *to = from.value());
                    }
                }
            },
        );
    }
}
