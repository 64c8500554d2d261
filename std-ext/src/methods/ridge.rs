//! Weighted ridge regression on features, with its held-out scores in closed form.
//!
//! The weights β minimise Σ wᵢ (yᵢ − β · φᵢ)² + βᵀPβ for each class, where y is 1 for that class's sets and 0 for
//! the rest. With LLᵀ = Σ wᵢφᵢφᵢᵀ + P and the rows Q = √w L⁻¹φ of some sets, leaving those sets out turns their
//! weighted residuals r into (I − QQᵀ)⁻¹ r.

use faer::linalg::matmul::triangular::{BlockStructure, matmul};
use faer::linalg::solvers::{Llt, Solve};
use faer::{Accum, Mat, MatRef, Par, Side};

use crate::linalg::view;
use crate::{Matrix, Result};

/// The sets whose features are held in `f64` at a time.
const BLOCK: usize = 1024;

/// The sets of a regression.
pub(crate) struct Samples<'a> {
    /// A row for each set.
    pub features: &'a Matrix,
    pub classes: Vec<usize>,
    pub weights: Vec<f64>,
}

/// A fitted regression.
pub(crate) struct Ridge<'a> {
    samples: Samples<'a>,
    cholesky: Llt<f64>,
    /// A column for each class.
    solution: Mat<f64>,
}

impl Samples<'_> {
    /// Returns a column √w φ for each of the sets.
    fn columns(&self, sets: &[usize]) -> Mat<f64> {
        let mut columns = Mat::zeros(self.features.dimension(), sets.len());
        for (index, &set) in sets.iter().enumerate() {
            let (root, column) = (self.weights[set].sqrt(), columns.col_as_slice_mut(index));
            column
                .iter_mut()
                .zip(self.features.row(set))
                .for_each(|(to, &from)| *to = root * f64::from(from));
        }
        columns
    }
}

impl<'a> Ridge<'a> {
    /// Fits sets of `classes` classes under the `penalty` P. It fails unless that is positive definite.
    pub fn fit(samples: Samples<'a>, classes: usize, penalty: &Matrix<f64>) -> Result<Self> {
        let (mut normal, mut right) =
            (view(penalty).transpose().to_owned(), Mat::zeros(penalty.count(), classes));
        for block in Vec::from_iter(0..samples.features.count()).chunks(BLOCK) {
            let columns = samples.columns(block);
            add_gram(&mut normal, 1.0, columns.transpose());
            for (index, &set) in block.iter().enumerate() {
                let (root, sums) =
                    (samples.weights[set].sqrt(), right.col_as_slice_mut(samples.classes[set]));
                sums.iter_mut()
                    .zip(columns.col_as_slice(index))
                    .for_each(|(sum, value)| *sum += root * value);
            }
        }
        let cholesky = normal.llt(Side::Lower).map_err(|_| crate::TrainError::Breakdown)?;
        Ok(Self { samples, solution: cholesky.solve(&right), cholesky })
    }

    /// Returns the weights, a row for each class.
    pub fn weights(&self) -> Matrix<f64> {
        Matrix::from_fn(self.solution.ncols(), self.solution.nrows(), |class, at| self.solution[(at, class)])
    }

    /// Returns the weights as multiples of 1/127 of each row's largest, which a quantized table holds exactly.
    ///
    /// Neighbouring weights largely cancel, so each one makes up for the rounding of those after it (Babai's
    /// nearest plane).
    pub fn quantized_weights(&self) -> Matrix<f64> {
        let (mut weights, lower) = (self.weights(), self.cholesky.L());
        for row in weights.rows_mut() {
            let largest = row.iter().fold(f64::MIN_POSITIVE, |most, weight| weight.abs().max(most));
            let (step, mut errors) = (largest / 127.0, vec![0.0; row.len()]);
            for at in (0..row.len()).rev() {
                let owed: f64 = (at + 1..row.len()).map(|later| lower[(later, at)] * errors[later]).sum();
                let aim = if row[at].abs() == largest { row[at] } else { row[at] + owed / lower[(at, at)] };
                let rounded = (aim / step).round().clamp(-127.0, 127.0) * step;
                (errors[at], row[at]) = (row[at] - rounded, rounded);
            }
        }
        weights
    }

    /// Returns the scores of the `judged` sets, a row each, from a fit without the `left_out` ones.
    ///
    /// The sets that are left out ascend, and include those that are judged.
    pub fn held_out(&self, left_out: &[usize], judged: &[usize]) -> Result<Matrix> {
        let Samples { classes, weights, .. } = &self.samples;
        let target = |set: usize, class: usize| f64::from(classes[set] == class);
        let mut columns = self.samples.columns(left_out);
        let mut residuals = -(columns.transpose() * &self.solution);
        left_out
            .iter()
            .enumerate()
            .for_each(|(row, &set)| residuals[(row, classes[set])] += weights[set].sqrt());
        self.cholesky.L().solve_lower_triangular_in_place(&mut columns);

        // The smaller of I − QQᵀ and I − QᵀQ is the one to factorise.
        let factorised = |side: MatRef<f64>| {
            let mut square = Mat::identity(side.ncols(), side.ncols());
            add_gram(&mut square, -1.0, side);
            square.llt(Side::Lower).map_err(|_| crate::TrainError::Breakdown)
        };
        let residuals = if columns.ncols() <= columns.nrows() {
            factorised(columns.as_ref())?.solve(&residuals)
        } else {
            columns.transpose() * factorised(columns.transpose())?.solve(&columns * &residuals) + &residuals
        };
        let rows: Vec<_> = judged.iter().map(|set| left_out.partition_point(|other| other < set)).collect();
        Ok(Matrix::from_fn(judged.len(), residuals.ncols(), |index, class| {
            let set = judged[index];
            (target(set, class) - residuals[(rows[index], class)] / weights[set].sqrt()) as f32
        }))
    }
}

/// Adds `factor` × AᵀA to the lower triangle of `total`.
fn add_gram(total: &mut Mat<f64>, factor: f64, a: MatRef<f64>) {
    let (lower, whole) = (BlockStructure::TriangularLower, BlockStructure::Rectangular);
    matmul(total, lower, Accum::Add, a.transpose(), whole, a, whole, factor, Par::Seq);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rows;
    use crate::linalg::{products, stack};

    fn problem() -> (Matrix, Vec<usize>, Vec<f64>, Matrix<f64>) {
        let features =
            Matrix::from_fn(30, 6, |set, at| 1.0 + 0.1 * ((set * set + 3 * at * set + at) as f32).sin());
        let penalty = Matrix::from_fn(6, 6, |row, column| if row == column { 0.002 } else { 0.001 });
        (
            features,
            (0..30).map(|set| set % 3).collect(),
            (0..30).map(|set| 0.5 + (set % 4) as f64).collect(),
            penalty,
        )
    }

    #[test]
    fn held_out_scores_are_those_of_a_fit_without_the_sets() {
        let (features, classes, weights, penalty) = problem();
        let all = Ridge::fit(
            Samples { features: &features, classes: classes.clone(), weights: weights.clone() },
            3,
            &penalty,
        )
        .unwrap();
        // One fold has fewer sets than features, and one has more.
        for count in [4, 13] {
            let rest = stack([features.rows().slice(count..30)]);
            let samples = Samples {
                features: &rest,
                classes: classes[count..].into(),
                weights: weights[count..].into(),
            };
            let refitted = Ridge::fit(samples, 3, &penalty).unwrap().weights().cast::<f32>();
            let expected = products(Rows::single(features.row(2)), refitted.rows());
            let found = all.held_out(&Vec::from_iter(0..count), &[2]).unwrap();
            assert!(
                found.values().iter().zip(expected.values()).all(|(a, b)| (a - b).abs() < 1e-4),
                "{count}"
            );
        }
    }

    #[test]
    fn quantized_weights_score_closer_than_rounded_ones() {
        let (features, classes, weights, penalty) = problem();
        let ridge = Ridge::fit(Samples { features: &features, classes, weights }, 3, &penalty).unwrap();
        let mut rounded = ridge.weights();
        for row in rounded.rows_mut() {
            let step = row.iter().fold(0.0, |most: f64, weight| most.max(weight.abs())) / 127.0;
            row.iter_mut().for_each(|weight| *weight = (*weight / step).round() * step);
        }
        let scores = |weights: Matrix<f64>| products(features.cast().rows(), weights.rows());
        let exact = scores(ridge.weights());
        let error = |weights| {
            scores(weights).values().iter().zip(exact.values()).map(|(a, b)| (a - b).powi(2)).sum::<f64>()
        };
        assert!(error(ridge.quantized_weights()) < 0.5 * error(rounded));
    }
}
