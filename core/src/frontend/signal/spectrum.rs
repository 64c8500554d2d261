//! The power of a signal in equal bands, from windows that overlap by half.

use microfft::Complex32;
use microfft::real::rfft_64;

use crate::Real;
use crate::math::roots::{ROOT_SCALE, cube_root, scaled_square_root};
use crate::math::slice::Slice;

const LONGEST: usize = 64;

/// The bands of all channels together. Twice as many gained nothing in cross-validation.
const BANDS: usize = 32;

/// Returns the window, about a quarter of a take, and the number of bands for each channel.
pub(super) fn suited_to(channels: usize, length: usize) -> (usize, usize) {
    let window = 1 << (length / 4).clamp(8, LONGEST).ilog2();
    (window, 1 << (BANDS / channels.max(1)).max(4).min(window / 2).max(1).ilog2())
}

/// Adds each channel's mean, and the mean power in each of its bands, to `sums`.
#[inline(never)]
pub(super) fn add_frame<T: Real>(windows: &[T], window: usize, bands: usize, sums: &mut [T]) {
    let (length, stride, bins_a_band) = (window as f32, LONGEST / window.max(1), window / 2 / bands.max(1));
    let (step, scale) = (2.0 / (length + 1.0), 1.0 / (length * bins_a_band as f32));
    for (samples, sums) in windows.rows(window).zip(sums.rows_mut(1 + bands)) {
        let Some((level, sums)) = sums.split_first_mut() else { return };
        let mean = samples.iter().fold(T::zero(), |sum, &sample| sum + sample) / T::from_f32(length);
        *level += mean;

        // The taper (1 − x²)² is close to Hann's, and needs no table.
        let (mut tapered, mut place) = ([0.0; LONGEST], -1.0);
        for (tapered, &sample) in tapered.iter_mut().zip(samples) {
            place += step;
            *tapered = (sample - mean).to_f32() * (1.0 - place * place) * (1.0 - place * place);
        }
        // One length of FFT serves all windows, which saves flash. A shorter one's bins lie `stride` apart in it.
        let (bins, mut at) = (rfft_64(&mut tapered), 0);
        // The first bin packs half the sample rate beside 0 Hz.
        let highest = bins[0].im * bins[0].im;
        for sum in sums {
            let mut power = 0.0;
            for _ in 0..bins_a_band {
                at += stride;
                power += bins.get(at).map_or(highest, Complex32::norm_sqr);
            }
            *sum += T::from_f32(scale * power);
        }
    }
}

/// Moves the second half of each window to the first.
#[inline(never)]
pub(super) fn advance<T: Real>(windows: &mut [T], window: usize) {
    for samples in windows.rows_mut(window) {
        let (older, newer) = samples.cut_mut(window / 2);
        older.copy_from(newer);
    }
}

/// Turns a mean power into a feature: the cube root of the magnitude.
#[inline]
pub(super) fn root(power: f32) -> f32 {
    cube_root(scaled_square_root(power) / ROOT_SCALE)
}
