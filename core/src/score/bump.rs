//! The bump comparison of timed cones.
//!
//! Two points x and y have the bump b = 1 / (1 + |x − y|²)², where one coordinate is time. Two cones overlap by
//! the sum of b over all pairs of their points, and their similarity is that overlap divided by the roots of
//! each one's overlap with itself. It is a positive definite kernel between 0 and 1.

use core::slice::from_mut;

use crate::kernels::{HAS_VECTORS, Job, Lanes, portable};
use crate::math::slice::Slice;
use crate::spec::MAX_TIMED_AXES;
use crate::{Element, Need, Real, Result, Rows, Scratch};

/// The other points that are compared at a time: enough to keep a host busy, in little memory on a device.
pub(super) const BLOCK: usize = 8;

/// The most points of a timed cone.
pub(super) const MOST_POINTS: usize = 16;
/// The most values of a point, where points are held in vectors.
const MOST_VALUES: usize = if HAS_VECTORS { MAX_TIMED_AXES + 2 } else { 0 };

/// Returns the scratch for comparing a cone of `points` points.
pub(super) const fn need(points: usize) -> Need {
    Need::new(points.saturating_mul(1 + BLOCK), 0)
}

/// Returns the bump between two points, given their squared distance. Rounding may have made that negative.
#[inline(always)]
pub fn bump<T: Real>(square: T) -> T {
    let spread = T::one() + square.abs();
    T::one() / (spread * spread)
}

/// The points of a timed cone, ready to be compared with others.
pub(super) struct Bumps<'a, T> {
    points: Rows<'a, T>,
    /// Each value of all points side by side, for a processor with vectors.
    columns: [[T; MOST_POINTS]; MOST_VALUES],
    /// |x|² for each point x, and room for its products, for one without.
    squares: &'a [T],
    products: &'a mut [T],
    scale: T,
}

impl<'a, T: Real> Bumps<'a, T> {
    /// Prepares the cone of these `points`, with memory off the front of `scratch`.
    pub fn of(points: Rows<'a, T>, scratch: &mut Scratch<'a, T>) -> Result<Self> {
        let (squares, products) = (scratch.reals(points.count())?, scratch.reals(points.count() * BLOCK)?);
        let mut columns = [[T::zero(); MOST_POINTS]; MOST_VALUES];
        for (index, (square, point)) in squares.iter_mut().zip(points.iter()).enumerate() {
            if HAS_VECTORS {
                columns.iter_mut().zip(point).for_each(|(column, &value)| column.put(index, value));
            } else {
                *square = T::dot(point, point);
            }
        }
        let mut bumps = Self { points, columns, squares, products, scale: T::one() };
        let mut overlap = T::zero();
        for block in 0..points.count().div_ceil(BLOCK) {
            let block = points.slice(block * BLOCK..(block + 1) * BLOCK);
            bumps.features(block).head(block.count()).iter().for_each(|&feature| overlap += feature);
        }
        bumps.scale /= overlap.sqrt();
        Ok(bumps)
    }

    pub fn points(&self) -> Rows<'a, T> {
        self.points
    }

    /// Returns the reciprocal root of the cone's overlap with itself.
    pub fn scale(&self) -> T {
        self.scale
    }

    /// Returns the cone's similarity to each of up to [`BLOCK`] other points. Any values after theirs mean nothing.
    #[inline(never)]
    pub fn features(&mut self, others: Rows<T>) -> [T; BLOCK] {
        if HAS_VECTORS {
            let mut features = [T::zero(); BLOCK];
            self.abreast(&[], others, &mut features);
            return features;
        }
        // Without vectors, a matrix product is the cheapest way to the distances.
        T::products(self.points, others, self.products, BLOCK);
        let (mut squares, mut sums) = ([T::zero(); BLOCK], [T::zero(); BLOCK]);
        squares
            .iter_mut()
            .zip(others.iter())
            .for_each(|(square, other)| *square = portable::dot(other, other));
        for (products, &own) in self.products.as_chunks::<BLOCK>().0.iter().zip(self.squares) {
            sums = written_out(
                #[inline(always)]
                |at| sums[at] + bump(own + squares[at] - products[at] - products[at]),
            );
        }
        written_out(
            #[inline(always)]
            |at| sums[at] * self.scale,
        )
    }

    /// Writes the cone's similarity to any number of other points, which are given less an `origin`.
    ///
    /// It takes a processor with vectors.
    pub fn abreast<E: Element<T>>(&self, origin: &[T], others: Rows<E>, out: &mut [T]) {
        T::with_lanes(Abreast { cone: self, origin, others, out });
    }
}

/// Builds a block with no loop, as a compiler that optimises for size unrolls nothing.
#[inline(always)]
fn written_out<T>(value: impl Fn(usize) -> T) -> [T; BLOCK] {
    [value(0), value(1), value(2), value(3), value(4), value(5), value(6), value(7)]
}

/// Compares other points with a cone that has one of its own in each lane.
struct Abreast<'a, T, E> {
    cone: &'a Bumps<'a, T>,
    origin: &'a [T],
    others: Rows<'a, E>,
    out: &'a mut [T],
}

impl<T: Real, E: Element<T>> Job<T> for Abreast<'_, T, E> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes<T>>(self, lanes: L) {
        let Self { cone: Bumps { points, columns, scale, .. }, origin, others, out } = self;
        let (length, minus) = (others.dimension().min(MOST_VALUES), lanes.splat(-T::one()));
        // Lanes past the last point weigh nothing.
        let mut weights = [T::zero(); MOST_POINTS];
        weights.head_mut(points.count()).fill(*scale);
        for (block, out) in out.head_mut(others.count()).chunks_mut(BLOCK).enumerate() {
            let mut rows = [&[][..]; BLOCK];
            for (index, row) in rows.iter_mut().enumerate() {
                *row = &others.row(block * BLOCK + index.min(out.len() - 1))[..length];
            }
            let mut sums = [lanes.zero(); BLOCK];
            for first in (0..points.count()).step_by(L::WIDTH) {
                let mut squares = [lanes.zero(); BLOCK];
                for axis in 0..length {
                    let shift = lanes.splat(origin.get(axis).copied().unwrap_or(T::zero()));
                    let own = lanes.mul_add(shift, minus, lanes.load(&columns[axis], first));
                    for index in 0..BLOCK {
                        let gap = lanes.mul_add(lanes.splat(rows[index][axis].value()), minus, own);
                        squares[index] = lanes.mul_add(gap, gap, squares[index]);
                    }
                }
                for index in 0..BLOCK {
                    let mut bumps = squares[index];
                    L::numbers(from_mut(&mut bumps)).iter_mut().for_each(|value| *value = bump(*value));
                    sums[index] = lanes.mul_add(bumps, lanes.load(&weights, first), sums[index]);
                }
            }
            let [a, b, c, d, e, f, g, h] = sums;
            out.copy_from([lanes.totals([a, b, c, d]), lanes.totals([e, f, g, h])].as_flattened());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::vector::squared_distance;

    #[test]
    fn features_are_the_scaled_sums_of_bumps_at_every_size() {
        let values: [f32; 1024] = core::array::from_fn(|index| (index * index % 23) as f32 / 40.0);
        for (count, length) in [(1, 3), (4, 16), (8, 7), (13, 32), (16, 16)] {
            let (points, others) = (
                Rows::strided(&values, count, length, length),
                Rows::strided(&values[517..], 5, length, length),
            );
            let sum = |other| points.iter().map(|own| bump(squared_distance(own, other))).sum::<f32>();
            let mut reals = [0.0; need(MOST_POINTS).reals];
            let found = Bumps::of(points, &mut Scratch::new(&mut reals, &mut [])).unwrap().features(others);
            let scale = 1.0 / Real::sqrt(points.iter().map(sum).sum::<f32>());
            assert!(others.iter().zip(found).all(|(other, found)| (found - scale * sum(other)).abs() < 1e-5));
        }
    }
}
