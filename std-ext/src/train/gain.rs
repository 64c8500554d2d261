//! The scale of enrolled classes under a nearest read-out.
//!
//! A reference that stands for a whole class, or has a higher rank than an input, is closer to everything
//! than an enrolled example can be. Enrolling known classes a second time measures by how much.

use super::cache::ConeCache;
use super::fit::fit;
use super::recipe::Recipe;
use crate::linalg::evenly;
use crate::{Dataset, Result, Set};

/// Enough classes, and examples of each, to measure one factor.
const CLASSES: usize = 8;
const EXAMPLES: usize = 6;

/// Returns the factor on an enrolled class's score, where the fitted model's own will not do.
pub(crate) fn enrolled_gain(recipe: &Recipe, cache: &ConeCache) -> Result<Option<f32>> {
    let (view, examples, all) = (&recipe.views[0].view, cache.examples, cache.examples.all());
    let classes: Vec<_> = examples.by_class(&all).into_iter().filter(|sets| sets.len() > 1).collect();
    let like_inputs =
        recipe.readout.references() > examples.labels.len() && view.reference_rank == view.cone.rank();
    if recipe.readout.is_kernel() || like_inputs || classes.is_empty() || !view.cone.is_streamed() {
        return Ok(None);
    }
    let classes: Vec<_> = evenly(classes.len(), CLASSES).map(|class| classes[class]).collect();
    let kept: Vec<_> = all.iter().copied().filter(|&set| classes.iter().all(|sets| sets[0] != set)).collect();
    if cache.is_blank(&kept) {
        return Ok(None);
    }
    let model = fit(recipe, cache, &kept)?;
    // A fitted model accepts every set that keeps a direction in its space.
    let has_direction = |set| model.classify(examples.frames(set)).is_ok_and(|found| found.accepted);
    let new_label = "?".repeat(model.header().label_bytes + 1);
    let (mut trained, mut enrolled) = (0.0, 0.0);
    for sets in classes {
        // A set with no direction would be refused, and tells nothing.
        let telling = sets[1..].iter().take(EXAMPLES).filter(|&&set| has_direction(set));
        let mut model = model.clone();
        model
            .enrol_all(&Dataset::from_iter(telling.map(|&set| Set::new(&new_label, examples.frames(set)))))?;
        let scores = model.classify(examples.frames(sets[0]))?.scores;
        if let Some(score) = scores.get(examples.labels.len()) {
            trained += scores[examples.class(sets[0])];
            enrolled += score;
        }
    }
    Ok((trained > 0.0 && enrolled > 0.0).then(|| trained / enrolled))
}
