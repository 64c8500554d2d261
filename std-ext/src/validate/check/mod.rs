//! Checks of results, whichever solver they came from.
//!
//! Each returns the error that came nearest its bound, or a [`Violation`](super::Violation) that reads as
//! a sentence. One that returns an `Option` gives `None` where the input does not determine the answer.
//! Bounds are a few ε, the type's epsilon, times the problem's sensitivity to rounding.

mod angles;
mod nnls;
mod subspaces;
mod training;

pub use angles::{cone_cosines, cosine_tolerance, feasible_cosines, resolution};
pub(super) use nnls::Solution;
pub use nnls::{kkt, nearest, orthogonal_residual, reported_residual};
pub use subspaces::canonical_cosines;
pub use training::{discriminant, nmf};

use super::{Verdict, all, same, within};
use crate::Real;

/// Checks that two lists have one length, and agree within `bound`.
pub fn close<T: Real>(what: &'static str, found: &[T], expected: &[T], bound: f64) -> Verdict {
    if found.len() != expected.len() {
        return same("the number of values", found.len(), expected.len());
    }
    all(found.iter().zip(expected).map(|(&a, &b)| within(what, (a - b).abs().to_f64(), bound)))
}

pub(super) fn to_f64<T: Real>(values: &[T]) -> Vec<f64> {
    values.iter().map(|value| value.to_f64()).collect()
}
