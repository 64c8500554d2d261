//! What held-out sets say of a model: the accuracy to expect, and the threshold of acceptance.
//!
//! Every class counts the same, however many sets it has.

use std::fmt;

use super::folds::Folds;
use super::options::Options;
use conekit_core::internal::novelty_threshold;
use conekit_core::spec::{Decision, Preprocessing, Readout, Window};

use super::examples::Examples;
use crate::{Glitch, Matrix, Model, Result};

/// Fewer held-out sets than this say next to nothing of accuracy.
const TELLING: usize = 10;
/// Below this accuracy a class's sets differ much, so a held-out one is harder than a repeat of one.
const VARIED: f64 = 0.8;
/// With too few sets for a quantile, the threshold is this share of the least held-out confidence. That is low
/// enough to keep known sets, and still turns away what is like none of them.
const LENIENT: f32 = 0.25;
/// The most classes that are named as never held out.
const NAMED_CLASSES: usize = 5;

/// How a model did on one held-out set.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Outcome {
    pub class: usize,
    pub missed: bool,
    pub confidence: f32,
    /// The squared distance of the scores from 1 for the right class and 0 for the rest.
    pub squared_error: f64,
}

impl Outcome {
    /// Judges the scores of a set of `class`. The first of the greatest is the answer.
    pub fn new(class: usize, scores: &[f32], confidence: f32) -> Self {
        let own = scores[class];
        let missed =
            scores[..class].iter().any(|&score| score >= own) || scores.iter().any(|&score| score > own);
        let errors =
            scores.iter().enumerate().map(|(index, &score)| f64::from(score) - f64::from(index == class));
        Self { class, missed, confidence, squared_error: errors.map(|error| error * error).sum() }
    }
}

/// The outcomes of one cross-validation.
#[derive(Clone, Debug, Default)]
pub(crate) struct HeldOut {
    outcomes: Vec<Outcome>,
    /// How many sets of each class were held out.
    counts: Vec<usize>,
    /// The number of groups, if whole groups were held out.
    groups: Option<usize>,
    /// The least threshold, unless a share to accept is asked for.
    least_threshold: Option<f32>,
}

impl HeldOut {
    pub fn new(outcomes: Vec<Outcome>, classes: usize, groups: Option<usize>) -> Self {
        let mut counts = vec![0; classes];
        outcomes.iter().for_each(|outcome| counts[outcome.class] += 1);
        Self { outcomes, counts, groups, least_threshold: None }
    }

    pub fn with_least_threshold(self, threshold: f32) -> Self {
        Self { least_threshold: Some(threshold), ..self }
    }

    pub fn has_groups(&self) -> bool {
        self.groups.is_some()
    }

    /// Returns the median confidence, unless too few sets were held out.
    pub fn median_confidence(&self) -> Option<f32> {
        self.quantile(0.5)
    }

    /// Returns the share of sets that a threshold accepts, as a mean over classes.
    fn accepted(&self, threshold: f32) -> f64 {
        self.weighted().filter(|(outcome, _)| outcome.confidence >= threshold).map(|(_, weight)| weight).sum()
    }

    /// Judges the scores of each fold's held-out sets in turn, whose greatest is the confidence.
    pub fn of_scores(scores: &Matrix, examples: &Examples, folds: &Folds) -> Self {
        let sets = folds.list.iter().flat_map(|fold| &fold.held).zip(scores.rows().iter());
        let outcome = |(&set, scores): (&usize, &[f32])| {
            Outcome::new(examples.class(set), scores, scores.iter().copied().fold(f32::MIN, f32::max))
        };
        Self::new(sets.map(outcome).collect(), examples.labels.len(), folds.groups)
    }

    /// Returns the share of classes that had a set held out.
    fn coverage(&self) -> f64 {
        self.counts.iter().filter(|&&count| count > 0).count() as f64 / self.counts.len().max(1) as f64
    }

    /// Whether most classes were held out, so that the outcomes can speak for the model.
    pub fn is_fair(&self) -> bool {
        self.coverage() > 0.5
    }

    /// Returns each outcome with its weight. The classes that were held out share a total of 1 equally.
    fn weighted(&self) -> impl Iterator<Item = (&Outcome, f64)> {
        let classes = self.coverage() * self.counts.len() as f64;
        self.outcomes
            .iter()
            .map(move |outcome| (outcome, 1.0 / (classes * self.counts[outcome.class] as f64)))
    }

    /// Returns the share of misses, as a mean over classes.
    pub fn error_rate(&self) -> f64 {
        self.weighted().filter(|(outcome, _)| outcome.missed).fold(0.0, |sum, (_, weight)| sum + weight)
    }

    /// Returns the mean squared error, as a mean over classes.
    pub fn squared_error(&self) -> f64 {
        self.weighted().map(|(outcome, weight)| weight * outcome.squared_error).sum()
    }

    /// Returns the confidence that about `acceptance` of known sets will reach, if there are enough to tell.
    fn quantile(&self, acceptance: f64) -> Option<f32> {
        /// The share of classes that must have been held out. A class of one set is far less confident than
        /// the rest, and would be turned away by their threshold.
        const COVERAGE: f64 = 0.75;
        let (mut sorted, count): (Vec<_>, _) = (self.weighted().collect(), self.outcomes.len() as f64);
        sorted.sort_by(|a, b| a.0.confidence.total_cmp(&b.0.confidence));
        // A new set is equally likely to fall in each of the n + 1 gaps between these.
        let mut rejected = (1.0 - acceptance) * (count + 1.0) / count + 1e-9;
        let least = sorted.first().filter(|_| rejected * count >= 1.0 && self.coverage() >= COVERAGE)?;
        let below = sorted.iter().take_while(|(_, weight)| {
            rejected -= weight;
            rejected >= 0.0
        });
        Some(below.last().unwrap_or(least).0.confidence)
    }

    /// Returns the threshold of one class with too few sets for a quantile: a `margin` below their scores.
    fn extrapolated(&self, margin: f32) -> f32 {
        /// With nothing held out, a normal set must lie mostly within the span of the one that there is.
        const UNTRIED: f32 = 0.75;
        let novelties = self.outcomes.iter().map(|outcome| 1.0 - outcome.confidence);
        if self.outcomes.is_empty() { UNTRIED } else { novelty_threshold(novelties, margin) }
    }

    /// Returns the decision for too few sets: it rejects only what is far from all of them.
    fn lenient(&self) -> Decision {
        let least = self.outcomes.iter().map(|outcome| outcome.confidence).reduce(f32::min);
        let least = least.filter(|&least| least > 0.0 && self.coverage() == 1.0);
        least.map_or(Decision::InRange, |least| Decision::Threshold(LENIENT * least))
    }
}

/// A fresh model, with what training learnt about it. It prints as a few lines for a person.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Trained {
    /// The model.
    pub model: Model,
    /// The accuracy on held-out training sets, as a mean over their classes, unless there were too few to tell.
    pub expected_accuracy: Option<f64>,
    /// How many sets were held out.
    pub held_out: usize,
    /// The number of groups, if whole groups were held out. The estimate is then for a group never met.
    pub groups: Option<usize>,
    /// The classes that were never held out, of which the estimate says nothing.
    pub untested: Vec<String>,
    /// The share of known sets that the model aims to accept, unless there were too few sets to calibrate.
    pub acceptance: Option<f64>,
    /// The worst values that lay far outside the rest of their columns.
    pub glitches: Vec<Glitch>,
}

impl Trained {
    /// Sets a model's decision by its held-out sets.
    pub(crate) fn new(model: &Model, held: &HeldOut, examples: &Examples, options: &Options) -> Result<Self> {
        let acceptance = options.share_to_accept();
        let (held_out, quantile) = (held.outcomes.len(), held.quantile(acceptance));
        let quantile = match model.header().readout {
            Readout::Novelty { margin, .. } => Some(quantile.unwrap_or_else(|| held.extrapolated(margin))),
            _ => quantile,
        };
        let least = held.least_threshold.filter(|_| options.acceptance.is_none() || quantile.is_none());
        let (threshold, acceptance) =
            match least.filter(|&least| acceptance < 1.0 && quantile.is_none_or(|it| it < least)) {
                Some(least) => (Some(least), held.accepted(least).min(acceptance)),
                None => (quantile, acceptance),
            };
        let decision = match threshold {
            _ if acceptance == 1.0 => Decision::AcceptAll,
            Some(threshold) => Decision::Threshold(threshold),
            None => held.lenient(),
        };
        let untested = examples.labels.iter().zip(&held.counts).filter(|&(_, &count)| count == 0);
        Ok(Self {
            model: model.changed(|spec| spec.decision = decision)?,
            expected_accuracy: (held_out >= TELLING && held.is_fair() && examples.labels.len() > 1)
                .then(|| (1.0 - held.error_rate()).max(0.0)),
            held_out,
            groups: held.groups,
            untested: untested.map(|(&label, _)| label.into()).collect(),
            acceptance: (quantile.is_some() || acceptance == 1.0).then_some(acceptance),
            glitches: examples
                .columns
                .glitches(&Vec::from_iter(examples.list.iter().map(|example| example.set))),
        })
    }

    fn estimate(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(accuracy) = self.expected_accuracy else {
            return write!(f, "There are too few sets to tell what accuracy to expect.");
        };
        let (percent, sets) = (100.0 * accuracy, self.held_out);
        match self.groups {
            Some(groups) => write!(
                f,
                "On a group that it has never met, expect about {percent:.0}% accuracy (from {sets} sets of {groups} \
                 groups, each held out whole)."
            ),
            None => write!(
                f,
                "On sets as unlike these as they are unlike each other, expect about {percent:.0}% accuracy (from \
                 {sets} held-out sets){}. Only groups can tell how it does on a new person or device.",
                if accuracy < VARIED { ", and more on close repeats" } else { "" }
            ),
        }
    }
}

impl fmt::Display for Trained {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{} chose {}.", self.model.header().method.name(), self.model.summary())?;
        if let Some(Window { length, hop, .. }) = self.model.header().window {
            let unit = if let Preprocessing::Audio { .. } = self.model.header().preprocessing {
                "steps of 10 ms"
            } else {
                "rows"
            };
            writeln!(
                f,
                "It looks at a window of {length} {unit} after every {hop}. Below, a set is one window, before any smoothing."
            )?;
        }
        if let (1, Some(share)) = (self.model.header().classes, self.acceptance.filter(|&share| share < 1.0))
        {
            return write!(
                f,
                "With one class, it accepts about {:.0}% of normal sets, and flags the rest as anomalies.",
                100.0 * share
            );
        }
        self.estimate(f)?;
        if self.held_out > 0 && !self.untested.is_empty() {
            let named: Vec<_> =
                self.untested.iter().take(NAMED_CLASSES).map(|label| format!("{label:?}")).collect();
            let more = self.untested.len() - named.len();
            let more = if more > 0 { format!(" and {more} more") } else { String::new() };
            write!(f, "\nNo claim is made for {}{more}, which had no set to hold out.", named.join(", "))?;
        }
        let sources = if self.groups.is_some() { "known classes from a new group" } else { "known sets" };
        match self.acceptance {
            Some(1.0) => write!(f, "\nIt accepts every set."),
            Some(share) => write!(
                f,
                "\nIt accepts about {:.0}% of {sources}, and flags the rest as unknown.",
                100.0 * share
            ),
            None => write!(
                f,
                "\nThere are too few sets to calibrate rejection, so it rejects only what is far from all of them."
            ),
        }
    }
}
