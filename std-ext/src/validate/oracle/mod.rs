//! Exact answers for small cones, by trying every face. This shares no code with the solvers.
//!
//! The cost doubles with each generator, so a cone may have at most [`MAX_GENERATORS`].

mod angles;
mod faces;

pub use angles::{ExactAngles, angles};
use conekit_core::{Error, Result};
use faces::Face;

use super::plain::{epsilon, norm, reject, units};
use crate::{Real, Rows};

/// The most generators that a cone may have.
pub const MAX_GENERATORS: usize = 8;

fn small<T: Real>(cone: Rows<T>, dimension: usize) -> Result<Rows<T>> {
    if cone.dimension() != dimension {
        return Err(Error::Dimension { expected: dimension, found: cone.dimension() });
    }
    if cone.count() > MAX_GENERATORS {
        return Err(Error::Capacity { needed: cone.count(), capacity: MAX_GENERATORS });
    }
    cone.check()
}

/// The least distance of a unit generator from the span of some others, apart from rounding.
pub(super) fn least_pivot<T: Real>(cone: Rows<T>) -> f64 {
    let (units, zero) = (units(cone), 4.0 * epsilon::<T>());
    let mut least = 1.0_f64;
    for face in Face::all(&units, zero) {
        for (_, generator) in units.iter().enumerate().filter(|(index, _)| !face.members.contains(index)) {
            let mut rest = generator.clone();
            reject(&mut rest, &face.basis);
            let distance = norm(&rest).to_f64();
            if distance > zero {
                least = least.min(distance);
            }
        }
    }
    least
}

/// The length of the least-squares weights of `point` on some unit generators.
pub(super) fn weight<T: Real>(units: &[Vec<T>], point: &[T]) -> f64 {
    let face = Face::of(units, 4.0 * epsilon::<T>());
    let mut weights = reject(&mut point.to_vec(), &face.basis);
    face.solve(&mut weights);
    norm(&weights).to_f64()
}

/// Computes the least distance from `point` to the cone, where weights x on unit generators add `cost` × Σ|x|.
///
/// With no cost this is the NNLS residual. A cost of a few ε leaves out what only rounding reaches.
/// Generators whose `free` flag is set may take either sign. Fails as [`angles`] does.
pub fn distance<T: Real>(cone: Rows<T>, free: &[bool], point: &[T], cost: T) -> Result<T> {
    let faces = Face::all(&units(small(cone, point.len())?), 4.0 * epsilon::<T>());
    let distances = faces.iter().filter_map(|face| {
        let mut rest = point.to_vec();
        let mut weights = reject(&mut rest, &face.basis);
        face.solve(&mut weights);
        let allowed = |(&weight, &index): (&T, &usize)| weight >= T::zero() || free.get(index) == Some(&true);
        let total = weights.iter().fold(T::zero(), |total, weight| total + weight.abs());
        weights.iter().zip(&face.members).all(allowed).then(|| norm(&rest) + cost * total)
    });
    Ok(distances.fold(norm(point), T::min))
}
