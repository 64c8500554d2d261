//! The scale of enrolled classes under a nearest read-out.
//!
//! A reference that stands for a whole class, or has a higher rank than an input, is closer to everything
//! than an enrolled example can be. Enrolling known classes a second time measures by how much.

use conekit_core::{Enrolled, Recognizer};

use super::fit::fit;
use super::material::Material;
use super::recipe::Recipe;
use crate::linalg::evenly;
use crate::{InputCone, Result};

const CLASSES: usize = 8;
const EXAMPLES: usize = 6;

/// The factor on an enrolled class's score, where the fitted model's own will not do.
pub(super) fn gain(recipe: &Recipe, material: &Material) -> Result<Option<f32>> {
    let (header, all) = (&recipe.header, material.examples.all());
    let classes: Vec<_> =
        material.examples.by_class(&all).into_iter().filter(|sets| sets.len() > 1).collect();
    let like_inputs = recipe.references > 0 && header.rank == header.input_rank;
    if recipe.is_kernel() || like_inputs || classes.is_empty() || header.input_cone != InputCone::Stream {
        return Ok(None);
    }
    let classes: Vec<_> = evenly(classes.len(), CLASSES).map(|class| classes[class]).collect();
    let kept: Vec<_> = all.iter().copied().filter(|&set| classes.iter().all(|sets| sets[0] != set)).collect();
    if material.is_blank(&kept) {
        return Ok(None);
    }
    let model = fit(recipe, material, &kept)?;
    let (core, header) = (model.core(), model.header());
    let new_label = "?".repeat(header.label_bytes + 1);
    let mut scratch = vec![0; header.scratch_bytes::<f32>(EXAMPLES)];
    let mut recognizer = Recognizer::<f32>::new(&core, &mut scratch)?;
    let listen = |recognizer: &mut Recognizer<f32>, set: usize| {
        recognizer.reset();
        material.examples.list[set].set.frames.rows().iter().try_for_each(|frame| recognizer.push(frame))
    };

    let (mut trained, mut enrolled) = (0.0, 0.0);
    for sets in classes {
        let mut examples = Enrolled::new(&core, vec![0; header.enrolment_bytes(EXAMPLES, new_label.len())])?;
        for &set in sets[1..].iter().take(EXAMPLES) {
            listen(&mut recognizer, set)?;
            // A set with no direction is refused, and tells nothing.
            recognizer.enrol(&new_label, &mut examples).ok();
        }
        listen(&mut recognizer, sets[0])?;
        let scores = recognizer.answer_with(&examples)?.scores;
        if let Some(score) = scores.get(header.classes) {
            trained += scores[material.class(sets[0])];
            enrolled += score;
        }
    }
    Ok((trained > 0.0 && enrolled > 0.0).then(|| trained / enrolled))
}
