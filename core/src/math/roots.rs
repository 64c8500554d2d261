//! Quick roots of an `f32`, with the same bits on every processor.
//!
//! On a Cortex-M, libm's square root runs in software and its cube root in `f64`. These divide the exponent
//! for a first guess at the reciprocal root, and refine it by two Newton steps with no division. Each step's
//! constant makes the errors equal at the two ends of its range.

/// What [`scaled_square_root`] multiplies the root by.
pub(crate) const ROOT_SCALE: f32 = 5.733_25;

/// Returns [`ROOT_SCALE`] × √`x` for `x` ≥ 0, to a millionth.
#[inline(always)]
pub(crate) fn scaled_square_root(x: f32) -> f32 {
    let guess = f32::from_bits(0x5f20_0000_u32.wrapping_sub(x.to_bits() / 2));
    let step = 2.389_245_3 - x * guess * guess;
    let root = x * guess * step;
    root * (6.053_9 - root * (guess * step))
}

/// Returns ∛`x` for `x` ≥ 0, to two millionths.
#[inline(always)]
pub(crate) fn cube_root(x: f32) -> f32 {
    let y = f32::from_bits(0x548e_4000_u32.wrapping_sub(x.to_bits() / 3));
    let y = y * (2.9103427 - x * y * y * y);
    let y = y * (30.19374 - x * y * y * y);
    x * y * y * 0.00050676457
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn roots_are_as_close_as_they_say() {
        for x in (0..20_000).map(|step| libm::expf(step as f32 * 0.008 - 80.0)) {
            assert!((scaled_square_root(x) / ROOT_SCALE / libm::sqrtf(x) - 1.0).abs() < 1e-6, "{x}");
            assert!((cube_root(x) / libm::cbrtf(x) - 1.0).abs() < 2e-6, "{x}");
        }
        assert_eq!((scaled_square_root(0.0), cube_root(0.0)), (0.0, 0.0));
    }
}
