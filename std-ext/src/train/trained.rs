//! A fresh model, with what training learnt about it.

use std::fmt;

use super::trial::Trial;
use crate::{Model, Result};

/// Fewer held-out sets than this say next to nothing of accuracy.
const TELLING: usize = 10;
/// Below this accuracy a class's sets differ much, so a held-out one is harder than a repeat of one.
const VARIED: f64 = 0.8;

/// A fresh model, with what training learnt about it. It prints as two lines for a person.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Trained {
    /// The model.
    pub model: Model,
    /// The share of held-out training sets that it got right, unless there were too few to tell.
    pub expected_accuracy: Option<f64>,
    /// How many sets were held out.
    pub held_out: usize,
    /// The share of known sets that it aims to accept, unless there were too few sets to calibrate.
    pub acceptance: Option<f64>,
}

impl Trained {
    pub(super) fn new(
        model: &Model,
        trial: &Trial,
        acceptance: f64,
        enrolled_gain: Option<f32>,
    ) -> Result<Self> {
        let (held_out, threshold) = (trial.0.len(), trial.threshold(acceptance));
        let mut header = *model.header();
        header.threshold = threshold.unwrap_or(f32::NEG_INFINITY);
        header.learning.enrolled_gain = enrolled_gain.unwrap_or(header.learning.enrolled_gain);
        Ok(Self {
            model: model.with_header(header)?,
            expected_accuracy: (held_out >= TELLING).then(|| 1.0 - trial.misses() as f64 / held_out as f64),
            held_out,
            acceptance: (threshold.is_some() || acceptance == 1.0).then_some(acceptance),
        })
    }
}

impl fmt::Display for Trained {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let header = self.model.header();
        let (method, comparison, readout) =
            (header.method.name(), header.comparison.name(), header.readout.name());
        write!(
            f,
            "{method} chose {comparison} at rank {} in {} dimensions, with a {readout} read-out; ",
            header.rank,
            header.dimensions()
        )?;
        match self.expected_accuracy {
            Some(accuracy) => writeln!(
                f,
                "expect about {:.0}% accuracy (from {} held-out sets){}.",
                100.0 * accuracy,
                self.held_out,
                if accuracy < VARIED { ", and more on repeats of the sets it was trained on" } else { "" }
            )?,
            None => writeln!(f, "there are too few sets to tell what accuracy to expect.")?,
        }
        match self.acceptance {
            Some(1.0) => write!(f, "It accepts every set."),
            Some(share) => write!(
                f,
                "It accepts about {:.0}% of known sets, and flags the rest as unknown.",
                100.0 * share
            ),
            None => write!(f, "There are too few sets to calibrate rejection, so it accepts every set."),
        }
    }
}
