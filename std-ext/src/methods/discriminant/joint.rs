//! The between-class scatter Sb, from the gaps between cones.

use conekit_core::subspace::normalize;
use rayon::prelude::*;

use crate::cone::{Comparer, Cone, Search};
use crate::linalg::{add, deviations, evenly, scatter, spanning_axes, stack, unit_rows};
use crate::subspace::overlap;
use crate::{Matrix, Real, Result, Rows};

/// Up to this many cones, every pair counts.
const ALL_PAIRS: usize = 96;
/// Past that, each cone meets this many rivals.
const RIVALS: usize = 12;
/// At most this many cones seek rivals, so that time grows linearly.
const SEEKERS: usize = 1024;
/// How many pairs' gaps are held at a time.
const BATCH: usize = 48;

/// Sb of eq. 13, or of eq. 16 if `weighted`.
pub(super) fn pairwise(cones: &[Matrix], classes: &[usize], weighted: bool) -> Result<Matrix<f64>> {
    let dimension = cones[0].dimension();
    let gaps = |comparer: &mut Comparer<f32>, &(a, b): &(usize, usize)| {
        let mut pairs = comparer.pairs(&cones[a], &cones[b])?;
        let root = if weighted { pairs.angles.similarity.sqrt() } else { 1.0 };
        pairs.p.values_mut().iter_mut().zip(pairs.q.values()).for_each(|(p, q)| *p = root * (*p - q));
        Ok(pairs.p)
    };
    let mut between = Matrix::zeros(dimension, dimension);
    for batch in rivals(cones, classes)?.chunks(BATCH) {
        let comparer = || Comparer::new(Search::with_starts(1));
        let gaps = batch.par_iter().map_init(comparer, gaps).collect::<Result<Vec<_>>>()?;
        add(&mut between, 1.0, &scatter(stack(gaps.iter().map(Matrix::rows)).rows()));
    }
    Ok(between)
}

/// The pairs of cones whose gaps count.
fn rivals(cones: &[Matrix], classes: &[usize]) -> Result<Vec<(usize, usize)>> {
    let others = |own: usize| (0..cones.len()).filter(move |&other| classes[other] != classes[own]);
    if cones.len() <= ALL_PAIRS {
        return Ok((0..cones.len())
            .flat_map(|a| others(a).filter(move |&b| a < b).map(move |b| (a, b)))
            .collect());
    }
    let basis = |cone: &Matrix| Ok(spanning_axes(&cone.cast(), usize::MAX)?.cast());
    let bases = cones.par_iter().map(basis).collect::<Result<Vec<Matrix>>>()?;
    let nearest = |own: usize| {
        let similarity = |other: usize| {
            let (own, other) = (&bases[own], &bases[other]);
            overlap(own, other) / own.count().min(other.count()) as f32
        };
        let mut ranked: Vec<_> = others(own).map(|other| (similarity(other), other)).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        ranked.into_iter().take(RIVALS).map(move |(_, other)| (own.min(other), own.max(other)))
    };
    let seekers: Vec<_> = evenly(cones.len(), SEEKERS).collect();
    let mut pairs: Vec<_> = seekers.into_par_iter().flat_map_iter(nearest).collect();
    pairs.sort_unstable();
    pairs.dedup();
    Ok(pairs)
}

/// Sb of eq. 10.
pub(super) fn joint(cones: &[Matrix]) -> Result<Matrix<f64>> {
    /// What is left of a generator below this squared length is rounding.
    const GHOST: f64 = 1e-10;
    let dimension = cones[0].dimension();
    let mut cones: Vec<Matrix<f64>> = cones.iter().map(Matrix::cast).collect();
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
