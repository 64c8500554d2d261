//! The between-class scatter Sb from vectors that are found in all cones at once (Algorithm 2, eq. 10).

use conekit_core::subspace::normalize;
use rayon::prelude::*;

use crate::cone::Cone;
use crate::linalg::{add, deviations, scatter, stack, unit_rows};
use crate::{Matrix, Real, Result, Rows};

/// Returns Sb, where each cone is a class.
pub(super) fn between(mut cones: Vec<Matrix<f64>>) -> Result<Matrix<f64>> {
    /// What is left of a generator below this squared length is rounding.
    const GHOST: f64 = 1e-10;
    let dimension = cones[0].dimension();
    cones.retain(|cone| cone.count() > 0);
    let mut between = Matrix::zeros(dimension, dimension);
    for _ in 0..cones.iter().map(Matrix::count).min().unwrap_or(0) {
        let Some((centre, closest)) = closest_vectors(&cones)? else { break };
        // The sum over all pairs of differences is C times the scatter about the mean.
        add(&mut between, closest.count() as f64, &scatter(deviations(closest.rows(), &[]).rows()));
        for generator in cones.iter_mut().flat_map(Matrix::rows_mut) {
            let along = f64::dot(generator, &centre);
            generator.iter_mut().zip(&centre).for_each(|(value, centre)| *value -= along * centre);
            if f64::dot(generator, generator) < GHOST {
                generator.fill(0.0);
            }
        }
    }
    Ok(between)
}

/// Algorithm 2, from the cones' mean: a unit vector y, and the unit vector nearest to it in each cone.
fn closest_vectors(cones: &[Matrix<f64>]) -> Result<Option<(Vec<f64>, Matrix<f64>)>> {
    const ROUNDS: usize = 200;
    const SETTLED: f64 = 1e-9;
    let mean = |rows: Rows<f64>| {
        let mut sum = Matrix::combine(Rows::single(&vec![1.0; rows.count()]), rows).values().to_vec();
        normalize(&mut sum).then_some(sum)
    };
    let mut solvers = cones.iter().map(Cone::new).collect::<Result<Vec<_>>>()?;
    let mut closest = unit_rows(stack(cones.iter().map(Matrix::rows)).rows());
    let Some(mut centre) = mean(closest.rows()) else { return Ok(None) };
    for _ in 0..ROUNDS {
        let project = |(solver, cone): (&mut Cone<f64>, &Matrix<f64>)| {
            Ok(Matrix::combine(Rows::single(&solver.project(&centre)?.weights), cone.rows()))
        };
        let projections = solvers.par_iter_mut().zip(cones).map(project).collect::<Result<Vec<_>>>()?;
        closest = unit_rows(stack(projections.iter().map(Matrix::rows)).rows());
        let Some(next) = mean(closest.rows()) else { return Ok(None) };
        let moved = 1.0 - f64::dot(&next, &centre);
        centre = next;
        if moved < SETTLED {
            break;
        }
    }
    Ok(Some((centre, closest)))
}
