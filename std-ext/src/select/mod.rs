//! Choosing a recipe, by how candidates do on held-out training sets.

mod auto;
mod budget;
pub(crate) mod cross_validation;
mod grid;
mod normal;
mod order;
mod signal;
mod sound;

use conekit_core::spec::Method;

use self::budget::Budget;
use crate::train::cache::ConeCache;
use crate::train::calibrate::HeldOut;
use crate::train::examples::Examples;
use crate::train::fit::fit;
use crate::train::gain::enrolled_gain;
use crate::train::options::Options;
use crate::train::recipe::{KERNEL_CLASSES, Recipe};
use crate::{Model, Result, TrainError};

/// A fitted model that accepts everything, and how its recipe did on held-out sets.
pub(crate) struct Candidate {
    pub model: Model,
    /// It is empty if it was not asked for.
    pub held_out: HeldOut,
}

/// Returns the best model that the options allow. Unless it is to `validate`, that spares the last folds.
pub(crate) fn best(options: &Options, examples: &Examples, validate: bool) -> Result<Candidate> {
    let timed = order::may_count(options, examples)?;
    match examples.labels.len() {
        1 => normal::best(options, examples, timed),
        _ if sound::may_count(options, examples) => {
            sound::best(options, examples, || orderless(options, examples, true))
        }
        _ if timed => order::best(options, examples, || orderless(options, examples, true)),
        _ => orderless(options, examples, validate),
    }
}

fn orderless(options: &Options, examples: &Examples, validate: bool) -> Result<Candidate> {
    let recipe = recipe(options, examples)?;
    let cache = ConeCache::new(examples, &recipe)?;
    let held_out = || if validate { cross_validation::run(&recipe, &cache) } else { Ok(HeldOut::default()) };
    let (model, (held_out, gain)) = rayon::join(
        || fit(&recipe, &cache, &examples.all()),
        || rayon::join(held_out, || enrolled_gain(&recipe, &cache)),
    );
    let model = match gain? {
        Some(gain) => model?.changed(|spec| spec.learning.enrolled_gain = gain)?,
        None => model?,
    };
    Ok(Candidate { model, held_out: held_out? })
}

fn recipe(options: &Options, examples: &Examples) -> Result<Recipe> {
    let classes = examples.labels.len();
    let recipe = match options.method_to_run() {
        Method::Auto => auto::choose(options, examples)?,
        method if options.has_kernel() && classes > KERNEL_CLASSES => {
            return Err(TrainError::TooManyForKernel { method, classes, most: KERNEL_CLASSES }.into());
        }
        _ if options.search => grid::search(options, examples)?,
        _ => Recipe::of(options, examples),
    };
    Budget::new(options, examples).meet(recipe)
}
