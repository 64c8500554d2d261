//! The magnitudes of a real signal's Fourier transform, in place, for 256 to 2,048 samples.
//!
//! Pairs of samples are read as complex numbers and transformed by decimation in frequency: radix 2 down to
//! blocks of 128, then radix 4, 4 and 8. The bins stay in bit-reversed order. There is no fused multiply-add
//! and no reordered sum, so every processor gives the same bits.

use core::f32::consts::FRAC_1_SQRT_2;
use core::ops::Range;

use crate::math::roots::{ROOT_SCALE, scaled_square_root};

/// The real and imaginary parts.
type Complex = [f32; 2];

/// What [`Magnitudes::within`] multiplies each magnitude by.
pub(super) const SCALE: f32 = 2.0 * ROOT_SCALE;

/// The longest transform, and so the steps of `SINES` in a whole turn.
const TURN: usize = 2048;
const QUARTER: usize = TURN / 4;

/// The first quarter of a sine wave, with both ends.
static SINES: [f32; QUARTER + 1] = {
    let mut sines = [0.0; QUARTER + 1];
    let mut step = 0;
    while step <= QUARTER {
        sines[step] = sine(step);
        step += 1;
    }
    sines
};

/// Returns sin(2π `step` / `TURN`), by enough terms of its series for a whole turn.
const fn sine(step: usize) -> f32 {
    let angle = core::f64::consts::TAU * (step % TURN) as f64 / TURN as f64;
    let (mut sum, mut term, mut power) = (0.0, angle, 1.0);
    while power < 45.0 {
        sum += term;
        term *= -angle * angle / ((power + 1.0) * (power + 2.0));
        power += 2.0;
    }
    sum as f32
}

/// The magnitude of each bin below half the sample rate, times [`SCALE`]. Those of both ends read 0.
pub(super) struct Magnitudes<'a> {
    bins: &'a [Complex],
    shift: u32,
}

impl<'a> Magnitudes<'a> {
    /// Transforms `samples`, whose length is a power of two from 256 to 2,048.
    #[inline(always)]
    pub fn of(samples: &'a mut [f32]) -> Self {
        let bins = samples.as_chunks_mut().0;
        let shift = (bins.len() as u32).leading_zeros() + 1;
        for half in [512, 256, 128] {
            radix_2(bins, half);
        }
        radix_4::<32>(bins);
        radix_4::<8>(bins);
        radix_8(bins);
        untangle(bins, shift);
        Self { bins, shift }
    }

    /// Returns the scaled magnitudes of some bins.
    #[inline(always)]
    pub fn within(&self, bins: Range<u32>) -> impl Iterator<Item = f32> {
        places(bins, self.shift).map_while(|place| Some(self.bins.get(place)?[0]))
    }
}

/// Returns where each of some bins lies, given how many of its 32 bits are unused.
#[inline(always)]
fn places(bins: Range<u32>, shift: u32) -> impl Iterator<Item = usize> {
    let (mut raised, step) = (bins.start.wrapping_shl(shift), 1u32.wrapping_shl(shift));
    bins.map(move |_| {
        let place = raised.reverse_bits();
        raised = raised.wrapping_add(step);
        place as usize
    })
}

#[inline(always)]
fn sum_and_difference(a: Complex, b: Complex) -> (Complex, Complex) {
    ([a[0] + b[0], a[1] + b[1]], [a[0] - b[0], a[1] - b[1]])
}

#[inline(always)]
fn times(a: Complex, b: Complex) -> Complex {
    [a[0] * b[0] - a[1] * b[1], a[0] * b[1] + a[1] * b[0]]
}

#[inline(always)]
fn times_minus_i([real, imaginary]: Complex) -> Complex {
    [imaginary, -real]
}

/// Returns exp(2πi `step` / `TURN`), for up to a quarter of a turn.
#[inline(always)]
fn rotation(step: usize) -> Complex {
    let step = step.min(QUARTER);
    [SINES[QUARTER - step], SINES[step]]
}

/// The transform of four points, in bit-reversed order.
#[inline(always)]
fn butterfly([a, b, c, d]: [Complex; 4]) -> [Complex; 4] {
    let ((even, even_gap), (odd, odd_gap)) = (sum_and_difference(a, c), sum_and_difference(b, d));
    let (first, second) = sum_and_difference(even, odd);
    let (third, fourth) = sum_and_difference(even_gap, times_minus_i(odd_gap));
    [first, second, third, fourth]
}

/// Splits each block of 2 × `half` points into two. Fewer points than that are left alone.
#[inline(always)]
fn radix_2(points: &mut [Complex], half: usize) {
    let mut rest = points;
    while let Some((low, after)) = rest.split_at_mut_checked(half)
        && let Some((high, after)) = after.split_at_mut_checked(half)
    {
        for (index, (a, b)) in low.iter_mut().zip(high).enumerate() {
            let step = index * (TURN / 2 / half.max(1));
            let (sum, gap) = sum_and_difference(*a, *b);
            let [cosine, sine] = rotation(step % QUARTER);
            (*a, *b) = (sum, times(gap, if step < QUARTER { [cosine, -sine] } else { [-sine, -cosine] }));
        }
        rest = after;
    }
}

/// Splits each block of 4 `N` points into four.
#[inline(always)]
fn radix_4<const N: usize>(points: &mut [Complex]) {
    let [second, third, fourth] = const { &[twiddles::<N>(2), twiddles::<N>(1), twiddles::<N>(3)] };
    for [a, b, c, d] in points.as_chunks_mut::<N>().0.as_chunks_mut().0 {
        for i in 0..N {
            let out = butterfly([a[i], b[i], c[i], d[i]]);
            (a[i], b[i]) = (out[0], times(out[1], second[i]));
            (c[i], d[i]) = (times(out[2], third[i]), times(out[3], fourth[i]));
        }
    }
}

/// Returns exp(−2πi `power` j / 4`N`) for each j below `N`.
const fn twiddles<const N: usize>(power: usize) -> [Complex; N] {
    let mut twiddles = [[0.0; 2]; N];
    let mut index = 0;
    while index < N {
        let step = power * index * QUARTER / N;
        twiddles[index] = [sine(step + QUARTER), -sine(step)];
        index += 1;
    }
    twiddles
}

/// Transforms each block of eight points.
#[inline(always)]
fn radix_8(points: &mut [Complex]) {
    let eighth_turn = |[x, y]: Complex| [(x + y) * FRAC_1_SQRT_2, (y - x) * FRAC_1_SQRT_2];
    for [low, high] in points.as_chunks_mut::<4>().0.as_chunks_mut().0 {
        let pair = |index: usize| sum_and_difference(low[index], high[index]);
        let (a, b, c, d) = (pair(0), pair(1), pair(2), pair(3));
        *low = butterfly([a.0, b.0, c.0, d.0]);
        *high = butterfly([a.1, eighth_turn(b.1), times_minus_i(c.1), times_minus_i(eighth_turn(d.1))]);
    }
}

/// Turns the transform of the pairs into the magnitudes of that of the samples, two mirrored bins at a time.
#[inline(never)]
fn untangle(bins: &mut [Complex], shift: u32) {
    let Some(last) = bins.len().checked_sub(1) else { return };
    let stride = TURN / 2 / bins.len();
    let magnitude = |[x, y]: Complex| scaled_square_root(x * x + y * y);
    bins.iter_mut().take(1).for_each(|ends| ends[0] = 0.0);
    let (mut previous, mut step) = (0, 0);
    for place in places(1..bins.len() as u32 / 2 + 1, shift) {
        // Negating a number is complementing the one before it, and that commutes with reversing its bits.
        let (place, mirror) = (place & last, last & !previous);
        step += stride;
        let (Some(&a), Some(&b)) = (bins.get(place), bins.get(mirror)) else { return };
        let (even, odd) = sum_and_difference(a, [b[0], -b[1]]);
        let (Some(&cosine), Some(&sine)) = (SINES.get(QUARTER.wrapping_sub(step)), SINES.get(step)) else {
            return;
        };
        let (high, low) = sum_and_difference(even, times(odd, [sine, cosine]));
        (bins[place][0], bins[mirror][0], previous) = (magnitude(low), magnitude(high), place);
    }
}
