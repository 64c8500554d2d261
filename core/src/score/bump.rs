//! The bump comparison of timed cones.
//!
//! Two points x and y have the bump b = 1 / (1 + |x − y|²)², where one coordinate is time. Two cones overlap by
//! the sum of b over all pairs of their points, and their similarity is that overlap divided by the roots of
//! each one's overlap with itself. It is a positive definite kernel between 0 and 1.

use crate::kernels::{portable, vectorize};
use crate::math::slice::Slice;
use crate::{Need, Real, Result, Rows, Scratch};

/// The other points that are compared at a time: one vector of a host, and little memory on a device.
pub(super) const BLOCK: usize = 8;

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
    /// |x|² for each point x.
    squares: &'a [T],
    products: &'a mut [T],
    scale: T,
}

impl<'a, T: Real> Bumps<'a, T> {
    /// Prepares the cone of these `points`, with memory off the front of `scratch`.
    pub fn of(points: Rows<'a, T>, scratch: &mut Scratch<'a, T>) -> Result<Self> {
        let (squares, products) = (scratch.reals(points.count())?, scratch.reals(points.count() * BLOCK)?);
        squares.iter_mut().zip(points.iter()).for_each(|(out, point)| *out = T::dot(point, point));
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
        let mut squares = [T::zero(); BLOCK];
        squares
            .iter_mut()
            .zip(others.iter())
            .for_each(|(square, other)| *square = portable::dot(other, other));
        vectorize(
            #[inline(always)]
            || {
                let mut sums = [T::zero(); BLOCK];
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
            },
        )
    }
}

/// Builds a block with no loop, as a compiler that optimises for size unrolls nothing.
#[inline(always)]
fn written_out<T>(value: impl Fn(usize) -> T) -> [T; BLOCK] {
    [value(0), value(1), value(2), value(3), value(4), value(5), value(6), value(7)]
}
