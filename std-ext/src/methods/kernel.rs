//! Partial kernels cos²θₚ between sets, their weights by centred kernel alignment, and kernel matrices for
//! other learners.
//!
//! ```
//! use conekit::kernel::{Geometry, align, kernel_matrix, partial_kernels};
//!
//! let data = conekit::synthetic::lit_shapes(2, 1);
//! let cones: Vec<_> = data.sets.iter().map(|set| conekit::nmf::cone(&set.frames, 4)).collect::<Result<_, _>>()?;
//! let cones: Vec<_> = cones.iter().map(|cone| cone.rows()).collect();
//! let labels: Vec<_> = data.sets.iter().map(|set| &set.label).collect();
//!
//! let weights = align(&partial_kernels(&cones, Geometry::Cone, 4)?, &labels)?;
//! let kernel = kernel_matrix(&cones, &cones, Geometry::Cone, &weights)?;
//! assert!((kernel.row(3)[3] - 1.0).abs() < 1e-6);
//! # Ok::<(), conekit::Error>(())
//! ```

use rayon::prelude::*;

use crate::cone::{Comparer, Options, solve_gram};
use crate::subspace::canonical_angles;
use crate::{Matrix, Real, Result, Rows};

/// Which angles a kernel is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Geometry {
    /// Canonical angles between the generators' spans: the Grassmann kernels.
    Subspace,
    /// Angles between the cones.
    Cone,
}

/// Computes the matrices `K[p][i][j]` = cos²θₚ of cones i and j, for the first `angles`. A missing angle gives 0.
///
/// A single partial kernel need not be positive semidefinite. Fails if a cone is empty, not finite, of
/// another dimension, or past [`MAX_GENERATORS`](crate::cone::MAX_GENERATORS).
pub fn partial_kernels<T: Real>(
    cones: &[Rows<T>],
    geometry: Geometry,
    angles: usize,
) -> Result<Vec<Matrix<f64>>> {
    let row = |(index, &cone): (usize, &Rows<T>)| squared_cosines(cone, &cones[..=index], geometry);
    let lower = cones.par_iter().enumerate().map(row).collect::<Result<Vec<_>>>()?;
    let entry =
        |angle: usize, i: usize, j: usize| lower[i.max(j)][i.min(j)].get(angle).copied().unwrap_or(0.0);
    Ok((0..angles)
        .map(|angle| Matrix::from_fn(cones.len(), cones.len(), |i, j| entry(angle, i, j)))
        .collect())
}

/// Computes Σₚ `weights[p]` cos²θₚ between each cone in `rows` and each in `columns`.
///
/// Fails as [`partial_kernels`] does.
pub fn kernel_matrix<T: Real>(
    rows: &[Rows<T>],
    columns: &[Rows<T>],
    geometry: Geometry,
    weights: &[f64],
) -> Result<Matrix<f64>> {
    let squares =
        rows.par_iter().map(|&cone| squared_cosines(cone, columns, geometry)).collect::<Result<Vec<_>>>()?;
    Ok(Matrix::from_fn(rows.len(), columns.len(), |row, column| f64::dot(&squares[row][column], weights)))
}

fn squared_cosines<T: Real>(cone: Rows<T>, others: &[Rows<T>], geometry: Geometry) -> Result<Vec<Vec<f64>>> {
    let mut comparer = Comparer::default();
    let squares = |&other: &Rows<T>| {
        let cosines = match geometry {
            Geometry::Subspace => canonical_angles(cone, other)?.cosines,
            Geometry::Cone => comparer.angles(cone, other)?.cosines,
        };
        Ok(cosines.iter().map(|cosine| cosine.to_f64().powi(2)).collect())
    };
    others.iter().map(squares).collect()
}

/// Finds the weights, non-negative and summing to 1, whose sum of centred kernels aligns best with the labels.
///
/// Where no kernel aligns with them at all, or no two labels are the same, the weights are equal. Fails
/// unless each kernel is finite, with a row and a column for each label.
pub fn align<L: PartialEq>(kernels: &[Matrix<f64>], labels: &[L]) -> Result<Vec<f64>> {
    let size = labels.len();
    let mut sides = kernels.iter().flat_map(|kernel| [kernel.count(), kernel.dimension()]);
    if let Some(found) = sides.find(|&side| side != size) {
        return Err(conekit_core::Error::Dimension { expected: size, found }.into());
    }
    // The cosine to the target is greatest at the target's projection onto the cone of the kernels.
    let centred: Vec<f64> = kernels.iter().flat_map(centred).collect();
    let centred = Rows::new(&centred, size * size)?;
    let target = Matrix::from_fn(size, size, |i, j| f64::from(labels[i] == labels[j]));
    let along = Matrix::products(Rows::single(target.values()), centred);
    let (weights, _) = solve_gram(&Matrix::products(centred, centred), along.values(), Options::default())?;
    // With one set a class the target is the identity, which the noisiest angle matches best.
    let has_pair = target.values().iter().sum::<f64>() > size as f64;
    let total: f64 = if has_pair { weights.iter().sum() } else { 0.0 };
    Ok(weights
        .iter()
        .map(|weight| if total > 0.0 { weight / total } else { 1.0 / weights.len() as f64 })
        .collect())
}

/// The entries of a symmetric kernel less its row and column means.
fn centred(kernel: &Matrix<f64>) -> Vec<f64> {
    let mean = |values: &[f64]| values.iter().sum::<f64>() / values.len() as f64;
    let means: Vec<_> = kernel.rows().iter().map(mean).collect();
    let (overall, size) = (mean(&means), means.len());
    let entry = |(index, value): (usize, &f64)| value - means[index / size] - means[index % size] + overall;
    kernel.values().iter().enumerate().map(entry).collect()
}
