//! Checks of the weights x that project a point b onto a cone (eq. 5-6).
//!
//! Errors are relative to |b| + Σ|xᵢ||aᵢ|, the size of the terms whose sum is the residual. That makes
//! them independent of units, and of the condition number for a backward-stable solver.

use crate::validate::plain::{combination, difference, dot, epsilon, norm, unit};
use crate::validate::{Verdict, Violation, all, oracle, same, within};
use crate::{Real, Rows};

/// What some weights make of a point.
pub(in crate::validate) struct Fit<T> {
    pub projection: Vec<T>,
    pub residual: Vec<T>,
    /// |b| + Σ|xᵢ||aᵢ|, or 1 in place of 0.
    pub scale: T,
    /// The rounding in a sum over the generators and one over the coordinates.
    pub rounding: f64,
}

impl<T: Real> Fit<T> {
    pub fn new(cone: Rows<T>, point: &[T], weights: &[T]) -> Result<Self, Violation> {
        same("the number of weights", weights.len(), cone.count())?;
        same("the point's dimension", point.len(), cone.dimension())?;
        let projection = combination(weights, cone);
        let scale = weights.iter().zip(cone.iter()).fold(norm(point), |sum, (x, a)| sum + x.abs() * norm(a));
        Ok(Self {
            residual: difference(point, &projection),
            projection,
            scale: if scale == T::zero() { T::one() } else { scale },
            rounding: 4.0 * ((cone.count() + cone.dimension()) as f64).sqrt() * epsilon::<T>(),
        })
    }

    fn relative(&self, what: &'static str, error: T) -> Verdict {
        within(what, (error / self.scale).to_f64(), self.rounding)
    }
}

/// The Karush-Kuhn-Tucker conditions: the weights are feasible, the residual lies in the polar cone, and it
/// is orthogonal to each generator in use. Generators past the end of `free` are constrained.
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
    let fit = Fit::new(cone, point, weights)?;
    all(cone.iter().zip(weights).enumerate().map(|(index, (generator, &weight))| {
        let (free, slope) = (free.get(index) == Some(&true), dot(&unit(generator), &fit.residual));
        if weight < T::zero() && !free {
            Err(Violation::Broken(format!("weight {index} is {weight:?}, but may not be negative")))
        } else if weight == T::zero() && !free {
            fit.relative("the residual along an unused generator", slope)
        } else {
            fit.relative("the residual along a generator in use", slope.abs())
        }
    }))
}

/// The residual is orthogonal to the projection.
pub fn orthogonal_residual<T: Real>(cone: Rows<T>, point: &[T], weights: &[T]) -> Verdict {
    let fit = Fit::new(cone, point, weights)?;
    let projection: Vec<T> = fit.projection.iter().map(|&value| value / fit.scale).collect();
    fit.relative("the residual along the projection", dot(&projection, &fit.residual).abs())
}

/// `residual` is the length of what the weights leave.
pub fn reported_residual<T: Real>(cone: Rows<T>, point: &[T], weights: &[T], residual: T) -> Verdict {
    let fit = Fit::new(cone, point, weights)?;
    fit.relative("the error of the reported residual", (residual - norm(&fit.residual)).abs())
}

/// No face of a small cone comes nearer to the point. On an ill-conditioned cone this says more than
/// [`kkt`], since a slope as small as rounding can lead a long way down.
pub fn nearest<T: Real>(cone: Rows<T>, free: &[bool], point: &[T], weights: &[T]) -> Verdict {
    let fit = Fit::new(cone, point, weights)?;
    let least = oracle::distance(cone, free, point, T::from_f64(fit.rounding))?;
    fit.relative("the residual beyond the oracle's", norm(&fit.residual) - least)
}
