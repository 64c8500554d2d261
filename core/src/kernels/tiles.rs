//! Products in tiles that stay in registers. Rows must be at least one vector long.
//!
//! A row's last vector overlaps the one before it, so that no load is partial. A tile that hangs over
//! the edge of a matrix repeats its last row. Each sum runs in the same order wherever its tile lies.

use super::Lanes;
use crate::{Element, Real, Rows};

const COLUMNS: usize = 4;

#[inline(always)]
pub(super) fn dot<T: Real, E: Element<T>, L: Lanes<T>>(lanes: L, a: &[T], b: &[E]) -> T {
    let length = a.len().min(b.len());
    let (a, b) = (&a[..length], &b[..length]);
    let mut sums = [lanes.zero(); COLUMNS];
    let (blocks_a, blocks_b) = (a.chunks_exact(COLUMNS * L::WIDTH), b.chunks_exact(COLUMNS * L::WIDTH));
    let rest = blocks_a.remainder().chunks_exact(L::WIDTH).zip(blocks_b.remainder().chunks_exact(L::WIDTH));
    for (a, b) in blocks_a.zip(blocks_b) {
        for (index, sum) in sums.iter_mut().enumerate() {
            *sum = lanes.mul_add(lanes.load(a, index * L::WIDTH), lanes.load(b, index * L::WIDTH), *sum);
        }
    }
    let [mut first, mut second, third, fourth] = sums;
    for (a, b) in rest {
        first = lanes.mul_add(lanes.load(a, 0), lanes.load(b, 0), first);
    }
    if !length.is_multiple_of(L::WIDTH) {
        second = lanes.mul_add(lanes.load_tail(a), lanes.load(b, length - L::WIDTH), second);
    }
    let one = lanes.splat(T::one());
    lanes.total(lanes.mul_add(lanes.mul_add(first, one, second), one, lanes.mul_add(third, one, fourth)))
}

/// Covers `$count` rows with the tallest tiles that fit, calling `$tile` with each one's first row.
macro_rules! in_bands {
    ($lanes:ty, $count:expr, $tile:ident($($argument:expr),*)) => {{
        let mut row = 0;
        while row < $count {
            row += match $count - row {
                4.. if <$lanes>::REGISTERS >= 32 => $tile::<4, _, _, _>($($argument,)* row),
                3.. if <$lanes>::REGISTERS < 32 => $tile::<3, _, _, _>($($argument,)* row),
                2.. => $tile::<2, _, _, _>($($argument,)* row),
                _ => $tile::<1, _, _, _>($($argument,)* row),
            };
        }
    }};
}

#[inline(always)]
pub(super) fn products<T: Real, E: Element<T>, L: Lanes<T>>(
    lanes: L,
    a: Rows<T>,
    b: Rows<E>,
    out: &mut [T],
    stride: usize,
) {
    // `b` is the long operand, so each of its rows is read from memory once.
    for column in (0..b.count()).step_by(COLUMNS) {
        let out = out.get_mut(column..).unwrap_or_default();
        let b = b.slice(column..column + COLUMNS);
        in_bands!(L, a.count(), product_tile(lanes, a, b, out, stride));
    }
}

#[inline(always)]
fn product_tile<const HEIGHT: usize, T: Real, E: Element<T>, L: Lanes<T>>(
    lanes: L,
    a: Rows<T>,
    b: Rows<E>,
    out: &mut [T],
    stride: usize,
    row: usize,
) -> usize {
    let length = a.dimension().min(b.dimension());
    let mut left = [&[][..]; HEIGHT];
    for (index, left) in left.iter_mut().enumerate() {
        *left = &a.row(row + index)[..length];
    }
    let mut right = [&[][..]; COLUMNS];
    for (index, right) in right.iter_mut().enumerate() {
        *right = &b.row(index.min(b.count() - 1))[..length];
    }

    let mut sums = [[lanes.zero(); COLUMNS]; HEIGHT];
    let mut vectors = [lanes.zero(); HEIGHT];
    macro_rules! accumulate {
        ($at:expr, |$left:ident| $load:expr) => {
            for (vector, $left) in vectors.iter_mut().zip(left) {
                *vector = $load;
            }
            for (column, right) in right.iter().enumerate() {
                let right = lanes.load(right, $at);
                for (sums, &left) in sums.iter_mut().zip(&vectors) {
                    sums[column] = lanes.mul_add(left, right, sums[column]);
                }
            }
        };
    }
    let mut at = 0;
    while at + L::WIDTH <= length {
        accumulate!(at, |left| lanes.load(left, at));
        at += L::WIDTH;
    }
    if !length.is_multiple_of(L::WIDTH) {
        accumulate!(length - L::WIDTH, |left| lanes.load_tail(left));
    }

    let mut totals = [[T::zero(); COLUMNS]; HEIGHT];
    for (totals, &sums) in totals.iter_mut().zip(&sums) {
        *totals = lanes.totals(sums);
    }
    for (index, &totals) in totals.iter().enumerate() {
        let out = out.get_mut((row + index).saturating_mul(stride)..).unwrap_or_default();
        match out.first_chunk_mut() {
            Some(whole) if b.count() == COLUMNS => *whole = totals,
            _ => out.iter_mut().zip(totals).take(b.count()).for_each(|(out, total)| *out = total),
        }
    }
    HEIGHT
}

#[inline(always)]
pub(super) fn combine<T: Real, L: Lanes<T>>(
    lanes: L,
    weights: Rows<T>,
    b: Rows<T>,
    out: &mut [T],
    stride: usize,
) {
    let mut start = 0;
    while start + COLUMNS * L::WIDTH <= b.dimension() {
        let span = Span::<COLUMNS>(start);
        in_bands!(L, weights.count(), combine_tile(lanes, weights, b, span, out, stride));
        start += COLUMNS * L::WIDTH;
    }
    while start < b.dimension() {
        let span = Span::<1>(start.min(b.dimension() - L::WIDTH));
        in_bands!(L, weights.count(), combine_tile(lanes, weights, b, span, out, stride));
        start += L::WIDTH;
    }
}

/// `VECTORS` adjacent vectors of a row, from a column.
#[derive(Clone, Copy)]
struct Span<const VECTORS: usize>(usize);

#[inline(always)]
fn combine_tile<const HEIGHT: usize, const VECTORS: usize, T: Real, L: Lanes<T>>(
    lanes: L,
    weights: Rows<T>,
    b: Rows<T>,
    Span(start): Span<VECTORS>,
    out: &mut [T],
    stride: usize,
    row: usize,
) -> usize {
    let terms = weights.dimension().min(b.count());
    let mut factors = [&[][..]; HEIGHT];
    for (index, factors) in factors.iter_mut().enumerate() {
        *factors = &weights.row(row + index)[..terms];
    }
    let mut sums = [[lanes.zero(); VECTORS]; HEIGHT];
    for term in 0..terms {
        let span = &b.row(term)[start..][..VECTORS * L::WIDTH];
        for (sums, factors) in sums.iter_mut().zip(factors) {
            let factor = lanes.splat(factors[term]);
            for (index, sum) in sums.iter_mut().enumerate() {
                *sum = lanes.mul_add(factor, lanes.load(span, index * L::WIDTH), *sum);
            }
        }
    }
    for (index, sums) in sums.into_iter().enumerate() {
        let at = (row + index).saturating_mul(stride).saturating_add(start);
        let out = out.get_mut(at..).unwrap_or_default();
        L::vectors_mut(out).iter_mut().zip(sums).for_each(|(out, sum)| *out = sum);
    }
    HEIGHT
}
