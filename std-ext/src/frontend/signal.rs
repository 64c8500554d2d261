//! Fitting the front end of raw signals, and telling whether frames are a signal at all.

use conekit_core::spec::{FrontEnd, Summary};

use super::columns::Columns;
use crate::Matrix;

/// The most rows of a take in which order is looked for.
const TESTED_ROWS: usize = 512;

/// Returns the table of each channel's offset and scale. One that never changed gets the scale `still`.
pub(crate) fn standardisation(columns: &Columns, still: f64) -> Vec<u8> {
    let channel =
        |(&mean, &deviation): (&f64, &f64)| [mean, if deviation > 0.0 { deviation.recip() } else { still }];
    let values = columns.means.iter().zip(&columns.deviations).flat_map(channel);
    values.flat_map(|value| (value as f32).min(f32::MAX).to_le_bytes()).collect()
}

/// Returns a front end for each summary that suits the takes of these classes, clamped at `limit` deviations.
pub(crate) fn front_ends(classes: &[Vec<&Matrix>], limit: f32) -> [FrontEnd; 4] {
    let lengths = classes.iter().map(|takes| median(takes.iter().map(|take| take.count()).collect()));
    let channels = classes[0][0].dimension();
    Summary::suited_to(channels, median(lengths.collect())).map(|summary| FrontEnd::Signal {
        channels,
        limit,
        summary,
    })
}

fn median(mut counts: Vec<usize>) -> usize {
    let middle = counts.len() / 2;
    *counts.select_nth_unstable(middle).1
}

/// Whether the rows of the takes clearly depend on the rows before them.
///
/// For n rows in random order, von Neumann's ratio of squared steps to twice the variance is 1 ± 1/√n.
pub(crate) fn is_ordered<'a>(takes: impl Iterator<Item = &'a Matrix>) -> bool {
    /// The mean squared deviation of that ratio, in standard errors, is 1 by chance. This much more counts.
    const CLEAR: f64 = 0.5;
    /// So many of its own standard errors count too, which matters where there are few takes.
    const ERRORS: f64 = 6.0;
    let (mut total, mut tests) = (0.0, 0.0);
    for rows in takes.map(|take| take.rows().slice(0..TESTED_ROWS)).filter(|rows| rows.count() >= 4) {
        for channel in 0..rows.dimension() {
            let values: Vec<f64> = rows.iter().map(|row| row[channel].into()).collect();
            let (count, sum) = (values.len() as f64, values.iter().sum::<f64>());
            let squares: f64 = values.iter().map(|value| (value - sum / count).powi(2)).sum();
            let steps: f64 = values.windows(2).map(|pair| (pair[1] - pair[0]).powi(2)).sum();
            if steps > 0.0 {
                total += count * (1.0 - steps / (2.0 * squares)).powi(2);
                tests += 1.0;
            }
        }
    }
    total - tests > f64::max(CLEAR * tests, ERRORS * (2.0 * tests).sqrt())
}
