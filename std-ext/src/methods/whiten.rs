//! The space of the soft span kernel: a few axes, whitened by the scatter that says nothing of the class.

use conekit_core::WeightedCone;

use crate::linalg::{add_ridge, combine, deviations, principal_axes, products, scatter, stack, whitener};
use crate::{Matrix, Real, Result, Rows};

/// The ridge, in mean eigenvalues of the scatter within sets. It was chosen on images and spoken digits.
const RIDGE: f64 = 1.0;
/// The weight of the scatter between the sets of a class, against that within sets. It lets a large class teach
/// what differs between sources. On spoken digits, 3 to 10 did alike.
const BETWEEN_SETS: f32 = 3.0;
/// The scatter of a set whose frames all point one way, to within rounding.
const NO_SCATTER: f64 = 1e-9;
/// How many neighbouring features a smoothed axis takes the mean of. On spoken digits, 3 beat 2 and 4.
pub(crate) const SMOOTHING: usize = 3;

/// Returns rows that whiten the cones' scatter, in at most `most_axes` of their principal axes.
///
/// The cones of each class must be adjacent.
pub(crate) fn principal(cones: &[WeightedCone<f32>], classes: &[usize], most_axes: usize) -> Result<Matrix> {
    let nuisance = Nuisance::of(cones, classes);
    let ridge = nuisance.ridge(nuisance.rows.rows());
    if nuisance.rows.dimension() <= most_axes {
        return whitening(&nuisance.rows, ridge);
    }
    let axes: Matrix = principal_axes(&weighted_generators(cones).cast(), most_axes)?.cast();
    Ok(combine(whitening(&products(nuisance.rows.rows(), axes.rows()), ridge)?.rows(), axes.rows()))
}

/// Returns rows that whiten the scatter of lifted cones, once neighbouring features have been averaged.
pub(crate) fn smoothed(cones: &[WeightedCone<f32>], classes: &[usize]) -> Result<Matrix> {
    let nuisance = Nuisance::of(cones, classes);
    let axes = smoothing_axes(nuisance.rows.dimension());
    let rows = products(nuisance.rows.rows(), axes.rows());
    Ok(combine(whitening(&rows, nuisance.ridge(rows.rows()))?.rows(), axes.rows()))
}

/// Returns the share of lifted cones' variance that averaging neighbours keeps: a third, if those are unrelated.
pub(crate) fn smoothness(cones: &[WeightedCone<f32>]) -> f64 {
    let spread = deviations(weighted_generators(cones).rows(), &[]);
    squares(products(spread.rows(), smoothing_axes(spread.dimension()).rows()).rows())
        / squares(spread.rows())
}

/// Returns orthonormal rows for the means of neighbouring features, and one for the lift that follows them.
fn smoothing_axes(dimensions: usize) -> Matrix {
    let (features, runs) = (dimensions - 1, (dimensions - 1).div_ceil(SMOOTHING));
    let entry = |axis: usize, column: usize| match column < features {
        true => {
            f32::from(column / SMOOTHING == axis)
                / (SMOOTHING.min(features - column / SMOOTHING * SMOOTHING) as f32).sqrt()
        }
        false => f32::from(axis == runs),
    };
    Matrix::from_fn(runs + 1, dimensions, entry)
}

/// Rows whose scatter is that within each set, and then that between the sets of each class.
struct Nuisance {
    rows: Matrix,
    /// How many of the rows are from within sets.
    within: usize,
    cones: usize,
}

impl Nuisance {
    fn of(cones: &[WeightedCone<f32>], classes: &[usize]) -> Self {
        let mut parts: Vec<_> = cones.iter().map(|cone| deviations(cone.generators, cone.masses)).collect();
        let within = parts.iter().map(Matrix::count).sum();
        let mean = |cone: &WeightedCone<f32>| Matrix::combine(Rows::single(cone.masses), cone.generators);
        let mut means = cones.iter().map(mean);
        for class in classes.chunk_by(|a, b| a == b) {
            let own = Vec::from_iter(means.by_ref().take(class.len()));
            parts
                .push(deviations(stack(own.iter().map(Matrix::rows)).rows(), &vec![BETWEEN_SETS; own.len()]));
        }
        Self { rows: stack(parts.iter().map(Matrix::rows)), within, cones: cones.len() }
    }

    /// Returns the ridge for these rows, or for their coordinates on some axes.
    fn ridge(&self, rows: Rows<f32>) -> f64 {
        // Short or steady sets have next to no scatter of their own, and then that between them sets the scale.
        let between = squares(rows.slice(self.within..rows.count())) / f64::from(BETWEEN_SETS);
        let total = squares(rows.slice(0..self.within)).max(between).max(NO_SCATTER * self.cones as f64);
        RIDGE * total / self.within.min(rows.dimension()) as f64
    }
}

fn whitening(rows: &Matrix, ridge: f64) -> Result<Matrix> {
    let mut within = scatter(rows.rows());
    add_ridge(&mut within, ridge);
    Ok(whitener(&within)?.cast())
}

/// Returns every generator times the root of its mass.
fn weighted_generators(cones: &[WeightedCone<f32>]) -> Matrix {
    let mut generators = stack(cones.iter().map(|cone| cone.generators));
    for (generator, mass) in generators.rows_mut().zip(cones.iter().flat_map(|cone| cone.masses)) {
        generator.iter_mut().for_each(|value| *value *= mass.sqrt());
    }
    generators
}

fn squares(rows: Rows<f32>) -> f64 {
    rows.iter().map(|row| f64::from(f32::dot(row, row))).sum()
}
