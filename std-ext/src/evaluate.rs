//! Accuracy on sets that a model has not seen.

use rayon::prelude::*;

use crate::{Dataset, Error, Model, Result, Set, Trainer};

/// How one test set fared.
#[derive(Clone, Debug, PartialEq)]
pub struct Verdict {
    /// The set's name.
    pub set: String,
    /// Its label.
    pub label: String,
    /// The label that the model gave it.
    pub predicted: String,
    /// That label's score.
    pub score: f32,
}

/// Which sets to train on, and which to test on.
#[derive(Clone, Debug)]
pub struct Split<'a> {
    /// The data that the training sets come from.
    pub source: &'a Dataset,
    /// The training sets.
    pub train: Vec<&'a Set>,
    /// The test sets.
    pub test: Vec<&'a Set>,
}

impl<'a> Split<'a> {
    /// All of one data set against all of another.
    pub fn new(train: &'a Dataset, test: &'a Dataset) -> Self {
        Self { source: train, train: train.sets.iter().collect(), test: test.sets.iter().collect() }
    }

    /// Splits that each train on `per_class` random sets of every class and test on the rest.
    pub fn random(data: &'a Dataset, per_class: usize, repeats: usize, seed: u64) -> Result<Vec<Self>> {
        if per_class == 0 || repeats == 0 {
            return Err(Error::Invalid(
                "an evaluation needs at least one training set a class and one repeat".into(),
            ));
        }
        let mut sets: Vec<&Set> = data.sets.iter().collect();
        sets.sort_by_key(|set| &set.label);
        let classes = || sets.chunk_by(|a, b| a.label == b.label);
        if let Some(class) = classes().find(|class| class.len() <= per_class) {
            return Err(Error::Invalid(format!(
                "the class \"{}\" has {} set(s), so training on {per_class} leaves none to test; lower --train-per-class",
                class[0].label,
                class.len()
            )));
        }
        let mut rng = fastrand::Rng::with_seed(seed);
        let split = |_| {
            let mut split = Self { source: data, train: Vec::new(), test: Vec::new() };
            for mut class in classes().map(<[_]>::to_vec) {
                rng.shuffle(&mut class);
                split.test.extend(class.split_off(per_class));
                split.train.extend(class);
            }
            split
        };
        Ok((0..repeats).map(split).collect())
    }

    /// Trains on the training sets. The model accepts every set, as accuracy does not depend on that.
    pub fn fit(&self, trainer: &Trainer) -> Result<Model> {
        trainer.fit_uncalibrated(self.train.iter().copied(), self.source.preprocessing)
    }

    /// Classifies the test sets.
    pub fn judge(&self, model: &Model) -> Result<Vec<Verdict>> {
        let verdict = |set: &&Set| {
            let prediction = model.classify(&set.frames).map_err(|error| error.in_file(&set.name))?;
            Ok(Verdict {
                set: set.name.clone(),
                label: set.label.clone(),
                score: prediction.score(),
                predicted: prediction.label,
            })
        };
        self.test.par_iter().map(verdict).collect::<Vec<_>>().into_iter().collect()
    }
}

/// The verdicts of one or more splits.
///
/// ```
/// use conekit::{Evaluation, Split, Trainer, synthetic::lit_shapes};
///
/// let data = lit_shapes(6, 1);
/// let evaluation = Evaluation::run(&Trainer::new(), &Split::random(&data, 3, 2, 0)?, || {})?;
/// assert!(evaluation.accuracy() > 0.8);
/// # Ok::<(), conekit::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Evaluation {
    /// For each split, a verdict on each test set.
    pub splits: Vec<Vec<Verdict>>,
}

impl Evaluation {
    /// Trains and tests on each split, calling `split_done` after each.
    pub fn run(trainer: &Trainer, splits: &[Split], split_done: impl Fn() + Sync) -> Result<Self> {
        let run = |split: &Split| split.judge(&split.fit(trainer)?).inspect(|_| split_done());
        Ok(Self {
            splits: splits.par_iter().map(run).collect::<Vec<_>>().into_iter().collect::<Result<_>>()?,
        })
    }

    /// The share of right answers in each split.
    pub fn accuracies(&self) -> Vec<f64> {
        let right = |verdicts: &[Verdict]| {
            verdicts.iter().filter(|verdict| verdict.label == verdict.predicted).count()
        };
        self.splits.iter().map(|verdicts| right(verdicts) as f64 / verdicts.len() as f64).collect()
    }

    /// Their mean.
    pub fn accuracy(&self) -> f64 {
        self.accuracies().iter().sum::<f64>() / self.splits.len() as f64
    }

    /// Their sample standard deviation, or 0 for one split.
    pub fn spread(&self) -> f64 {
        let mean = self.accuracy();
        let squares: f64 = self.accuracies().iter().map(|accuracy| (accuracy - mean).powi(2)).sum();
        (squares / (self.splits.len().max(2) - 1) as f64).sqrt()
    }

    /// Every label that a test set has or was given, sorted.
    pub fn labels(&self) -> Vec<&str> {
        let labels = self.splits.iter().flatten().flat_map(|verdict| [&*verdict.label, &*verdict.predicted]);
        labels.collect::<std::collections::BTreeSet<_>>().into_iter().collect()
    }

    /// How often each true label (a row) was given each label (a column), over all splits.
    pub fn confusion(&self) -> Vec<Vec<usize>> {
        let labels = self.labels();
        let index = |label: &str| labels.partition_point(|&other| other < label);
        let mut counts = vec![vec![0; labels.len()]; labels.len()];
        self.splits
            .iter()
            .flatten()
            .for_each(|verdict| counts[index(&verdict.label)][index(&verdict.predicted)] += 1);
        counts
    }
}
