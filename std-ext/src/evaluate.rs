//! Accuracy on sets that a model has not seen.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use conekit_core::spec::{Comparison, Method, Space};

use crate::frontend::sound::framed;
use crate::parallel::in_order;
use crate::train::examples::Examples;
use crate::train::folds::{Fold, Folds};
use crate::{Dataset, Model, Result, Set, TrainError, Trainer};

/// How one test set fared.
#[derive(Clone, Debug, PartialEq)]
pub struct Verdict {
    /// The set's name.
    pub set: String,
    /// The set's label.
    pub label: String,
    /// The set's group.
    pub group: Option<String>,
    /// The label that the model gave it.
    pub predicted: String,
    /// The score of the label that it was given.
    pub score: f32,
    /// Whether the model accepted it.
    pub accepted: bool,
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
    /// often, and a few hard sets cannot sway the mean. It fails if a class would have no set left to test.
    pub fn random(data: &'a Dataset, per_class: usize, repeats: usize, seed: u64) -> Result<Vec<Self>> {
        if per_class == 0 || repeats == 0 {
            return Err(if repeats == 0 { TrainError::NoTests } else { TrainError::NoSets }.into());
        }
        let mut sets: Vec<&Set> = data.sets.iter().collect();
        sets.sort_by_key(|set| &set.label);
        let classes = || sets.chunk_by(|a, b| a.label == b.label);
        if let Some(class) = classes().find(|class| class.len() <= per_class) {
            return Err(TrainError::ClassTooSmall {
                label: class[0].label.clone(),
                sets: class.len(),
                per_class,
            }
            .into());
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

    /// Splits that test each set once, and hold out whole groups where there are any.
    ///
    /// Up to ten groups are each held out alone; without groups there are five folds. A set stays with its
    /// copies, and a class is never held out whole. It fails if no set can be held out.
    pub fn folds(data: &'a Dataset) -> Result<Vec<Self>> {
        let framed = framed(&data.sets, data.preprocessing)?;
        let examples = Examples::new(framed.iter().map(AsRef::as_ref), data)?;
        let originals: HashMap<_, _> =
            framed.iter().map(|set| std::ptr::from_ref::<Set>(set)).zip(&data.sets).collect();
        let sets = |members: Vec<usize>| {
            members
                .into_iter()
                .map(|member| originals[&std::ptr::from_ref(examples.list[member].set)])
                .collect()
        };
        let split = |Fold { held, kept }| Self { source: data, train: sets(kept), test: sets(held) };
        let splits: Vec<_> = Folds::new(&examples, 5, 10).list.into_iter().map(split).collect();
        if splits.is_empty() { Err(TrainError::NothingToHoldOut.into()) } else { Ok(splits) }
    }

    /// Whether any group has sets in both training and test.
    pub fn shares_groups(&self) -> bool {
        let trained: BTreeSet<_> = self.train.iter().filter_map(|set| set.group.as_ref()).collect();
        self.test.iter().filter_map(|set| set.group.as_ref()).any(|group| trained.contains(group))
    }

    /// Trains on the training sets. It fails as [`Trainer::fit`] does.
    pub fn fit(&self, trainer: &Trainer) -> Result<Model> {
        trainer.fit_sets(self.train.iter().copied(), self.source)
    }

    /// Classifies the test sets. It fails if there are none, or as [`Model::classify`] does.
    pub fn judge(&self, model: &Model) -> Result<Vec<Verdict>> {
        if self.test.is_empty() {
            return Err(TrainError::NoTests.into());
        }
        in_order(&self.test, |_, set| {
            let prediction = model.classify(&set.frames).map_err(|error| error.in_file(&set.name))?;
            Ok(Verdict {
                set: set.name.clone(),
                label: set.label.clone(),
                group: set.group.clone(),
                score: prediction.score(),
                accepted: prediction.accepted,
                predicted: prediction.label,
            })
        })
    }

    /// The accuracy of the `model` that `trainer` made of this split, for each of these numbers of angles.
    ///
    /// A model of cone angles is used as it is. One of canonical angles is trained again at the same ranks.
    /// It fails if the model has no angles, or a count is 0.
    pub fn accuracy_by_angles(&self, trainer: &Trainer, model: &Model, counts: &[usize]) -> Result<Vec<f64>> {
        let (spec, view) = (model.header(), model.header().views[0]);
        let most = model.most_angles().ok_or(TrainError::NoAngles)?;
        let settled = trainer.clone().search(false).max_size(None).max_scratch(None).acceptance(1.0);
        let settled = settled.rank((!spec.readout.is_kernel()).then_some(view.reference_rank));
        let settled = settled.input_rank(view.cone.rank());
        let settled = settled.dimensions((view.space != Space::Own).then_some(view.dimensions()));
        let accuracy = |&count: &usize| {
            let trainer = settled.clone().angles(count.min(most));
            trainer.check()?;
            let model = match view.comparison {
                Comparison::Cones { shortlist, starts, .. } => model.changed(|spec| {
                    spec.views.as_mut_slice()[0].comparison =
                        Comparison::Cones { angles: Some(count.min(most)), shortlist, starts };
                })?,
                _ => self.fit(&trainer)?,
            };
            Ok(Shares::of(&self.judge(&model)?).right)
        };
        counts.iter().map(accuracy).collect()
    }
}

impl Model {
    /// How many angles two of its cones can have, unless it is not a method of angles.
    pub fn most_angles(&self) -> Option<usize> {
        let (spec, view) = (self.header(), &self.header().views[0]);
        // The Grassmann kernel sums all of its angles as a soft span with no softness.
        let has_angles = matches!(view.comparison, Comparison::Spans { .. } | Comparison::Cones { .. })
            || spec.method == Method::Gk;
        has_angles.then_some(view.reference_rank.min(view.cone.rank()))
    }
}

/// The shares, from 0 to 1, of some verdicts.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Shares {
    /// The number of verdicts.
    pub sets: usize,
    /// The share that got their own label, accepted or not.
    pub right: f64,
    /// The share that were accepted.
    pub accepted: f64,
    /// The share that were accepted under a wrong label.
    pub wrongly_accepted: f64,
}

impl Shares {
    fn of<'a>(verdicts: impl IntoIterator<Item = &'a Verdict>) -> Self {
        let verdicts = Vec::from_iter(verdicts);
        let share = |counts: fn(&Verdict) -> bool| {
            verdicts.iter().filter(|verdict| counts(verdict)).count() as f64 / verdicts.len() as f64
        };
        Self {
            sets: verdicts.len(),
            right: share(Verdict::is_right),
            accepted: share(|verdict| verdict.accepted),
            wrongly_accepted: share(|verdict| verdict.accepted && !verdict.is_right()),
        }
    }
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
        self.splits.iter().map(|verdicts| Shares::of(verdicts).right).collect()
    }

    /// Returns the mean accuracy of the splits.
    pub fn accuracy(&self) -> f64 {
        self.accuracies().iter().sum::<f64>() / self.splits.len() as f64
    }

    /// Returns the sample standard deviation of the splits' accuracies, or 0 for one split.
    pub fn spread(&self) -> f64 {
        let mean = self.accuracy();
        let squares: f64 = self.accuracies().iter().map(|accuracy| (accuracy - mean).powi(2)).sum();
        (squares / (self.splits.len().max(2) - 1) as f64).sqrt()
    }

    /// Returns the shares of all verdicts that were right, accepted, and wrongly accepted.
    pub fn shares(&self) -> Shares {
        Shares::of(self.splits.iter().flatten())
    }

    /// Returns the shares of each group's verdicts, by the group's name.
    pub fn by_group(&self) -> BTreeMap<&str, Shares> {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for verdict in self.splits.iter().flatten() {
            verdict.group.iter().for_each(|group| groups.entry(group.as_str()).or_default().push(verdict));
        }
        groups.into_iter().map(|(group, verdicts)| (group, Shares::of(verdicts))).collect()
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
