//! Checks of what training computes: NMF factors (eq. 4) and discriminant vectors (eq. 12).

use crate::discriminant::Scatter;
use crate::nmf::Factors;
use crate::validate::plain::{add, combination, distance, dot, epsilon, norm, unit};
use crate::validate::{Verdict, all, same, within};
use crate::{Real, Rows};

/// Checks that the factors are non-negative, the generators have unit length, the error never rises, and
/// the last error is that of the factors.
pub fn nmf<T: Real>(frames: Rows<T>, factors: &Factors<T>) -> Verdict {
    let Factors { generators, weights, errors } = factors;
    let rounding = 4.0 * ((frames.dimension() + generators.count()) as f64).sqrt() * epsilon::<T>();
    let values = generators.values().iter().chain(weights.values());
    all(values.map(|value| within("the size of a negative factor", -value.to_f64(), 0.0)))?;
    all(errors.windows(2).map(|pair| within("the rise of the error in a round", pair[1] - pair[0], 0.0)))?;

    let misses = frames.iter().enumerate().map(|(index, frame)| {
        distance(&unit(frame), &combination(weights.row(index), generators.rows())).powi(2)
    });
    let error = misses.sum::<f64>() / frames.count() as f64;
    let reported = errors.last().copied().unwrap_or(0.0);
    let lengths = generators.rows().iter().map(|generator| (norm(generator) - T::one()).abs().to_f64());
    all(lengths.map(|miss| within("a generator's length less 1", miss, rounding)).chain([within(
        "the reported error less the true",
        (reported - error).abs(),
        rounding + 4.0 * f64::EPSILON,
    )]))
}

/// Checks that each row φ of `vectors` and its value γ satisfy Sb φ = γ (Sw + ridge) φ.
///
/// It also checks that the rows are orthonormal under Sw + ridge, and the values descend.
pub fn discriminant(scatter: &Scatter, values: &[f64], vectors: Rows<f64>) -> Verdict {
    let Scatter { axes, between, within: spread, ridge } = scatter;
    same("the number of vectors", vectors.count(), values.len())?;
    all(values.windows(2).map(|pair| within("the rise of an eigenvalue", pair[1] - pair[0], 0.0)))?;
    let in_span: Vec<Vec<f64>> =
        vectors.iter().map(|vector| axes.rows().iter().map(|axis| dot(axis, vector)).collect()).collect();
    let (size_b, size_w) = (norm(between.values()), norm(spread.values()) + ridge);
    // The cones are `f32`, so that is all the precision that their axes need.
    let skews = axes.rows().iter().enumerate().flat_map(|(i, a)| {
        axes.rows().iter().enumerate().map(move |(j, b)| (dot(a, b) - f64::from(i == j)).abs())
    });
    let skew = all(skews.map(|skew| within("the error of a product of axes", skew, epsilon::<f32>())))?.error;
    // Whitening magnifies rounding by the condition number of Sw + ridge.
    let bound = 8.0 * (axes.dimension() as f64).sqrt() * (f64::EPSILON + skew) * size_w / ridge;
    all(in_span.iter().zip(values).enumerate().flat_map(|(index, (vector, &value))| {
        let mut spreading = combination(vector, spread.rows());
        add(&mut spreading, *ridge, vector);
        let mut residual = combination(vector, between.rows());
        add(&mut residual, -value, &spreading);
        let scale = ((size_b + value.abs() * size_w) * norm(vector)).max(f64::MIN_POSITIVE);
        let products = in_span.iter().enumerate().map(move |(place, other)| {
            within(
                "the error of a product under Sw",
                (dot(other, &spreading) - f64::from(place == index)).abs(),
                bound,
            )
        });
        products.chain([within("the residual of the eigenproblem", norm(&residual) / scale, bound)])
    }))
}
