//! The magnitudes of a signal at several time scales, from a cascade of leaky integrators.
//!
//! Integrator k follows the one before it with a time constant of 3ᵏ / 2 samples, and band k is the gap between
//! the two. The state is one number a channel and scale.

use crate::Real;
use crate::math::roots::cube_root;
use crate::math::slice::Slice;

/// The share of the gap that each integrator closes at a step: 1 / (1 + its time constant).
pub(super) const RATES: [f32; 8] =
    [1.0 / 1.5, 1.0 / 2.5, 1.0 / 5.5, 1.0 / 14.5, 1.0 / 41.5, 1.0 / 122.5, 1.0 / 365.5, 1.0 / 1094.5];

/// A take spans at least this many time constants. Cross-validation was flat from 3 to 8.
const SPANS: f32 = 6.0;

/// Returns the number of scales for takes of about `length` samples.
pub(super) fn scales(length: usize) -> usize {
    RATES.iter().filter(|&&rate| SPANS * (1.0 / rate - 1.0) <= length as f32).count().max(1)
}

/// Steps each channel's integrators, and adds its value and the magnitudes of its bands to `sums`.
#[inline(always)]
pub(super) fn add_frame<T: Real>(
    sample: impl Iterator<Item = T>,
    scales: usize,
    states: &mut [T],
    sums: &mut [T],
) {
    for ((mut value, states), sums) in sample.zip(states.rows_mut(scales)).zip(sums.rows_mut(1 + scales)) {
        let Some((level, bands)) = sums.split_first_mut() else { return };
        *level += value;
        for ((state, band), &rate) in states.iter_mut().zip(bands).zip(&RATES) {
            *state += T::from_f32(rate) * (value - *state);
            *band += (value - *state).abs();
            value = *state;
        }
    }
}

/// Turns a mean magnitude into a feature.
#[inline]
pub(super) fn root(magnitude: f32) -> f32 {
    cube_root(magnitude)
}
