//! The types of number that arrays store, and their decoding.

use half::f16;
use half::slice::{HalfBitsSliceExt, HalfFloatSliceExt};

use crate::Real;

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
    pub fn bytes(self) -> usize {
        match self {
            Self::U8 | Self::I8 => 1,
            Self::U16 | Self::I16 | Self::F16 => 2,
            Self::U32 | Self::I32 | Self::F32 => 4,
            Self::U64 | Self::I64 | Self::F64 => 8,
            Self::F80 => 16,
        }
    }

    pub fn is_float(self) -> bool {
        matches!(self, Self::F16 | Self::F32 | Self::F64 | Self::F80)
    }

    /// Fills `values` with the numbers in `data`.
    pub fn decode<T: Real>(self, data: &[u8], big_endian: bool, values: &mut [T]) {
        macro_rules! fill {
            ($values:expr, $data:expr, $stored:ty, $convert:expr) => {{
                let pairs = $values.iter_mut().zip($data.as_chunks().0);
                if big_endian {
                    pairs.for_each(|(value, &bytes)| *value = $convert(<$stored>::from_be_bytes(bytes)));
                } else {
                    pairs.for_each(|(value, &bytes)| *value = $convert(<$stored>::from_le_bytes(bytes)));
                }
            }};
        }
        match self {
            Self::U8 => fill!(values, data, u8, |x| T::from_f32(f32::from(x))),
            Self::I8 => fill!(values, data, i8, |x| T::from_f32(f32::from(x))),
            Self::U16 => fill!(values, data, u16, |x| T::from_f32(f32::from(x))),
            Self::I16 => fill!(values, data, i16, |x| T::from_f32(f32::from(x))),
            Self::U32 => fill!(values, data, u32, |x| T::from_f64(f64::from(x))),
            Self::I32 => fill!(values, data, i32, |x| T::from_f64(f64::from(x))),
            Self::U64 => fill!(values, data, u64, |x| T::from_f64(x as f64)),
            Self::I64 => fill!(values, data, i64, |x| T::from_f64(x as f64)),
            Self::F32 => fill!(values, data, f32, T::from_f32),
            Self::F64 => fill!(values, data, f64, T::from_f64),
            Self::F80 => fill!(values, data, u128, |x| T::from_f64(extended(x))),
            Self::F16 => {
                // Only whole slices are converted with the processor's own instruction.
                let (mut bits, mut singles) = ([0; 512], [0.0; 512]);
                for (values, data) in values.chunks_mut(bits.len()).zip(data.chunks(size_of_val(&bits))) {
                    fill!(bits, data, u16, std::convert::identity);
                    bits.reinterpret_cast::<f16>().convert_to_f32_slice(&mut singles);
                    values.iter_mut().zip(&singles).for_each(|(value, &single)| *value = T::from_f32(single));
                }
            }
        }
    }
}

/// The value of an x86 `long double`: a sign, 15 bits of exponent and a 64-bit significand.
fn extended(bits: u128) -> f64 {
    let exponent = (bits >> 64 & 0x7fff) as i32 - 16383;
    let sign = if bits >> 79 & 1 == 1 { -1.0 } else { 1.0 };
    let significand = bits as u64 as f64 / 2f64.powi(63);
    sign * significand * 2f64.powi(exponent / 2) * 2f64.powi(exponent - exponent / 2)
}
