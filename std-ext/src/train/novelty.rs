//! The read-out of one class: the inverse Cholesky factor of the normal sets' kernel, and their held-out scores.

use conekit_core::internal::Part;
use conekit_core::spec::{Learning, ModelSpec, Readout};

use super::calibrate::{HeldOut, Outcome};
use super::folds::{Fold, Folds};
use crate::linalg::{add_ridge, whitener};
use crate::model::writer::ModelWriter;
use crate::{Matrix, Real, Result, Rows};

/// The ridge λ. From 0.0003 to 0.03 did equally well, and the largest outweighs the rounding of quantized cones.
const RIDGE: f32 = 0.03;

/// Returns the spec with a read-out of one class, which aims to accept the share `acceptance` of normal sets.
pub(crate) fn spec(spec: ModelSpec, references: usize, acceptance: f64) -> ModelSpec {
    /// The logistic curve of this slope follows the normal distribution to about a hundredth.
    const SLOPE: f64 = 1.75;
    let margin = ((acceptance / (1.0 - acceptance).max(f64::EPSILON)).ln() / SLOPE) as f32;
    let learning = Learning { ridge: RIDGE, explained: references, ..Learning::NONE };
    ModelSpec { readout: Readout::Novelty { references, margin }, learning, ..spec }
}

/// Sets the table of a model whose references are the sets `references`, and judges it on each fold.
///
/// `describe` gives some sets' similarities to those references, a row a set.
pub(crate) fn fit(
    writer: &mut ModelWriter,
    references: &[usize],
    folds: &Folds,
    describe: impl Fn(&[usize]) -> Result<Matrix<f64>>,
) -> Result<HeldOut> {
    let kernel = describe(references)?;
    let inverse_factor = |places: &[usize]| {
        let entry =
            |a: usize, b: usize| (kernel.row(places[a])[places[b]] + kernel.row(places[b])[places[a]]) / 2.0;
        let mut part = Matrix::from_fn(places.len(), places.len(), entry);
        add_ridge(&mut part, RIDGE.into());
        whitener(&part)
    };
    writer.set(Part::Explained, inverse_factor(&Vec::from_iter(0..references.len()))?.cast().rows());

    let mut outcomes = Vec::new();
    for Fold { held, kept } in &folds.list {
        let places: Vec<_> =
            (0..references.len()).filter(|&at| kept.binary_search(&references[at]).is_ok()).collect();
        if places.is_empty() {
            continue;
        }
        let factor = inverse_factor(&places)?;
        for similarities in describe(held)?.rows().iter() {
            let similarities: Vec<_> = places.iter().map(|&at| similarities[at]).collect();
            let within = Matrix::products(Rows::single(&similarities), factor.rows());
            let score = f64::dot(within.values(), within.values()) as f32;
            outcomes.push(Outcome::new(0, &[score], score));
        }
    }
    Ok(HeldOut::new(outcomes, 1, folds.groups))
}
