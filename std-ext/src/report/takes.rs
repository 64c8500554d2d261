//! The takes that a report plots: a few of each class, and each missed one beside its nearest training take.

use super::likeness::{Points, is_timed};
use super::map::span;
use super::tally::Tally;
use crate::linalg::evenly;
use crate::parallel::in_order;
use crate::subspace::overlap;
use crate::{Model, Preprocessing, Result, Set, Split, Verdict};

const CLASSES: usize = 26;
const EACH: usize = 4;
const MISSES: usize = 40;
/// The most training takes in which the nearest is sought.
const CANDIDATES: usize = 3000;

pub(super) struct Takes<'a> {
    /// Training takes of each class.
    pub classes: Vec<(&'a str, Vec<&'a Set>)>,
    /// A missed take, its verdict, and the training take that is most like it.
    pub misses: Vec<(&'a Set, &'a Verdict, &'a Set)>,
    /// The number of takes that the split missed.
    pub missed: usize,
    /// Whether the nearest takes were sought in a sample.
    pub is_sample: bool,
}

impl<'a> Takes<'a> {
    /// Returns none unless the sets are signals or sound.
    pub fn of(
        split: &Split<'a>,
        verdicts: &'a [Verdict],
        model: &'a Model,
        tally: &Tally,
    ) -> Result<Option<Self>> {
        let spec = model.header();
        if !(is_timed(model)
            || spec.window.is_some()
            || matches!(spec.preprocessing, Preprocessing::Audio { .. }))
        {
            return Ok(None);
        }
        let class = |label| {
            let own: Vec<_> = split.train.iter().filter(|set| set.label == label).collect();
            (label, evenly(own.len(), EACH).map(|index| *own[index]).collect())
        };
        let classes = tally.most_confused(&model.labels(), CLASSES).into_iter().map(class).collect();
        let missed: Vec<_> =
            split.test.iter().copied().zip(verdicts).filter(|(_, verdict)| !verdict.is_right()).collect();
        let shown: Vec<_> = evenly(missed.len(), MISSES).map(|index| missed[index]).collect();
        let tests: Vec<_> = shown.iter().map(|miss| miss.0).collect();
        let nearest = if is_timed(model) {
            nearest(&tests, &split.train, |set| Points::of(set, model), Points::similarity)?
        } else {
            nearest(
                &tests,
                &split.train,
                |set| span(&model.cone(0, set.frames.rows())?, &spec.views[0]),
                overlap,
            )?
        };
        let misses =
            shown.into_iter().zip(nearest).map(|((set, verdict), nearest)| (set, verdict, nearest)).collect();
        Ok(Some(Self { classes, misses, missed: missed.len(), is_sample: split.train.len() > CANDIDATES }))
    }
}

/// Returns the training take that is most like each test take.
fn nearest<'a, D: Send + Sync>(
    tests: &[&Set],
    train: &[&'a Set],
    describe: impl Fn(&Set) -> Result<D> + Sync,
    similarity: impl Fn(&D, &D) -> f32 + Sync,
) -> Result<Vec<&'a Set>> {
    let sample = evenly(train.len(), if tests.is_empty() { 0 } else { CANDIDATES }).map(|index| train[index]);
    let candidates = in_order(&Vec::from_iter(sample), |_, &set| Ok((set, describe(set)?)))?;
    in_order(tests, |_, set| {
        let own = describe(set)?;
        let scored = candidates.iter().map(|(set, other)| (*set, similarity(&own, other)));
        Ok(scored.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(train[0], |(set, _)| set))
    })
}
