//! Statistics of each column of the training frames, which a glitch cannot spoil.
//!
//! Every set of a class counts the same, however long it is. A class counts as the root of its number of sets:
//! a large one neither sets the scales alone, nor has its many sets go to waste.

use std::fmt;

use rayon::prelude::*;

use crate::linalg::evenly;
use crate::{Matrix, Real, Set};

/// Enough frames to place a column's quantiles.
const SAMPLED_FRAMES: usize = 2048;
/// A column's bulk leaves out this share of its values at each end: more than a faulty sensor spoils.
const TAIL: f64 = 0.02;
/// A value is a glitch this many widths of the bulk outside it, which is some 80 deviations of normal data.
const GLITCH_WIDTHS: f32 = 20.0;
/// The most glitches that are listed.
const LISTED: usize = 5;

/// A value that lies far outside the rest of its column. It has next to no say in a model's scales.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Glitch {
    /// Its file and line, or its set and row.
    pub place: String,
    /// Its row in the set, from 0.
    pub row: usize,
    /// Its channel, from 0.
    pub column: usize,
    /// The value.
    pub value: f32,
    /// The least and greatest of the bulk of the column.
    pub usual: [f32; 2],
}

impl fmt::Display for Glitch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { place, column, value, usual: [low, high], .. } = self;
        write!(f, "{place}: channel {} is {value}, far outside its usual {low} to {high}", column + 1)
    }
}

/// The statistics of each column.
pub(crate) struct Columns {
    /// The least and greatest of each column's bulk.
    bulks: Vec<[f32; 2]>,
    pub means: Vec<f64>,
    /// The standard deviations. A column that never changes has exactly 0.
    pub deviations: Vec<f64>,
    /// Whether a column shows any structure: it differs between sets, or follows its previous frame.
    pub live: Vec<bool>,
}

/// One set's means, in each column, of a value x less the column's centre.
struct Moments {
    mean: Vec<f64>,
    magnitude: Vec<f64>,
    square: Vec<f64>,
    /// The sum of x times the x before it.
    lagged: Vec<f64>,
}

impl Columns {
    /// Measures the sets of each class.
    pub fn of(classes: &[Vec<&Matrix>]) -> Self {
        let (centres, bulks): (Vec<f32>, Vec<_>) = quantiles(classes).into_iter().unzip();
        let total: f64 = classes.iter().map(|sets| (sets.len() as f64).sqrt()).sum();
        let weighted = |sets: &'_ Vec<_>| {
            Vec::from_iter(sets.iter().map(|&set| (set, 1.0 / (total * (sets.len() as f64).sqrt()))))
        };
        let sets: Vec<(&Matrix, f64)> = classes.iter().flat_map(weighted).collect();
        let moments: Vec<_> = sets.par_iter().map(|(set, _)| Moments::of(set, &centres, &bulks)).collect();
        let mut columns = Self { bulks, means: Vec::new(), deviations: Vec::new(), live: Vec::new() };
        let counts: Vec<_> = sets.iter().map(|(set, _)| set.count() as f64).collect();
        for (column, centre) in centres.into_iter().enumerate() {
            let mean = |of: fn(&Moments) -> &Vec<f64>| {
                moments
                    .iter()
                    .zip(&sets)
                    .map(|(moments, (_, weight))| weight * of(moments)[column])
                    .sum::<f64>()
            };
            let (shift, square) = (mean(|it| &it.mean), mean(|it| &it.square));
            columns.means.push(f64::from(centre) + shift);
            columns.deviations.push((square - shift * shift).max(0.0).sqrt());
            columns.live.push(is_live(&moments, &counts, column));
        }
        columns
    }

    /// Returns the least and greatest value that each column's statistics take in.
    pub fn fences(&self) -> impl Iterator<Item = [f32; 2]> {
        self.bulks.iter().map(|&bulk| fence(bulk, 1.0))
    }

    /// Returns the few worst glitches, at most one a set.
    pub fn glitches(&self, sets: &[&Set]) -> Vec<Glitch> {
        let (lows, highs): (Vec<_>, Vec<_>) =
            self.bulks.iter().map(|&bulk| fence(bulk, GLITCH_WIDTHS).into()).unzip();
        let worst = |set: &&Set| {
            let outside = |(column, &value): (usize, &f32)| (value < lows[column]) | (value > highs[column]);
            let rows = set.frames.rows().iter().enumerate();
            let rows = rows
                .filter(|(_, frame)| frame.iter().enumerate().fold(false, |any, cell| any | outside(cell)));
            let cells = rows.flat_map(|(row, frame)| {
                frame
                    .iter()
                    .enumerate()
                    .filter(|&cell| outside(cell))
                    .map(move |(column, &value)| (row, column, value))
            });
            let widths = |(row, column, value): (usize, usize, f32)| {
                let [low, high] = self.bulks[column];
                ((value - low).abs() / (high - low), (row, column, value))
            };
            let (widths, (row, column, value)) = cells.map(widths).max_by(|a, b| a.0.total_cmp(&b.0))?;
            Some((widths, Glitch { place: set.place(row), row, column, value, usual: self.bulks[column] }))
        };
        let mut found: Vec<_> = sets.par_iter().filter_map(worst).collect();
        // What a good share of the sets have is a feature of the data, such as the spike of a tap.
        if found.len() > LISTED.max(sets.len() / 10) {
            let typical = found.iter().map(|found| found.0).fold(f32::INFINITY, f32::min);
            found.retain(|found| found.0 > GLITCH_WIDTHS * typical);
        }
        found.sort_by(|a, b| b.0.total_cmp(&a.0));
        found.into_iter().take(LISTED).map(|(_, glitch)| glitch).collect()
    }
}

/// Returns the bulk widened by some of its widths. A bulk of one value says nothing of the rest, and has none.
fn fence([low, high]: [f32; 2], widths: f32) -> [f32; 2] {
    let margin = if high > low { widths * (high - low) } else { f32::INFINITY };
    [low - margin, high + margin]
}

/// Returns each column's median and bulk, over a sample of the frames.
fn quantiles(classes: &[Vec<&Matrix>]) -> Vec<(f32, [f32; 2])> {
    /// The columns that are gathered at a time: a cache line of each frame.
    const COLUMNS: usize = 16;
    let mut frames = Vec::new();
    for sets in classes {
        let quota = SAMPLED_FRAMES.div_ceil(classes.len());
        for set in evenly(sets.len(), quota).map(|index| sets[index]) {
            frames.extend(evenly(set.count(), quota.div_ceil(sets.len())).map(|row| set.row(row)));
        }
    }
    let (count, features) = (frames.len(), frames[0].len());
    // Among a handful of frames, no value is too odd to be a class of its own.
    let tail = if count < 16 { 0 } else { (TAIL * count as f64).ceil() as usize };
    let of_block = |first: usize| {
        let width = COLUMNS.min(features - first);
        let mut keys = vec![0; width * count];
        for (row, frame) in frames.iter().enumerate() {
            let places = keys[row..].iter_mut().step_by(count);
            places.zip(&frame[first..]).for_each(|(key, value)| *key = ordered(value.to_bits() as i32));
        }
        Vec::from_iter(keys.chunks_mut(count).map(|keys| {
            let (below, &mut median, above) = keys.select_nth_unstable(count / 2);
            let ranked = |keys: &mut [i32], rank| {
                if keys.is_empty() { median } else { *keys.select_nth_unstable(rank).1 }
            };
            let keys = [median, ranked(below, tail), ranked(above, above.len().saturating_sub(tail + 1))];
            let [median, low, high] = keys.map(|key| f32::from_bits(ordered(key) as u32));
            (median, [low, high])
        }))
    };
    (0..features).into_par_iter().step_by(COLUMNS).flat_map_iter(of_block).collect()
}

/// Turns the bits of a float into an integer of the same order, which is quicker to compare, or back again.
fn ordered(bits: i32) -> i32 {
    bits ^ (bits >> 31 & i32::MAX)
}

impl Moments {
    fn of(set: &Matrix, centres: &[f32], bulks: &[[f32; 2]]) -> Self {
        let (lows, highs): (Vec<f32>, Vec<f32>) = bulks.iter().map(|&bulk| fence(bulk, 1.0).into()).unzip();
        let width = centres.len();
        let [mut mean, mut magnitude, mut square, mut lagged, mut previous] =
            [(); 5].map(|()| vec![0.0_f64; width]);
        let add = |frame: &[f32]| {
            let totals = mean
                .iter_mut()
                .zip(&mut magnitude)
                .zip(square.iter_mut().zip(&mut lagged))
                .zip(&mut previous);
            let values = frame.iter().zip(centres).zip(lows.iter().zip(&highs));
            for ((((mean, magnitude), (square, lagged)), previous), ((&value, &centre), (&low, &high))) in
                totals.zip(values)
            {
                let x = f64::from(Real::min(Real::max(value, low), high)) - f64::from(centre);
                *mean += x;
                *magnitude += x.abs();
                *square += x * x;
                *lagged += x * std::mem::replace(previous, x);
            }
        };
        set.rows().iter().for_each(add);
        [&mut mean, &mut magnitude, &mut square]
            .into_iter()
            .flatten()
            .for_each(|sum| *sum /= set.count() as f64);
        Self { mean, magnitude, square, lagged }
    }
}

/// Whether a column is anything but the same white noise in every set. Too few frames to tell count as yes.
fn is_live(moments: &[Moments], counts: &[f64], column: usize) -> bool {
    /// Noise passes a test at this many standard errors in about one column of a hundred.
    const ERRORS: f64 = 3.0;
    /// With fewer frames, the tests would miss much that is real.
    const ENOUGH_FRAMES: f64 = 200.0;
    let (sets, frames) = (counts.len() as f64, counts.iter().sum::<f64>());
    let pooled = |of: &dyn Fn(&Moments) -> f64| {
        moments.iter().zip(counts).map(|(it, count)| count * of(it)).sum::<f64>()
    };
    let squares = pooled(&|it| it.square[column]);
    // An analysis of variance: under noise, the ratio of the two mean squares is 1 ± √(2 / (sets − 1)).
    let differs = |of: &dyn Fn(&Moments) -> f64| {
        let (total, explained) = (pooled(of), pooled(&|it| of(it).powi(2)));
        let (between, within) =
            ((explained - total * total / frames) / (sets - 1.0), (squares - explained) / (frames - sets));
        between > within * (1.0 + ERRORS * (2.0 / (sets - 1.0)).sqrt())
    };
    let steady = pooled(&|it| it.mean[column]).powi(2) / frames;
    let lagged = moments.iter().map(|it| it.lagged[column]).sum::<f64>() - steady * (frames - sets) / frames;
    frames < ENOUGH_FRAMES.max(4.0 * sets)
        || lagged.abs() > ERRORS * (squares - steady) / frames.sqrt()
        || differs(&|it| it.mean[column])
        || differs(&|it| it.magnitude[column])
}
