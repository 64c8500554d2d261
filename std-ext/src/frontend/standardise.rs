//! The offsets, scales and lift of a standardised view, and the range of its values.

use conekit_core::internal::{Normaliser, RANGE_STEP};
use conekit_core::spec::View;
use rayon::prelude::*;

use super::columns::Columns;
use crate::Matrix;

/// What is left of a column that is only noise, such as a dead pixel, against one that is live.
const QUIET: f64 = 0.2;
/// Where columns share a unit, each deviation gains this share of a typical one, so that a feature that
/// hardly moves stays quiet. It and the lift were chosen on images and spoken digits.
const FLOOR: f64 = 0.2;
/// The lift, as a share of the standardised frames' RMS length.
const LIFT: f64 = 0.6;

/// A view's table of offsets, scales and weights, and its lift.
pub(crate) struct Standardisation {
    pub table: Vec<u8>,
    pub lift: f32,
}

impl Standardisation {
    /// Fits a view, given the `columns` of the sets of some `classes`, and whether those `share_unit`.
    pub fn new(view: &View, columns: &Columns, classes: &[Vec<&Matrix>], share_unit: bool) -> Self {
        if view.front_end.pool() == 1 {
            return Self::of(columns, share_unit);
        }
        let weights = if view.normalisation.weighted { stored(&scales(columns, false)) } else { Vec::new() };
        let unscaled = [0.0, 1.0].map(|value| stored(&vec![value; view.front_end.outputs()])).concat();
        let table = [&unscaled[..], &weights].concat();
        let pool = |sets: &Vec<&Matrix>| sets.par_iter().map(|set| pooled(view, &table, set)).collect();
        let classes: Vec<Vec<Matrix>> = classes.iter().map(pool).collect();
        let classes: Vec<Vec<&Matrix>> = classes.iter().map(|sets| sets.iter().collect()).collect();
        let sums = Self::of(&Columns::of(&classes), share_unit);
        Self { table: [sums.table, weights].concat(), ..sums }
    }

    fn of(columns: &Columns, share_unit: bool) -> Self {
        let scales = scales(columns, share_unit);
        let square: f64 = scales
            .iter()
            .zip(&columns.deviations)
            .map(|(scale, deviation)| (scale * deviation).powi(2))
            .sum();
        Self {
            table: [stored(&columns.means), stored(&scales)].concat(),
            lift: if square > 0.0 { (LIFT * square.sqrt()) as f32 } else { 1.0 },
        }
    }

    /// Returns the least and greatest of each standardised value over the sets, as a range table holds them.
    pub fn range(&self, view: &View, sets: &[&Matrix]) -> Vec<u8> {
        let (normaliser, width) = (Normaliser::new(view, &self.table), view.front_end.outputs());
        let empty = || (vec![f32::INFINITY; width], vec![f32::NEG_INFINITY; width]);
        let widen = |(lows, highs): &mut (Vec<f32>, Vec<f32>), low: &[f32], high: &[f32]| {
            lows.iter_mut().zip(low).for_each(|(least, &value)| *least = crate::Real::min(*least, value));
            highs.iter_mut().zip(high).for_each(|(most, &value)| *most = crate::Real::max(*most, value));
        };
        let add_set = |mut bounds, set: &&Matrix| {
            let mut values = vec![0.0f32; width];
            for frame in set.rows().iter() {
                normaliser.apply(frame, &mut values);
                widen(&mut bounds, &values, &values);
            }
            bounds
        };
        let (lows, highs) =
            sets.par_iter().fold(empty, add_set).reduce(empty, |mut bounds, (lows, highs)| {
                widen(&mut bounds, &lows, &highs);
                bounds
            });
        let stored = |(low, high): (f32, f32)| {
            [(low / RANGE_STEP).floor(), (high / RANGE_STEP).ceil()].map(|steps| steps as i8 as u8)
        };
        lows.into_iter().zip(highs).flat_map(stored).collect()
    }
}

/// Returns a set's frames after a view's pooling.
fn pooled(view: &View, table: &[u8], frames: &Matrix) -> Matrix {
    let (normaliser, mut out) =
        (Normaliser::new(view, table), Matrix::zeros(frames.count(), view.front_end.outputs()));
    out.rows_mut().zip(frames.rows().iter()).for_each(|(out, frame)| normaliser.apply(frame, out));
    out
}

/// Returns values as a table holds them.
fn stored(values: &[f64]) -> Vec<u8> {
    values.iter().flat_map(|&value| (value as f32).min(f32::MAX).to_le_bytes()).collect()
}

/// Returns the scale of each column: by its own deviation, so that no unit matters, unless they `share_unit`.
fn scales(columns: &Columns, share_unit: bool) -> Vec<f64> {
    let floor = if share_unit { FLOOR * typical(columns) } else { 0.0 };
    // A column that never changed in training is ignored, whatever it does later.
    let scale = |(&deviation, &live): (&f64, &bool)| match deviation {
        0.0 => 0.0,
        _ => (if live { 1.0 } else { QUIET }) / (deviation + floor),
    };
    columns.deviations.iter().zip(&columns.live).map(scale).collect()
}

/// Returns the RMS of the live columns' deviations, with the largest tenth held down so that a few cannot set it.
fn typical(columns: &Columns) -> f64 {
    let live =
        columns.deviations.iter().zip(&columns.live).filter(|&(&deviation, &live)| live && deviation > 0.0);
    let mut sorted: Vec<f64> = live.map(|(&deviation, _)| deviation).collect();
    sorted.sort_unstable_by(f64::total_cmp);
    let cap = sorted.get(sorted.len().saturating_sub(1) * 9 / 10).copied().unwrap_or(0.0);
    (sorted.iter().map(|deviation| deviation.min(cap).powi(2)).sum::<f64>() / sorted.len().max(1) as f64)
        .sqrt()
}
