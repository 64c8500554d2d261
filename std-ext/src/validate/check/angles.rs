//! Checks of the angles between two cones (eq. 7), against the exact oracle.
//!
//! The search is not convex and the definition has jumps, so only some pairs determine their angles.

use super::{close, to_f64};
use crate::validate::oracle::{self, ExactAngles};
use crate::validate::plain::epsilon;
use crate::validate::{Measure, Verdict, Violation, all, within};
use crate::{Real, Rows};

/// Returns the shortest length that a Gram matrix of unit vectors resolves, with half the digits to spare: the
/// fourth root of ε. It is 0.019 in `f32` and 0.00012 in `f64`.
pub fn resolution<T: Real>() -> f64 {
    coarser_epsilon::<T>().powf(0.25)
}

/// The oracle works in `f64`, so it cannot hold a wider type to more than that.
fn coarser_epsilon<T: Real>() -> f64 {
    epsilon::<T>().max(f64::EPSILON)
}

/// Returns the error that rounding in `T` may leave in the cosines, if the pair determines them.
///
/// It does if no lead or length that decides the answer is below the [`resolution`], and that error is.
pub fn cosine_tolerance<T: Real>(exact: &ExactAngles) -> Option<f64> {
    let &ExactAngles { lead, margin, detail, gap, .. } = exact;
    // Deflation along a gap magnifies the Gram's rounding, and so does scaling up what it leaves.
    let bound = 32.0 * coarser_epsilon::<T>() / ((detail * gap).powi(2) * lead);
    let clear = lead.min(margin).min(detail).min(gap) >= resolution::<T>();
    (clear && bound <= resolution::<T>()).then_some(bound)
}

/// Checks that the cosines are the oracle's, if the pair determines them.
pub fn cone_cosines<T: Real>(a: Rows<T>, b: Rows<T>, cosines: &[T]) -> Result<Option<Measure>, Violation> {
    let exact = oracle::angles(a, b)?;
    let compare = |bound| close("a cosine less the oracle's", &to_f64(cosines), &exact.cosines, bound);
    cosine_tolerance::<T>(&exact).map(compare).transpose()
}

/// Checks what holds for any pair: cosines lie from 0 to 1, only zeros follow a zero, and the first is
/// no greater than the oracle's.
pub fn feasible_cosines<T: Real>(a: Rows<T>, b: Rows<T>, cosines: &[T]) -> Verdict {
    let cosines = to_f64(cosines);
    all(cosines.iter().map(|&cosine| {
        within("a cosine's distance from [0, 1]", (cosine - cosine.clamp(0.0, 1.0)).abs(), 0.0)
    }))?;
    all(cosines
        .iter()
        .skip_while(|&&cosine| cosine > 0.0)
        .map(|&cosine| within("a cosine after a zero", cosine, 0.0)))?;
    let exact = oracle::angles(a, b)?;
    let [found, best] = [&cosines, &exact.cosines].map(|cosines| cosines.first().copied().unwrap_or(0.0));
    within("the first cosine beyond the oracle's", found - best, first_tolerance::<T>(&exact))
}

/// The error in a first pair, whose Gram entries are rounded and then weighted twice.
fn first_tolerance<T: Real>(exact: &ExactAngles) -> f64 {
    8.0 * coarser_epsilon::<T>() * exact.weight * exact.weight
}
