//! The default method on frames in any order: a kernel on soft spans.
//!
//! With few sets, choosing among many settings by their held-out accuracy picks mostly noise. So one
//! setting is the rule, and a departure from it needs strong evidence.

use std::ops::RangeInclusive;

use conekit_core::spec::{Comparison, Readout, SoftSpan};

use super::cross_validation::{SAMPLE, folds, run_each};
use crate::methods::whiten::smoothness;
use crate::train::cache::ConeCache;
use crate::train::calibrate::HeldOut;
use crate::train::class_spans;
use crate::train::examples::Examples;
use crate::train::fit::draft;
use crate::train::options::Options;
use crate::train::readout::kernel;
use crate::train::recipe::{KERNEL_CLASSES, Projection, Recipe, ViewRecipe};
use crate::train::timed::folded::{Targets, held_out};
use crate::{Matrix, Method, Result};

// These were chosen on views of objects, spoken digits and muscle signals.

/// The softness of nearly the plain span, as suits views of objects and sounds.
const SHARP: f32 = 1e-3;
/// The softness of little more than the mean direction, as suits steady signals in noise.
const SOFT: f32 = 0.3;
/// The soft span is taken when its squared error is below this share of the sharp one's.
const FAR_LESS: f64 = 0.25;
/// The narrowness of the bump that bends cosines.
const SHARPNESS: f32 = 6.0;
/// The greatest bend, and the likeness of rival spans at which the bend reaches 1 before that limit.
const MOST_BEND: f64 = 0.25;
const FULL_BEND_LIKENESS: f64 = 0.5;
/// Enough sets to see how alike the classes' spans are.
const BEND_SETS: usize = 200;
/// The fewest sets that a glance takes.
const GLANCED_SETS: usize = 64;

/// Frames get a second, smoothed view where that keeps this share of their variance, as with a spectrum.
const SMOOTH: f64 = 0.7;
/// That view's softness and weight. It carries what holds between speakers, and the first view the detail.
const SMOOTHED_SOFTNESS: f32 = 0.02;
const SMOOTHED_WEIGHT: f32 = 2.0 / 3.0;
/// Narrower frames have too little to smooth. On wider ones, which are images, it lost accuracy.
const SMOOTHED_FEATURES: RangeInclusive<usize> = 33..=128;

pub(super) fn choose(options: &Options, examples: &Examples) -> Result<Recipe> {
    let with = |softness, bend| {
        let mut recipe = Recipe::of(options, examples);
        recipe.views[0].view.comparison =
            Comparison::SoftSpans(SoftSpan { softness, bend, sharpness: SHARPNESS });
        recipe
    };
    let (straight, sample) = (with(SHARP, 0.0), examples.sample(BEND_SETS));
    let cache = ConeCache::new(&sample, &straight)?;
    let bend = bend(&straight, &cache)?;
    let [mut sharp, soft] = [SHARP, SOFT].map(|softness| with(softness, bend));
    if examples.labels.len() > KERNEL_CLASSES {
        return Ok(Recipe { readout: Readout::Nearest { references: sharp.readout.references() }, ..sharp });
    }
    // With two sets a class a fold trains on one, which flatters the soft span.
    let all = examples.all();
    let ample = examples.by_class(&all).into_iter().filter(|sets| examples.distinct(sets) >= 3);
    let is_ample = 2 * ample.count() > examples.labels.len();
    if is_ample {
        let held = run_each(&[sharp.clone(), soft.clone()], examples)?;
        if held[1].squared_error() < FAR_LESS * held[0].squared_error() {
            return Ok(with_class_spans(soft, options, examples));
        }
    }
    if SMOOTHED_FEATURES.contains(&examples.features())
        && options.dimensions.is_none()
        && smoothness(&Vec::from_iter(cache.views[0].inputs.iter().map(|input| input.cone()))) >= SMOOTH
    {
        let mut smoothed =
            ViewRecipe { projection: Projection::Smoothed, ..with(SMOOTHED_SOFTNESS, 0.0).views[0] };
        (sharp.views[0].view.weight, smoothed.view.weight) = (1.0 - SMOOTHED_WEIGHT, SMOOTHED_WEIGHT);
        sharp.views.push(smoothed);
        return Ok(sharp);
    }
    Ok(if is_ample { with_class_spans(sharp, options, examples) } else { sharp })
}

/// Adds the spans of the classes if the projection drops anything. Otherwise they only made rejection worse.
fn with_class_spans(mut recipe: Recipe, options: &Options, examples: &Examples) -> Recipe {
    let ViewRecipe { view, axes, .. } = &mut recipe.views[0];
    if options.dimensions.is_none()
        && *axes < view.cone_dimensions()
        && examples.labels.len() <= class_spans::MOST_CLASSES
    {
        view.class_spans = Some(class_spans::UNFITTED);
    }
    recipe
}

/// Returns a quick cross-validation of one middling setting, on a sample of the sets.
pub(super) fn glance(options: &Options, examples: &Examples) -> Result<HeldOut> {
    let sample = examples.sample((examples.list.len() / 4).clamp(GLANCED_SETS, SAMPLE));
    let (mut recipe, all) = (Recipe::of(options, &sample), sample.all());
    let spans = SoftSpan { softness: (SHARP * SOFT).sqrt(), bend: MOST_BEND as f32, sharpness: SHARPNESS };
    recipe.views[0].view.comparison = Comparison::SoftSpans(spans);
    recipe.readout = Readout::Ridge { references: all.len() };
    let cache = ConeCache::new(&sample, &recipe)?;
    let draft = draft(&recipe, &cache, &all)?.write_as(0)?;
    let kernel = kernel(&draft, &cache, &all)?;
    let (ridge, folds) = (f64::from(draft.header().learning.ridge), folds(Method::Auto, &sample));
    let penalty = Matrix::from_fn(all.len(), all.len(), |a, b| {
        ridge * (kernel.row(a)[b] + if a == b { ridge } else { 0.0 })
    });
    let scores = held_out(&Targets::of(&sample).fit(&kernel.cast(), &penalty)?, &sample, &folds)?;
    Ok(HeldOut::of_scores(&scores, &sample, &folds))
}

/// Returns the bend. The more a set's straight span looks like another class's, the more the kernel must bend.
fn bend(straight: &Recipe, cache: &ConeCache) -> Result<f32> {
    let (sample, all) = (cache.examples, cache.examples.all());
    let kernel = kernel(&draft(straight, cache, &all)?.write_as(0)?, cache, &all)?;
    let nearest_rival = |&set: &usize| {
        let rivals = all.iter().filter(|&&other| sample.class(other) != sample.class(set));
        rivals.map(|&other| kernel.row(set)[other]).fold(0.0, f64::max)
    };
    let of_class = |sets: &&[usize]| sets.iter().map(nearest_rival).sum::<f64>() / sets.len() as f64;
    let likeness = sample.by_class(&all).iter().map(of_class).sum::<f64>() / sample.labels.len() as f64;
    Ok((likeness / FULL_BEND_LIKENESS).powi(4).min(MOST_BEND) as f32)
}
