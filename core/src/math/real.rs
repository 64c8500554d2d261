//! The float trait that every algorithm is generic over.

use core::fmt::Debug;
use core::ops::{AddAssign, Div, DivAssign, MulAssign, Neg, Sub, SubAssign};

use num_traits::{Float, One, Zero};

use crate::Rows;
use crate::kernels::{Job, OneLane, portable, simd, single};

/// A floating-point type. `f32` and `f64` implement it, and other crates may.
///
/// Tolerances derive from [`epsilon`](Self::epsilon). The kernels have portable defaults, which `f32`
/// and `f64` replace with SIMD, and `f32` with integer arithmetic where there is no FPU.
pub trait Real:
    Copy
    + Debug
    + PartialOrd
    + Send
    + Sync
    + 'static
    + Zero
    + One
    + Neg<Output = Self>
    + Sub<Output = Self>
    + Div<Output = Self>
    + AddAssign
    + SubAssign
    + MulAssign
    + DivAssign
{
    /// Returns the gap between 1 and the next number.
    fn epsilon() -> Self;

    /// Rounds an `f64` to this type.
    fn from_f64(value: f64) -> Self;

    /// Rounds to an `f64`.
    fn to_f64(self) -> f64;

    /// Returns the square root.
    fn sqrt(self) -> Self;

    /// Returns the angle of the point (`x`, `self`), in radians.
    fn atan2(self, x: Self) -> Self;

    /// Rounds an `f32` to this type.
    #[inline]
    fn from_f32(value: f32) -> Self {
        Self::from_f64(value.into())
    }

    /// Rounds to an `f32`.
    #[inline]
    fn to_f32(self) -> f32 {
        self.to_f64() as f32
    }

    /// Rounds a count to this type.
    #[inline]
    fn from_usize(count: usize) -> Self {
        Self::from_f64(count as f64)
    }

    /// Returns whether this is neither NaN nor infinite.
    #[inline]
    fn is_finite(self) -> bool {
        self * Self::zero() == Self::zero()
    }

    /// Returns the absolute value.
    #[inline]
    fn abs(self) -> Self {
        self.max(-self)
    }

    /// Returns the greater of two numbers, or `self` if they do not compare.
    #[inline]
    fn max(self, other: Self) -> Self {
        if other > self { other } else { self }
    }

    /// Returns the lesser of two numbers, or `self` if they do not compare.
    #[inline]
    fn min(self, other: Self) -> Self {
        if other < self { other } else { self }
    }

    /// Computes the inner product, over the shorter of the two lengths.
    #[inline]
    fn dot<E: Element<Self>>(a: &[Self], b: &[E]) -> Self {
        portable::dot(a, b)
    }

    /// Computes all inner products of rows, A Bᵀ: `out[i * stride + j] = a[i] · b[j]`.
    ///
    /// A short `out` is filled in part.
    #[inline]
    fn products<E: Element<Self>>(a: Rows<Self>, b: Rows<E>, out: &mut [Self], stride: usize) {
        portable::products(a, b, out, stride);
    }

    /// Computes weighted sums of rows, W B: the row at `out[i * stride]` becomes Σⱼ `weights[i][j]` `b[j]`.
    ///
    /// A short `out` is filled in part.
    #[inline]
    fn combine(weights: Rows<Self>, b: Rows<Self>, out: &mut [Self], stride: usize) {
        portable::combine(weights, b, out, stride);
    }

    /// Runs one of this crate's loops on the widest vectors of this type.
    #[doc(hidden)]
    #[inline]
    fn with_lanes<J: Job<Self>>(job: J) -> J::Output {
        job.run(OneLane)
    }
}

/// A stored number that kernels read as a `T`: a `T` itself, or one of a model's weights.
pub trait Element<T>: Copy {
    /// Converts the stored number to a `T`.
    fn value(self) -> T;

    /// Returns the rows as `i8`s, if that is what they are.
    #[doc(hidden)]
    #[inline(always)]
    fn as_i8(_rows: Rows<'_, Self>) -> Option<Rows<'_, i8>> {
        None
    }
}

impl<T: Real> Element<T> for T {
    #[inline(always)]
    fn value(self) -> T {
        self
    }
}

impl<T: Real> Element<T> for i8 {
    #[inline(always)]
    fn value(self) -> T {
        T::from_f32(self.into())
    }

    #[inline(always)]
    fn as_i8(rows: Rows<'_, Self>) -> Option<Rows<'_, i8>> {
        Some(rows)
    }
}

/// A little-endian `f32` at any alignment.
impl<T: Real> Element<T> for [u8; 4] {
    #[inline(always)]
    fn value(self) -> T {
        T::from_f32(f32::from_le_bytes(self))
    }
}

macro_rules! hardware_float {
    ($float:ty, $kernels:ident, $sqrt:path) => {
        impl Real for $float {
            #[inline(always)]
            fn epsilon() -> Self {
                Self::EPSILON
            }
            #[inline(always)]
            fn from_f64(value: f64) -> Self {
                value as Self
            }
            #[inline(always)]
            fn to_f64(self) -> f64 {
                self as f64
            }
            #[inline(always)]
            fn from_f32(value: f32) -> Self {
                value as Self
            }
            #[inline(always)]
            fn to_f32(self) -> f32 {
                self as f32
            }
            #[inline(always)]
            fn from_usize(count: usize) -> Self {
                count as Self
            }
            #[inline(always)]
            fn sqrt(self) -> Self {
                $sqrt(self)
            }
            #[inline]
            fn atan2(self, x: Self) -> Self {
                Float::atan2(self, x)
            }
            #[inline(always)]
            fn abs(self) -> Self {
                Float::abs(self)
            }
            #[inline]
            fn dot<E: Element<Self>>(a: &[Self], b: &[E]) -> Self {
                $kernels::dot(a, b)
            }
            #[inline]
            fn products<E: Element<Self>>(a: Rows<Self>, b: Rows<E>, out: &mut [Self], stride: usize) {
                $kernels::products(a, b, out, stride);
            }
            #[inline]
            fn combine(weights: Rows<Self>, b: Rows<Self>, out: &mut [Self], stride: usize) {
                $kernels::combine(weights, b, out, stride);
            }
            #[inline]
            fn with_lanes<J: Job<Self>>(job: J) -> J::Output {
                simd::with_lanes(job)
            }
        }
    };
}

// Without `std`, Rust cannot reach a Cortex-M's square root instruction, and libm's root leaves the FPU idle.
#[cfg(all(target_os = "none", target_abi = "eabihf"))]
hardware_float!(f32, single, super::roots::square_root);
#[cfg(not(all(target_os = "none", target_abi = "eabihf")))]
hardware_float!(f32, single, Float::sqrt);
hardware_float!(f64, simd, Float::sqrt);
