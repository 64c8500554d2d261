//! An evaluation's verdicts, counted by class and by set.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use crate::{Evaluation, Verdict};

/// How the test sets of one class fared, over all splits.
#[derive(Clone, Copy)]
pub(super) struct Class<'a> {
    pub label: &'a str,
    pub right: usize,
    pub tests: usize,
}

impl Class<'_> {
    pub fn percent(&self) -> f64 {
        100.0 * self.right as f64 / self.tests as f64
    }
}

/// A set that was given a wrong label in some splits.
pub(super) struct Miss<'a> {
    /// One verdict for each of those splits.
    pub wrong: Vec<&'a Verdict>,
    pub tests: usize,
}

pub(super) struct Tally<'a> {
    /// Every label that a test set has or was given, sorted.
    pub labels: Vec<&'a str>,
    /// The classes that were tested, worst first.
    pub classes: Vec<Class<'a>>,
    /// The true label, the label given and the count of each kind of mistake, commonest first.
    pub mistakes: Vec<(&'a str, &'a str, usize)>,
    /// The sets that were missed, most often first.
    pub misses: Vec<Miss<'a>>,
}

impl<'a> Tally<'a> {
    pub fn of(evaluation: &'a Evaluation) -> Self {
        let (mut classes, mut sets) = (BTreeMap::new(), BTreeMap::new());
        for verdict in evaluation.splits.iter().flatten() {
            let label = verdict.label.as_str();
            let class = classes.entry(label).or_insert(Class { label, right: 0, tests: 0 });
            let set = sets.entry((label, &verdict.set)).or_insert(Miss { wrong: Vec::new(), tests: 0 });
            class.tests += 1;
            set.tests += 1;
            if verdict.is_right() {
                class.right += 1;
            } else {
                set.wrong.push(verdict);
            }
        }
        let mut classes: Vec<_> = classes.into_values().collect();
        classes.sort_by(|a, b| a.percent().total_cmp(&b.percent()));
        let mut misses: Vec<_> = sets.into_values().filter(|set| !set.wrong.is_empty()).collect();
        misses.sort_by_key(|miss| Reverse(miss.wrong.len()));
        Self { labels: evaluation.labels(), classes, mistakes: evaluation.mistakes(), misses }
    }

    /// Up to `limit` of the sorted `candidates`, those in the commonest mistakes taking precedence.
    pub fn most_confused<'c>(&self, candidates: &[&'c str], limit: usize) -> Vec<&'c str> {
        let confused = self.mistakes.iter().flat_map(|&(label, given, _)| [label, given]);
        let confused = confused.filter_map(|label| candidates.binary_search(&label).ok());
        let mut chosen = BTreeSet::new();
        for index in confused.chain(0..candidates.len()) {
            if chosen.len() < limit {
                chosen.insert(candidates[index]);
            }
        }
        chosen.into_iter().collect()
    }
}
