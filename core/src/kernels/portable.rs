//! The kernels on one number at a time, for any float type and processor.
//!
//! They suit a microcontroller. Each inner loop takes four rows, which are written out because a compiler
//! that optimises for size unrolls nothing, and none uses a fused multiply-add, which may run in software.
//! Every sum runs from its first term to its last.

use crate::{Element, Real, Rows};

/// The portable [`Real::dot`].
pub fn dot<T: Real, E: Element<T>>(a: &[T], b: &[E]) -> T {
    a.iter().zip(b).fold(T::zero(), |sum, (&a, b)| sum + a * b.value())
}

/// The portable [`Real::products`].
pub fn products<T: Real, E: Element<T>>(a: Rows<T>, b: Rows<E>, mut out: &mut [T], stride: usize) {
    let length = a.dimension().min(b.dimension());
    // A stored weight costs more to load than a float, so rows of `a` share one where they can.
    for four in 0..a.count() / 4 {
        let four = four_rows(a, 4 * four);
        for column in 0..b.count() {
            scatter(four_dots(first(b.onward(column), length), four), out, column, stride);
        }
        out = skip(out, stride.saturating_mul(4));
    }
    for row in a.count() / 4 * 4..a.count() {
        let values = first(a.onward(row), length);
        for four in 0..b.count() / 4 {
            scatter(four_dots(values, four_rows(b, 4 * four)), out, 4 * four, 1);
        }
        for column in b.count() / 4 * 4..b.count().min(out.len()) {
            out[column] = dot(values, b.onward(column));
        }
        out = skip(out, stride);
    }
}

/// The portable [`Real::combine`].
pub fn combine<T: Real>(weights: Rows<T>, b: Rows<T>, mut out: &mut [T], stride: usize) {
    for row in 0..weights.count() {
        let (fours, rest) = first(weights.row(row), b.count()).as_chunks();
        let length = out.len().min(b.dimension());
        let sums = &mut out[..length];
        sums.fill(T::zero());
        for (four, &[p, q, r, s]) in fours.iter().enumerate() {
            for (sum, [a, b, c, d]) in sums.iter_mut().zip(abreast::<T, T>(four_rows(b, 4 * four))) {
                *sum = *sum + p * a + q * b + r * c + s * d;
            }
        }
        for (term, &weight) in (4 * fours.len()..).zip(rest) {
            sums.iter_mut().zip(b.onward(term)).for_each(|(sum, &value)| *sum += weight * value);
        }
        out = skip(out, stride);
    }
}

/// Four rows, each of which runs on past its end.
#[inline(always)]
fn four_rows<E>(rows: Rows<'_, E>, row: usize) -> [&[E]; 4] {
    [rows.onward(row), rows.onward(row + 1), rows.onward(row + 2), rows.onward(row + 3)]
}

/// The columns of four rows.
#[inline(always)]
fn abreast<T, E: Element<T>>([a, b, c, d]: [&[E]; 4]) -> impl Iterator<Item = [T; 4]> {
    a.iter().zip(b).zip(c).zip(d).map(|(((a, b), c), d)| [a.value(), b.value(), c.value(), d.value()])
}

#[inline(always)]
fn four_dots<T: Real>(one: &[impl Element<T>], four: [&[impl Element<T>]; 4]) -> [T; 4] {
    one.iter().zip(abreast(four)).fold([T::zero(); 4], |[p, q, r, s], (one, [a, b, c, d])| {
        let one = one.value();
        [p + one * a, q + one * b, r + one * c, s + one * d]
    })
}

/// Writes four values, `step` apart, as far as `out` goes.
#[inline(always)]
fn scatter<T>([a, b, c, d]: [T; 4], out: &mut [T], mut place: usize, step: usize) -> Option<()> {
    let mut put = |value| {
        *out.get_mut(place)? = value;
        place = place.saturating_add(step);
        Some(())
    };
    put(a)?;
    put(b)?;
    put(c)?;
    put(d)
}

#[inline(always)]
fn skip<T>(out: &mut [T], count: usize) -> &mut [T] {
    out.get_mut(count..).unwrap_or_default()
}

#[inline(always)]
fn first<E>(values: &[E], count: usize) -> &[E] {
    &values[..count.min(values.len())]
}
