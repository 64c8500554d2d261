//! The first paper's grid search (its Table 2), on the training sets.

use super::Trainer;
use super::examples::Examples;
use super::recipe::{Recipe, Space};
use super::trial::Trial;
use crate::Result;

const STEPS: [usize; 5] = [3, 6, 9, 12, 15];

/// The recipe that misses the fewest held-out sets. Options that were given stay, and a tie keeps `usual`.
pub(super) fn search(usual: Recipe, options: &Trainer, examples: &Examples) -> Result<Recipe> {
    let grid = |given: Option<usize>, factor: usize| {
        given.map_or(STEPS.map(|step| factor * step).into(), |given| vec![given])
    };
    let mut recipes = vec![usual];
    for rank in grid(options.rank, if usual.references == 0 { 2 } else { 1 }) {
        for input_rank in if usual.is_kernel() { vec![rank] } else { grid(options.input_rank, 1) } {
            let options = Trainer { rank: Some(rank), input_rank: Some(input_rank), ..options.clone() };
            let recipe = Recipe::of(options.method, &options, examples);
            match recipe.space {
                Space::Difference(_) if recipe.dimensions.is_none() => {
                    recipes
                        .extend(STEPS.map(|dropped| Recipe { space: Space::Difference(dropped), ..recipe }));
                }
                _ => recipes.push(recipe),
            }
        }
    }
    let trials = Trial::run_each(&recipes, examples)?;
    Ok(recipes
        .into_iter()
        .zip(trials)
        .min_by_key(|(_, trial)| trial.misses())
        .map_or(usual, |(recipe, _)| recipe))
}
