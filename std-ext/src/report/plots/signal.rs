//! The channels of a signal against time.

use plotters::prelude::*;

use super::{COLOURS, Canvas, Drawn, GROUND, Point, plot};
use crate::linalg::evenly;
use crate::{Matrix, Rows};

/// More channels than these hide each other.
pub const CHANNELS: usize = 6;
const TAKE: Point = (240, 72);
/// The rows of each signal from which the range of a channel is taken.
const SAMPLE: usize = 4096;

/// The channels that are drawn, and the least and greatest value that each has room for.
pub struct Scales(Vec<(usize, [f32; 2])>);

impl Scales {
    /// Returns the scales that hold all but the outermost values of some signals, so that a glitch flattens nothing.
    pub fn of<'a>(signals: impl Iterator<Item = &'a Matrix>) -> Self {
        let rows: Vec<_> = signals.flat_map(|it| evenly(it.count(), SAMPLE).map(|row| it.row(row))).collect();
        let scale = |channel: usize| {
            let mut values: Vec<f32> = rows.iter().filter_map(|row| row.get(channel).copied()).collect();
            values.sort_unstable_by(f32::total_cmp);
            (channel, [values[values.len() / 1000], values[values.len() - 1 - values.len() / 1000]])
        };
        Self(evenly(rows.first().map_or(0, |row| row.len()), CHANNELS).map(scale).collect())
    }
}

/// Returns a small plot of one take.
pub fn take(frames: &Matrix, scales: &Scales) -> String {
    plot("A take", TAKE, |canvas| signal(canvas, frames.rows(), scales, (0, 0), TAKE))
}

/// Draws a signal in a box. Where rows outnumber pixels, each pixel shows the extremes of its rows.
pub(super) fn signal(
    canvas: &Canvas,
    rows: Rows<f32>,
    scales: &Scales,
    (left, top): Point,
    (width, height): Point,
) -> Drawn {
    canvas.rectangle((left, top), (left + width, top + height), GROUND)?;
    let columns = rows.count().min(width as usize);
    for (&(channel, [low, high]), colour) in scales.0.iter().zip(COLOURS) {
        let level =
            |value: f32| if high > low { ((value - low) / (high - low)).clamp(0.0, 1.0) } else { 0.5 };
        let mut points: Vec<Point> = Vec::new();
        for column in 0..columns {
            let own = rows.slice(column * rows.count() / columns..(column + 1) * rows.count() / columns);
            let pixel = |value| top + height - 3 - (level(value) * (height - 6) as f32).round() as i32;
            let levels = own.iter().filter_map(|row| row.get(channel).copied().map(pixel));
            let x = left + (column * (width as usize - 1) / (columns - 1).max(1)) as i32;
            points.extend([levels.clone().min(), levels.max()].into_iter().flatten().map(|y| (x, y)));
        }
        points.dedup();
        canvas.area.draw(&PathElement::new(points, colour.mix(0.75)))?;
    }
    Ok(())
}
