//! The model of one class: views that keep normal sets as references, as many as a budget allows.

use conekit_core::internal::{Scorer, ViewPart};
use conekit_core::spec::{Comparison, Cone, MAX_TIMED_AXES, ModelSpec, Precision, Readout, SoftSpan, View};
use rayon::prelude::*;

use super::Candidate;
use super::cross_validation::folds;
use crate::frontend::signal::{front_ends, standardisation};
use crate::model::writer::ModelWriter;
use crate::train::cache::ConeCache;
use crate::train::examples::Examples;
use crate::train::fit::draft;
use crate::train::options::Options;
use crate::train::recipe::{Projection, Recipe, Sizer};
use crate::train::timed::space::{Focus, TimedTakes};
use crate::train::{novelty, readout};
use crate::{Matrix, Method, Result, TrainError, Workspace};

// These were chosen by telling each class of ten data sets from the others, on training takes alone.

/// The focus of the shape, path, texture and spectrum. One class varies little, so it is softer than a classifier's.
const FOCUSES: [Focus; 4] = [
    Focus { sharpness: 1.0, timing: 3.0 },
    Focus { sharpness: 1.0, timing: 1.5 },
    Focus { sharpness: 0.3, timing: 1.0 },
    Focus { sharpness: 0.3, timing: 0.5 },
];
/// The timed views that a budget keeps, and their axes, from the largest model down.
const TIMED_SIZES: [(&[usize], usize); 6] = [
    (&[0, 1, 2, 3], MAX_TIMED_AXES),
    (&[0, 1, 2, 3], 14),
    (&[1, 2, 3], 14),
    (&[2, 3], 14),
    (&[2], 6),
    (&[2], 1),
];
/// Samples are clamped only at this many deviations, as a device's own normal may lie far from the trained one.
const LIMIT: f32 = 300.0;
/// The scale of a channel that never changed in training. Any change in it then reaches the limit.
const STILL_SCALE: f64 = 1e30;
/// The kernel of the orderless view. Unlike the rest it is an estimate, tried only on synthetic data.
const SOFT_SPAN: SoftSpan = SoftSpan { softness: 0.1, bend: 0.25, sharpness: 6.0 };
/// The most references, and the number for which a budget gives up views, axes or rank.
const MOST_REFERENCES: usize = 128;
const ENOUGH_REFERENCES: usize = 16;

/// Returns the best model of one class that the options allow, with timed views or an orderless one.
pub(super) fn best(options: &Options, examples: &Examples, timed: bool) -> Result<Candidate> {
    if options.method_to_run() != Method::Auto {
        return Err(TrainError::OneClass { label: examples.labels[0].into() }.into());
    }
    let originals: Vec<_> = examples.all().into_iter().filter(|&set| !examples.list[set].is_copy).collect();
    if timed {
        with_timed_views(options, examples, &originals)
    } else {
        orderless(options, examples, &originals)
    }
}

/// Returns the index of the first of some specs that has room for enough references, and its spec with all that fit.
fn first_to_fit(specs: &[ModelSpec], options: &Options, sets: usize) -> Result<(usize, ModelSpec)> {
    let with = |index: usize, references| novelty::spec(specs[index], references, options.share_to_accept());
    let counts = Vec::from_iter(1..=sets.min(MOST_REFERENCES));
    let most = |index: usize| counts.partition_point(|&count| options.allows(&with(index, count)));
    // The first spec is not quantized, and only serves if it keeps every reference.
    let enough = |index: usize| if index == 0 { counts.len() } else { counts.len().min(ENOUGH_REFERENCES) };
    let chosen = (0..specs.len()).find(|&index| most(index) >= enough(index));
    match chosen.or((0..specs.len()).rev().max_by_key(|&index| most(index))).map(|index| (index, most(index)))
    {
        Some((index, count @ 1..)) => Ok((index, with(index, count))),
        _ => Err(options.refusal((0..specs.len()).map(|index| with(index, 1))).into()),
    }
}

/// Returns each size quantized, after the first in full precision.
fn precisions<S: Copy>(sizes: &[S]) -> Vec<(S, Precision)> {
    [(sizes[0], Precision::Float)]
        .into_iter()
        .chain(sizes.iter().map(|&size| (size, Precision::Quantized)))
        .collect()
}

fn with_timed_views(options: &Options, examples: &Examples, originals: &[usize]) -> Result<Candidate> {
    let table = standardisation(&examples.columns, STILL_SCALE);
    let takes = front_ends(&examples.measured(), LIMIT).into_iter().zip(FOCUSES);
    let takes =
        takes.map(|(front_end, focus)| TimedTakes::new(examples, front_end, &table, focus, TIMED_SIZES[0].1));
    let (takes, sizes) = (takes.collect::<Result<Vec<_>>>()?, precisions(&TIMED_SIZES));
    let spec = |&((views, axes), precision): &((&[usize], usize), Precision)| {
        let view = |&index: &usize| View { weight: 1.0 / views.len() as f32, ..takes[index].view(axes, 0) };
        ModelSpec { views: views.iter().map(view).collect(), ..examples.spec(Method::Auto, precision) }
    };
    let (size, spec) = first_to_fit(&Vec::from_iter(sizes.iter().map(spec)), options, originals.len())?;
    let takes: Vec<_> = sizes[size].0.0.iter().map(|&index| &takes[index]).collect();

    let references = examples.stratified(originals, spec.readout.references());
    let mut writer = ModelWriter::new(spec, &examples.labels, &examples.schema);
    for (index, (takes, view)) in takes.iter().zip(spec.views.iter()).enumerate() {
        let length = ViewPart::Generators.bytes(&spec, view) / references.len();
        let stored =
            takes.map(&takes.draft(*view, spec.precision).write_as(0)?, &references, |mut cone| {
                let mut bytes = vec![0; length];
                cone.store(&mut bytes);
                bytes
            })?;
        writer.tables.views[index][ViewPart::Generators as usize] = stored.concat();
        takes.write(&mut writer, index);
    }
    let draft = writer.write_as(0)?;
    let describe = |workspace: &mut Workspace<f32>, &set: &usize| {
        let (mut sums, mut values) = (vec![0.0; references.len()], vec![0.0; references.len()]);
        for (index, takes) in takes.iter().enumerate() {
            let cone = takes.cones[set].rows().into();
            Scorer::new(draft.borrowed()).describe(
                index,
                cone,
                &mut values,
                workspace.lend(draft.need(0)),
            )?;
            sums.iter_mut().zip(&values).for_each(|(sum, &value)| *sum += f64::from(value));
        }
        Ok(sums)
    };
    let held_out = novelty::fit(&mut writer, &references, &folds(Method::Auto, examples), |sets| {
        let rows = sets.par_iter().map_init(Workspace::default, describe).collect::<Result<Vec<_>>>()?;
        Ok(Matrix::new(rows.concat(), references.len())?)
    })?;
    Ok(Candidate { model: writer.write()?, held_out })
}

fn orderless(options: &Options, examples: &Examples, originals: &[usize]) -> Result<Candidate> {
    // An anomaly shows most in the directions that normal sets lack, so a budget pools features and projects none.
    let (full, features) = (Recipe::of(options, examples), examples.features());
    let (way, full_rank) = (Default::default(), full.views[0].view.reference_rank);
    let pools =
        (0..usize::BITS).map(|power| 1 << power).take_while(|&pool| pool == 1 || features / pool >= 4);
    let sizes = [(1, full_rank), (1, 8)].into_iter().chain(pools.map(|pool| (pool, 4)));
    let recipe = |((pool, rank), precision): ((usize, usize), Precision)| {
        let (mut recipe, rank) = (Recipe { precision, ..full.clone() }, rank.min(full_rank));
        let view = &mut recipe.views[0];
        (view.projection, view.axes) = (Projection::Plain, options.dimensions.unwrap_or(usize::MAX));
        view.pool(pool, examples);
        view.view.comparison = Comparison::SoftSpans(SOFT_SPAN);
        (view.view.cone, view.view.reference_rank) = (Cone::Orderless { way, rank }, rank);
        recipe
    };
    let (recipes, sizer) =
        (Vec::from_iter(precisions(&Vec::from_iter(sizes)).into_iter().map(recipe)), Sizer::new(examples));
    let (index, spec) =
        first_to_fit(&Vec::from_iter(recipes.iter().map(|it| sizer.largest(it))), options, originals.len())?;

    let references = examples.stratified(originals, spec.readout.references());
    let recipe =
        Recipe { readout: Readout::Ridge { references: references.len() }, ..recipes[index].clone() };
    let cache = ConeCache::new(examples, &recipe)?;
    let mut writer = draft(&recipe, &cache, &references)?;
    writer.spec = novelty::spec(writer.spec, references.len(), options.share_to_accept());
    let draft = writer.write_as(0)?;
    let folds = folds(Method::Auto, examples);
    let held_out =
        novelty::fit(&mut writer, &references, &folds, |sets| readout::describe(&draft, &cache, sets))?;
    Ok(Candidate { model: writer.write()?, held_out })
}
