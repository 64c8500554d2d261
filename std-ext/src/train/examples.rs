//! The training sets: checked once, in an order that depends only on their contents.

use std::cmp::Ordering;

use conekit_core::model::{MAX_CLASSES, MAX_FEATURES};
use rayon::prelude::*;

use crate::linalg::evenly;
use crate::{Error, Result, Set};

#[derive(Clone, Copy)]
pub(super) struct Example<'a> {
    pub set: &'a Set,
    pub class: usize,
}

/// Sets, grouped by class.
#[derive(Clone)]
pub(super) struct Examples<'a> {
    pub labels: Vec<&'a str>,
    pub list: Vec<Example<'a>>,
}

impl<'a> Examples<'a> {
    pub fn new(sets: impl IntoIterator<Item = &'a Set>) -> Result<Self> {
        let sets: Vec<&Set> = sets.into_iter().collect();
        let first = *sets.first().ok_or_else(|| Error::invalid("there are no sets to train on".into()))?;
        for set in &sets {
            check(set, first).map_err(|error| error.in_file(&set.name))?;
        }
        let examples = Self::numbered(&sorted(sets));
        match examples.labels[..] {
            [only] => Err(Error::invalid(format!(
                "every set has the label \"{only}\"; a classifier needs sets of at least two classes"
            ))),
            _ if examples.labels.len() > MAX_CLASSES => Err(Error::invalid(format!(
                "{} classes are more than the limit of {MAX_CLASSES}",
                examples.labels.len()
            ))),
            _ => Ok(examples),
        }
    }

    fn numbered(sorted: &[&'a Set]) -> Self {
        let classes = || sorted.chunk_by(|a, b| a.label == b.label);
        let numbered = classes()
            .enumerate()
            .flat_map(|(class, sets)| sets.iter().map(move |&set| Example { set, class }));
        Self { labels: classes().map(|sets| sets[0].label.as_str()).collect(), list: numbered.collect() }
    }

    pub fn features(&self) -> usize {
        self.list[0].set.frames.dimension()
    }

    pub fn all(&self) -> Vec<usize> {
        (0..self.list.len()).collect()
    }

    /// Splits ascending indices into one run for each class.
    pub fn by_class<'i>(&self, members: &'i [usize]) -> Vec<&'i [usize]> {
        members.chunk_by(|&a, &b| self.list[a].class == self.list[b].class).collect()
    }

    /// Up to `limit` of the members, shared as equally as can be between classes, but at least one of each.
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

    /// At most `limit` sets. Classes are left out before any is thinned below five sets.
    pub fn sample(&self, limit: usize) -> Self {
        let all = self.all();
        let classes = self.by_class(&all);
        let kept = if all.len() <= limit { classes.len() } else { limit / 5 };
        let members: Vec<usize> =
            evenly(classes.len(), kept).flat_map(|class| classes[class]).copied().collect();
        let sets: Vec<_> =
            self.stratified(&members, limit).into_iter().map(|index| self.list[index].set).collect();
        Self::numbered(&sets)
    }

    /// How many features are not the same in every frame.
    pub fn varying_features(&self) -> usize {
        let (first, mut varies) = (self.list[0].set.frames.row(0), vec![false; self.features()]);
        for frame in self.list.iter().flat_map(|example| example.set.frames.rows().iter()) {
            varies.iter_mut().zip(frame.iter().zip(first)).for_each(|(varies, (a, b))| *varies |= a != b);
        }
        varies.into_iter().filter(|&varies| varies).count()
    }

    pub fn is_signed(&self) -> bool {
        let negative = |frame: &[f32]| frame.iter().fold(false, |found, &value| found | (value < 0.0));
        self.list.iter().any(|example| example.set.frames.rows().iter().any(negative))
    }
}

fn check(set: &Set, first: &Set) -> Result<()> {
    let (found, expected) = (set.frames.rows().check()?.dimension(), first.frames.dimension());
    if found != expected {
        return Err(Error::invalid(format!(
            "its frames have {found} values, but those of {} have {expected}",
            first.name
        )));
    }
    if found > MAX_FEATURES {
        return Err(Error::invalid(format!(
            "its frames have {found} values, and the limit is {MAX_FEATURES}"
        )));
    }
    Ok(())
}

/// The sets by label and then by level, an order that neither names nor the features' unit can change.
///
/// Sets from one speaker or sensor tend to have one level, and so one place in each class. Folds then hold
/// them out together. Otherwise a source's other classes would stay in, and teach that it is never this one.
fn sorted(sets: Vec<&Set>) -> Vec<&Set> {
    /// Coarse enough that the levels of normalised frames tie, whatever their rounding.
    const STEPS: f64 = 1024.0;
    let level = |set: &&Set| {
        let values = set.frames.values();
        values.iter().map(|value| f64::from(value.abs())).sum::<f64>() / values.len() as f64
    };
    let levels: Vec<_> = sets.par_iter().map(level).collect();
    let highest = levels.iter().copied().fold(0.0, f64::max);
    let mut keyed: Vec<_> =
        levels.iter().map(|level| (STEPS * level / highest).round() as u32).zip(sets).collect();
    keyed.sort_by(|(own_level, own), (level, other)| {
        let values = || own.frames.values().partial_cmp(other.frames.values()).unwrap_or(Ordering::Equal);
        (&own.label, own_level).cmp(&(&other.label, level)).then_with(values)
    });
    keyed.into_iter().map(|(_, set)| set).collect()
}
