//! The bump comparison of timed cones.
//!
//! Two points x and y have the bump b = 1 / (1 + |x − y|²)², where one coordinate is time. Two cones overlap by
//! the sum of b over all pairs of their points, and their similarity is that overlap divided by the roots of
//! each one's overlap with itself. It is a positive definite kernel between 0 and 1.

use crate::kernels::vectorize;
use crate::math::slice::Slice;
use crate::{Need, Real, Result, Rows, Scratch};

/// The other points that are compared at a time: one vector of a host, and little memory on a device.
pub(super) const BLOCK: usize = 8;

/// Returns the scratch for comparing a cone of `points` points.
pub(super) const fn need(points: usize) -> Need {
    Need::new(points.saturating_mul(1 + BLOCK), 0)
}

/// Returns the bump between two points that lie √(`spread` − 1) apart.
#[inline(always)]
pub fn bump<T: Real>(spread: T) -> T {
    let spread = T::one().max(spread);
    T::one() / (spread * spread)
}

/// The points of a timed cone, ready to be compared with others.
pub(super) struct Bumps<'a, T> {
    points: Rows<'a, T>,
    /// 1 + |x|² for each point x.
    squares: &'a [T],
    products: &'a mut [T],
    scale: T,
}

impl<'a, T: Real> Bumps<'a, T> {
    /// Prepares the cone of these `points`, with memory off the front of `scratch`.
    pub fn of(points: Rows<'a, T>, scratch: &mut Scratch<'a, T>) -> Result<Self> {
        let (squares, products) = (scratch.reals(points.count())?, scratch.reals(points.count() * BLOCK)?);
        squares.iter_mut().zip(points.iter()).for_each(|(out, point)| *out = T::one() + T::dot(point, point));
        let (mut bumps, mut overlap) = (Self { points, squares, products, scale: T::one() }, T::zero());
        for block in 0..points.count().div_ceil(BLOCK) {
            let block = points.slice(block * BLOCK..(block + 1) * BLOCK);
            bumps.features(block).head(block.count()).iter().for_each(|&feature| overlap += feature);
        }
        Ok(Self { scale: T::one() / overlap.sqrt(), ..bumps })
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
        T::products(self.points, others, self.products, BLOCK);
        let (mut squares, mut sums) = ([T::zero(); BLOCK], [T::zero(); BLOCK]);
        for (square, other) in squares.iter_mut().zip(others.iter()) {
            *square = other.iter().fold(T::zero(), |sum, &value| sum + value * value);
        }
        vectorize(
            #[inline(always)]
            || {
                for (products, &own) in self.products.as_chunks::<BLOCK>().0.iter().zip(self.squares) {
                    for index in 0..BLOCK {
                        sums[index] += bump(own + squares[index] - products[index] - products[index]);
                    }
                }
            },
        );
        sums.map(|sum| sum * self.scale)
    }
}
