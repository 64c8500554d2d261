//! Quick roots and logarithms of an `f32`, with the same bits on every processor.
//!
//! On a Cortex-M, libm's square root runs in software and its cube root in `f64`. The roots here divide the
//! exponent for a first guess at the reciprocal root, and correct it by a minimax polynomial in its error.

use core::f32::consts::{FRAC_1_SQRT_2, LN_2};

/// What [`scaled_square_root`] multiplies the root by.
pub(crate) const ROOT_SCALE: f32 = 1.507_947_4;

/// Returns [`ROOT_SCALE`] × √`x` for `x` ≥ 0, to 20 millionths.
#[inline(always)]
pub(crate) fn scaled_square_root(x: f32) -> f32 {
    let guess = f32::from_bits(0x5f20_0000_u32.wrapping_sub(x.to_bits() / 2));
    let (root, error) = (x * guess, x * guess * guess);
    root * (3.170_240_6 + error * (error - 2.655_387_6))
}

/// Returns √`x` to within one in its last place, and exactly if that is an `f32`.
#[cfg(any(all(target_os = "none", target_abi = "eabihf"), test))]
#[inline(never)]
pub(crate) fn square_root(x: f32) -> f32 {
    let bits = x.to_bits();
    if (f32::MIN_POSITIVE.to_bits()..f32::INFINITY.to_bits()).contains(&bits) {
        let root = scaled_square_root(x) * (1.0 / ROOT_SCALE);
        0.5 * (root + x / root)
    } else if (1..f32::MIN_POSITIVE.to_bits()).contains(&bits) {
        // The first guess needs an exponent, which a subnormal number lacks.
        square_root(x * (4096.0 * 4096.0)) / 4096.0
    } else if x < 0.0 {
        f32::NAN
    } else {
        x
    }
}

/// Returns ∛`x` for `x` ≥ 0, to five millionths.
#[inline(always)]
pub fn cube_root(x: f32) -> f32 {
    let guess = f32::from_bits(0x548e_4000_u32.wrapping_sub(x.to_bits() / 3));
    let (root, error) = (x * guess * guess, x * guess * guess * guess);
    root * (3.362_242_5 + error * (error * (4.768_379 - error * 1.586_738_8) - 5.551_516))
}

/// Returns the natural logarithm of a normal `x` > 0, to within 0.0001.
#[inline(always)]
pub(crate) fn logarithm(x: f32) -> f32 {
    // With x = 2ᵉ m and m between √½ and √2, ln m = 2 atanh((m − 1) / (m + 1)) needs two terms.
    let exponent = x.to_bits().wrapping_sub(FRAC_1_SQRT_2.to_bits()) as i32 >> 23;
    let mantissa = f32::from_bits(x.to_bits().wrapping_sub((exponent << 23) as u32));
    let ratio = (mantissa - 1.0) / (mantissa + 1.0);
    exponent as f32 * LN_2 + ratio * (2.0 + 2.0 / 3.0 * ratio * ratio)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_full_square_root_is_right_to_its_last_place() {
        for x in (0..=f32::INFINITY.to_bits())
            .step_by(1 << 13)
            .flat_map(|bits| [bits, bits / 3])
            .map(f32::from_bits)
        {
            assert!(square_root(x).to_bits().abs_diff(libm::sqrtf(x).to_bits()) <= 1, "{x}");
        }
        assert!((0..4096).map(|whole| whole as f32).all(|root| square_root(root * root) == root));
        assert!(square_root(-1.0).is_nan() && square_root(f32::NAN).is_nan());
    }

    #[test]
    fn roots_are_as_close_as_they_say() {
        for x in (0..20_000).map(|step| libm::expf(step as f32 * 0.008 - 80.0)) {
            assert!((scaled_square_root(x) / ROOT_SCALE / libm::sqrtf(x) - 1.0).abs() < 2e-5, "{x}");
            assert!((cube_root(x) / libm::cbrtf(x) - 1.0).abs() < 5e-6, "{x}");
            assert!((logarithm(x) - libm::logf(x)).abs() < 1e-4, "{x}");
        }
        assert_eq!((scaled_square_root(0.0), cube_root(0.0)), (0.0, 0.0));
    }
}
