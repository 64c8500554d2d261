//! From a recipe and some of the sets to a model: references, space, read-out.

use conekit_core::internal::ViewPart;
use conekit_core::spec::{Comparison, Method, Readout, Space, View};

use super::cache::ConeCache;
use super::recipe::{DISCRIMINANT_DIMENSIONS, Projection, Recipe, ViewRecipe};
use super::{class_spans, readout};
use crate::linalg::{principal_axes, stack};
use crate::methods::discriminant::{self, Gaps, Rivals, Scatter};
use crate::methods::kernel::{self, Geometry};
use crate::methods::whiten;
use crate::model::writer::ModelWriter;
use crate::owned_cone::OwnedCone;
use crate::{Matrix, Model, Result, Rows, TrainError};

/// Enough sets to find principal axes and a whitening.
const SPACE_SETS: usize = 1024;
/// Enough sets to weigh the angles.
const ALIGNMENT_SETS: usize = 160;

/// Returns the model that `recipe` makes of the `members`, which are ascending and include every class.
pub(crate) fn fit(recipe: &Recipe, cache: &ConeCache, members: &[usize]) -> Result<Model> {
    let mut writer = draft(recipe, cache, members)?;
    if recipe.readout.is_kernel() {
        readout::fit(&mut writer, recipe, cache, members)?;
    }
    writer.write()
}

/// Returns all of that model but a kernel's read-out.
pub(crate) fn draft(recipe: &Recipe, cache: &ConeCache, members: &[usize]) -> Result<ModelWriter> {
    let examples = cache.examples;
    let views = (0..recipe.views.len()).map(|index| FittedView::new(recipe, index, cache, members));
    let views = views.collect::<Result<Vec<_>>>()?;
    let spec = recipe.spec(examples, views.iter().map(|fitted| fitted.view), views[0].references.len());
    let mut writer = ModelWriter::new(spec, &examples.labels, &examples.schema);
    for (index, (FittedView { view, references, projection }, cones)) in
        views.iter().zip(&cache.views).enumerate()
    {
        writer.tables.views[index][ViewPart::Standardisation as usize] = cones.standardisation.clone();
        writer.tables.views[index][ViewPart::Range as usize] = cones.bounds.clone();
        projection
            .iter()
            .for_each(|projection| writer.extend(index, ViewPart::Projection, projection.rows()));
        if view.class_spans.is_some() {
            let (axes, spans) = class_spans::fit(examples, &cones.inputs, members)?;
            writer.spec.views.as_mut_slice()[index].class_spans = Some(spans);
            writer.extend(index, ViewPart::ClassSpans, axes.rows());
        }
        if let Comparison::Spans { angles: Some(angles) } = view.comparison {
            let weights = match recipe.method {
                Method::Dgk => aligned_weights(cache, &examples.stratified(members, ALIGNMENT_SETS), angles)?,
                _ => vec![1.0; angles],
            };
            writer.extend(index, ViewPart::AngleWeights, Rows::single(&weights));
        }
        writer.set_references(index, references, projection.as_ref())?;
    }
    Ok(writer)
}

struct FittedView {
    view: View,
    references: Vec<(OwnedCone, usize)>,
    projection: Option<Matrix>,
}

impl FittedView {
    fn new(recipe: &Recipe, index: usize, cache: &ConeCache, members: &[usize]) -> Result<Self> {
        let (examples, cones) = (cache.examples, &cache.views[index]);
        let references = match recipe.readout {
            Readout::Folded => Vec::new(),
            _ => cache.references(recipe, index, members)?,
        };
        let (spanning, classes): (Vec<&OwnedCone>, Vec<usize>) = if recipe.readout.is_kernel() {
            let sample = examples.stratified(members, SPACE_SETS);
            sample.into_iter().map(|member| (&cones.inputs[member], examples.class(member))).unzip()
        } else {
            references.iter().map(|(cone, class)| (cone, class)).unzip()
        };
        let rivals = cones
            .rivals(members)
            .filter(|_| !recipe.readout.is_kernel() && references.len() == members.len());
        let projection = projection(&recipe.views[index], &spanning, &classes, rivals)?;

        let mut view = cones.fitted(&recipe.views[index].view);
        view.space =
            projection.as_ref().map_or(Space::Own, |rows| Space::Projected { dimensions: rows.count() });
        // Short sets would leave most rows empty.
        view.reference_rank =
            references.iter().map(|(cone, _)| cone.masses.len().max(1)).max().unwrap_or(view.reference_rank);
        if let Comparison::Cones { shortlist: Some(length), .. } = &mut view.comparison {
            *length = references.len().min(*length);
        }
        Ok(Self { view, references, projection })
    }
}

/// Returns the rows that project cones into the space of comparison, unless that is the features' own.
fn projection(
    recipe: &ViewRecipe,
    cones: &[&OwnedCone],
    classes: &[usize],
    rivals: Option<Rivals>,
) -> Result<Option<Matrix>> {
    let generators: Vec<_> = cones.iter().map(|cone| cone.generators.rows()).collect();
    if generators.iter().all(|cone| cone.count() == 0) {
        return Err(TrainError::AllZero.into());
    }
    let weighted = || Vec::from_iter(cones.iter().map(|cone| cone.cone()));
    let gaps = match recipe.projection {
        Projection::Plain if recipe.axes >= recipe.view.cone_dimensions() => return Ok(None),
        Projection::Plain => return Ok(Some(principal_axes(&stack(generators).cast(), recipe.axes)?.cast())),
        Projection::Whitened => return whiten::principal(&weighted(), classes, recipe.axes).map(Some),
        Projection::Smoothed => return whiten::smoothed(&weighted(), classes).map(Some),
        Projection::Difference(dropped) => {
            let all = discriminant::difference_axes(&generators, recipe.axes)?;
            let kept = recipe.kept_axes(all.count(), dropped);
            return Ok(Some(all.rows().slice(all.count() - kept..all.count()).into()));
        }
        Projection::ClassGaps => Gaps::Joint,
        Projection::PairGaps { weighted: false } => Gaps::Pairs,
        Projection::PairGaps { weighted: true } => Gaps::WeightedPairs,
    };
    let scatter = Scatter::with_rivals(&generators, classes, gaps, recipe.axes, rivals)?;
    let space = scatter.discriminant()?;
    // The papers keep the rank of Sb. Where that leaves two cones no room for their angles, keep the rest too.
    let roomy = space.rank() >= recipe.view.reference_rank + recipe.view.cone.rank();
    let usual = if roomy { space.rank() } else { usize::MAX }.min(DISCRIMINANT_DIMENSIONS);
    Ok(Some(space.vectors(recipe.dimensions.unwrap_or(usual)).cast()))
}

/// Returns the weights of the partial Grassmann kernels.
fn aligned_weights(cache: &ConeCache, sample: &[usize], angles: usize) -> Result<Vec<f32>> {
    let cone =
        |&member: &usize| (cache.views[0].inputs[member].generators.rows(), cache.examples.class(member));
    let (cones, classes): (Vec<_>, Vec<_>) =
        sample.iter().map(cone).filter(|(cone, _)| cone.count() > 0).unzip();
    let partials = kernel::partial_kernels(&cones, Geometry::Subspace, angles)?;
    Ok(kernel::align(&partials, &classes)?.into_iter().map(|weight| weight as f32).collect())
}
