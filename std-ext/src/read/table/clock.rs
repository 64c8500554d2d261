//! A table's clock: its readings, its rate and its gaps.

use std::ops::Range;

use super::number::{either, starts_as_number};

/// A step is a gap if it is this many times what nine in ten steps stay within. One lost row is not.
const GAP: f64 = 2.5;

/// The most that the pace of a clock's two halves may differ. Past it, rows are events and have no rate.
const UNEVEN: f64 = 0.3;

/// Unix time, in seconds, from 2008 to 2039.
const UNIX: Range<f64> = 1.2e9..2.2e9;

/// The days by which spreadsheets count dates, from 2008 to 2039.
const SERIAL_DAYS: Range<f64> = 39_448.0..50_771.0;

/// The seconds in each usual unit of a clock.
const UNITS: [f64; 4] = [1.0, 1e-3, 1e-6, 1e-9];

/// A clock on the wall starts again after this many seconds, or twice as many.
const HALF_DAY: f64 = 43_200.0;

/// Returns the number in a cell, or the seconds of its time of day.
#[inline]
pub(super) fn reading(cell: &[u8]) -> Option<f64> {
    either(cell).or_else(|| time_of_day(cell))
}

/// Whether a cell is a date or a time of day, in any order of its parts.
pub(super) fn is_date(cell: &[u8]) -> bool {
    let has_three_parts = |mark: &u8| cell.split(|byte| byte == mark).count() == 3;
    // A fraction that stands apart is a value that another delimiter has joined to the time.
    let is_fraction = |word: &[u8]| word.contains(&b'.') && either(word).is_some();
    either(cell).is_none()
        && !cell.split(u8::is_ascii_whitespace).any(is_fraction)
        && (time_of_day(cell).is_some() || starts_as_number(cell) && b"-/.".iter().any(has_three_parts))
}

/// Whether a cell could be Unix time, in any usual unit.
pub(super) fn is_unix_time(cell: &[u8]) -> bool {
    either(cell).is_some_and(|reading| UNITS.iter().any(|unit| UNIX.contains(&(reading * unit))))
}

fn time_of_day(cell: &[u8]) -> Option<f64> {
    let mut pieces = cell.split(|byte| !byte.is_ascii_digit() && !b":.,".contains(byte));
    let time = str::from_utf8(pieces.find(|piece| piece.contains(&b':'))?).ok()?.replace(',', ".");
    let parts: Vec<f64> = time.split(':').map(|part| part.parse().ok()).collect::<Option<_>>()?;
    match parts[..] {
        [minutes, seconds] if time.contains('.') => Some(60.0 * minutes + seconds),
        [hours, minutes] => Some(3600.0 * hours + 60.0 * minutes),
        [hours, minutes, seconds] => Some(3600.0 * hours + 60.0 * minutes + seconds),
        [hours, minutes, seconds, millis] => Some(3600.0 * hours + 60.0 * minutes + seconds + millis / 1e3),
        _ => None,
    }
}

/// How a clock ran.
#[derive(Clone, Copy)]
pub(super) struct Pace {
    /// Rows a second, to four digits, unless the clock only counts rows.
    pub rate: Option<f64>,
    /// The longest step that is no gap.
    longest: f64,
    unit: Option<f64>,
}

impl Pace {
    /// Measures a clock by its readings, in a unit of `unit` seconds. It is `None` unless it runs evenly.
    pub fn of(readings: &[f64], unit: Option<f64>) -> Option<Self> {
        let steps: Vec<_> = readings.windows(2).map(|pair| step(pair[0], pair[1], unit)).collect();
        let mut ticks: Vec<_> = steps.iter().copied().filter(|&step| step > 0.0).collect();
        let usual = ticks.len().checked_sub(1)? * 9 / 10;
        let longest = GAP * *ticks.select_nth_unstable_by(usual, f64::total_cmp).1;
        // A clock that is slower than the rows is right only from one tick to another.
        let (first, last) = (steps.iter().position(|&it| it > 0.0)?, steps.iter().rposition(|&it| it > 0.0)?);
        let is_coarse = steps.contains(&0.0);
        let counted = if is_coarse { &steps[first + 1..=last] } else { &steps[..] };
        let regular: Vec<_> = counted.iter().copied().filter(|step| step.abs() <= longest).collect();
        let mean = |steps: &[f64]| steps.iter().sum::<f64>() / steps.len() as f64;
        let (early, late) = regular.split_at(regular.len() / 2);
        let is_uneven =
            !is_coarse && !early.is_empty() && (mean(early) - mean(late)).abs() > UNEVEN * mean(&regular);
        // A column of the times between rows falls as often as it rises.
        if is_uneven || 4 * regular.iter().filter(|&&step| step < 0.0).count() > ticks.len() {
            return None;
        }
        let mean = mean(&regular);
        let rate = unit.or_else(|| likely_unit(readings[0], mean)).map(|unit| 1.0 / (mean * unit));
        let rate = rate.and_then(|rate| format!("{rate:.3e}").parse().ok());
        Some(Self { rate: rate.filter(|rate: &f64| rate.is_normal() && *rate > 0.0), longest, unit })
    }

    /// Whether the clock jumps, either way, between two readings.
    pub fn jumps(&self, before: f64, after: f64) -> bool {
        step(before, after, self.unit).abs() > self.longest
    }
}

fn step(before: f64, after: f64, unit: Option<f64>) -> f64 {
    let step = after - before;
    if unit == Some(1.0) && step < -HALF_DAY / 2.0 && before < 2.0 * HALF_DAY {
        step.rem_euclid(HALF_DAY)
    } else {
        step
    }
}

/// Returns the unit that makes a reading a date, or else gives from 1 to 1,000 rows a second.
///
/// Steps of exactly one only count rows.
fn likely_unit(reading: f64, step: f64) -> Option<f64> {
    // As seconds, such steps would give over 10,000 rows a second.
    if SERIAL_DAYS.contains(&reading) && step < 1e-4 {
        return Some(2.0 * HALF_DAY);
    }
    let mut units = UNITS.into_iter();
    let unix = units.clone().find(|unit| UNIX.contains(&(reading * unit)) && step * unit < 100.0);
    unix.or_else(|| units.find(|unit| step * unit <= 1.0).filter(|_| step != 1.0))
}
