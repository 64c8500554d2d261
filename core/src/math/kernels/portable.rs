//! The kernels on one number at a time, for any float type and processor.
//!
//! They suit a microcontroller. Each inner loop takes four rows or terms, written out because a compiler
//! that optimises for size unrolls nothing. None uses a fused multiply-add, which may run in software.
//! Every sum runs from its first term to its last.

use crate::math::slice::Slice;
use crate::{Element, Real, Rows};

/// Computes [`Real::dot`] without SIMD.
pub fn dot<T: Real, E: Element<T>>(a: &[T], b: &[E]) -> T {
    let ((fours_a, rest_a), (fours_b, rest_b)) = (a.head(b.len()).as_chunks(), b.head(a.len()).as_chunks());
    let sum = fours_a.iter().zip(fours_b).fold(T::zero(), |sum, (&[p, q, r, s], [a, b, c, d])| {
        sum + p * a.value() + q * b.value() + r * c.value() + s * d.value()
    });
    rest_a.iter().zip(rest_b).fold(sum, |sum, (&a, b)| sum + a * b.value())
}

/// Computes [`Real::products`] without SIMD.
pub fn products<T: Real, E: Element<T>>(a: Rows<T>, b: Rows<E>, mut out: &mut [T], stride: usize) {
    let (length, mut next) = (a.dimension().min(b.dimension()), a.walk());
    // Loads cost more than multiplications, so four rows of `a` share them.
    for _ in 0..a.count() / 4 {
        let (four, mut weights) = ([next().head(length), next(), next(), next()], b.walk());
        for column in (0..b.count()).step_by(4) {
            // A tile that hangs over the edge repeats its first row there.
            let (first, width) = (weights(), b.count() - column);
            let mut within = |place| if place < width { weights() } else { first };
            let sums = tile(four, [first, within(1), within(2), within(3)]);
            let mut rest = out.tail_mut(column);
            for &sums in &sums {
                store(sums, rest.head_mut(width));
                rest = rest.tail_mut(stride);
            }
        }
        out = out.tail_mut(stride.saturating_mul(4));
    }
    for _ in 0..a.count() % 4 {
        row_products(next().head(length), b, out.head_mut(b.count()));
        out = out.tail_mut(stride);
    }
}

/// The products of four rows with four others.
#[inline(always)]
fn tile<T: Real, E: Element<T>>(a: [&[T]; 4], b: [&[E]; 4]) -> [[T; 4]; 4] {
    abreast::<T, T>(a).zip(abreast(b)).fold([[T::zero(); 4]; 4], |[p, q, r, s], ([a, b, c, d], others)| {
        [
            add_scaled(p, a, others),
            add_scaled(q, b, others),
            add_scaled(r, c, others),
            add_scaled(s, d, others),
        ]
    })
}

/// Writes as many of four values as fit. A loop would become a call to `memcpy`.
#[inline(always)]
fn store<T>([a, b, c, d]: [T; 4], out: &mut [T]) -> Option<()> {
    *out.get_mut(0)? = a;
    *out.get_mut(1)? = b;
    *out.get_mut(2)? = c;
    *out.get_mut(3)? = d;
    Some(())
}

// Apart from its caller, this has registers enough.
#[inline(never)]
fn row_products<T: Real, E: Element<T>>(row: &[T], b: Rows<E>, out: &mut [T]) {
    let ((fours, rest), mut next) = (out.as_chunks_mut(), b.walk());
    for four in fours {
        let terms = row.iter().zip(abreast([next(), next(), next(), next()]));
        *four = terms.fold([T::zero(); 4], |sums, (&value, weights)| add_scaled(sums, value, weights));
    }
    rest.iter_mut().for_each(|product| *product = dot(row, next()));
}

/// Computes [`Real::combine`] without SIMD.
pub fn combine<T: Real>(weights: Rows<T>, b: Rows<T>, mut out: &mut [T], stride: usize) {
    for weights in weights.iter() {
        combine_row(weights.head(b.count()), b, out.head_mut(b.dimension()));
        out = out.tail_mut(stride);
    }
}

#[inline(never)]
fn combine_row<T: Real>(weights: &[T], b: Rows<T>, sums: &mut [T]) {
    let ((fours, rest), mut next) = (weights.as_chunks(), b.walk());
    sums.fill(T::zero());
    for &[p, q, r, s] in fours {
        for (sum, [a, b, c, d]) in sums.iter_mut().zip(abreast::<T, T>([next(), next(), next(), next()])) {
            *sum = *sum + p * a + q * b + r * c + s * d;
        }
    }
    for &weight in rest {
        sums.iter_mut().zip(next()).for_each(|(sum, &value)| *sum += weight * value);
    }
}

/// The columns of four rows.
#[inline(always)]
fn abreast<T, E: Element<T>>([a, b, c, d]: [&[E]; 4]) -> impl Iterator<Item = [T; 4]> {
    a.iter().zip(b).zip(c).zip(d).map(|(((a, b), c), d)| [a.value(), b.value(), c.value(), d.value()])
}

#[inline(always)]
fn add_scaled<T: Real>([p, q, r, s]: [T; 4], factor: T, [a, b, c, d]: [T; 4]) -> [T; 4] {
    [p + factor * a, q + factor * b, r + factor * c, s + factor * d]
}
