//! Products in tiles that stay in registers. Rows must be at least one vector long.
//!
//! A row's last vector overlaps the one before it, so that no load is partial. A tile that hangs over
//! the edge of a matrix repeats its last row. Each sum runs in the same order wherever its tile lies.
#![expect(
    clippy::needless_range_loop,
    reason = "`zip` may be compiled in another codegen unit, and a tile then spills from its registers"
)]

use super::Lanes;
use crate::{Element, Real, Rows};

const COLUMNS: usize = 4;

/// The side of the largest square tile in 32 registers. It loads a fifth less for each product.
const SQUARE: usize = 5;

/// The rows at a time in which to work out one triangle of `count` rows' products with themselves.
pub(crate) fn triangle_band(count: usize) -> usize {
    if count.is_multiple_of(SQUARE) { SQUARE } else { COLUMNS }
}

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
    ($lanes:ty, $count:expr, $tile:ident::<$($rest:tt),*>($($argument:expr),*)) => {{
        let mut row = 0;
        while row < $count {
            row += match $count - row {
                4.. if <$lanes>::REGISTERS >= 32 => $tile::<4, $($rest),*>($($argument,)* row),
                // Four rows go two and two, since a tile of one row waits on its own sums.
                3 | 5.. if <$lanes>::REGISTERS < 32 => $tile::<3, $($rest),*>($($argument,)* row),
                2.. => $tile::<2, $($rest),*>($($argument,)* row),
                _ => $tile::<1, $($rest),*>($($argument,)* row),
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
    if const { L::WIDTH > 1 && L::REGISTERS >= 32 }
        && a.count().is_multiple_of(SQUARE)
        && (b.count().is_multiple_of(SQUARE) || b.count() > 8 * SQUARE)
    {
        for column in (0..b.count()).step_by(SQUARE) {
            for row in (0..a.count()).step_by(SQUARE) {
                product_tile::<SQUARE, SQUARE, _, _, _>(lanes, a, b, Span(column), out, stride, row);
            }
        }
        return;
    }
    for column in (0..b.count()).step_by(COLUMNS) {
        in_bands!(
            L,
            a.count(),
            product_tile::<_, _, _, _>(lanes, a, b, Span::<COLUMNS>(column), out, stride)
        );
    }
}

#[inline(always)]
fn product_tile<const HEIGHT: usize, const ACROSS: usize, T: Real, E: Element<T>, L: Lanes<T>>(
    lanes: L,
    a: Rows<T>,
    b: Rows<E>,
    Span(first): Span<ACROSS>,
    out: &mut [T],
    stride: usize,
    row: usize,
) -> usize {
    let (b, out) = (b.slice(first..first + ACROSS), out.get_mut(first..).unwrap_or_default());
    let length = a.dimension().min(b.dimension());
    let mut left = [&[][..]; HEIGHT];
    for (index, left) in left.iter_mut().enumerate() {
        *left = &a.row(row + index)[..length];
    }
    let mut right = [&[][..]; ACROSS];
    for (index, right) in right.iter_mut().enumerate() {
        *right = &b.row(index.min(b.count() - 1))[..length];
    }

    let mut sums = [[lanes.zero(); ACROSS]; HEIGHT];
    let mut vectors = [lanes.zero(); HEIGHT];
    macro_rules! accumulate {
        ($at:expr, |$left:ident| $load:expr) => {
            for index in 0..HEIGHT {
                let $left = left[index];
                vectors[index] = $load;
            }
            for column in 0..ACROSS {
                let right = lanes.load(right[column], $at);
                for index in 0..HEIGHT {
                    sums[index][column] = lanes.mul_add(vectors[index], right, sums[index][column]);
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

    let mut totals = [[T::zero(); ACROSS]; HEIGHT];
    let (fours, rest) = sums.as_flattened().as_chunks();
    let (four_totals, rest_totals) = totals.as_flattened_mut().as_chunks_mut();
    for index in 0..fours.len() {
        four_totals[index] = lanes.totals(fours[index]);
    }
    for index in 0..rest.len() {
        rest_totals[index] = lanes.totals([rest[index]; 4])[0];
    }
    for (index, &totals) in totals.iter().enumerate() {
        let out = out.get_mut((row + index).saturating_mul(stride)..).unwrap_or_default();
        match out.first_chunk_mut() {
            Some(whole) if b.count() == ACROSS => *whole = totals,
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
        in_bands!(L, weights.count(), combine_tile::<_, _, _>(lanes, weights, b, span, out, stride));
        start += COLUMNS * L::WIDTH;
    }
    if start + 2 * L::WIDTH <= b.dimension() {
        // Tall tiles keep as many sums going as wide ones.
        let (span, mut row) = (Span::<2>(start), 0);
        while row + SQUARE <= weights.count() {
            row += combine_tile::<SQUARE, 2, _, _>(lanes, weights, b, span, out, stride, row);
        }
        let (rest, out) =
            (weights.slice(row..usize::MAX), out.get_mut(row.saturating_mul(stride)..).unwrap_or_default());
        in_bands!(L, rest.count(), combine_tile::<_, _, _>(lanes, rest, b, span, out, stride));
        start += 2 * L::WIDTH;
    }
    while start < b.dimension() {
        let span = Span::<1>(start.min(b.dimension() - L::WIDTH));
        in_bands!(L, weights.count(), combine_tile::<_, _, _>(lanes, weights, b, span, out, stride));
        start += L::WIDTH;
    }
}

/// The width of a tile, in sums, and its first column.
#[derive(Clone, Copy)]
struct Span<const ACROSS: usize>(usize);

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
    let spans = b.columns(start..start + VECTORS * L::WIDTH);
    for term in 0..terms {
        let span = &spans.row(term)[..VECTORS * L::WIDTH];
        for index in 0..HEIGHT {
            let (factor, sums) = (lanes.splat(factors[index][term]), &mut sums[index]);
            for column in 0..VECTORS {
                sums[column] = lanes.mul_add(factor, lanes.load(span, column * L::WIDTH), sums[column]);
            }
        }
    }
    for index in 0..HEIGHT {
        let at = (row + index).saturating_mul(stride).saturating_add(start);
        if let Some(out) = L::vectors_mut(out.get_mut(at..).unwrap_or_default()).first_chunk_mut() {
            *out = sums[index];
        }
    }
    HEIGHT
}
