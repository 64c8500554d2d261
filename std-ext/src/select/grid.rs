//! The first paper's grid search (its Table 2), on the training sets.

use super::cross_validation::best;
use crate::Result;
use crate::train::calibrate::HeldOut;
use crate::train::examples::Examples;
use crate::train::options::Options;
use crate::train::recipe::{Projection, Recipe};

const STEPS: [usize; 5] = [3, 6, 9, 12, 15];

/// Returns the recipe that misses the fewest held-out sets. Options that were given stay, and a tie keeps the
/// method's defaults.
pub(super) fn search(options: &Options, examples: &Examples) -> Result<Recipe> {
    let grid = |given: Option<usize>, factor: usize| {
        given.map_or(STEPS.map(|step| factor * step).into(), |given| vec![given])
    };
    let usual = Recipe::of(options, examples);
    let per_class = usual.readout.references() == examples.labels.len();
    let mut recipes = vec![usual.clone()];
    for rank in grid(options.rank, if per_class { 2 } else { 1 }) {
        for input_rank in if options.has_kernel() { vec![rank] } else { grid(options.input_rank, 1) } {
            let options = Options { rank: Some(rank), input_rank: Some(input_rank), ..options.clone() };
            let mut recipe = Recipe::of(&options, examples);
            match recipe.views[0].projection {
                Projection::Difference(_) if options.dimensions.is_none() => {
                    recipes.extend(STEPS.map(|dropped| {
                        recipe.views[0].projection = Projection::Difference(dropped);
                        recipe.clone()
                    }))
                }
                _ => recipes.push(recipe),
            }
        }
    }
    Ok(best(recipes, examples, HeldOut::error_rate)?.unwrap_or(usual))
}
