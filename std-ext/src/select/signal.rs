//! The default method on raw signals: four timed views, or those of them that do best within a budget.

use conekit_core::spec::{Precision, View};
use rayon::prelude::*;

use super::cross_validation::{SAMPLE, folds};
use crate::frontend::signal::{front_ends, standardisation};
use crate::train::calibrate::HeldOut;
use crate::train::examples::Examples;
use crate::train::options::Options;
use crate::train::timed::folded::{ENTRIES, FoldedView};
use crate::train::timed::mixture::{self, Mixture};
use crate::train::timed::space::{Focus, TimedTakes};
use crate::{Method, Model, Result};

// These were chosen by cross-validation on the training takes of twelve data sets.

/// The focus of the shape, path, texture and spectrum.
const FOCUSES: [Focus; 4] = [
    Focus { sharpness: 3.0, timing: 3.0 },
    Focus { sharpness: 2.0, timing: 1.5 },
    Focus { sharpness: 1.5, timing: 2.0 },
    Focus { sharpness: 1.5, timing: 1.0 },
];
/// Samples are clamped at this many deviations, so that a glitch moves a take no more than a real peak does.
const LIMIT: f32 = 6.0;
/// The most axes of a view, and the fewer that a budget may take. The most make points of 16 values.
const AXES: [usize; 5] = [14, 10, 6, 3, 1];
/// The entries of a dictionary for each class.
const ENTRIES_A_CLASS: usize = 16;
/// The least that a budget stops at. The next half as many again would cost a device much time, and gain little.
const SMALL_ENTRIES: usize = 128;
/// The entries with which a budget ranks the views.
const RANKING_ENTRIES: usize = 64;
/// Under a budget, fewer axes are tried where they give the dictionaries this many times the entries,
const ROOMIER: f64 = 1.3;
/// until the largest has this many for each axis.
const ENTRIES_AN_AXIS: usize = 8;
/// A further view must lower the held-out error to this share, as it costs a device time and memory.
const WORTHWHILE: f64 = 0.99;

/// The settings of a model: each view, with the index of the takes that it is fitted to.
struct Plan {
    views: Vec<(usize, View)>,
    precision: Precision,
}

/// The views of all training takes, and the largest that each may be.
struct Planner<'a> {
    options: &'a Options,
    examples: &'a Examples<'a>,
    takes: Vec<TimedTakes>,
    axes: usize,
    entries: usize,
}

/// Returns the best model of timed views that the options allow, and how it did on held-out takes.
pub(super) fn best(options: &Options, examples: &Examples) -> Result<(Model, HeldOut)> {
    let planner = Planner {
        options,
        examples,
        takes: takes(examples)?,
        axes: options.dimensions.map_or(AXES[0], |most| most.saturating_sub(2).clamp(1, AXES[0])),
        entries: (ENTRIES_A_CLASS * examples.labels.len()).clamp(ENTRIES[0], ENTRIES[1]),
    };
    let whole = planner.even(planner.entries, Precision::Float);
    let plan = if planner.allows(&whole) { whole } else { planner.within_budget()? };
    let mixture = plan.fit(&planner.takes, examples)?;
    Ok((mixture.write(examples)?, mixture.held_out))
}

fn takes(examples: &Examples) -> Result<Vec<TimedTakes>> {
    // A channel that never changed in training is ignored, whatever it does later.
    let table = standardisation(&examples.columns, 0.0);
    let views = front_ends(&examples.measured(), LIMIT).into_iter().zip(FOCUSES);
    views.map(|(front_end, focus)| TimedTakes::new(examples, front_end, &table, focus, AXES[0])).collect()
}

impl Planner<'_> {
    /// Returns the plan of all views at one size.
    fn even(&self, entries: usize, precision: Precision) -> Plan {
        Plan {
            views: self.takes.iter().map(|takes| takes.view(self.axes, entries)).enumerate().collect(),
            precision,
        }
    }

    fn allows(&self, plan: &Plan) -> bool {
        self.options.allows(&mixture::spec(
            self.examples,
            plan.views.iter().map(|view| view.1),
            plan.precision,
        ))
    }

    /// Returns the quantized plan that does best on held-out takes, of the best one, two, three and four views.
    fn within_budget(&self) -> Result<Plan> {
        let sample = self.examples.sample(SAMPLE);
        let thinned = (sample.list.len() < self.examples.list.len()).then(|| takes(&sample)).transpose()?;
        let takes = thinned.as_ref().unwrap_or(&self.takes);
        // A view whose state alone is too large cannot take part.
        let mut ranking = self.even(RANKING_ENTRIES, Precision::Quantized);
        ranking.views.retain(|&(index, _)| !self.filling(&[(index, 1.0)]).is_empty());
        let mut best: Option<(f64, Plan)> = None;
        if !ranking.views.is_empty() {
            let index =
                |fitted: &FoldedView| takes.iter().take_while(|&it| !std::ptr::eq(it, fitted.takes)).count();
            let ranked: Vec<_> =
                ranking.fit(takes, &sample)?.views.iter().map(|it| (index(it), it.view.weight)).collect();
            for plan in (1..=ranked.len()).flat_map(|count| self.filling(&ranked[..count])) {
                let held_out = plan.fit(takes, &sample)?.held_out;
                // With nothing held out, more views are the safer guess.
                let error =
                    if held_out.is_fair() { held_out.squared_error() } else { 1.0 / plan.views.len() as f64 };
                if best.as_ref().is_none_or(|(least, _)| error < WORTHWHILE * least) {
                    best = Some((error, plan));
                }
            }
        }
        let least = |takes: &TimedTakes| {
            mixture::spec(self.examples, [takes.view(1, 1)].into_iter(), Precision::Quantized)
        };
        best.map(|(_, plan)| plan).ok_or_else(|| self.options.refusal(self.takes.iter().map(least)).into())
    }

    /// Returns the plans that fill the budget with some weighted views, from the most axes down.
    fn filling(&self, group: &[(usize, f32)]) -> Vec<Plan> {
        let most = (ENTRIES_A_CLASS * self.examples.labels.len()).clamp(SMALL_ENTRIES, ENTRIES[1]);
        let (sizes, mut plans, mut latest) = (Vec::from_iter(1..=most), Vec::new(), 0);
        for axes in AXES.map(|axes| axes.min(self.axes)) {
            // A lighter view gets a smaller dictionary.
            let view = |entries: usize, &(index, weight): &(usize, f32)| {
                (
                    index,
                    self.takes[index]
                        .view(axes, (entries as f32 * (weight / group[0].1).sqrt()).ceil() as usize),
                )
            };
            let plan = |entries| Plan {
                views: group.iter().map(|it| view(entries, it)).collect(),
                precision: Precision::Quantized,
            };
            let entries = sizes.partition_point(|&entries| self.allows(&plan(entries)));
            if entries as f64 > ROOMIER * latest as f64 && latest < ENTRIES_AN_AXIS * axes {
                plans.push(plan(entries));
                latest = entries;
            }
        }
        plans
    }
}

impl Plan {
    fn fit<'a>(&self, takes: &'a [TimedTakes], examples: &Examples) -> Result<Mixture<'a>> {
        let folds = folds(Method::Auto, examples);
        let fit = |(index, view): &(usize, View)| {
            FoldedView::fit(&takes[*index], view, self.precision, examples, &folds)
        };
        Ok(Mixture::new(
            self.views.par_iter().map(fit).collect::<Result<_>>()?,
            self.precision,
            examples,
            &folds,
        ))
    }
}
