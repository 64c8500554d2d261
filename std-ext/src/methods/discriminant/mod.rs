//! Discriminant spaces: directions in which the gaps between cones are large and each cone is narrow
//! (eq. 9-18), and the generalized difference subspace of CMSM.

mod joint;
mod rivals;

pub(crate) use self::rivals::Rivals;
use crate::linalg::{
    Eigen, add_ridge, combine, deviations, principal_axes, products, scatter, span, stack,
    symmetric_products, trace, unit_rows, whitener,
};
use crate::{Matrix, Result, Rows};

/// Sw is singular, so it gains this many of its mean eigenvalues on the diagonal.
const RIDGE: f64 = 0.3;
/// The ridge where every cone is a single ray, and Sw is zero.
const LEAST_RIDGE: f64 = 1e-9;

/// Which gaps make up the between-class scatter Sb.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gaps {
    /// The gaps between vectors found in all cones at once, each cone being a class (Algorithm 2, eq. 10).
    Joint,
    /// The gaps between each pair of cones of different classes (eq. 13). With many cones, only each one's
    /// nearest rivals count.
    Pairs,
    /// The gaps between pairs, each weighted by the similarity of its pair (eq. 16-17).
    WeightedPairs,
}

/// The two scatters of some cones, in the coordinates of their span.
#[derive(Clone, Debug)]
pub struct Scatter {
    /// Orthonormal rows that span the generators.
    pub axes: Matrix<f64>,
    /// The between-class scatter Sb.
    pub between: Matrix<f64>,
    /// The within-class scatter Sw (eq. 11, 14), without its ridge.
    pub within: Matrix<f64>,
    /// What is added to the diagonal of Sw.
    pub ridge: f64,
}

/// The solutions of Sb φ = γ (Sw + ridge) φ, with φᵀ (Sw + ridge) φ = 1 (eq. 12, 15, 18).
///
/// ```
/// use conekit::Rows;
/// use conekit::discriminant::{Gaps, Scatter};
///
/// // Both cones spread along z, and they differ along x − y.
/// let a = [[1.0, 0.0, 0.5], [1.0, 0.0, -0.5]];
/// let b = [[0.0, 1.0, 0.5], [0.0, 1.0, -0.5]];
/// let scatter = Scatter::new(&[Rows::from(&a), Rows::from(&b)], &[0, 1], Gaps::Pairs, usize::MAX)?;
/// let first = scatter.discriminant()?.vectors(1);
/// assert!((first.row(0)[0] + first.row(0)[1]).abs() < 1e-3 && first.row(0)[2].abs() < 1e-3);
/// # Ok::<(), conekit::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Discriminant<'a> {
    axes: &'a Matrix<f64>,
    whitener: Matrix<f64>,
    eigen: Eigen,
}

impl Scatter {
    /// Computes the scatters of cones, each with a class, within at most `most_axes` of their principal axes.
    ///
    /// Fails unless there is a class for each cone, and the cones are finite, of one dimension and not all zero.
    pub fn new(cones: &[Rows<f32>], classes: &[usize], gaps: Gaps, most_axes: usize) -> Result<Self> {
        Self::with_rivals(cones, classes, gaps, most_axes, None)
    }

    /// Computes the scatters, given the cones' `rivals` if those are known. It fails as [`new`](Self::new) does.
    pub(crate) fn with_rivals(
        cones: &[Rows<f32>],
        classes: &[usize],
        gaps: Gaps,
        most_axes: usize,
        rivals: Option<Rivals>,
    ) -> Result<Self> {
        let units = unit_cones(cones, classes)?;
        let (axes, coordinates) = span(&stack(units.iter().map(Matrix::rows)).cast(), most_axes)?;
        let mut end = 0;
        let in_span = |cone: &Matrix| {
            end += cone.count();
            Matrix::from(coordinates.rows().slice(end - cone.count()..end))
        };
        let cones: Vec<_> = units.iter().map(in_span).collect();
        let spreads: Vec<_> = cones.iter().map(|cone| deviations(cone.rows(), &[])).collect();
        let within = scatter(stack(spreads.iter().map(Matrix::rows)).rows());
        let rank =
            cones.iter().map(|cone| cone.count().saturating_sub(1)).sum::<usize>().clamp(1, axes.count());
        let between = match gaps {
            Gaps::Joint => joint::between(cones)?,
            Gaps::Pairs | Gaps::WeightedPairs => rivals
                .map_or_else(|| Rivals::new(&units, classes), Ok)?
                .scatter(&cones, gaps == Gaps::WeightedPairs),
        };
        Ok(Self { ridge: (RIDGE * trace(&within) / rank as f64).max(LEAST_RIDGE), axes, between, within })
    }

    /// Returns the class separability tr(Sb) / tr(Sw) of the first paper's section 5.4.
    pub fn separability(&self) -> f64 {
        trace(&self.between) / trace(&self.within)
    }

    /// Solves the eigenproblem, or fails if a factorisation does not converge.
    pub fn discriminant(&self) -> Result<Discriminant<'_>> {
        let mut within = self.within.clone();
        add_ridge(&mut within, self.ridge);
        let whitener = whitener(&within)?;
        let half = products(whitener.rows(), self.between.rows());
        Ok(Discriminant {
            axes: &self.axes,
            eigen: Eigen::of(&symmetric_products(half.rows(), whitener.rows()))?,
            whitener,
        })
    }
}

impl Discriminant<'_> {
    /// Returns the eigenvalues γ, descending.
    pub fn values(&self) -> &[f64] {
        &self.eigen.values
    }

    /// Returns the rank of Sb.
    pub fn rank(&self) -> usize {
        self.eigen.rank()
    }

    /// Returns up to `count` of the leading vectors φ, as rows in the space of the features.
    pub fn vectors(&self, count: usize) -> Matrix<f64> {
        let in_span = combine(self.eigen.vectors.rows().slice(0..count), self.whitener.rows());
        combine(in_span.rows(), self.axes.rows())
    }
}

/// Computes the eigenvectors of the sum of the subspaces' projectors, from most shared to least.
///
/// Without the first few they span the generalized difference subspace. Each subspace is given by
/// orthonormal rows. Fails if a factorisation does not converge.
pub fn difference_axes(bases: &[Rows<f32>], most_axes: usize) -> Result<Matrix> {
    Ok(principal_axes(&stack(bases.iter().copied()).cast(), most_axes)?.cast())
}

/// Returns the cones with unit generators, and without those that are zero.
fn unit_cones(cones: &[Rows<f32>], classes: &[usize]) -> Result<Vec<Matrix>> {
    if cones.len() != classes.len() {
        return Err(conekit_core::Error::Dimension { expected: cones.len(), found: classes.len() }.into());
    }
    for cone in cones.iter().filter(|cone| cone.count() > 0) {
        let (expected, found) = (cones[0].dimension(), cone.check()?.dimension());
        if expected != found {
            return Err(conekit_core::Error::Dimension { expected, found }.into());
        }
    }
    let units: Vec<_> = cones.iter().map(|&cone| unit_rows(cone)).collect();
    if units.iter().all(|cone| cone.count() == 0) {
        Err(conekit_core::Error::Empty.into())
    } else {
        Ok(units)
    }
}
