//! One step of the mel filter bank: from a window of samples to its bands.

use core::f32::consts::PI;
use core::ops::Range;

use super::fft::{self, Magnitudes};
use crate::math::roots::cube_root;
use crate::math::slice::Slice;

/// The bands in one step.
pub const BANDS: usize = 40;

/// The samples that are windowed or moved in one turn of a loop.
pub(super) const GROUP: usize = 8;

/// Writes the Hann weights sin²(π i / (length − 1)), and returns the mean of `samples` under them.
#[inline(always)]
pub(super) fn hann(weights: &mut [f32], samples: &[f32]) -> f32 {
    // A sine's second difference is a multiple of itself. The angle is under 0.016, where these terms of the
    // two series are exact in `f32`.
    let (length, last) = (weights.len(), weights.len() as f32 - 1.0);
    let (angle, square) = (PI / last, PI / last * (PI / last));
    let (mut rise, bend) = (angle * (1.0 - square / 6.0), square * (1.0 - square / 12.0));
    let (mut sine, mut sum) = (0.0, 0.0);
    let mut next = |early: f32, late: f32| {
        let weight = sine * sine;
        sum += weight * (early + late);
        sine += rise;
        rise -= bend * sine;
        weight
    };
    // The window is symmetric, so it is filled from both ends, four weights a turn while there is room.
    let ends = length / GROUP * (GROUP / 2);
    let ((early, late), (early_samples, late_samples)) =
        (weights.cut_mut(ends), samples.head(length).cut(ends));
    let lefts = early.as_chunks_mut().0.iter_mut().zip(early_samples.as_chunks::<4>().0);
    let rights = late.as_rchunks_mut().1.iter_mut().rev().zip(late_samples.as_rchunks::<4>().1.iter().rev());
    for ((left, early), (right, late)) in lefts.zip(rights) {
        let [a, b, c, d] = [
            next(early[0], late[3]),
            next(early[1], late[2]),
            next(early[2], late[1]),
            next(early[3], late[0]),
        ];
        (*left, *right) = ([a, b, c, d], [d, c, b, a]);
    }
    for (left, right) in (ends..length.div_ceil(2)).map(|left| (left, length - 1 - left)) {
        let weight = next(samples.at(left), if left == right { 0.0 } else { samples.at(right) });
        weights.put(left, weight);
        weights.put(right, weight);
    }
    2.0 * sum / last
}

/// Multiplies whole groups of `weights` by the samples less their `offset`.
#[inline(always)]
pub(super) fn weigh(weights: &mut [f32], samples: &[f32], offset: f32) {
    for (out, samples) in weights.as_chunks_mut::<GROUP>().0.iter_mut().zip(samples.as_chunks::<GROUP>().0) {
        let term = |index: usize| (samples[index] - offset) * out[index];
        *out = [term(0), term(1), term(2), term(3), term(4), term(5), term(6), term(7)];
    }
}

/// Triangles that are evenly spaced in mel, so that each stretch between two peaks is longer by one ratio.
#[derive(Clone, Copy)]
pub(super) struct Triangles {
    /// The first peak, in FFT bins.
    pub first: f32,
    pub ratio: f32,
}

impl Triangles {
    /// Writes what turns each triangle's sum into a mean magnitude.
    pub fn scales(self, scales: &mut [f32; BANDS]) {
        self.sums(|bins| bins.map(|_| fft::SCALE), scales);
        scales.iter_mut().for_each(|scale| *scale = 1.0 / *scale);
    }

    /// Writes the cube root of the mean magnitude under each triangle, given a window that is ready to transform.
    #[inline(always)]
    pub fn bands(self, spectrum: &mut [f32], scales: &[f32; BANDS], bands: &mut [f32; BANDS]) {
        let magnitudes = Magnitudes::of(spectrum);
        self.sums(|bins| magnitudes.within(bins), bands);
        bands.iter_mut().zip(scales).for_each(|(band, scale)| *band = cube_root(band.abs() * scale));
    }

    #[inline(always)]
    fn sums<I: Iterator<Item = f32>>(self, values: impl Fn(Range<u32>) -> I, sums: &mut [f32; BANDS]) {
        // Between two peaks one triangle falls while the next rises.
        let (mut peak, mut length, mut start, mut rising) = (self.first, self.first, 1, 0.0);
        for index in 0..BANDS + 1 {
            let end = (peak as u32).wrapping_add(1);
            // The sum of the running totals weighs each bin by its distance from `end`.
            let (mut total, mut ramp) = (0.0, 0.0);
            for value in values(start..end) {
                total += value;
                ramp += total;
            }
            let falling = (ramp - (end as f32 - peak) * total) / length;
            if let Some(sum) = sums.get_mut(index.wrapping_sub(1)) {
                *sum = rising + falling;
            }
            length *= self.ratio;
            (peak, start, rising) = (peak + length, end, total - falling);
        }
    }
}

/// Moves `values` forward by `distance`, and leaves the last ones as they were.
#[inline(always)]
pub(super) fn shift(values: &mut [f32], distance: usize) {
    // A microcontroller's `memmove` takes twice as long as copying in groups.
    let mut rest = values;
    while rest.len() > distance {
        let (to, from) = rest.cut_mut(distance.max(1));
        let groups = to.as_chunks_mut::<GROUP>().0.iter_mut().zip(from.as_chunks().0);
        let done = GROUP * groups.len();
        groups.for_each(|(to, from)| *to = *from);
        to.tail_mut(done).copy_from(from.tail(done));
        rest = from;
    }
}
