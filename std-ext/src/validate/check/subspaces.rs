//! Checks canonical angles (eq. 1) against faer's singular value decomposition.

use faer::Mat;

use super::{close, to_f64};
use crate::validate::plain::{epsilon, span, units};
use crate::validate::{Measure, Violation, same};
use crate::{Real, Rows};

/// Checks that the cosines are the singular values of A Bᵀ, for orthonormal bases A and B.
///
/// It does not apply if a row is too near the span of the others to tell the rank.
pub fn canonical_cosines<T: Real>(
    a: Rows<T>,
    b: Rows<T>,
    cosines: &[T],
) -> Result<Option<Measure>, Violation> {
    same("the second dimension", b.check()?.dimension(), a.check()?.dimension())?;
    let rounding = 8.0 * (a.dimension() as f64).sqrt() * epsilon::<T>();
    let (Some((a, least_a)), Some((b, least_b))) = (basis(a, rounding), basis(b, rounding)) else {
        return Ok(None);
    };
    let expected = match a.ncols().min(b.ncols()) {
        0 => Ok(Vec::new()),
        _ => (a.transpose() * b).singular_values(),
    };
    let bound = rounding / least_a.min(least_b) + 16.0 * f64::EPSILON;
    expected
        .ok()
        .map(|expected| close("a cosine less faer's", &to_f64(cosines), &expected, bound))
        .transpose()
}

/// Orthonormal columns with the span of `rows`, and the least pivot that is not zero.
fn basis<T: Real>(rows: Rows<T>, rounding: f64) -> Option<(Mat<f64>, f64)> {
    let (basis, least) = span(units(rows), 4.0 * epsilon::<T>());
    let columns = Mat::from_fn(rows.dimension(), basis.len(), |row, column| basis[column][row].to_f64());
    (least > 8.0 * rounding).then_some((columns, least))
}
