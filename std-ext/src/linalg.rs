//! The large products and the factorisations that training needs, from faer.

use conekit_core::subspace::{normalize, orthonormalizer, orthonormalizer_need};
use faer::linalg::matmul::matmul;
use faer::linalg::solvers::Solve;
use faer::traits::RealField;
use faer::{Accum, MatMut, MatRef, Par, Side};
use rayon::prelude::*;

use crate::{Matrix, Real, Result, Rows, TrainError, Workspace};

/// Bounds a factorisation when both sides of a matrix are long.
const LARGEST: usize = 1536;

/// The eigenvalues of a symmetric matrix, descending, and its eigenvectors as rows.
#[derive(Clone, Debug)]
pub(crate) struct Eigen {
    pub values: Vec<f64>,
    pub vectors: Matrix<f64>,
}

impl Eigen {
    pub fn of(symmetric: &Matrix<f64>) -> Result<Self> {
        let eigen = view(symmetric).self_adjoint_eigen(Side::Lower).map_err(|_| TrainError::Breakdown)?;
        let size = symmetric.count();
        Ok(Self {
            values: eigen.S().column_vector().iter().rev().copied().collect(),
            vectors: Matrix::from_fn(size, size, |row, column| eigen.U()[(column, size - 1 - row)]),
        })
    }

    /// How many eigenvalues stand clear of the rounding in `f32` data.
    pub fn rank(&self) -> usize {
        let floor = 1e-7 * self.values[0].max(0.0);
        self.values.iter().take_while(|&&value| value > floor).count()
    }

    /// The first `count` eigenvectors, each times `scale` of its eigenvalue.
    pub fn scaled(&self, count: usize, scale: impl Fn(f64) -> f64) -> Matrix<f64> {
        let mut vectors = Matrix::from(self.vectors.rows().slice(0..count));
        for (vector, &value) in vectors.rows_mut().zip(&self.values) {
            let factor = scale(value);
            vector.iter_mut().for_each(|entry| *entry *= factor);
        }
        vectors
    }
}

/// Orthonormal rows for the leading directions of `rows`, at most `limit` of them, without centring.
pub(crate) fn principal_axes(rows: &Matrix<f64>, limit: usize) -> Result<Matrix<f64>> {
    if rows.count() == 0 {
        return Ok(rows.clone());
    }
    if rows.count() >= rows.dimension() && rows.dimension() <= LARGEST {
        let eigen = Eigen::of(&scatter(rows.rows()))?;
        return Ok(eigen.scaled(eigen.rank().min(limit), |_| 1.0));
    }
    let sample = stack(evenly(rows.count(), LARGEST).map(|index| Rows::single(rows.row(index))));
    let eigen = Eigen::of(&symmetric_products(sample.rows(), sample.rows()))?;
    let weights = eigen.scaled(eigen.rank().min(limit), |value| value.sqrt().recip());
    Ok(combine(weights.rows(), sample.rows()))
}

/// Orthonormal rows that span `rows`, or their principal axes where that would take more than `limit`; and the
/// coordinates of `rows` on them.
pub(crate) fn span(rows: &Matrix<f64>, limit: usize) -> Result<(Matrix<f64>, Matrix<f64>)> {
    let axes = if rows.count() == 0 || rows.count() > limit.min(rows.dimension()).min(LARGEST) {
        principal_axes(rows, limit)?
    } else {
        let gram = symmetric_products(rows.rows(), rows.rows());
        let weights = spanning_weights(&gram)?;
        let axes = combine(weights.rows(), rows.rows());
        // Nearly dependent rows take large weights, whose rounding skews the axes. A second pass mends that.
        if weights.values().iter().all(|weight| weight.abs() <= 1e3) {
            return Ok((axes, products(gram.rows(), weights.rows())));
        }
        span(&axes, limit)?.0
    };
    let coordinates = products(rows.rows(), axes.rows());
    Ok((axes, coordinates))
}

/// The weights that make an orthonormal basis of vectors with this Gram matrix, a row for each axis.
pub(crate) fn spanning_weights(gram: &Matrix<f64>) -> Result<Matrix<f64>> {
    let (mut weights, mut workspace) = (vec![0.0; gram.values().len()], Workspace::default());
    Ok(orthonormalizer(gram.rows(), &mut weights, workspace.lend(orthonormalizer_need(gram.count())))?.into())
}

/// The rows x with S x = each row of `right`.
pub(crate) fn solve(square: &Matrix<f64>, right: &Matrix<f64>) -> Matrix<f64> {
    // A kernel of learnt partial weights need not be positive definite, so this is LU.
    let solution = view(square).partial_piv_lu().solve(view(right).transpose());
    Matrix::from_fn(right.count(), right.dimension(), |row, column| solution[(column, row)])
}

/// L⁻¹, where L Lᵀ is the given positive definite matrix: its rows whiten that matrix.
pub(crate) fn whitener(positive: &Matrix<f64>) -> Result<Matrix<f64>> {
    let size = positive.count();
    let cholesky = view(positive).llt(Side::Lower).map_err(|_| TrainError::Breakdown)?;
    let mut inverse = faer::Mat::identity(size, size);
    cholesky.L().solve_lower_triangular_in_place(&mut inverse);
    Ok(Matrix::from_fn(size, size, |row, column| inverse[(row, column)]))
}

/// Σ xxᵀ over the rows x.
pub(crate) fn scatter<T: Real + RealField>(rows: Rows<T>) -> Matrix<f64> {
    /// Short enough for `f32` sums to stay accurate.
    const BLOCK: usize = 1024;
    let mut total = Matrix::zeros(rows.dimension(), rows.dimension());
    for start in (0..rows.count()).step_by(BLOCK) {
        let block = view(rows.slice(start..start + BLOCK));
        add(&mut total, 1.0, &multiply(block.transpose(), block, true));
    }
    mirrored(total)
}

/// A Bᵀ, where that is known to be symmetric.
pub(crate) fn symmetric_products<T: Real + RealField>(a: Rows<T>, b: Rows<T>) -> Matrix<T> {
    mirrored(multiply(view(a), view(b).transpose(), true))
}

/// The symmetric matrix that has this lower triangle.
pub(crate) fn mirrored<T: Real>(mut lower: Matrix<T>) -> Matrix<T> {
    let (size, values) = (lower.count(), lower.values_mut());
    for row in 0..size {
        (0..row).for_each(|column| values[column * size + row] = values[row * size + column]);
    }
    lower
}

/// A Bᵀ, in parallel.
pub(crate) fn products<T: Real + RealField>(a: Rows<T>, b: Rows<T>) -> Matrix<T> {
    multiply(view(a), view(b).transpose(), false)
}

/// W B, in parallel.
pub(crate) fn combine<T: Real + RealField>(weights: Rows<T>, b: Rows<T>) -> Matrix<T> {
    multiply(view(weights), view(b), false)
}

/// Aᵀ B, in parallel.
pub(crate) fn transposed_product(a: Rows<f64>, b: Rows<f64>) -> Matrix<f64> {
    multiply(view(a).transpose(), view(b), false)
}

/// Adds `factor` × A B.
pub(crate) fn add_product(total: &mut Matrix<f64>, factor: f64, a: &Matrix<f64>, b: &Matrix<f64>) {
    let total = MatMut::from_row_major_slice_mut(total.values_mut(), a.count(), b.dimension());
    matmul(total, Accum::Add, view(a), view(b), factor, Par::Seq);
}

/// A B, or if it is `symmetric` its lower triangle and some entries above that.
fn multiply<T: Real + RealField>(a: MatRef<T>, b: MatRef<T>, symmetric: bool) -> Matrix<T> {
    /// The rows that a task takes. Results do not depend on the number of threads.
    const BAND: usize = 96;
    let (mut product, width) = (Matrix::zeros(a.nrows(), b.ncols()), b.ncols().max(1));
    product.values_mut().par_chunks_mut(BAND * width).enumerate().for_each(|(band, values)| {
        let (top, height) = (band * BAND, values.len() / width);
        let columns = if symmetric { top + height } else { width };
        let out = MatMut::from_row_major_slice_mut(values, height, width).subcols_mut(0, columns);
        matmul(out, Accum::Replace, a.subrows(top, height), b.subcols(0, columns), T::one(), Par::Seq);
    });
    product
}

/// The rows of all the blocks, in order.
pub(crate) fn stack<'a, T: Real>(blocks: impl IntoIterator<Item = Rows<'a, T>>) -> Matrix<T> {
    let rows: Vec<&[T]> = blocks.into_iter().flat_map(Rows::iter).collect();
    let mut out = Matrix::zeros(rows.len(), rows.first().map_or(0, |row| row.len()));
    out.rows_mut().zip(rows).for_each(|(to, from)| to.copy_from_slice(from));
    out
}

/// Up to `limit` indices below `count`, evenly spread.
pub(crate) fn evenly(count: usize, limit: usize) -> impl Iterator<Item = usize> + Clone {
    let taken = count.min(limit);
    (0..taken).map(move |step| (2 * step + 1) * count / (2 * taken))
}

/// Adds `factor` times `part`.
pub(crate) fn add<T: Real>(total: &mut Matrix<f64>, factor: f64, part: &Matrix<T>) {
    total.values_mut().iter_mut().zip(part.values()).for_each(|(sum, part)| *sum += factor * part.to_f64());
}

/// The rows less their mean under `masses`, each times the root of its mass. With none given, all are 1.
pub(crate) fn deviations<T: Real>(rows: Rows<T>, masses: &[T]) -> Matrix<T> {
    let masses = if masses.is_empty() { vec![T::one(); rows.count()] } else { masses.to_vec() };
    let total = masses.iter().fold(T::zero(), |total, &mass| total + mass);
    let sum = Matrix::combine(Rows::single(&masses), rows);
    let mut deviations = Matrix::from(rows);
    for (row, mass) in deviations.rows_mut().zip(masses) {
        let root = mass.sqrt();
        row.iter_mut().zip(sum.values()).for_each(|(value, &sum)| *value = root * (*value - sum / total));
    }
    deviations
}

/// The rows at unit length, without those that are zero.
pub(crate) fn unit_rows<T: Real>(rows: Rows<T>) -> Matrix<T> {
    let mut scaled = Matrix::from(rows);
    let nonzero: Vec<_> =
        scaled.rows_mut().filter_map(|row| normalize(row).then_some(Rows::single(&*row))).collect();
    if nonzero.is_empty() { Matrix::zeros(0, rows.dimension()) } else { stack(nonzero) }
}

/// Adds `ridge` to the diagonal.
pub(crate) fn add_ridge(matrix: &mut Matrix<f64>, ridge: f64) {
    matrix.rows_mut().enumerate().for_each(|(index, row)| row[index] += ridge);
}

pub(crate) fn trace(matrix: &Matrix<f64>) -> f64 {
    matrix.rows().iter().enumerate().map(|(index, row)| row[index]).sum()
}

/// The rows of a matrix, or a run of them, as faer takes them.
pub(crate) fn view<'a, T: Real>(rows: impl Into<Rows<'a, T>>) -> MatRef<'a, T> {
    let rows = rows.into();
    MatRef::from_row_major_slice(rows.contiguous().unwrap_or_default(), rows.count(), rows.dimension())
}
