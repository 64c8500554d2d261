//! Accuracy on sets that a model has not seen.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use conekit_core::model::{Comparison, Header, Method, Readout};

use crate::parallel::in_order;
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

impl Verdict {
    /// Whether the set was given its own label.
    pub fn is_right(&self) -> bool {
        self.label == self.predicted
    }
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
    ///
    /// A class is dealt out like cards before it is shuffled again. So each set is tested about equally
    /// often, and a few hard sets cannot sway the mean.
    pub fn random(data: &'a Dataset, per_class: usize, repeats: usize, seed: u64) -> Result<Vec<Self>> {
        if per_class == 0 || repeats == 0 {
            return Err(Error::invalid(
                "an evaluation needs at least one training set a class and one repeat".into(),
            ));
        }
        let mut sets: Vec<&Set> = data.sets.iter().collect();
        sets.sort_by_key(|set| &set.label);
        let classes = || sets.chunk_by(|a, b| a.label == b.label);
        if let Some(class) = classes().find(|class| class.len() <= per_class) {
            return Err(Error::invalid(format!(
                "the class \"{}\" has {} set(s), so training on {per_class} leaves none to test; lower --train-per-class",
                class[0].label,
                class.len()
            )));
        }
        let mut rng = fastrand::Rng::with_seed(seed);
        // Each class's sets, and how many of them have been dealt since they were shuffled.
        let mut decks: Vec<_> = classes().map(|class| (class.to_vec(), class.len())).collect();
        let split = |_| {
            let mut split = Self { source: data, train: Vec::new(), test: Vec::new() };
            for (deck, dealt) in &mut decks {
                if *dealt + per_class > deck.len() {
                    rng.shuffle(deck);
                    *dealt = 0;
                }
                split.train.extend(&deck[..per_class]);
                split.test.extend(&deck[per_class..]);
                deck.rotate_left(per_class);
                *dealt += per_class;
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
        if self.test.is_empty() {
            return Err(Error::invalid("there are no sets to test on".into()));
        }
        in_order(&self.test, |_, set| {
            let prediction = model.classify(&set.frames).map_err(|error| error.in_file(&set.name))?;
            Ok(Verdict {
                set: set.name.clone(),
                label: set.label.clone(),
                score: prediction.score(),
                predicted: prediction.label,
            })
        })
    }

    /// The accuracy of the `model` that `trainer` made of this split, for each of these numbers of angles.
    ///
    /// A model of cone angles is used as it is. One of canonical angles is trained again at the same ranks.
    pub fn accuracy_by_angles(&self, trainer: &Trainer, model: &Model, counts: &[usize]) -> Result<Vec<f64>> {
        let header = *model.header();
        let Some(most) = model.most_angles() else {
            return Err(Error::invalid(
                "this model compares soft spans, which have no angles to count".into(),
            ));
        };
        if counts.contains(&0) {
            return Err(Error::invalid("the number of angles must be at least 1".into()));
        }
        let settled = trainer.clone().search(false).max_size(None).max_scratch(None);
        let settled = settled.rank((header.readout == Readout::Nearest).then_some(header.rank));
        let settled = settled.input_rank(header.input_rank);
        let settled = settled.dimensions((header.projection > 0).then_some(header.projection));
        let accuracy = |&count: &usize| {
            let angles = count.min(most);
            let model = match header.comparison {
                Comparison::Cones => model.with_header(Header { angles, ..header })?,
                _ => self.fit(&settled.clone().angles(angles))?,
            };
            Ok(share_right(&self.judge(&model)?))
        };
        counts.iter().map(accuracy).collect()
    }
}

impl Model {
    /// How many angles two of its cones can have, unless it is not a method of angles.
    pub fn most_angles(&self) -> Option<usize> {
        let header = self.header();
        // The Grassmann kernel sums all of its angles as a soft span with no softness.
        let has_angles = header.comparison != Comparison::SoftSpans || header.method == Method::Gk;
        has_angles.then_some(header.rank.min(header.input_rank))
    }
}

fn share_right(verdicts: &[Verdict]) -> f64 {
    verdicts.iter().filter(|verdict| verdict.is_right()).count() as f64 / verdicts.len() as f64
}

/// The verdicts of one or more splits.
///
/// ```
/// use conekit::{Evaluation, Split, Trainer, synthetic::lit_shapes};
///
/// let data = lit_shapes(10, 1);
/// let evaluation = Evaluation::run(&Trainer::new(), &Split::random(&data, 5, 2, 0)?, || {})?;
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
        let run = |_, split: &Split| split.judge(&split.fit(trainer)?).inspect(|_| split_done());
        Ok(Self { splits: in_order(splits, run)? })
    }

    /// The share of right answers in each split.
    pub fn accuracies(&self) -> Vec<f64> {
        self.splits.iter().map(|verdicts| share_right(verdicts)).collect()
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
        labels.collect::<BTreeSet<_>>().into_iter().collect()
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

    /// The true label, the label given and the count of each kind of mistake, commonest first.
    pub fn mistakes(&self) -> Vec<(&str, &str, usize)> {
        let mut counts = BTreeMap::new();
        for verdict in self.splits.iter().flatten().filter(|verdict| !verdict.is_right()) {
            *counts.entry((&*verdict.label, &*verdict.predicted)).or_insert(0) += 1;
        }
        let mut mistakes: Vec<_> =
            counts.into_iter().map(|((label, given), count)| (label, given, count)).collect();
        mistakes.sort_by_key(|&(_, _, count)| Reverse(count));
        mistakes
    }
}
