//! The space of the soft span kernel: principal axes, whitened by the scatter within sets.

use crate::linalg::{add_ridge, combine, deviations, principal_axes, products, scatter, stack, whitener};
use crate::owned_cone::OwnedCone;
use crate::{Matrix, Real, Result};

/// The ridge, in mean eigenvalues of the scatter. It was chosen on images and spoken digits.
const RIDGE: f64 = 1.0;
/// The scatter of a set whose frames all point one way, to within rounding.
const NO_SCATTER: f64 = 1e-9;

/// Returns the rows that whiten the scatter within the cones, in at most `most_axes` principal axes.
pub(crate) fn projection(cones: &[&OwnedCone], most_axes: usize) -> Result<Matrix> {
    let deviations: Vec<_> =
        cones.iter().map(|cone| deviations(cone.generators.rows(), &cone.masses)).collect();
    let deviations = stack(deviations.iter().map(Matrix::rows));
    let total: f64 = deviations.rows().iter().map(|row| f64::from(f32::dot(row, row))).sum();
    let total = total.max(NO_SCATTER * cones.len() as f64);
    let ridge = RIDGE * total / deviations.count().min(deviations.dimension()) as f64;
    let whiten = |deviations: &Matrix| {
        let mut within = scatter(deviations.rows());
        add_ridge(&mut within, ridge);
        whitener(&within)
    };
    if deviations.dimension() <= most_axes {
        return Ok(whiten(&deviations)?.cast());
    }

    let mut generators = stack(cones.iter().map(|cone| cone.generators.rows()));
    for (generator, mass) in generators.rows_mut().zip(cones.iter().flat_map(|cone| &cone.masses)) {
        generator.iter_mut().for_each(|value| *value *= mass.sqrt());
    }
    let axes: Matrix = principal_axes(&generators.cast(), most_axes)?.cast();
    Ok(combine(whiten(&products(deviations.rows(), axes.rows()))?.cast().rows(), axes.rows()))
}
