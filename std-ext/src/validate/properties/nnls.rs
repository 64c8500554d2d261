//! Projection onto a cone (eq. 5-6) is optimal, and behaves as a projection must.
//!
//! Weights need not be unique, so answers are compared by their projections.

use fastrand::Rng;

use crate::cone::{Cone, Options, Projection, Status, solve_gram};
use crate::validate::check::{self, Solution};
use crate::validate::plain::{add, distance, epsilon, norm, span, stack, units};
use crate::validate::strategies::{NnlsProblem, nnls_problems, seeds, tiny, vector};
use crate::validate::{Measure, Property, Verdict, Violation, all, oracle, within};
use crate::{Matrix, Real, Rows};

pub(super) fn list<T: Real>() -> Vec<Property> {
    let problems = || nnls_problems::<T>(1..=20, 1..=20);
    let varied = |name, test: fn(&NnlsProblem<T>, &mut Rng) -> Verdict| {
        Property::new(name, (problems(), seeds()), move |(problem, seed)| {
            test(problem, &mut Rng::with_seed(*seed))
        })
    };
    let mut properties = vec![
        Property::new("NNLS: KKT, polar residual", problems(), |problem| optimal(problem, &[])),
        Property::new("NNLS: orthogonal residual", problems(), |problem| {
            check::orthogonal_residual(problem.cone.rows(), &problem.point, &solve(problem, &[])?.weights)
        }),
        Property::new("NNLS: oracle", nnls_problems::<T>(1..=7, 1..=7), |problem| {
            check::nearest(problem.cone.rows(), &problem.free, &problem.point, &solve(problem, &[])?.weights)
        }),
        Property::new("NNLS: idempotent", problems(), idempotent),
        varied("NNLS: non-expansive", non_expansive),
        varied("NNLS: units", in_other_units),
        varied("NNLS: order of generators", reordered),
        varied("NNLS: warm start", |problem, random| optimal(problem, &vector(random, problem.cone.count()))),
        Property::new("NNLS: from a Gram matrix", nnls_problems::<T>(1..=6, 1..=20), from_gram),
    ];
    if epsilon::<T>() < epsilon::<f32>() {
        properties.push(Property::new("NNLS: against f32", nnls_problems(1..=20, 1..=20), in_f32::<T>));
    }
    properties
}

fn solve<T: Real>(problem: &NnlsProblem<T>, start: &[T]) -> Result<Projection<T>, Violation> {
    let found =
        Cone::new(&problem.cone)?.project_with(&problem.point, Options { free: &problem.free, start })?;
    if found.status == Status::IterationLimit {
        return Err(Violation::Broken("the search did not end".into()));
    }
    Ok(found)
}

fn optimal<T: Real>(problem: &NnlsProblem<T>, start: &[T]) -> Verdict {
    let NnlsProblem { cone, free, point } = problem;
    let found = solve(problem, start)?;
    // Huge weights widen the other bounds, so the status must own up to them.
    if found.status == Status::Optimal && norm(point) > T::zero() {
        let growth = Solution::with(problem, &found.weights)?.scale / norm(point);
        within("the cancellation in an answer called optimal", growth.to_f64(), epsilon::<T>().powf(-0.5))?;
    }
    all([
        check::kkt(cone.rows(), free, point, &found.weights),
        check::reported_residual(cone.rows(), point, &found.weights, found.residual),
    ])
}

impl<T: Real> Solution<T> {
    fn to(problem: &NnlsProblem<T>) -> Result<Self, Violation> {
        Self::with(problem, &solve(problem, &[])?.weights)
    }

    fn with(problem: &NnlsProblem<T>, weights: &[T]) -> Result<Self, Violation> {
        Self::new(problem.cone.rows(), &problem.point, weights)
    }

    /// The least pivot of either support, or of the two together.
    fn pivot(&self, other: &Self) -> f64 {
        let supports =
            [self.support.clone(), other.support.clone(), [&self.support[..], &other.support].concat()];
        supports.map(|support| span(support, 4.0 * epsilon::<T>()).1).into_iter().fold(1.0, f64::min)
    }

    /// The steepest slope that this solve may leave along a generator that the `other` uses.
    fn slope_toward(&self, other: &Self) -> f64 {
        other.support.iter().map(|generator| self.inherited(generator)).fold(self.slope, f64::max)
    }

    /// The projections are at most `apart`. The slope that each solve leaves, over the least pivot, moves
    /// its projection by that share of the residual.
    fn near(&self, what: &'static str, other: &Self, apart: f64) -> Verdict {
        let scale = self.scale.max(other.scale).to_f64();
        let residual = norm(&self.residual).max(norm(&other.residual)).to_f64();
        let tolerance = self.tolerance + other.tolerance;
        let slope = self.slope_toward(other) + other.slope_toward(self);
        let bound = tolerance + slope * residual / scale / self.pivot(other);
        let error = (distance(&self.projection, &other.projection) - apart) / scale;
        within(what, error, bound.min(tolerance.sqrt()))
    }
}

fn idempotent<T: Real>(problem: &NnlsProblem<T>) -> Verdict {
    let first = Solution::to(problem)?;
    let second = Solution::to(&NnlsProblem { point: first.projection, ..problem.clone() })?;
    let moved = norm(&second.residual) / first.scale.max(second.scale);
    within("the move in a second projection", moved.to_f64(), second.tolerance)
}

fn non_expansive<T: Real>(problem: &NnlsProblem<T>, random: &mut Rng) -> Verdict {
    let mut moved = problem.clone();
    let step = if random.bool() { T::one() } else { tiny(random) };
    add(&mut moved.point, step, &vector(random, problem.point.len()));
    let apart = distance(&problem.point, &moved.point) * (1.0 + 4.0 * f64::EPSILON);
    Solution::to(problem)?.near("the growth of a distance", &Solution::to(&moved)?, apart)
}

/// Each generator, and the point, is scaled by its own factor between 1e-15 and 1e15.
fn in_other_units<T: Real>(problem: &NnlsProblem<T>, random: &mut Rng) -> Verdict {
    let mut scaled = problem.clone();
    let mut scale = |row: &mut [T]| {
        let factor = T::from_f64(1e15_f64.powf(2.0 * random.f64() - 1.0));
        row.iter_mut().for_each(|value| *value *= factor);
        factor
    };
    let factors: Vec<T> = scaled.cone.rows_mut().map(&mut scale).collect();
    let factor = scale(&mut scaled.point);
    let weights = solve(&scaled, &[])?.weights;
    let weights: Vec<T> = weights.iter().zip(factors).map(|(&weight, own)| weight * (own / factor)).collect();
    Solution::to(problem)?.near("the change with units", &Solution::with(problem, &weights)?, 0.0)
}

fn reordered<T: Real>(problem: &NnlsProblem<T>, random: &mut Rng) -> Verdict {
    let mut generators: Vec<_> =
        problem.cone.rows().iter().map(<[T]>::to_vec).zip(problem.free.clone()).collect();
    random.shuffle(&mut generators);
    let (rows, free): (Vec<_>, _) = generators.into_iter().unzip();
    let shuffled = NnlsProblem { cone: stack(&rows), free, point: problem.point.clone() };
    Solution::to(problem)?.near("the change with order", &Solution::to(&shuffled)?, 0.0)
}

/// The wider answer is rounded to `f32`, whose bounds then apply.
fn in_f32<T: Real>(problem: &NnlsProblem<f32>) -> Verdict {
    let point = problem.point.iter().map(|&value| T::from_f32(value)).collect();
    let wide = solve(&NnlsProblem { cone: problem.cone.cast(), free: problem.free.clone(), point }, &[])?;
    let rounded: Vec<f32> = wide.weights.iter().map(|weight| weight.to_f32()).collect();
    Solution::to(problem)?.near("the change with precision", &Solution::with(problem, &rounded)?, 0.0)
}

/// It applies where a Gram matrix resolves the generators that either answer uses.
fn from_gram<T: Real>(problem: &NnlsProblem<T>) -> Result<Option<Measure>, Violation> {
    let problem = &NnlsProblem { cone: stack(&units(problem.cone.rows())), ..problem.clone() };
    let gram = Matrix::products(problem.cone.rows(), problem.cone.rows());
    let products = Matrix::products(Rows::single(&problem.point), problem.cone.rows());
    let (weights, _) = solve_gram(&gram, products.values(), Options { free: &problem.free, start: &[] })?;
    let (found, accurate) = (Solution::with(problem, &weights)?, Solution::to(problem)?);
    if found.pivot(&accurate) < check::resolution::<T>() {
        return Ok(None);
    }
    // The tableau keeps the rounding of every support that the search passed through.
    let bound = accurate.tolerance / oracle::least_pivot(problem.cone.rows()).powi(2);
    let error = distance(&found.projection, &accurate.projection) / accurate.scale.to_f64();
    within("the distance from the QR answer", error, bound.min(check::resolution::<T>())).map(Some)
}
