//! Canonical angles between spans, and their similarity (eq. 1-2), on the heap.

use conekit_core::subspace::canonical_angles_need;

use crate::{Matrix, Real, Result, Rows, Workspace};

/// The canonical angles between two spans: one for each dimension of the smaller.
#[derive(Clone, Debug, PartialEq)]
pub struct CanonicalAngles<T> {
    /// The cosines, descending.
    pub cosines: Vec<T>,
    /// The angles in radians, ascending.
    pub angles: Vec<T>,
    /// The mean of cos², or 0 if either span is only the origin.
    pub similarity: T,
}

/// Computes the canonical angles between the spans of the rows of `a` and of `b`.
///
/// Rows may have any length, and may be zero or dependent.
/// [`conekit_core::subspace::canonical_angles`] states the accuracy. Fails if the rows are empty, not
/// finite or of unequal dimensions.
///
/// ```
/// let plane = [[1.0, 0.0, 0.0], [1.0, 1.0, 0.0]];
/// let line = [[0.0, 3.0, 3.0_f64]];
/// let found = conekit::subspace::canonical_angles(&plane, &line)?;
/// assert!((found.angles[0].to_degrees() - 45.0).abs() < 1e-12);
/// # Ok::<(), conekit::Error>(())
/// ```
pub fn canonical_angles<'a, T: Real>(
    a: impl Into<Rows<'a, T>>,
    b: impl Into<Rows<'a, T>>,
) -> Result<CanonicalAngles<T>> {
    let (a, b) = (a.into(), b.into());
    // The core refuses unequal dimensions, which must not claim memory first.
    let need = canonical_angles_need(a.count(), b.count(), a.dimension().min(b.dimension()));
    let mut workspace = Workspace::default();
    let found = conekit_core::subspace::canonical_angles(a, b, workspace.lend(need))?;
    let similarity = found.similarity();
    Ok(CanonicalAngles { cosines: found.cosines.into(), angles: found.angles.into(), similarity })
}

/// Returns ‖A Bᵀ‖². For orthonormal rows, that is the sum of cos² of the canonical angles.
pub(crate) fn overlap(a: &Matrix, b: &Matrix) -> f32 {
    let cross = Matrix::products(a.rows(), b.rows());
    f32::dot(cross.values(), cross.values())
}
