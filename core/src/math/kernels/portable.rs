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
#[inline(never)]
pub fn products<T: Real, E: Element<T>>(a: Rows<T>, b: Rows<E>, out: &mut [T], stride: usize) {
    in_tiles(
        a.columns(0..b.dimension()),
        b.count(),
        out,
        stride,
        &|rows, column, out, stride| {
            let mut next = b.walk(column);
            tile(rows, abreast([next(), next(), next(), next()]), out, stride);
        },
        &|row, out| row_products(row, b, out),
    );
}

/// Writes four rows of four sums, given the left operand's rows, the first column, the output and its stride.
type Tile<'a, T> = &'a dyn Fn(&[&[T]; 4], usize, &mut [T], usize);

/// Writes `width` sums for each row of `a`: by `tile`, since loads cost more than multiplications, and by `single`
/// for the rows that are left.
#[inline(never)]
fn in_tiles<T>(
    a: Rows<T>,
    width: usize,
    mut out: &mut [T],
    stride: usize,
    tile: Tile<T>,
    single: &dyn Fn(&[T], &mut [T]),
) {
    let (mut next, mut left) = (a.walk(0), a.count());
    while left >= 4 && width >= 4 {
        let rows = [next().head(a.dimension()), next(), next(), next()];
        // The last tile steps back from the edge, and writes some sums a second time.
        for column in (0..width.div_ceil(4)).map(|index| (index * 4).min(width - 4)) {
            tile(&rows, column, out.tail_mut(column), stride);
        }
        (out, left) = (out.tail_mut(stride.saturating_mul(4)), left - 4);
    }
    for _ in 0..left {
        single(next().head(a.dimension()), out.head_mut(width));
        out = out.tail_mut(stride);
    }
}

/// Writes the sums of the products of each of four rows with each of four runs of factors, as far as `out` goes.
#[inline(always)]
fn tile<T: Real>(
    rows: &[&[T]; 4],
    factors: impl Iterator<Item = [T; 4]>,
    out: &mut [T],
    stride: usize,
) -> Option<()> {
    // An array of arrays would be kept in memory.
    let (mut p, mut q, mut r, mut s) = (zeros(), zeros(), zeros(), zeros());
    for ([a, b, c, d], factors) in abreast::<T, T>(*rows).zip(factors) {
        (p, q) = (add_scaled(p, a, factors), add_scaled(q, b, factors));
        (r, s) = (add_scaled(r, c, factors), add_scaled(s, d, factors));
    }
    let out = store(p, out)?.get_mut(stride..)?;
    let out = store(q, out)?.get_mut(stride..)?;
    let out = store(r, out)?.get_mut(stride..)?;
    store(s, out).map(drop)
}

#[inline(always)]
fn zeros<T: Real>() -> [T; 4] {
    [T::zero(), T::zero(), T::zero(), T::zero()]
}

/// Writes four values at the start of `out`, if they fit, and gives it back.
#[inline(always)]
fn store<T>([a, b, c, d]: [T; 4], out: &mut [T]) -> Option<&mut [T]> {
    let [p, q, r, s] = out.first_chunk_mut()?;
    (*p, *q, *r, *s) = (a, b, c, d);
    Some(out)
}

#[inline(always)]
fn row_products<T: Real, E: Element<T>>(row: &[T], b: Rows<E>, out: &mut [T]) {
    let ((fours, rest), mut next) = (out.as_chunks_mut(), b.walk(0));
    for four in fours {
        let terms = row.iter().zip(abreast([next(), next(), next(), next()]));
        *four = terms.fold([T::zero(); 4], |sums, (&value, weights)| add_scaled(sums, value, weights));
    }
    rest.iter_mut().for_each(|product| *product = dot(row, next()));
}

/// Computes [`Real::combine`] without SIMD.
#[inline(never)]
pub fn combine<T: Real>(weights: Rows<T>, b: Rows<T>, out: &mut [T], stride: usize) {
    in_tiles(
        weights.columns(0..b.count()),
        b.dimension(),
        out,
        stride,
        &|rows, column, out, stride| {
            tile(rows, b.four_columns(column), out, stride);
        },
        &|row, out| combine_row(row, b, out),
    );
}

#[inline(always)]
fn combine_row<T: Real>(weights: &[T], b: Rows<T>, sums: &mut [T]) {
    let ((fours, rest), mut next) = (weights.as_chunks(), b.walk(0));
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
