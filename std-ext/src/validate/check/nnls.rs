//! Checks of the weights x that project a point b onto a cone (eq. 5-6).
//!
//! Errors are relative to |b| + Σ|xᵢ||aᵢ|, the size of the terms whose sum is the residual. That makes
//! them independent of units, and of the condition number for a backward-stable solver.

use crate::validate::plain::{combination, difference, dot, epsilon, norm, unit};
use crate::validate::{Verdict, Violation, all, oracle, same, within};
use crate::{Real, Rows};

/// A solver may stop at a slope or a residual of this many ε, relative to the point.
const STOPPING: f64 = 128.0;

/// What some weights make of a point.
pub(in crate::validate) struct Solution<T> {
    pub projection: Vec<T>,
    pub residual: Vec<T>,
    /// The directions of the generators in use.
    pub support: Vec<Vec<T>>,
    /// |b| + Σ|xᵢ||aᵢ|, or 1 in place of 0.
    pub scale: T,
    /// The rounding in a sum over the generators and one over the coordinates.
    pub rounding: f64,
    /// That, and what stopping leaves.
    pub tolerance: f64,
    /// The slope that may be left, relative to the residual.
    pub slope: f64,
}

impl<T: Real> Solution<T> {
    pub fn new(cone: Rows<T>, point: &[T], weights: &[T]) -> Result<Self, Violation> {
        same("the number of weights", weights.len(), cone.count())?;
        same("the point's dimension", point.len(), cone.dimension())?;
        let projection = combination(weights, cone);
        let scale = weights.iter().zip(cone.iter()).fold(norm(point), |sum, (x, a)| sum + x.abs() * norm(a));
        let scale = if scale == T::zero() { T::one() } else { scale };
        let rounding = 4.0 * ((cone.count() + cone.dimension()) as f64).sqrt() * epsilon::<T>();
        let tolerance = rounding + STOPPING * epsilon::<T>() * (norm(point) / scale).to_f64();
        let slope = rounding + STOPPING * epsilon::<T>();
        let used = cone.iter().zip(weights).filter(|(_, weight)| !weight.is_zero());
        let support = used.map(|(generator, _)| unit(generator)).collect();
        Ok(Self {
            residual: difference(point, &projection),
            projection,
            support,
            scale,
            rounding,
            tolerance,
            slope,
        })
    }

    fn relative(&self, what: &'static str, error: T) -> Verdict {
        within(what, (error / self.scale).to_f64(), self.tolerance)
    }

    /// Returns the slope, relative to the residual, that a generator inherits from the rounding in those in use.
    ///
    /// It is large where the generator is a cancelling sum of them.
    pub fn inherited(&self, generator: &[T]) -> f64 {
        4.0 * epsilon::<T>() * oracle::weight(&self.support, &unit(generator))
    }

    fn unused(&self, generator: &[T], slope: T) -> Verdict {
        let what = "the residual along an unused generator";
        self.relative(what, slope).or_else(|_| {
            let inherited = self.inherited(generator) * (norm(&self.residual) / self.scale).to_f64();
            within(what, (slope / self.scale).to_f64(), self.tolerance + inherited)
        })
    }
}

/// Checks the Karush-Kuhn-Tucker conditions: the weights are feasible, and the residual lies in the polar
/// cone and is orthogonal to each generator in use.
///
/// Generators past the end of `free` are constrained.
///
/// ```
/// use conekit::{Rows, validate::check};
///
/// let quadrant = Rows::from(&[[1.0, 0.0], [0.0, 1.0]]);
/// assert!(check::kkt(quadrant, &[], &[3.0, -4.0], &[3.0, 0.0]).is_ok());
/// let violation = check::kkt(quadrant, &[], &[3.0, -4.0], &[0.0, 0.0]).unwrap_err();
/// assert!(violation.to_string().starts_with("the residual along an unused generator is 6.000e-1"));
/// ```
pub fn kkt<T: Real>(cone: Rows<T>, free: &[bool], point: &[T], weights: &[T]) -> Verdict {
    let fit = Solution::new(cone, point, weights)?;
    all(cone.iter().zip(weights).enumerate().map(|(index, (generator, &weight))| {
        let (free, slope) = (free.get(index) == Some(&true), dot(&unit(generator), &fit.residual));
        if weight < T::zero() && !free {
            Err(Violation::Broken(format!("weight {index} is {weight:?}, but may not be negative")))
        } else if weight == T::zero() && !free {
            fit.unused(generator, slope)
        } else {
            fit.relative("the residual along a generator in use", slope.abs())
        }
    }))
}

/// Checks that the residual is orthogonal to the projection.
pub fn orthogonal_residual<T: Real>(cone: Rows<T>, point: &[T], weights: &[T]) -> Verdict {
    let fit = Solution::new(cone, point, weights)?;
    let projection: Vec<T> = fit.projection.iter().map(|&value| value / fit.scale).collect();
    fit.relative("the residual along the projection", dot(&projection, &fit.residual).abs())
}

/// Checks that `residual` is the length of what the weights leave.
pub fn reported_residual<T: Real>(cone: Rows<T>, point: &[T], weights: &[T], residual: T) -> Verdict {
    let fit = Solution::new(cone, point, weights)?;
    let error = (residual - norm(&fit.residual)).abs() / fit.scale;
    within("the error of the reported residual", error.to_f64(), fit.rounding)
}

/// Checks that no face of a small cone comes nearer to the point.
///
/// On an ill-conditioned cone this says more than
/// [`kkt`], since a slope as small as rounding can lead a long way down.
pub fn nearest<T: Real>(cone: Rows<T>, free: &[bool], point: &[T], weights: &[T]) -> Verdict {
    let fit = Solution::new(cone, point, weights)?;
    let least = oracle::distance(cone, free, point, T::from_f64(fit.slope))?;
    fit.relative("the residual beyond the oracle's", norm(&fit.residual) - least)
}
