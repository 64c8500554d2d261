//! Checks of what training computes: NMF factors (eq. 4) and discriminant vectors (eq. 12).

use crate::nmf::Factors;
use crate::validate::plain::{combination, distance, epsilon, norm, unit};
use crate::validate::{Verdict, all, within};
use crate::{Real, Rows};

/// The factors are non-negative, the generators have unit length, the error never rises, and the last
/// error is that of the factors.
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
