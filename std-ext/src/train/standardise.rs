//! The offsets, scales and lift of a standardised front.

use conekit_core::Front;
use conekit_core::model::Header;
use rayon::prelude::*;

use super::examples::Examples;
use crate::Matrix;
use crate::linalg::add;

/// Each deviation gains this share of the typical one, so that a nearly constant feature stays quiet.
const FLOOR: f64 = 0.2;
/// The lift, as a share of the standardised frames' RMS length.
const LIFT: f64 = 0.6;
/// Enough sets to estimate a mean and a deviation.
const SETS: usize = 1024;

#[derive(Default)]
pub(super) struct Standardisation {
    pub offsets: Vec<[u8; 4]>,
    pub scales: Vec<[u8; 4]>,
    pub lift: f32,
}

impl Standardisation {
    /// Every set counts the same, however long it is.
    pub fn of(examples: &Examples, header: &Header) -> Self {
        if !header.standardised {
            return Self::default();
        }
        let none = Self::default();
        let (pooling, sample) = (none.front(header), examples.stratified(&examples.all(), SETS));
        let mean = |term: &(dyn Fn(f64, usize) -> f64 + Sync)| {
            let of_set = |&member: &usize| {
                let frames = &examples.list[member].set.frames;
                let (mut sums, mut pooled) =
                    (Matrix::zeros(1, header.pooled()), vec![0.0f32; header.pooled()]);
                for frame in frames.rows().iter() {
                    pooling.apply(frame, &mut pooled);
                    for (column, (sum, &value)) in sums.values_mut().iter_mut().zip(&pooled).enumerate() {
                        *sum += term(value.into(), column);
                    }
                }
                (sums, frames.count())
            };
            let mut mean = Matrix::zeros(1, header.pooled());
            for (sums, frames) in sample.par_iter().map(of_set).collect::<Vec<(Matrix<f64>, _)>>() {
                add(&mut mean, 1.0 / (frames * sample.len()) as f64, &sums);
            }
            mean.values().to_vec()
        };
        // Rounding first makes a constant feature's variance exactly 0.
        let offsets: Vec<f64> =
            mean(&|value, _| value).into_iter().map(|mean| f64::from(mean as f32)).collect();
        let variances = mean(&|value, column| (value - offsets[column]).powi(2));
        let typical = (variances.iter().sum::<f64>() / variances.len() as f64).sqrt();
        let scale =
            |variance: &f64| if typical > 0.0 { 1.0 / (variance.sqrt() + FLOOR * typical) } else { 1.0 };
        let square: f64 = variances.iter().map(|variance| variance * scale(variance).powi(2)).sum();
        let stored = |value: f64| (value as f32).min(f32::MAX).to_le_bytes();
        Self {
            offsets: offsets.into_iter().map(stored).collect(),
            scales: variances.iter().map(scale).map(stored).collect(),
            lift: if typical > 0.0 { (LIFT * square.sqrt()) as f32 } else { 1.0 },
        }
    }

    pub fn front(&self, header: &Header) -> Front<'_> {
        Front::new(&Header { lift: self.lift, ..*header }, &self.offsets, &self.scales)
    }
}
