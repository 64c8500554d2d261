//! Cross-validation on the training sets: how a recipe does on sets that it was not fitted to.

use conekit_core::internal::Scorer;
use rayon::prelude::*;

use crate::linalg::evenly;
use crate::train::cache::ConeCache;
use crate::train::calibrate::{HeldOut, Outcome};
use crate::train::examples::Examples;
use crate::train::fit::fit;
use crate::train::folds::{Fold, Folds};
use crate::train::recipe::Recipe;
use crate::{Method, Result, Workspace};

/// `auto` stakes its choice on the folds. For a named method three do, at a third of the cost of five.
const AUTO_FOLDS: usize = 5;
const NAMED_FOLDS: usize = 3;
/// A fold of one class must keep nearly all references, or its scores would run low. Its fit costs little.
const NORMAL_FOLDS: usize = 20;
/// Where sets are few and a fit is quick, up to this many groups are each held out alone.
const GROUP_FOLDS: usize = 10;
/// No further fold of sets is run once this many have been held out. Every fold of groups is.
const ENOUGH: usize = 300;
/// The most sets that one fold is judged on, or one a class.
const MOST_JUDGED: usize = 1000;
/// The most sets that recipes are compared on.
pub(super) const SAMPLE: usize = 600;

/// Fits a recipe to each fold, and judges it on the sets held out.
pub(crate) fn run(recipe: &Recipe, cache: &ConeCache) -> Result<HeldOut> {
    let examples = cache.examples;
    let judge = |Fold { held, kept }: &Fold| {
        if cache.is_blank(kept) {
            return Ok(Vec::new());
        }
        let model = fit(recipe, cache, kept)?;
        let outcome = |workspace: &mut Workspace<f32>, &member: &usize| {
            let cones: Vec<_> = cache.views.iter().map(|view| view.inputs[member].cone()).collect();
            let answer = Scorer::new(model.borrowed()).answer(&cones, workspace.lend(model.need(0)))?;
            Ok(Outcome::new(examples.class(member), answer.scores, answer.confidence))
        };
        held.par_iter().map_init(Workspace::default, outcome).collect::<Result<Vec<_>>>()
    };
    let Folds { list, groups } = folds(recipe.method, examples);
    let outcomes = list.par_iter().map(judge).collect::<Result<Vec<_>>>()?.concat();
    Ok(HeldOut::new(outcomes, examples.labels.len(), groups))
}

/// Returns the recipe with the least `loss` on a bounded sample of the sets, or the first of equals.
///
/// Where too few classes can be held out to tell, that is the first recipe.
pub(super) fn best(
    recipes: Vec<Recipe>,
    examples: &Examples,
    loss: fn(&HeldOut) -> f64,
) -> Result<Option<Recipe>> {
    if recipes.len() <= 1 {
        return Ok(recipes.into_iter().next());
    }
    let losses =
        run_each(&recipes, examples)?.into_iter().map(|held| if held.is_fair() { loss(&held) } else { 0.0 });
    Ok(recipes.into_iter().zip(losses).min_by(|a, b| a.1.total_cmp(&b.1)).map(|(recipe, _)| recipe))
}

/// Tries each recipe on a bounded sample. With too few sets to hold any out, there are no outcomes.
pub(super) fn run_each(recipes: &[Recipe], examples: &Examples) -> Result<Vec<HeldOut>> {
    let sample = examples.sample(SAMPLE);
    let mut results = vec![HeldOut::default(); recipes.len()];
    let mut waiting: Vec<_> = recipes.iter().zip(&mut results).collect();
    while let Some(&(first, _)) =
        waiting.first().filter(|(first, _)| !folds(first.method, &sample).list.is_empty())
    {
        let cache = ConeCache::new(&sample, first)?;
        let suited: Vec<_> = waiting.extract_if(.., |(recipe, _)| cache.suits(recipe)).collect();
        suited
            .into_par_iter()
            .try_for_each(|(recipe, result)| run(recipe, &cache).map(|found| *result = found))?;
    }
    Ok(results)
}

/// Returns the folds that are worth running. Each holds out only the sets to judge it on: no copies.
pub(crate) fn folds(method: Method, examples: &Examples) -> Folds {
    let count = match method {
        _ if examples.labels.len() == 1 => NORMAL_FOLDS,
        Method::Auto => AUTO_FOLDS,
        _ => NAMED_FOLDS,
    };
    let mut folds =
        Folds::new(examples, count, if examples.list.len() <= SAMPLE { GROUP_FOLDS } else { count });
    let (most, mut judged) = (MOST_JUDGED / folds.groups.map_or(1, |_| folds.list.len()), 0);
    folds.list.retain_mut(|Fold { held, .. }| {
        held.retain(|&member| !examples.list[member].is_copy);
        let (classes, is_needed) = (examples.by_class(held), folds.groups.is_some() || judged < ENOUGH);
        let share = if held.len() <= most { most } else { most.div_ceil(classes.len()) };
        *held = classes.iter().flat_map(|sets| evenly(sets.len(), share).map(|index| sets[index])).collect();
        judged += held.len();
        is_needed
    });
    folds
}
