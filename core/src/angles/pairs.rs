//! The vectors p and q of each angle (eq. 7), in the space of the generators.

use super::{Grams, Search, Wanted, angles_fast_need, grams_need, roots};
use crate::nnls::length::Length;
use crate::nnls::orthogonal::add;
use crate::scratch::larger;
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

/// The scratch of [`cone_pairs`] for cones of `a` and `b` generators of `dimension` values.
pub const fn cone_pairs_need(a: usize, b: usize, dimension: usize) -> Need {
    let most = a.saturating_add(b) - larger(a, b);
    let vectors = Need::new(most.saturating_mul(2).saturating_add(1).saturating_mul(dimension), 0);
    vectors.and(grams_need(a, b)).and(angles_fast_need(a, b))
}

/// The angles between the cones of the rows of `a` and of `b`, with their pairs. They stay in the scratch.
pub fn cone_pairs<'s, T: Real>(
    a: Rows<T>,
    b: Rows<T>,
    search: Search,
    mut scratch: Scratch<'s, T>,
) -> Result<Pairs<'s, T>> {
    let (most, dimension) = (a.count().min(b.count()), a.dimension());
    scratch.require(cone_pairs_need(a.count(), b.count(), dimension))?;
    let (all_p, all_q) = (scratch.reals(most * dimension)?, scratch.reals(most * dimension)?);
    let (spare, mut found) = (scratch.reals(dimension)?, 0);
    let grams = Grams::of(a, b, &mut scratch)?;
    let mut on_pair = |weights: [&[T]; 2], shared: bool| {
        let (earlier_p, p) = all_p[..(found + 1) * dimension].split_at_mut(found * dimension);
        let (earlier_q, q) = all_q[..(found + 1) * dimension].split_at_mut(found * dimension);
        combine_units(weights[0], a, p, spare);
        combine_units(weights[1], b, q, spare);
        // The sum and the difference of two unit vectors are orthogonal.
        for (old_p, old_q) in earlier_p.chunks_exact(dimension).zip(earlier_q.chunks_exact(dimension)) {
            for sign in [T::one(), -T::one()] {
                spare.copy_from_slice(old_p);
                add(spare, sign, old_q);
                let square = T::dot(spare, spare);
                if square > T::zero() {
                    add(p, -T::dot(p, spare) / square, spare);
                    add(q, -T::dot(q, spare) / square, spare);
                }
            }
        }
        if shared {
            add(p, T::one(), q);
            q.copy_from_slice(p);
        }
        normalize(p);
        normalize(q);
        found += 1;
    };
    let cosines = roots(grams.squares(search, Wanted::Pairs(&mut on_pair), scratch)?);
    let rows = |values| Rows::strided(values, found, dimension, dimension);
    Ok(Pairs { cosines, p: rows(all_p), q: rows(all_q) })
}

/// `out` = Σ `weights[i]` × generator i at length 1.
fn combine_units<T: Real>(weights: &[T], generators: Rows<T>, out: &mut [T], spare: &mut [T]) {
    out.fill(T::zero());
    for (&weight, generator) in weights.iter().zip(generators.iter()).filter(|(weight, _)| !weight.is_zero())
    {
        if let Ok(length) = Length::of(generator, 0) {
            length.unit(generator, spare);
            add(out, weight, spare);
        }
    }
}
