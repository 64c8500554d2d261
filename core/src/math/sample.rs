//! The numbers that a sensor gives.

use crate::Real;

/// A number that a frame may be made of: a float, or a sensor's integer.
pub trait Sample<T>: Copy {
    /// Converts the number to a float of the same value.
    fn to_real(self) -> T;

    /// Converts a sample of sound to a level from −1 to 1. An integer's whole range is full scale.
    fn to_level(self) -> f32;
}

impl<T: Real> Sample<T> for T {
    #[inline(always)]
    fn to_real(self) -> T {
        self
    }

    #[inline(always)]
    fn to_level(self) -> f32 {
        self.to_f32()
    }
}

impl Sample<f32> for f64 {
    #[inline(always)]
    fn to_real(self) -> f32 {
        self as f32
    }

    #[inline(always)]
    fn to_level(self) -> f32 {
        self as f32
    }
}

/// The bytes of an `f32`, in the processor's order.
impl<T: Real> Sample<T> for [u8; 4] {
    #[inline(always)]
    fn to_real(self) -> T {
        T::from_f32(f32::from_ne_bytes(self))
    }

    #[inline(always)]
    fn to_level(self) -> f32 {
        f32::from_ne_bytes(self)
    }
}

macro_rules! integer_samples {
    ($($integer:ty => $convert:ident),*) => {$(
        impl<T: Real> Sample<T> for $integer {
            #[inline(always)]
            fn to_real(self) -> T {
                T::$convert(self.into())
            }

            #[inline(always)]
            fn to_level(self) -> f32 {
                const HALF_RANGE: f32 = (1u64 << (<$integer>::BITS - 1)) as f32;
                let level = self as f32 * (1.0 / HALF_RANGE);
                if <$integer>::MIN == 0 { level - 1.0 } else { level }
            }
        }
    )*};
}

integer_samples!(u8 => from_f32, i8 => from_f32, u16 => from_f32, i16 => from_f32, i32 => from_f64);
