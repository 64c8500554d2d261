//! From a recipe and some of the sets to a model: references, space, read-out.

use conekit_core::model::{Comparison, Readout};

use super::blueprint::Blueprint;
use super::material::Material;
use super::recipe::{DISCRIMINANT_DIMENSIONS, Recipe, Space};
use super::{ridge, whiten};
use crate::discriminant::{self, Gaps, Scatter};
use crate::kernel::{self, Geometry};
use crate::linalg::{principal_axes, stack};
use crate::summary::Summary;
use crate::{Error, Matrix, Model, Result};

/// Enough sets to find principal axes and a whitening.
const SPACE_SETS: usize = 1024;
/// Enough sets to weigh the angles.
const ALIGNMENT_SETS: usize = 160;

/// The model that `recipe` makes of the `members`, which are ascending and include every class.
pub(super) fn fit(recipe: &Recipe, material: &Material, members: &[usize]) -> Result<Model> {
    let mut blueprint = draft(recipe, material, members)?;
    let model = blueprint.encode(&[])?;
    if !recipe.is_kernel() {
        return Ok(model);
    }
    let landmarks = material.examples.stratified(members, recipe.references);
    let readout;
    (readout, blueprint.header.learning) = ridge::fit(&model, material, members, &landmarks)?;
    blueprint.encode(&readout)
}

/// All of that model but a kernel's read-out.
pub(super) fn draft<'a>(
    recipe: &Recipe,
    material: &Material<'a>,
    members: &[usize],
) -> Result<Blueprint<'a>> {
    let header = recipe.header;
    let folded = header.readout == Readout::Folded;
    let references = if folded { Vec::new() } else { material.references(recipe, members)? };
    let sample = |limit| material.examples.stratified(members, limit);

    let (cones, classes): (Vec<&Summary>, Vec<usize>) = if recipe.is_kernel() {
        sample(SPACE_SETS)
            .into_iter()
            .map(|member| (&material.inputs[member], material.class(member)))
            .unzip()
    } else {
        references.iter().map(|(cone, class)| (cone, class)).unzip()
    };
    let projection = projection(recipe, &cones, &classes)?;

    let angle_weights = match header.comparison {
        Comparison::Spans if recipe.aligned => {
            aligned_weights(material, &sample(ALIGNMENT_SETS), header.angles)?
        }
        Comparison::Spans => vec![1.0; header.angles],
        _ => Vec::new(),
    };
    let (labels, front) = (&material.examples.labels, &material.standardisation);
    Blueprint::new(header, labels, front, projection.as_ref(), &angle_weights, &references)
}

/// The rows that project cones into the space of comparison, unless that is the features' own.
fn projection(recipe: &Recipe, cones: &[&Summary], classes: &[usize]) -> Result<Option<Matrix>> {
    let generators: Vec<_> = cones.iter().map(|cone| cone.generators.rows()).collect();
    if generators.iter().all(|cone| cone.count() == 0) {
        return Err(Error::invalid("every frame is zero, so there is nothing to learn".into()));
    }
    let gaps = match recipe.space {
        Space::Plain if recipe.axes >= recipe.header.lifted() => return Ok(None),
        Space::Plain => return Ok(Some(principal_axes(&stack(generators).cast(), recipe.axes)?.cast())),
        Space::Whitened => return whiten::projection(cones, recipe.axes).map(Some),
        Space::Difference(dropped) => {
            let all = discriminant::difference_axes(&generators, recipe.axes)?;
            let kept = recipe.kept_axes(all.count(), dropped);
            return Ok(Some(all.rows().slice(all.count() - kept..all.count()).into()));
        }
        Space::ClassGaps => Gaps::Joint,
        Space::PairGaps { weighted: false } => Gaps::Pairs,
        Space::PairGaps { weighted: true } => Gaps::WeightedPairs,
    };
    let scatter = Scatter::new(&generators, classes, gaps, recipe.axes)?;
    let space = scatter.discriminant()?;
    // The papers keep the rank of Sb. Where that leaves two cones no room for their angles, keep the rest too.
    let roomy = space.rank() >= recipe.header.rank + recipe.header.input_rank;
    let usual = if roomy { space.rank() } else { usize::MAX }.min(DISCRIMINANT_DIMENSIONS);
    Ok(Some(space.vectors(recipe.dimensions.unwrap_or(usual)).cast()))
}

/// The weights of the partial Grassmann kernels.
fn aligned_weights(material: &Material, sample: &[usize], angles: usize) -> Result<Vec<f32>> {
    let lit = || sample.iter().copied().filter(|&member| material.inputs[member].generators.count() > 0);
    let cones: Vec<_> = lit().map(|member| material.inputs[member].generators.rows()).collect();
    let classes: Vec<_> = lit().map(|member| material.class(member)).collect();
    let partials = kernel::partial_kernels(&cones, Geometry::Subspace, angles)?;
    Ok(kernel::align(&partials, &classes)?.into_iter().map(|weight| weight as f32).collect())
}
