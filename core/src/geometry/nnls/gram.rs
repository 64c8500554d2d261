//! Non-negative least squares from inner products: min xᵀG x − 2 cᵀx over x ≥ 0.

use super::active_set::{ActiveSet, FREE, MEMBER, Run, Support};
use super::panels::{Padded, PanelsMut, padded};
use super::tableau::{Resolution, Tableau, tableau_need};
use super::{Options, Status, same_length};
use crate::kernels::{BLOCK, Job, Lanes, with_blocks};
use crate::math::slice::Slice;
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

/// Returns the scratch of [`solve_gram`] for `count` generators.
pub const fn solve_gram_need(count: usize) -> Need {
    let own = padded(count, BLOCK).saturating_mul(count.saturating_add(2));
    Need::new(own, count).and(tableau_need(count, count, BLOCK))
}

/// Writes the `weights` x ≥ 0 that minimise xᵀG x − 2 cᵀx, for a positive semidefinite `gram` G and
/// `products` c.
///
/// With Gᵢⱼ = aᵢ · aⱼ and cᵢ = aᵢ · b, that is the projection of b onto the cone of the aᵢ. Generators may have
/// any length, and may be zero or dependent. One within 2e-6 radians of the span of the support (0.004 in
/// `f32`) counts as dependent: [`Cone`](super::Cone) has no such limit.
///
/// Fails if the input is empty, not finite or of unequal sizes, or the scratch is short.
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
    let flags = scratch.indices(count)?;
    options.begin(weights, flags)?;
    with_blocks(Problem { gram, products, weights, flags, scratch })
}

struct Problem<'a, T> {
    gram: Rows<'a, T>,
    products: &'a [T],
    weights: &'a mut [T],
    flags: &'a mut [u32],
    scratch: Scratch<'a, T>,
}

impl<T: Real> Job<T> for Problem<'_, T> {
    type Output = Result<GramSolution<T>>;

    #[inline(always)]
    fn run<L: Lanes<T>>(self, lanes: L) -> Self::Output {
        let Self { gram, products, weights, flags, mut scratch } = self;
        let (count, length) = (gram.count(), padded(gram.count(), L::WIDTH));
        let mut unit = PanelsMut::take(lanes, count, count, &mut scratch)?;
        let (scales, slopes) = (scratch.reals(length)?, scratch.reals(length)?);
        for (index, (scale, row)) in scales.iter_mut().zip(gram.iter()).enumerate() {
            *scale = if row.at(index) > T::zero() { T::one() / row.at(index).sqrt() } else { T::zero() };
        }
        unit.clear();
        for (row, values) in gram.iter().enumerate() {
            (0..count).for_each(|at| unit.set(row, at, values.at(at) * scales.at(row) * scales.at(at)));
        }

        let resolution = Resolution::new();
        let tableau = Tableau::new(unit.view(), count, resolution, &mut scratch.reborrow())?;
        let mut size = T::zero();
        for ((target, &product), &scale) in tableau.target.iter_mut().zip(products).zip(&*scales) {
            *target = product * scale;
            size = size.max(target.abs());
        }
        let (mut set, run) = solve_tableau(tableau, size, weights, flags);
        for refined in [false, true] {
            gram_slopes(&set, slopes);
            if !refined {
                refine(&mut set, slopes);
            }
        }
        let tolerance = resolution.floor.sqrt() * size;
        let optimal = is_stationary(set.weights, set.flags, slopes, tolerance, tolerance);

        weights.iter_mut().zip(&*scales).for_each(|(weight, &scale)| *weight *= scale);
        let status = run.status(optimal && weights.iter().all(|weight| weight.is_finite()));
        Ok(GramSolution { explained: T::dot(weights, products), status, iterations: run.changes })
    }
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
pub(super) fn solve_tableau<'a, T: Real, L: Lanes<T>>(
    mut tableau: Tableau<'a, T, L>,
    size: T,
    weights: &'a mut [T],
    flags: &'a mut [u32],
) -> (ActiveSet<'a, T, Tableau<'a, T, L>>, Run) {
    tableau.gram.lanes.vectorize(
        #[inline(always)]
        || {
            tableau.aim(size);
            let mut set = ActiveSet::new(tableau, weights, flags);
            let run = set.solve();
            (set, run)
        },
    )
}

/// The slopes c − G x, free of the rounding that the tableau has gathered.
#[inline(always)]
pub(super) fn gram_slopes<T: Real, L: Lanes<T>>(set: &ActiveSet<T, Tableau<T, L>>, slopes: &mut [T]) {
    let gram = set.support.gram;
    gram.sum_chosen(set.support.members(), set.weights, slopes);
    gram.lanes.scale(slopes, -T::one());
    gram.lanes.add(slopes, T::one(), set.support.target);
}

/// One step of iterative refinement. It turns the true `slopes` into the changes that it made.
#[inline(always)]
pub(super) fn refine<T: Real, L: Lanes<T>>(set: &mut ActiveSet<T, Tableau<T, L>>, slopes: &mut [T]) {
    set.support.apply(slopes);
    for ((weight, change), &flag) in set.weights.iter_mut().zip(slopes).zip(&*set.flags) {
        *change = match flag {
            MEMBER => (-*weight).max(*change),
            _ if flag & MEMBER != 0 => *change,
            _ => T::zero(),
        };
        *weight += *change;
    }
}

/// The Karush–Kuhn–Tucker conditions: the downhill slope of a weight of zero is at most `ceiling`, and the
/// slope of any other is within `tolerance` of zero.
#[inline(always)]
pub(super) fn is_stationary<T: Real>(
    weights: &[T],
    flags: &[u32],
    slopes: &[T],
    ceiling: T,
    tolerance: T,
) -> bool {
    weights.iter().zip(flags).zip(slopes).fold(true, |stationary, ((&weight, &flag), &slope)| {
        let downhill = if flag & FREE == 0 { slope } else { slope.abs() };
        let is_unused = weight == T::zero();
        stationary & (is_unused & (downhill <= ceiling) | !is_unused & (slope.abs() <= tolerance))
    })
}

/// Returns the steepest slope that is left among the weights in use. It can hide as much in a near-copy's slope.
#[inline(always)]
pub(super) fn drift<T: Real>(weights: &[T], slopes: &[T]) -> T {
    let used = weights
        .iter()
        .zip(slopes)
        .map(|(&weight, slope)| if weight == T::zero() { weight } else { slope.abs() });
    used.fold(T::zero(), T::max)
}
