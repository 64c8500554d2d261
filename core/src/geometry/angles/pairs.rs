//! The vectors p and q of each angle (eq. 7), in the space of the generators.

use super::grams::matching;
use super::{Grams, Search, Wanted, angles_fast_need, grams_need, roots};
use crate::kernels::vectorize;
use crate::math::scratch::smaller;
use crate::math::slice::Slice;
use crate::math::vector::add;
use crate::nnls::length::Length;
use crate::subspace::normalize;
use crate::{Need, Real, Result, Rows, Scratch};

/// The angles between two cones, with the unit vectors that make them.
///
/// There is a pair for each positive cosine. Each lies in what was left of its cone, so it is orthogonal
/// to all earlier pairs. Where the cones share a ray, p equals q.
#[derive(Clone, Copy, Debug)]
pub struct Pairs<'a, T> {
    /// The cosines in order of discovery.
    pub cosines: &'a [T],
    /// The vectors on the side of cone A.
    pub p: Rows<'a, T>,
    /// The vectors on the side of cone B.
    pub q: Rows<'a, T>,
}

/// Returns the scratch of [`cone_pairs`] for cones of `a` and `b` generators of `dimension` values.
pub const fn cone_pairs_need(a: usize, b: usize, dimension: usize) -> Need {
    let most = smaller(a, b);
    let rows = a.saturating_add(b).saturating_add(most.saturating_add(1).saturating_mul(2));
    let small = most.saturating_mul(a.saturating_add(b).saturating_add(6));
    let vectors = Need::new(rows.saturating_mul(dimension).saturating_add(small), most);
    vectors.and(grams_need(a, b)).and(angles_fast_need(a, b))
}

/// Computes the angles between the cones of the rows of `a` and of `b`, with their pairs, in the scratch.
///
/// Fails if the cones are empty, not finite or of unequal dimensions, or the scratch is short.
pub fn cone_pairs<'s, T: Real>(
    a: Rows<T>,
    b: Rows<T>,
    search: Search,
    mut scratch: Scratch<'s, T>,
) -> Result<Pairs<'s, T>> {
    let (most, dimension) = (a.count().min(b.count()), a.dimension());
    matching(a, b)?;
    scratch.require(cone_pairs_need(a.count(), b.count(), dimension))?;
    let (a, b) = (units(a, &mut scratch)?, units(b, &mut scratch)?);
    let (axes, spare) = (scratch.reals(2 * most * dimension)?, scratch.reals(2 * dimension)?);
    let (width, mut found) = (a.count() + b.count(), 0);
    let (weights, shared) = (scratch.reals(most * width)?, scratch.indices(most)?);
    let (inverses, shares) = (scratch.reals(2 * most)?, scratch.reals(4 * most)?);
    let grams = Grams::of(a, b, &mut scratch)?;
    let mut on_pair = |[p, q]: [&[T]; 2], one_ray: bool| {
        let both = p.head(a.count()).iter().chain(q.head(b.count()));
        weights.tail_mut(found * width).iter_mut().zip(both).for_each(|(stored, &weight)| *stored = weight);
        shared.put(found, one_ray.into());
        found += 1;
    };
    let cosines = roots(grams.squares(search, Wanted::Pairs(&mut on_pair), scratch)?);

    let weights = Rows::strided(weights, found, width, width);
    T::combine(weights.columns(0..a.count()), a, axes, 2 * dimension);
    T::combine(weights.columns(a.count()..width), b, axes.tail_mut(dimension), 2 * dimension);
    let mut planes = Planes { axes, inverses, count: 0, shares, spare };
    shared.head(found).iter().for_each(|&shared| planes.settle_next(shared != 0));
    for plane in axes.rows_mut(2 * dimension).take(found) {
        sum_and_difference(plane, T::from_f32(0.5));
    }
    let rows = |values| Rows::strided(values, found, dimension, 2 * dimension);
    Ok(Pairs { cosines, p: rows(axes), q: rows(axes.tail(dimension)) })
}

/// The generators at length 1 or 0.
fn units<'s, T: Real>(generators: Rows<T>, scratch: &mut Scratch<'s, T>) -> Result<Rows<'s, T>> {
    let dimension = generators.dimension();
    let units = scratch.reals(generators.count() * dimension)?;
    for (row, generator) in generators.iter().enumerate() {
        Length::of(generator, row)?.unit(generator, units.tail_mut(row * dimension));
    }
    Rows::new(units, dimension)
}

/// Pairs of vectors. The first `count` have become p + q and p − q, and are all orthogonal.
struct Planes<'a, T> {
    axes: &'a mut [T],
    /// 1 over the squared length of each axis, or 0.
    inverses: &'a mut [T],
    count: usize,
    shares: &'a mut [T],
    spare: &'a mut [T],
}

impl<T: Real> Planes<'_, T> {
    /// Projects the next pair off the earlier ones.
    fn settle_next(&mut self, shared: bool) {
        let (count, dimension) = (self.count, self.spare.len() / 2);
        let (earlier, pair) = self.axes.head_mut((count + 2) * dimension).cut_mut(count * dimension);
        let earlier = Rows::strided(earlier, count, dimension, dimension);
        T::products(Rows::strided(pair, 2, dimension, dimension), earlier, self.shares, count);
        let inverses = self.inverses.head(count).iter().cycle();
        self.shares.iter_mut().zip(inverses).for_each(|(share, &inverse)| *share *= inverse);
        T::combine(Rows::strided(self.shares, 2, count, count), earlier, self.spare, dimension);
        vectorize(
            #[inline(always)]
            || add(pair, -T::one(), self.spare),
        );

        let (p, q) = pair.cut_mut(dimension);
        if shared {
            add(p, T::one(), q);
            q.copy_from(p);
        }
        normalize(p);
        normalize(q);
        sum_and_difference(pair, T::one());
        for (inverse, axis) in self.inverses.tail_mut(count).iter_mut().zip(pair.rows(dimension)) {
            let square = T::dot(axis, axis);
            *inverse = if square > T::epsilon() * T::epsilon() { T::one() / square } else { T::zero() };
        }
        self.count += 2;
    }
}

/// Replaces the two halves of `pair` by their sum and their difference, times `scale`.
fn sum_and_difference<T: Real>(pair: &mut [T], scale: T) {
    let (first, second) = pair.cut_mut(pair.len() / 2);
    vectorize(
        #[inline(always)]
        move || {
            first.iter_mut().zip(second).for_each(|(x, y)| (*x, *y) = ((*x + *y) * scale, (*x - *y) * scale))
        },
    );
}
