//! An array of any shape, number type, byte order and memory order, and its frames.

use std::io::Read;

use super::archive::damaged;
use super::{Orientation, limits};
use crate::{Matrix, Real, Result};

/// The bytes that are read at a time. They stay in a processor's cache until they are decoded.
const CHUNK: usize = 1 << 16;

/// How one number is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Number {
    U8,
    I8,
    U16,
    I16,
    U32,
    I32,
    U64,
    I64,
    F16,
    F32,
    F64,
    /// The 80-bit float of x86, padded to 16 bytes.
    F80,
}

impl Number {
    fn bytes(self) -> usize {
        match self {
            Self::U8 | Self::I8 => 1,
            Self::U16 | Self::I16 | Self::F16 => 2,
            Self::U32 | Self::I32 | Self::F32 => 4,
            Self::U64 | Self::I64 | Self::F64 => 8,
            Self::F80 => 16,
        }
    }
}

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
        let (frames, dimension) = self.frames_and_dimension();
        let claimed = (frames as u64).saturating_mul(dimension as u64);
        let claimed = claimed.saturating_mul(self.number.bytes() as u64);
        if claimed > held {
            refuse!(
                "the header claims {claimed} bytes of data, but the file holds {held}: \
                 it is cut short or damaged; copy or save it again"
            );
        }
        if claimed < held {
            refuse!("{} bytes follow the array; save one array to a file", held - claimed);
        }
        limits::check_shape(frames, dimension)
    }

    /// The frames, each with its remaining axes flattened, the last fastest, from the `held` bytes of `source`.
    pub fn frames<T: Real>(&self, mut source: impl Read, held: u64) -> Result<Matrix<T>> {
        self.check(held)?;
        let (count, dimension) = self.frames_and_dimension();
        let (mut stored, mut peak) = (Vec::new(), 0.0);
        limits::reserve(&mut stored, count * dimension)?;
        let mut buffer = vec![0; CHUNK.min(held as usize)];
        while stored.len() < count * dimension {
            let start = stored.len();
            let chunk = &mut buffer[..CHUNK.min(held as usize - start * self.number.bytes())];
            source.read_exact(chunk).map_err(damaged)?;
            self.decode(chunk, &mut stored);
            if matches!(self.number, Number::F16 | Number::F32 | Number::F64 | Number::F80) {
                peak = self.inspect(chunk, &stored[start..], start)?.max(peak);
            }
        }
        check_underflow(&stored, peak)?;
        Ok(Matrix::new(self.in_frame_order(stored)?, dimension)?)
    }

    /// Refuses values that are not finite, from the `start`th in the file on. Where all may have
    /// underflowed, returns their greatest magnitude as stored.
    fn inspect<T: Real>(&self, chunk: &[u8], values: &[T], start: usize) -> Result<f64> {
        let square = T::dot(values, values);
        if square.is_finite() && square > T::zero() {
            return Ok(0.0);
        }
        let mut exact: Vec<f64> = Vec::new();
        self.decode(chunk, &mut exact);
        let Some(index) = values.iter().position(|value| !value.is_finite()) else {
            return Ok(peak(&exact));
        };
        let (row, column) = self.place(start + index);
        refuse!("row {}, column {}: {}", row + 1, column + 1, not_finite(exact[index]))
    }

    /// The row and column, from 0, of the `index`th number in the file.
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
        (by_rows / width, by_rows % width)
    }

    /// How many numbers in the file one step along an axis passes.
    fn stride(&self, axis: usize) -> usize {
        let faster = if self.column_major { &self.shape[..axis] } else { &self.shape[axis + 1..] };
        faster.iter().product()
    }

    fn frames_last(&self) -> bool {
        self.shape.len() > 1 && self.orientation == Some(Orientation::Columns)
    }

    fn frames_and_dimension(&self) -> (usize, usize) {
        let product = |sizes: &[usize]| sizes.iter().fold(1, |all: usize, &size| all.saturating_mul(size));
        match self.shape.as_slice() {
            [] | [_] => (1, product(&self.shape)),
            [rest @ .., frames] if self.frames_last() => (*frames, product(rest)),
            [frames, rest @ ..] => (*frames, product(rest)),
        }
    }

    /// Appends the numbers in `data`.
    fn decode<T: Real>(&self, data: &[u8], values: &mut Vec<T>) {
        macro_rules! extend {
            ($stored:ty, $convert:expr) => {{
                let items = data.as_chunks().0.iter().copied();
                if self.big_endian {
                    values.extend(items.map(<$stored>::from_be_bytes).map($convert));
                } else {
                    values.extend(items.map(<$stored>::from_le_bytes).map($convert));
                }
            }};
        }
        match self.number {
            Number::U8 => extend!(u8, |x| T::from_f32(x.into())),
            Number::I8 => extend!(i8, |x| T::from_f32(x.into())),
            Number::U16 => extend!(u16, |x| T::from_f32(x.into())),
            Number::I16 => extend!(i16, |x| T::from_f32(x.into())),
            Number::U32 => extend!(u32, |x| T::from_f64(x.into())),
            Number::I32 => extend!(i32, |x| T::from_f64(x.into())),
            Number::U64 => extend!(u64, |x| T::from_f64(x as f64)),
            Number::I64 => extend!(i64, |x| T::from_f64(x as f64)),
            Number::F16 => extend!(u16, |x| T::from_f32(half(x))),
            Number::F32 => extend!(f32, T::from_f32),
            Number::F64 => extend!(f64, T::from_f64),
            Number::F80 => extend!(u128, |x| T::from_f64(extended(x))),
        }
    }

    fn in_frame_order<T: Copy>(&self, stored: Vec<T>) -> Result<Vec<T>> {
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
        let mut values = Vec::new();
        limits::reserve(&mut values, stored.len())?;
        for frame in 0..self.shape[axes[0]] {
            let frame = &stored[frame * self.stride(axes[0])..];
            values.extend(offsets.iter().map(|&offset| frame[offset]));
        }
        Ok(values)
    }
}

/// The value of a 16-bit float: a sign, 5 bits of exponent and 10 of fraction.
#[inline]
fn half(bits: u16) -> f32 {
    let (sign, rest) = (u32::from(bits & 0x8000), u32::from(bits & 0x7fff));
    let subnormal = (rest as f32 / (1 << 24) as f32).to_bits();
    let bias = if rest < 0x7c00 { 127 - 15 } else { 255 - 31 };
    f32::from_bits(sign << 16 | if rest < 0x400 { subnormal } else { (rest << 13) + (bias << 23) })
}

/// The value of an x86 `long double`: a sign, 15 bits of exponent and a 64-bit significand.
fn extended(bits: u128) -> f64 {
    let exponent = (bits >> 64 & 0x7fff) as i32 - 16383;
    let sign = if bits >> 79 & 1 == 1 { -1.0 } else { 1.0 };
    let significand = bits as u64 as f64 / 2f64.powi(63);
    sign * significand * 2f64.powi(exponent / 2) * 2f64.powi(exponent - exponent / 2)
}

/// The greatest magnitude.
pub(super) fn peak(values: &[f64]) -> f64 {
    values.iter().fold(0.0, |peak, value| value.abs().max(peak))
}

/// Refuses a set that `T` has flushed toward zero, given the greatest magnitude in the file.
pub(super) fn check_underflow<T: Real>(values: &[T], peak: f64) -> Result<()> {
    let is_lost = (T::from_f64(peak).to_f64() - peak).abs() > peak * T::epsilon().to_f64();
    if is_lost && values.iter().all(|value| value.abs().to_f64() < f32::MIN_POSITIVE.into()) {
        refuse!("its largest value, {peak:e}, is too small for 32-bit floats; scale the data up");
    }
    Ok(())
}

/// Why `value` did not become a finite number, and the remedy.
pub(super) fn not_finite(value: f64) -> String {
    if value.is_finite() {
        format!("{value:e} is too large for 32-bit floats; scale the data down")
    } else {
        format!("{value} is not a finite number; replace it or remove its frame")
    }
}
