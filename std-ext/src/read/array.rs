//! An array of any shape, number type, byte order and memory order, and its frames.

use std::io::Read;

use super::limits;
use super::number::Number;
use crate::buffer::Buffer;
use crate::error::damaged;
use crate::schema::Orientation;
use crate::{FormatError, InputError, Matrix, Real, Result};

/// The bytes that are read at a time. They stay in a processor's second cache until they are checked.
const CHUNK: usize = 1 << 17;

/// What a header says of the bytes that follow it.
#[derive(Debug)]
pub(super) struct Array {
    pub shape: Vec<usize>,
    pub number: Number,
    pub big_endian: bool,
    /// Whether the first index varies fastest, as in Fortran and MATLAB.
    pub column_major: bool,
    pub orientation: Option<Orientation>,
}

impl Array {
    /// Refuses an array that is past a limit, or whose data is not `held` bytes long.
    fn check(&self, held: u64) -> Result<()> {
        let claimed = (product(&self.shape) as u64).saturating_mul(self.number.bytes() as u64);
        if claimed > held {
            return Err(FormatError::CutShort { claimed, held }.into());
        }
        if claimed < held {
            return Err(FormatError::Surplus { bytes: held - claimed }.into());
        }
        let (frames, dimension) = self.frames_and_dimension();
        limits::check_shape(frames, dimension)
    }

    /// The frames, each with its remaining axes flattened, the last fastest, from the `held` bytes of `source`.
    pub fn frames<T: Real>(&self, mut source: impl Read, held: u64) -> Result<Matrix<T>> {
        self.check(held)?;
        let (count, dimension) = self.frames_and_dimension();
        let mut stored = Buffer::zeros(count * dimension).ok_or(InputError::Memory)?;
        let is_native = self.number == Number::F32 && self.big_endian == cfg!(target_endian = "big");
        match stored.as_f32().filter(|_| is_native) {
            Some(floats) => self.read_in_place(&mut source, floats)?,
            None => self.read_and_decode(&mut source, &mut stored)?,
        }
        Ok(Matrix::checked_before(self.in_frame_order(stored)?, dimension))
    }

    fn read_in_place(&self, source: &mut dyn Read, floats: &mut [f32]) -> Result<()> {
        let step = CHUNK / size_of::<f32>();
        for (index, values) in floats.chunks_mut(step).enumerate() {
            source.read_exact(bytemuck::cast_slice_mut(values)).map_err(damaged)?;
            if !f32::dot(values, values).is_finite() {
                self.check_finite(values, index * step, |place| values[place].into())?;
            }
        }
        Ok(())
    }

    fn read_and_decode<T: Real>(&self, source: &mut dyn Read, stored: &mut [T]) -> Result<()> {
        let (step, mut greatest) = (CHUNK / self.number.bytes().max(size_of::<T>()), 0.0);
        let mut buffer = vec![0; step.min(stored.len()) * self.number.bytes()];
        for (index, values) in stored.chunks_mut(step).enumerate() {
            let data = &mut buffer[..values.len() * self.number.bytes()];
            source.read_exact(data).map_err(damaged)?;
            self.number.decode(data, self.big_endian, values);
            let square = if self.number.is_float() { T::dot(values, values) } else { T::one() };
            // Otherwise a value may have overflowed, or all may have underflowed.
            if !(square.is_finite() && square > T::zero()) {
                let mut exact = vec![0.0; values.len()];
                self.number.decode(data, self.big_endian, &mut exact);
                self.check_finite(values, index * step, |place| exact[place])?;
                greatest = peak(&exact).max(greatest);
            }
        }
        check_underflow(stored, greatest)
    }

    /// Refuses values that are not finite. They are the file's from the `start`th on, and were `exact` there.
    fn check_finite<T: Real>(&self, values: &[T], start: usize, exact: impl Fn(usize) -> f64) -> Result<()> {
        let Some(index) = values.iter().position(|value| !value.is_finite()) else { return Ok(()) };
        let ((row, column), value) = (self.place(start + index), exact(index));
        if value.is_finite() {
            return Err(FormatError::TooLarge { row, column, value }.into());
        }
        Err(FormatError::NotFinite { row, column, value }.into())
    }

    /// The row and column, from 1, of the `index`th number in the file.
    fn place(&self, index: usize) -> (usize, usize) {
        let width = match self.frames_and_dimension() {
            (count, _) if self.frames_last() => count,
            (_, dimension) => dimension,
        };
        let by_rows = self
            .shape
            .iter()
            .enumerate()
            .fold(0, |place, (axis, size)| place * size + index / self.stride(axis) % size);
        (by_rows / width + 1, by_rows % width + 1)
    }

    /// How many numbers in the file one step along an axis passes.
    fn stride(&self, axis: usize) -> usize {
        product(if self.column_major { &self.shape[..axis] } else { &self.shape[axis + 1..] })
    }

    fn frames_last(&self) -> bool {
        self.shape.len() > 1 && self.orientation == Some(Orientation::Columns)
    }

    fn frames_and_dimension(&self) -> (usize, usize) {
        match self.shape.as_slice() {
            [] | [_] => (1, product(&self.shape)),
            [rest @ .., frames] if self.frames_last() => (*frames, product(rest)),
            [frames, rest @ ..] => (*frames, product(rest)),
        }
    }

    fn in_frame_order<T: Real>(&self, stored: Buffer<T>) -> Result<Buffer<T>> {
        if self.shape.len() < 2 || !(self.column_major || self.frames_last()) {
            return Ok(stored);
        }
        let mut axes: Vec<usize> = (0..self.shape.len()).collect();
        axes.rotate_right(self.frames_last().into());
        // Where each value of a frame lies, counted from the frame's first.
        let offsets = axes[1..].iter().fold(vec![0], |offsets: Vec<usize>, &axis| {
            let (size, stride) = (self.shape[axis], self.stride(axis));
            offsets.iter().flat_map(|start| (0..size).map(move |index| start + index * stride)).collect()
        });
        let mut values = Buffer::zeros(stored.len()).ok_or(InputError::Memory)?;
        let (stored, stride) = (&*stored, self.stride(axes[0]));
        for (frame, row) in values.chunks_mut(offsets.len()).enumerate() {
            let frame = &stored[frame * stride..];
            row.iter_mut().zip(&offsets).for_each(|(value, &offset)| *value = frame[offset]);
        }
        Ok(values)
    }
}

/// The number of elements in a shape, or `usize::MAX` if there are more.
pub(super) fn product(shape: &[usize]) -> usize {
    shape.iter().fold(1, |all: usize, &size| all.saturating_mul(size))
}

/// The greatest magnitude.
pub(super) fn peak(values: &[f64]) -> f64 {
    values.iter().fold(0.0, |peak, value| value.abs().max(peak))
}

/// Refuses a set that `T` has flushed toward zero, given the greatest magnitude in the file.
pub(super) fn check_underflow<T: Real>(values: &[T], peak: f64) -> Result<()> {
    let is_lost = (T::from_f64(peak).to_f64() - peak).abs() > peak * T::epsilon().to_f64();
    if is_lost && values.iter().all(|value| value.abs().to_f64() < f32::MIN_POSITIVE.into()) {
        return Err(FormatError::TooSmall { peak }.into());
    }
    Ok(())
}
