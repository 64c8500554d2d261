//! The default method: a kernel on soft spans, unless held-out sets clearly favour something else.
//!
//! With few sets, choosing among many settings by their held-out accuracy picks mostly noise. So one
//! setting is the rule, and each departure from it needs strong evidence.

use conekit_core::model::{InputCone, Method, Readout, SoftSpan};

use super::budget::Budget;
use super::examples::Examples;
use super::fit::draft;
use super::material::Material;
use super::recipe::{KERNEL_CLASSES, Recipe};
use super::ridge::describe;
use super::trial::Trial;
use super::{Cones, Trainer};
use crate::Result;

/// Nearly the plain span, as suits views of objects and sounds.
const SHARP: f32 = 1e-3;
/// Little more than the mean direction, as suits steady signals in noise.
const SOFT: f32 = 0.3;
/// The soft span is taken when its squared error is below this share of the sharp one's.
const FAR_LESS: f64 = 0.25;
const SHARPNESS: f32 = 6.0;
const MOST_BEND: f64 = 0.25;
/// Enough sets to see how alike the classes' spans are.
const BEND_SETS: usize = 200;
/// Fewer held-out sets than this cannot favour a cone method clearly.
const TELLING: usize = 20;

pub(super) fn choose(options: &Trainer, budget: Budget, examples: &Examples) -> Result<Recipe> {
    let method = usual_method(options);
    if method != Method::Auto {
        return Ok(Recipe::of(method, options, examples));
    }
    let with = |softness, bend| {
        let mut recipe = Recipe::of(Method::Auto, options, examples);
        recipe.header.soft_span = SoftSpan { softness, bend, sharpness: SHARPNESS };
        recipe
    };
    let bend = bend(&with(SHARP, 0.0), &examples.sample(BEND_SETS))?;
    if examples.labels.len() > KERNEL_CLASSES {
        let mut nearest = with(SHARP, bend);
        nearest.header.readout = Readout::Nearest;
        return Ok(nearest);
    }
    let spans = [with(SHARP, bend), with(SOFT, bend)];
    let trials = Trial::run_each(&spans, examples)?;
    // With two sets a class a fold trains on one, which flatters the soft span.
    let plenty = examples.list.len() >= 3 * examples.labels.len();
    let chosen = usize::from(plenty && trials[1].squared_error() < FAR_LESS * trials[0].squared_error());
    let (spans, trial) = (spans[chosen], &trials[chosen]);

    if trial.0.len() < TELLING || !trial.can_be_beaten() || !budget.allows(&spans, examples) {
        return Ok(spans);
    }
    let rivals = [Method::FastWcmcm, Method::Cmcm].map(|rival| Recipe::of(rival, options, examples));
    let contest = rivals.into_iter().zip(Trial::run_each(&rivals, examples)?);
    let winner =
        contest.filter(|(_, rival)| rival.clearly_beats(trial)).min_by_key(|(_, rival)| rival.misses());
    Ok(winner.map_or(spans, |(recipe, _)| recipe))
}

/// The kernel, unless an option was set that only a cone method takes.
pub(super) fn usual_method(options: &Trainer) -> Method {
    let for_cones = options.angles.or(options.shortlist).is_some()
        || options.cones == Some(Cones::Class)
        || options.input_cone.is_some_and(|way| way != InputCone::Stream)
        || options.ranks_differ();
    if for_cones { Method::FastWcmcm } else { Method::Auto }
}

/// The more a set's straight span looks like another class's, the more the kernel has to bend.
fn bend(straight: &Recipe, sample: &Examples) -> Result<f32> {
    let (material, all) = (Material::new(sample, straight)?, sample.all());
    let kernel = describe(&draft(straight, &material, &all)?.encode(&[])?, &material, &all)?;
    let nearest_rival = |&set: &usize| {
        let rivals = all.iter().filter(|&&other| material.class(other) != material.class(set));
        rivals.map(|&other| kernel.row(set)[other]).fold(0.0, f64::max)
    };
    let likeness = all.iter().map(nearest_rival).sum::<f64>() / all.len() as f64;
    Ok((16.0 * likeness.powi(4)).min(MOST_BEND) as f32)
}
