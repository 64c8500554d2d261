//! The training sets: checked once, in an order that depends only on their contents.

use std::cmp::Ordering;
use std::sync::Arc;

use conekit_core::spec::{Gating, MAX_CLASSES, MAX_FEATURES, ModelSpec, Precision, Window};

use rayon::prelude::*;

use super::copies::{Sketch, originals};
use crate::frontend::columns::Columns;
use crate::linalg::{evenly, stack};
use crate::read::Recording;
use crate::{Dataset, Matrix, Method, Preprocessing, Real, Result, Rows, Set, TrainError};

/// Enough sets to estimate the statistics of a column.
const MEASURED_SETS: usize = 1024;
/// Unnamed frames of more values than this are pixels or features of one kind, and not a table of sensors.
const WIDEST_TABLE: usize = 128;

/// One training set.
#[derive(Clone, Copy)]
pub(crate) struct Example<'a> {
    pub set: &'a Set,
    pub class: usize,
    /// The number that it shares with its copies and near-copies, which are held out together.
    pub family: usize,
    /// Whether it is one of those copies, and not the one that stands for them.
    pub is_copy: bool,
    /// One over the number of sets in its family.
    pub weight: f64,
}

/// Sets, grouped by class, with what every model of them records.
#[derive(Clone)]
pub(crate) struct Examples<'a> {
    pub labels: Vec<&'a str>,
    pub list: Vec<Example<'a>>,
    /// The statistics of the frames' columns, over all sets even in a sample.
    pub columns: Arc<Columns>,
    pub preprocessing: Preprocessing,
    /// The encoded schema.
    pub schema: Vec<u8>,
    /// Whether the columns are known or taken to be in one unit.
    pub share_unit: bool,
    /// The window that the sets were cut by, if any.
    pub window: Option<Window>,
    /// The rows a second, if that is known.
    pub rate: Option<f64>,
    /// Recordings in which nothing happens.
    pub background: &'a [Recording],
    /// Whether the model is to find its sets in a stream, and so needs room for its gating.
    pub are_takes: bool,
}

impl<'a> Examples<'a> {
    /// Checks and orders some sets of frames, which were read as those of `source` were.
    pub fn new(sets: impl IntoIterator<Item = &'a Set>, source: &'a Dataset) -> Result<Self> {
        let mut sets: Vec<&Set> = sets.into_iter().collect();
        let first = *sets.first().ok_or(TrainError::NoSets)?;
        sets.iter().try_for_each(|set| check(set, first).map_err(|error| error.in_file(&set.name)))?;
        let contents =
            |a: &Set, b: &Set| a.frames.values().partial_cmp(b.frames.values()).unwrap_or(Ordering::Equal);
        sets.sort_by(|a, b| {
            a.label.cmp(&b.label).then_with(|| contents(a, b)).then_with(|| a.group.cmp(&b.group))
        });
        let classes: Vec<_> = sets.chunk_by(|a, b| a.label == b.label).collect();
        if classes.len() > MAX_CLASSES {
            return Err(TrainError::TooManyClasses { classes: classes.len() }.into());
        }
        let columns =
            Columns::of(&measured(classes.iter().map(|sets| sets.iter().map(|set| &set.frames).collect())));
        let mut list = Vec::new();
        for (class, sets) in classes.iter().enumerate() {
            list.extend(families(sets, class, list.len(), &columns));
        }
        let is_table = matches!(source.preprocessing, Preprocessing::None | Preprocessing::Table { .. })
            && (first.frames.dimension() <= WIDEST_TABLE || !source.schema.channels.is_empty());
        Ok(Self {
            labels: classes.iter().map(|sets| sets[0].label.as_str()).collect(),
            list,
            columns: Arc::new(columns),
            preprocessing: source.preprocessing,
            schema: source.schema.encode(),
            share_unit: !is_table,
            window: None,
            rate: source.schema.rate,
            background: &source.background,
            are_takes: false,
        })
    }

    /// Returns the spec of a model of these sets that has no views yet.
    pub fn spec(&self, method: Method, precision: Precision) -> ModelSpec {
        ModelSpec {
            preprocessing: self.preprocessing,
            label_bytes: self.labels.iter().map(|label| label.len()).sum(),
            schema_bytes: self.schema.len(),
            window: self.window,
            gating: self.are_takes.then_some(Gating::WORDS),
            ..ModelSpec::new(method, self.features(), self.labels.len(), precision)
        }
    }

    pub fn features(&self) -> usize {
        self.list[0].set.frames.dimension()
    }

    pub fn frames(&self, member: usize) -> &'a Matrix {
        &self.list[member].set.frames
    }

    pub fn class(&self, member: usize) -> usize {
        self.list[member].class
    }

    pub fn all(&self) -> Vec<usize> {
        (0..self.list.len()).collect()
    }

    /// Splits ascending indices into one run for each class.
    pub fn by_class<'i>(&self, members: &'i [usize]) -> Vec<&'i [usize]> {
        members.chunk_by(|&a, &b| self.class(a) == self.class(b)).collect()
    }

    /// Returns the number of sets among the members, with a family of copies counted as one.
    pub fn distinct(&self, members: &[usize]) -> usize {
        members.iter().map(|&member| self.list[member].weight).sum::<f64>().round().max(1.0) as usize
    }

    /// Returns the frames of each class that statistics are taken of.
    pub fn measured(&self) -> Vec<Vec<&'a Matrix>> {
        let all = self.all();
        measured(
            self.by_class(&all).into_iter().map(|sets| sets.iter().map(|&set| self.frames(set)).collect()),
        )
    }

    /// Returns up to `limit` of the members, shared as equally as can be between classes, but one of each.
    pub fn stratified(&self, members: &[usize], limit: usize) -> Vec<usize> {
        let classes = self.by_class(members);
        let mut smallest_first: Vec<usize> = (0..classes.len()).collect();
        smallest_first.sort_by_key(|&class| classes[class].len());
        let mut taken = Vec::new();
        for (done, class) in smallest_first.into_iter().enumerate() {
            let share = (limit.saturating_sub(taken.len()) / (classes.len() - done)).max(1);
            taken.extend(evenly(classes[class].len(), share).map(|index| classes[class][index]));
        }
        taken.sort_unstable();
        taken
    }

    /// Returns at most `limit` sets. Classes are left out before any is thinned below five sets.
    pub fn sample(&self, limit: usize) -> Self {
        let all = self.all();
        if all.len() <= limit {
            return self.clone();
        }
        let classes = self.by_class(&all);
        let members: Vec<usize> =
            evenly(classes.len(), limit / 5).flat_map(|class| classes[class]).copied().collect();
        let (members, mut sample) =
            (self.stratified(&members, limit), Self { labels: Vec::new(), list: Vec::new(), ..self.clone() });
        for (class, members) in self.by_class(&members).into_iter().enumerate() {
            sample.labels.push(self.labels[self.class(members[0])]);
            sample.list.extend(weighed(
                members.iter().map(|&member| Example { class, ..self.list[member] }).collect(),
            ));
        }
        sample
    }

    /// Whether any value is negative.
    pub fn is_signed(&self) -> bool {
        let negative = |frame: &[f32]| frame.iter().fold(false, |found, &value| found | (value < 0.0));
        self.list.iter().any(|example| example.set.frames.rows().iter().any(negative))
    }
}

fn check(set: &Set, first: &Set) -> Result<()> {
    let (found, expected) = (set.frames.whole()?.check()?.dimension(), first.frames.dimension());
    if found != expected {
        return Err(TrainError::UnequalFrames { found, expected, other: first.name.clone() }.into());
    }
    if found > MAX_FEATURES { Err(TrainError::TooManyFeatures { features: found }.into()) } else { Ok(()) }
}

/// Thins each class to its share of [`MEASURED_SETS`].
fn measured<'a>(classes: impl ExactSizeIterator<Item = Vec<&'a Matrix>>) -> Vec<Vec<&'a Matrix>> {
    let share = MEASURED_SETS.div_ceil(classes.len());
    classes.map(|sets| evenly(sets.len(), share).map(|index| sets[index]).collect()).collect()
}

/// Returns a class's sets by level, each with its family. Families are numbered from `first_family`.
///
/// Sets from one speaker or sensor tend to have one level, and so one place in each class. Folds then hold
/// them out together. Otherwise a source's other classes would stay in, and teach that it is never this one.
fn families<'a>(sets: &[&'a Set], class: usize, first_family: usize, columns: &Columns) -> Vec<Example<'a>> {
    /// Coarse enough that the levels of equal sets tie in any unit, whatever their rounding.
    const STEPS_A_DEVIATION: f32 = 1024.0;
    let (lows, highs): (Vec<f32>, Vec<f32>) = columns.fences().map(<(f32, f32)>::from).unzip();
    let scales: Vec<f64> =
        columns.deviations.iter().map(|&it| if it > 0.0 { it.recip() } else { 0.0 }).collect();
    let standardised = |frames: &Matrix, rows: &mut dyn Iterator<Item = usize>| {
        let mut sample = stack(rows.map(|row| Rows::single(frames.row(row))));
        for row in sample.rows_mut() {
            let statistics = lows.iter().zip(&highs).zip(columns.means.iter().zip(&scales));
            for (value, ((&low, &high), (mean, scale))) in row.iter_mut().zip(statistics) {
                *value = ((f64::from(Real::min(Real::max(*value, low), high)) - mean) * scale) as f32;
            }
        }
        sample
    };
    let describe = |&set: &&'a Set| {
        let sample = standardised(&set.frames, &mut evenly(set.frames.count(), 256));
        let means =
            Matrix::combine(Rows::single(&vec![1.0 / sample.count() as f32; sample.count()]), sample.rows());
        let level = means.values().iter().sum::<f32>() / scales.len() as f32;
        let sketch = Sketch::of(&set.frames, |rows| standardised(&set.frames, rows));
        ((STEPS_A_DEVIATION * level).round() as i64, set, sketch)
    };
    let mut described: Vec<_> = sets.par_iter().map(describe).collect();
    described.sort_by_key(|&(level, ..)| level);
    let originals = originals(&described.iter().map(|(.., sketch)| sketch).collect::<Vec<_>>());
    let example = |(&(_, set, _), original): (&(_, _, _), usize)| Example {
        set,
        class,
        family: first_family + original,
        is_copy: false,
        weight: 1.0,
    };
    weighed(described.iter().zip(originals).map(example).collect())
}

/// Marks all but the first of each family as copies, and shares one unit of weight among each family.
fn weighed(mut examples: Vec<Example<'_>>) -> Vec<Example<'_>> {
    let mut sizes = std::collections::HashMap::<usize, usize>::new();
    for example in &mut examples {
        let size = sizes.entry(example.family).or_default();
        (example.is_copy, *size) = (*size > 0, *size + 1);
    }
    examples.iter_mut().for_each(|example| example.weight = 1.0 / sizes[&example.family] as f64);
    examples
}
