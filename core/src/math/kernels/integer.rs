//! The `f32` kernels in integer arithmetic, for processors with no FPU.
//!
//! A run of values becomes whole multiples of one power of two, and their products are summed as integers.
//! A term then takes about 15 instructions, where software floats take 200. Its error is an ε of the product
//! of the two runs' largest values, or the least normal number if that is larger.
//! A run that is not finite gives NaN.

use core::slice::from_mut;

use crate::math::slice::Slice;
use crate::{Element, Rows};

/// The longest run. Its sums of 12-bit by 12-bit products fit an `i32`.
const RUN: usize = 64;
/// The rows, and the values, of the right operand that are held as integers at a time.
const HELD_ROWS: usize = 8;
const HELD_VALUES: usize = 2 * RUN;
/// The bits of an `f32`'s significand, which are split into two halves.
const BITS: u32 = 24;
/// The bits that are kept beside an `i8`, so that a run's sum fits an `i32`. That is 10 more than the `i8` has.
const BITS_BESIDE_I8: u32 = 17;

/// The power of two that a run's integers count, or `None` if it is not finite.
type Exponent = Option<i32>;

/// Computes [`Real::dot`](crate::Real::dot).
pub(crate) fn dot<E: Element<f32>>(a: &[f32], b: &[E]) -> f32 {
    let mut sum = 0.0;
    products(Rows::single(a), Rows::single(b), from_mut(&mut sum), 1);
    sum
}

/// Computes [`Real::products`](crate::Real::products).
#[inline(never)]
pub(crate) fn products<E: Element<f32>>(a: Rows<f32>, b: Rows<E>, out: &mut [f32], stride: usize) {
    let length = a.dimension().min(b.dimension());
    for columns in runs(length) {
        let sums = Sums { first: columns.start == 0, stride };
        let (a, b) = (a.columns(columns.clone()), b.columns(columns));
        match E::as_i8(b) {
            Some(b) => sums.add_i8_products(a, b, out),
            None => sums.add_products(a, b.count(), out, &|row, whole| fix(b.row(row).iter(), whole)),
        }
    }
}

/// Computes [`Real::combine`](crate::Real::combine).
#[inline(never)]
pub(crate) fn combine(weights: Rows<f32>, b: Rows<f32>, out: &mut [f32], stride: usize) {
    for terms in runs(weights.dimension().min(b.count())) {
        let sums = Sums { first: terms.start == 0, stride };
        let (weights, b) = (weights.columns(terms.clone()), b.slice(terms));
        sums.add_products(weights, b.dimension(), out, &|column, whole| fix(b.column(column), whole));
    }
}

/// Cuts `0..length` into runs. There is always one, so that an empty sum is written too.
fn runs(length: usize) -> impl Iterator<Item = core::ops::Range<usize>> {
    (0..length.div_ceil(RUN).max(1)).map(move |run| run * RUN..length.min((run + 1) * RUN))
}

/// How one run's products join the output.
struct Sums {
    first: bool,
    stride: usize,
}

impl Sums {
    /// Adds the products of the rows of `a` with `count` runs, each of which `fix_run` turns into halves.
    #[inline(never)]
    fn add_products(
        &self,
        a: Rows<f32>,
        count: usize,
        out: &mut [f32],
        fix_run: &dyn Fn(usize, &mut [i32]) -> Exponent,
    ) {
        let (mut own, mut held, mut exponents) = ([0; RUN], [0; HELD_VALUES], [None; HELD_ROWS]);
        let (length, mut first, mut exponent) = (a.dimension(), 0, None);
        let (own, most) = (own.head_mut(length), (HELD_VALUES / length.max(1)).max(1));
        while first < count {
            let exponents = exponents.head_mut(most.min(count - first));
            for (index, exponent) in exponents.iter_mut().enumerate() {
                *exponent = fix_run(first + index, held.tail_mut(index * length).head_mut(length));
            }
            for (row, values) in a.iter().enumerate() {
                // A lone row stays fixed from one batch of runs to the next.
                if first == 0 || a.count() > 1 {
                    exponent = fix(values.iter(), own);
                }
                let out = out.tail_mut(row.saturating_mul(self.stride)).tail_mut(first);
                for (index, (out, other)) in out.iter_mut().zip(&*exponents).enumerate() {
                    let exponent = exponent.zip(*other).map(|(own, other)| own + other + BITS as i32 / 2);
                    self.add(out, scaled(sum_of_halves(own, held.tail(index * length)) as f32, exponent));
                }
            }
            first += exponents.len();
        }
    }

    fn add_i8_products(&self, a: Rows<f32>, b: Rows<i8>, out: &mut [f32]) {
        let mut own = [0; RUN];
        let own = own.head_mut(a.dimension());
        for (row, values) in a.iter().enumerate() {
            let exponent = whole_numbers(values.iter(), BITS_BESIDE_I8, own, |whole| whole);
            for (out, weights) in out.tail_mut(row.saturating_mul(self.stride)).iter_mut().zip(b.iter()) {
                self.add(out, scaled(sum_of_i8(own, weights) as f32, exponent));
            }
        }
    }

    #[inline(always)]
    fn add(&self, out: &mut f32, value: f32) {
        *out = if self.first { value } else { *out + value };
    }
}

/// Writes each value as two signed halves in one word: high × 2¹² + low, with the high one in the top 16 bits.
#[inline(never)]
fn fix<'a, E: Element<f32> + 'a>(values: impl Iterator<Item = &'a E>, out: &mut [i32]) -> Exponent {
    whole_numbers(values, BITS, out, |whole| {
        let low = whole << 20 >> 20;
        (whole - low) << 4 | low & 0xFFFF
    })
}

/// Writes each value, through `store`, as a whole number of up to `bits` bits and a sign.
#[inline(always)]
fn whole_numbers<'a, E: Element<f32> + 'a>(
    values: impl Iterator<Item = &'a E>,
    bits: u32,
    out: &mut [i32],
    store: impl Fn(i32) -> i32,
) -> Exponent {
    let mut largest = 0;
    for (out, value) in out.iter_mut().zip(values) {
        // With the sign moved to the end, magnitudes compare as whole numbers.
        let word = value.value().to_bits().rotate_left(1);
        (*out, largest) = (word as i32, largest.max(word));
    }
    let top = (largest >> 24).max(1);
    let places = top - 1 + BITS - bits;
    for out in out {
        // A subnormal number has the exponent of the least normal one, without the leading 1.
        let word = *out as u32;
        let above_least = (word >> 24).saturating_sub(1);
        let significand = (word >> 1) - (above_least << 23);
        let halves = (significand << 1).checked_shr(places - above_least).unwrap_or(0);
        let magnitude = ((halves + 1) >> 1) as i32;
        *out = store(if word & 1 == 1 { -magnitude } else { magnitude });
    }
    (top < 255).then_some(top as i32 - 126 - bits as i32)
}

/// Returns the inner product over 2¹², without the products of two low halves.
#[inline(never)]
fn sum_of_halves(a: &[i32], b: &[i32]) -> i64 {
    let (high, middle) = a.iter().zip(b).fold((0, 0), |(high, middle), (&a, &b)| {
        let (a_high, b_high) = (a >> 16, b >> 16);
        (high + a_high * b_high, middle + a_high * i32::from(b as i16) + b_high * i32::from(a as i16))
    });
    (i64::from(high) << (BITS / 2)) + i64::from(middle)
}

#[inline(never)]
fn sum_of_i8(a: &[i32], b: &[i8]) -> i32 {
    let ((fours, rest), (weights, last)) = (a.as_chunks(), b.as_chunks());
    let term = |sum: i32, a: i32, b: i8| sum + a * i32::from(b);
    let sum = fours
        .iter()
        .zip(weights)
        .fold(0, |sum, (&[p, q, r, s], &[a, b, c, d])| term(term(term(term(sum, p, a), q, b), r, c), s, d));
    rest.iter().zip(last).fold(sum, |sum, (&a, &b)| term(sum, a, b))
}

/// Multiplies a whole number by a power of two, in its bits where the result is a normal number.
#[inline(always)]
fn scaled(whole: f32, exponent: Exponent) -> f32 {
    let Some(exponent) = exponent else { return f32::NAN };
    let biased = (whole.to_bits() << 1 >> 24) as i32;
    if biased > 0 && (1..255).contains(&(biased + exponent)) {
        return f32::from_bits(whole.to_bits().wrapping_add_signed(exponent << 23));
    }
    libm::scalbnf(whole, exponent)
}

#[cfg(test)]
mod tests {
    use super::*;

    const LONGEST: usize = 150;
    const ROWS: usize = 11;
    const LEAST: f64 = f32::MIN_POSITIVE as f64;

    /// Values of both signs and many sizes, the largest of which is near `scale`.
    fn values(seed: u32, scale: f32) -> [f32; ROWS * LONGEST] {
        let mut state = seed;
        core::array::from_fn(|_| {
            state = state.wrapping_mul(747_796_405).wrapping_add(2_891_336_453);
            let value = state as i32 as f32 / i32::MAX as f32;
            value * value * value * scale
        })
    }

    /// Asserts that `found` is the sum of the products, within the rounding of each run to `bits`.
    fn assert_sum(found: f32, terms: impl Iterator<Item = (f32, f32)> + Clone, bits: i32) {
        let terms = terms.map(|(a, b)| (f64::from(a), f64::from(b)));
        let (a, b) =
            terms.clone().fold((LEAST, LEAST), |most, (a, b)| (a.abs().max(most.0), b.abs().max(most.1)));
        let (count, sum) = terms.fold((0.0, 0.0), |(count, sum), (a, b)| (count + 1.0, sum + a * b));
        let bound = 4.0 * libm::sqrt(count) * libm::scalbn(a * b, -bits) + sum.abs() * 2e-7 + 1e-44;
        assert!((f64::from(found) - sum).abs() <= bound, "{found} for {sum}, of {count} terms");
    }

    #[test]
    fn sums_are_right_to_rounding_at_every_length_and_scale() {
        for (scale, other) in [(1.0, 1.0), (1e-30, 1e25), (1e-40, 1e30), (1e-20, 1e-22), (1e17, 1e18)] {
            let (a, b) = (values(1, scale), values(2, other));
            let small = values(3, 128.0).map(|value| value as i8);
            for length in 0..=LONGEST {
                let [a, b] = [&a, &b].map(|values| Rows::strided(values, ROWS, length, LONGEST));
                let small = Rows::strided(&small, ROWS, length, LONGEST);
                let tall = Rows::strided(b.row(0), length.div_ceil(2), length.min(2), 2);
                let mut out = [[f32::NAN; ROWS * ROWS]; 3];
                products(a, b, &mut out[0], ROWS);
                products(a, small, &mut out[1], ROWS);
                combine(a, tall, &mut out[2], ROWS);
                for (row, column) in (0..ROWS * ROWS).map(|at| (at / ROWS, at % ROWS)) {
                    let (a, at) = (a.row(row).iter().copied(), row * ROWS + column);
                    assert_sum(out[0][at], a.clone().zip(b.row(column).iter().copied()), 23);
                    assert_sum(out[1][at], a.clone().zip(small.row(column).iter().map(|&b| b.into())), 17);
                    if column < tall.dimension() {
                        assert_sum(out[2][at], a.zip(tall.iter().map(|row| row[column])), 23);
                    }
                }
            }
        }
    }

    #[test]
    fn the_largest_sums_do_not_wrap() {
        let full = 2.0 - f32::EPSILON;
        for value in [full, -full, full - 2047.0 * f32::EPSILON, full - 2048.0 * f32::EPSILON] {
            assert_sum(dot(&[value; RUN], &[full; RUN]), [(value, full); RUN].into_iter(), 23);
            assert!((dot(&[value; RUN], &[i8::MIN; RUN]) / (-128.0 * RUN as f32 * value) - 1.0).abs() < 2e-5);
        }
    }

    #[test]
    fn overflow_and_bad_values_are_not_finite() {
        for bad in [f32::NAN, f32::INFINITY, 1e30] {
            assert!(!dot(&[1.0, bad], &[0.0, bad]).is_finite());
        }
        assert!(dot(&[f32::NAN], &[0_i8]).is_nan());
    }
}
