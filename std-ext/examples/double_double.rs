//! A third float type: the `qd` crate's double-double, which carries about 31 digits.
//!
//! Implementing [`Real`] takes the arithmetic operators and five functions. Every algorithm of the core then
//! runs in the new type, with tolerances from its epsilon, and [`Suite::run`] tests that they do.
//!
//! ```text
//! cargo run --example double_double
//! ```

use std::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Sub, SubAssign};
use std::process::ExitCode;

use conekit::Real;
use conekit::validate::Suite;
use num_traits::{One, Zero};
use qd::Quad;

/// Rust needs the trait or the type to be ours, hence the wrapper.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
struct DoubleDouble(Quad);

impl Real for DoubleDouble {
    fn epsilon() -> Self {
        Self(Quad::EPSILON)
    }

    fn from_f64(value: f64) -> Self {
        Self(value.into())
    }

    fn to_f64(self) -> f64 {
        self.0.0
    }

    fn sqrt(self) -> Self {
        Self(self.0.sqrt())
    }

    /// `qd` has no trigonometry. Turned back by the `f64` angle, a point has an angle equal to its slope.
    fn atan2(self, x: Self) -> Self {
        let rough = Self::from_f64(self.to_f64().atan2(x.to_f64()));
        let (mut sine, mut cosine, mut term) = (Self::zero(), Self::zero(), Self::one());
        for power in (0..50).step_by(2) {
            cosine += term;
            term *= rough / Self::from_usize(power + 1);
            sine += term;
            term *= -rough / Self::from_usize(power + 2);
        }
        let length = x * cosine + self * sine;
        if length.is_zero() { rough } else { rough + (self * cosine - x * sine) / length }
    }
}

macro_rules! operator {
    ($binary:ident::$apply:ident, $assign:ident::$update:ident, $function:path) => {
        impl $binary for DoubleDouble {
            type Output = Self;
            fn $apply(self, other: Self) -> Self {
                Self($function(self.0, other.0))
            }
        }
        impl $assign for DoubleDouble {
            fn $update(&mut self, other: Self) {
                self.0 = $function(self.0, other.0);
            }
        }
    };
}

// `Quad`'s own + and - are quicker, but lose relative accuracy when they cancel.
operator!(Add::add, AddAssign::add_assign, Quad::add_accurate);
operator!(Sub::sub, SubAssign::sub_assign, Quad::sub_accurate);
operator!(Mul::mul, MulAssign::mul_assign, Quad::mul);
operator!(Div::div, DivAssign::div_assign, Quad::div);

impl Neg for DoubleDouble {
    type Output = Self;
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl Zero for DoubleDouble {
    fn zero() -> Self {
        Self(Quad::ZERO)
    }
    fn is_zero(&self) -> bool {
        self.0 == Quad::ZERO
    }
}

impl One for DoubleDouble {
    fn one() -> Self {
        Self(Quad::ONE)
    }
}

fn main() -> ExitCode {
    let mut status = ExitCode::SUCCESS;
    for outcome in (Suite { cases: 300, seed: 0 }).run::<DoubleDouble>() {
        println!("{:44} {:.1e}", outcome.property, outcome.worst.map_or(f64::NAN, |worst| worst.error));
        if let Some(failure) = outcome.failure {
            println!("FAILED {failure}");
            status = ExitCode::FAILURE;
        }
    }
    status
}

#[test]
fn double_double_has_the_properties_of_the_core() {
    assert_eq!(main(), ExitCode::SUCCESS);
}

#[test]
fn half_a_right_angle_is_right_to_thirty_digits() {
    let quarter = DoubleDouble::one().atan2(DoubleDouble::one());
    assert!((quarter * DoubleDouble::from_f64(4.0) - DoubleDouble(Quad::PI)).abs().to_f64() < 1e-30);
}
