//! Accuracy against the number of angles (the first paper's Figure 4), at a bounded cost.

use conekit_core::spec::Comparison;

use crate::linalg::evenly;
use crate::{Model, Result, Set, Split, Trainer};

/// The most sets to train on again for each number of angles.
const TRAINING_SETS: usize = 400;
/// The most sets to classify for each number of angles.
const TEST_SETS: usize = 1000;
/// The most pairs of cones to compare for each number of angles, in one split.
const PAIRS: usize = 100_000;

#[derive(Clone, Debug)]
pub(super) struct Curve {
    /// Numbers of angles, ascending, each with its accuracy.
    pub points: Vec<(usize, f64)>,
    /// How many splits it rests on.
    pub splits: usize,
    /// How many test sets, over those splits.
    pub tests: usize,
    /// How many sets it was trained on, if only a sample.
    pub training_sample: Option<usize>,
}

/// How many of the first splits get a curve.
pub(super) fn affordable_splits(splits: &[Split]) -> usize {
    let fit =
        |split: &Split| (TRAINING_SETS / split.train.len().max(1)).min(TEST_SETS / split.test.len().max(1));
    splits.first().map_or(0, fit).max(1)
}

impl Curve {
    /// The curve of a split's model, if that has angles.
    pub fn of(trainer: &Trainer, split: &Split, model: &Model) -> Result<Option<Self>> {
        let (readout, comparison) = (model.header().readout, model.header().views[0].comparison);
        let Some(most) = model.most_angles() else { return Ok(None) };
        let retrained = !matches!(comparison, Comparison::Cones { .. });
        let train = if retrained { of_each_class(&split.train, TRAINING_SETS) } else { split.train.clone() };
        let compared = comparison.shortlist().unwrap_or(readout.references().min(train.len()));
        let test = evenly(split.test.len(), TEST_SETS.min(PAIRS.div_ceil(compared.max(1))));
        let sample =
            Split { source: split.source, train, test: test.map(|index| split.test[index]).collect() };

        let ladder = (1..=10).chain([12, 16, 20, 32, 64, 128]).filter(|&count| count < most);
        let mut counts: Vec<_> = ladder.chain([most]).chain(comparison.angles()).collect();
        counts.sort_unstable();
        counts.dedup();
        let accuracies = sample.accuracy_by_angles(trainer, model, &counts)?;
        Ok(Some(Self {
            points: counts.into_iter().zip(accuracies).collect(),
            splits: 1,
            tests: sample.test.len(),
            training_sample: (sample.train.len() < split.train.len()).then_some(sample.train.len()),
        }))
    }

    /// The mean of some curves. A search may have given them different ranks; a short one stays level.
    pub fn pooled(curves: Vec<Self>) -> Option<Self> {
        let longest = curves.iter().max_by_key(|curve| curve.most_angles())?;
        let mean = |count| curves.iter().map(|curve| curve.at(count)).sum::<f64>() / curves.len() as f64;
        Some(Self {
            points: longest.points.iter().map(|&(count, _)| (count, mean(count))).collect(),
            splits: curves.len(),
            tests: curves.iter().map(|curve| curve.tests).sum(),
            training_sample: longest.training_sample,
        })
    }

    pub fn most_angles(&self) -> usize {
        self.points.last().map_or(0, |&(count, _)| count)
    }

    fn at(&self, angles: usize) -> f64 {
        self.points.iter().rfind(|&&(count, _)| count <= angles).map_or(0.0, |&(_, accuracy)| accuracy)
    }
}

/// About `limit` of the sets, with each class in proportion and none left out.
fn of_each_class<'a>(sets: &[&'a Set], limit: usize) -> Vec<&'a Set> {
    let mut sorted = sets.to_vec();
    sorted.sort_by_key(|set| &set.label);
    let classes = sorted.chunk_by(|a, b| a.label == b.label);
    let share = |class: &[&Set]| (class.len() * limit / sets.len()).max(1);
    classes.flat_map(|class| evenly(class.len(), share(class)).map(|index| class[index])).collect()
}
