//! Non-negative least squares from inner products: min xᵀG x − 2 cᵀx over x ≥ 0.

use super::active_set::{ActiveSet, FREE, Run, Support};
use super::panels::{PanelsMut, WIDE, padded};
use super::tableau::{Resolution, Tableau, tableau_need};
use super::{Options, Status, same_length};
use crate::kernels::vectorize;
use crate::{Need, Real, Result, Rows, Scratch};

/// What [`solve_gram`] reports beside the weights.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GramSolution<T> {
    /// cᵀx, the squared length of the projection. The squared residual is |b|² less this.
    pub explained: T,
    /// How the search ended.
    pub status: Status,
    /// The number of times that a generator entered or left the support.
    pub iterations: usize,
}

/// The scratch of [`solve_gram`] for `count` generators.
pub const fn solve_gram_need(count: usize) -> Need {
    let own = padded(count, WIDE).saturating_mul(count.saturating_add(2));
    Need::new(own, count).and(tableau_need(count, count, WIDE))
}

/// Writes the `weights` x ≥ 0 that minimise xᵀG x − 2 cᵀx, for a positive semidefinite `gram` G and
/// `products` c.
///
/// With Gᵢⱼ = aᵢ · aⱼ and cᵢ = aᵢ · b, that is the projection of b onto the cone of the aᵢ. Generators may have
/// any length, and may be zero or dependent. One within 2e-6 radians of the span of the support (0.004 in
/// `f32`) counts as dependent: [`Cone`](super::Cone) has no such limit.
///
/// ```
/// use conekit_core::nnls::{Options, solve_gram, solve_gram_need};
/// use conekit_core::{Need, Rows, Scratch};
///
/// const NEED: Need = solve_gram_need(2);
/// let (mut reals, mut indices, mut weights) = ([0.0; NEED.reals], [0; NEED.indices], [0.0; 2]);
/// let gram = Rows::from(&[[4.0, 1.0], [1.0, 1.0]]);
/// solve_gram(gram, &[2.0, -1.0], Options::default(), &mut weights, Scratch::new(&mut reals, &mut indices))?;
/// assert_eq!(weights, [0.5, 0.0]);
/// # Ok::<(), conekit_core::Error>(())
/// ```
pub fn solve_gram<T: Real>(
    gram: Rows<T>,
    products: &[T],
    options: Options<T>,
    weights: &mut [T],
    mut scratch: Scratch<T>,
) -> Result<GramSolution<T>> {
    let count = gram.check()?.count();
    same_length(count, gram.dimension())?;
    same_length(count, Rows::single(products).check()?.dimension())?;
    same_length(count, weights.len())?;
    scratch.require(solve_gram_need(count))?;
    let mut unit = PanelsMut::<T, WIDE>::take(count, count, &mut scratch)?;
    let (scales, slopes) = (scratch.reals(padded(count, WIDE))?, scratch.reals(padded(count, WIDE))?);
    let flags = scratch.indices(count)?;
    options.begin(weights, flags)?;
    for (index, (scale, row)) in scales.iter_mut().zip(gram.iter()).enumerate() {
        *scale = if row[index] > T::zero() { T::one() / row[index].sqrt() } else { T::zero() };
    }
    unit.fill(count, |row, column| gram.row(row)[column] * scales[row] * scales[column]);

    let resolution = Resolution::new();
    let tableau = Tableau::new(unit.view(), count, resolution, &mut scratch.reborrow())?;
    let mut size = T::zero();
    for ((target, &product), &scale) in tableau.target.iter_mut().zip(products).zip(&*scales) {
        *target = product * scale;
        size = size.max(target.abs());
    }
    let (mut set, run) = solve_tableau(tableau, size, weights, flags);
    let find_slopes = |set: &ActiveSet<T, Tableau<T, WIDE>>, slopes: &mut [T]| {
        unit.sum_rows(set.support.members(), set.weights, slopes);
        slopes.iter_mut().zip(&*set.support.target).for_each(|(slope, &target)| *slope = target - *slope);
    };
    find_slopes(&set, slopes);
    refine(&mut set, slopes);
    find_slopes(&set, slopes);
    let optimal = is_stationary(set.weights, set.flags, slopes, resolution.floor.sqrt() * size);

    weights.iter_mut().zip(&*scales).for_each(|(weight, &scale)| *weight *= scale);
    let status = run.status(optimal && weights.iter().all(|weight| weight.is_finite()));
    Ok(GramSolution { explained: T::dot(weights, products), status, iterations: run.changes })
}

impl Run {
    pub(super) fn status(self, accurate: bool) -> Status {
        match (self.finished, accurate) {
            (false, _) => Status::IterationLimit,
            (true, false) => Status::Inexact,
            (true, true) => Status::Optimal,
        }
    }
}

/// Runs the active-set loop on a fresh tableau whose target has about this `size`.
pub(super) fn solve_tableau<'a, T: Real>(
    mut tableau: Tableau<'a, T, WIDE>,
    size: T,
    weights: &'a mut [T],
    flags: &'a mut [u32],
) -> (ActiveSet<'a, T, Tableau<'a, T, WIDE>>, Run) {
    vectorize(
        #[inline(always)]
        || {
            tableau.aim(size);
            let mut set = ActiveSet::new(tableau, weights, flags);
            let run = set.solve();
            (set, run)
        },
    )
}

/// One step of iterative refinement, from the true `slopes` at the present weights. It overwrites them.
pub(super) fn refine<T: Real>(set: &mut ActiveSet<T, Tableau<T, WIDE>>, slopes: &mut [T]) {
    set.support.apply(slopes);
    for &member in set.support.members() {
        let member = member as usize;
        let weight = set.weights[member] + slopes[member];
        set.weights[member] = if set.flags[member] & FREE == 0 { T::zero().max(weight) } else { weight };
    }
}

/// The Karush–Kuhn–Tucker conditions: no weight can move down a slope steeper than `tolerance`.
#[inline]
pub(super) fn is_stationary<T: Real>(weights: &[T], flags: &[u32], slopes: &[T], tolerance: T) -> bool {
    weights.iter().zip(flags).zip(slopes).fold(true, |stationary, ((&weight, &flag), &slope)| {
        let at_bound = (weight == T::zero()) & (flag & FREE == 0);
        stationary & (slope <= tolerance) & (at_bound | (slope >= -tolerance))
    })
}
