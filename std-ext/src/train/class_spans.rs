//! The span of each class before any projection, by which a model notices an unknown class.

use conekit_core::spec::ClassSpans;

use super::examples::Examples;
use crate::linalg::{evenly, principal_axes, stack};
use crate::owned_cone::OwnedCone;
use crate::{Matrix, Real, Result};

/// The settings before fitting. From 8 to 40 axes did equally well on images and on a network's features.
pub(crate) const UNFITTED: ClassSpans = ClassSpans { axes: 16, typical: 0.5 };
/// The most classes, past which their spans would outweigh the rest of a model.
pub(crate) const MOST_CLASSES: usize = 64;
/// Enough sets to find a class's axes.
const SETS: usize = 12;
/// Enough classes to find the typical share.
const TRIED_CLASSES: usize = 4;

/// Returns the axes of every class in turn, and their settings, given the cone of each set.
pub(super) fn fit(
    examples: &Examples,
    cones: &[OwnedCone],
    members: &[usize],
) -> Result<(Matrix, ClassSpans)> {
    let thinned = |sets: &&[usize]| {
        let originals = Vec::from_iter(sets.iter().filter(|&&set| !examples.list[set].is_copy));
        Vec::from_iter(evenly(originals.len(), SETS).map(|index| &cones[*originals[index]]))
    };
    let (classes, dimension) =
        (Vec::from_iter(examples.by_class(members).iter().map(thinned)), dimension(cones));
    let spans = classes.iter().map(|cones| axes(cones, dimension)).collect::<Result<Vec<_>>>()?;

    let (several, mut shares) = (Vec::from_iter(classes.iter().filter(|cones| cones.len() > 1)), Vec::new());
    for cones in evenly(several.len(), TRIED_CLASSES).map(|class| several[class]) {
        let own = principal_axes(&cones[0].generators.cast(), usize::MAX)?.cast();
        let cross = Matrix::products(own.rows(), axes(&cones[1..], dimension)?.rows());
        shares.push(f32::dot(cross.values(), cross.values()) / own.count().max(1) as f32);
    }
    let typical =
        if shares.is_empty() { UNFITTED.typical } else { shares.iter().sum::<f32>() / shares.len() as f32 };
    Ok((stack(spans.iter().map(Matrix::rows)), ClassSpans { typical: typical.min(1.0), ..UNFITTED }))
}

fn dimension(cones: &[OwnedCone]) -> usize {
    cones.iter().map(|cone| cone.generators.dimension()).max().unwrap_or(0)
}

/// Returns the principal axes of some cones under their masses, filled out with rows of zeros.
fn axes(cones: &[&OwnedCone], dimension: usize) -> Result<Matrix> {
    let mut generators = stack(cones.iter().map(|cone| cone.generators.rows()));
    for (generator, mass) in generators.rows_mut().zip(cones.iter().flat_map(|cone| &cone.masses)) {
        generator.iter_mut().for_each(|value| *value *= mass.sqrt());
    }
    let found = principal_axes(&generators.cast(), UNFITTED.axes)?;
    Ok(Matrix::from_fn(UNFITTED.axes, dimension, |axis, at| {
        found.row(axis).get(at).map_or(0.0, |&value| value as f32)
    }))
}
