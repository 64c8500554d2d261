//! The kernel read-out: one-against-rest ridge regression on what the core computes for each set.

use conekit_core::internal::{Part, Scorer, ViewPart};
use conekit_core::spec::{Comparison, ModelSpec, Precision, Readout};
use rayon::prelude::*;

use super::cache::ConeCache;
use super::examples::Examples;
use super::recipe::Recipe;
use crate::linalg::{Eigen, add, add_ridge, combine, mirrored, products, scatter, solve};
use crate::model::writer::ModelWriter;
use crate::{Matrix, Model, Result, Workspace};

/// How many sets are described at a time, so that memory does not grow with their number.
const BLOCK: usize = 1024;
/// Keeps duplicate references from making the normal equations singular.
const JITTER: f64 = 1e-4;
/// The ridge grows by this many times a kernel's most negative eigenvalue, to stay well clear of it.
const SHORTFALLS: f64 = 3.0;
/// Enough sets to see how alike a class's are, under a folded read-out.
const FOLDED_SAMPLE: usize = 512;

/// Adds the read-out, and the constants of enrolment, to a draft that has all else.
pub(super) fn fit(
    writer: &mut ModelWriter,
    recipe: &Recipe,
    cache: &ConeCache,
    members: &[usize],
) -> Result<()> {
    let (draft, examples) = (writer.write_as(0)?, cache.examples);
    let (spec, folded) = (*draft.header(), recipe.readout == Readout::Folded);
    let limit = if folded { FOLDED_SAMPLE.max(2 * spec.classes) } else { recipe.readout.references() };
    let landmarks = examples.stratified(members, limit);
    let described =
        if folded { describe(&draft, cache, &landmarks)? } else { kernel(&draft, cache, &landmarks)? };
    let kernel = if folded { products(described.rows(), described.rows()) } else { described.clone() };
    let shortfall = shortfall(&spec, &kernel)?;
    let ridge = spec.learning.ridge + (SHORTFALLS * shortfall) as f32;
    let mut weights = if landmarks.len() == members.len() {
        // A set and its copies together weigh as one.
        let mut ridged = kernel.clone();
        for (index, (row, &member)) in ridged.rows_mut().zip(members).enumerate() {
            row[index] += f64::from(ridge) / examples.list[member].weight;
        }
        let weights = solve(&ridged, &targets(examples, members));
        if folded { combine(weights.rows(), described.rows()) } else { weights }
    } else {
        let mut penalty = kernel.clone();
        add_ridge(&mut penalty, shortfall);
        by_normal_equations(&draft, cache, members, (&landmarks, described), &penalty)?
    };

    let learning = &mut writer.spec.learning;
    (learning.ridge, learning.likeness) = (ridge, likeness(&kernel, examples, &landmarks));
    let gains: Vec<_> =
        examples.by_class(members).iter().map(|sets| learning.gain(examples.distinct(sets))).collect();
    let typical = gains.iter().sum::<f32>() / gains.len() as f32;
    for (row, gain) in weights.rows_mut().zip(gains) {
        row.iter_mut().for_each(|weight| *weight *= f64::from(gain / typical));
    }
    // Fitted on spoken digits. The more sets the trained classes have, the further an enrolled one trails.
    learning.enrolled_gain = if folded { 0.6 / typical.sqrt().sqrt() } else { 0.82 / typical.cbrt() };

    let images = if folded { weights.clone() } else { products(weights.rows(), kernel.rows()) };
    let explained = explained(&products(images.rows(), weights.rows()), recipe.most_explained(spec.classes))?;
    learning.explained = explained.count();
    writer.set(Part::Explained, explained.cast().rows());
    if !folded {
        writer.set(Part::Readout, weights.cast().rows());
        return Ok(());
    }
    for (index, (view, columns)) in spec.views.iter().zip(columns(&spec)).enumerate() {
        let mut own = Matrix::from(weights.rows().columns(columns)).cast::<f32>();
        own.values_mut().iter_mut().for_each(|weight| *weight *= view.weight.sqrt());
        writer.extend(index, ViewPart::Folded, own.rows());
    }
    Ok(())
}

/// Returns how far the kernel's least eigenvalue is below 0, as it can be where angles have unequal weights.
fn shortfall(spec: &ModelSpec, kernel: &Matrix<f64>) -> Result<f64> {
    if !matches!(spec.views[0].comparison, Comparison::Spans { .. }) {
        return Ok(0.0);
    }
    Ok(Eigen::of(kernel)?.values.iter().fold(0.0, |most, &value| f64::max(most, -value)))
}

/// Returns a row for each class: 1 for its members and 0 for the rest.
fn targets(examples: &Examples, members: &[usize]) -> Matrix<f64> {
    let entry = |class, index: usize| f64::from(examples.class(members[index]) == class);
    Matrix::from_fn(examples.labels.len(), members.len(), entry)
}

/// Fits every member, in the span of the references (Nyström) or in the folded values. Some are `described` already.
fn by_normal_equations(
    draft: &Model,
    cache: &ConeCache,
    members: &[usize],
    described: (&[usize], Matrix<f64>),
    kernel: &Matrix<f64>,
) -> Result<Matrix<f64>> {
    let (spec, examples, width) = (draft.header(), cache.examples, width(draft.header()));
    let (mut normal, mut right) = (Matrix::zeros(width, width), Matrix::<f64>::zeros(spec.classes, width));
    let others: Vec<_> =
        members.iter().copied().filter(|member| described.0.binary_search(member).is_err()).collect();
    let blocks = others.chunks(BLOCK).map(|block| describe(draft, cache, block).map(|rows| (block, rows)));
    for block in [Ok(described)].into_iter().chain(blocks) {
        let (block, mut described) = block?;
        for (row, &member) in described.rows_mut().zip(block) {
            let (weight, sums) =
                (examples.list[member].weight, &mut right.values_mut()[examples.class(member) * width..]);
            sums.iter_mut().zip(&*row).for_each(|(sum, value)| *sum += weight * value);
            row.iter_mut().for_each(|value| *value *= weight.sqrt());
        }
        add(&mut normal, 1.0, &scatter(described.rows()));
    }
    if spec.readout == Readout::Folded {
        add_ridge(&mut normal, spec.learning.ridge.into());
    } else {
        add(&mut normal, spec.learning.ridge.into(), kernel);
        add_ridge(&mut normal, JITTER);
    }
    Ok(solve(&normal, &right))
}

/// Returns the columns of a description that each view adds to: the same references, or its own folded values.
fn columns(spec: &ModelSpec) -> Vec<std::ops::Range<usize>> {
    let mut end = 0;
    let own = |view: &conekit_core::spec::View| match spec.readout {
        Readout::Folded => {
            end += view.folded_length();
            end - view.folded_length()..end
        }
        readout => 0..readout.references(),
    };
    spec.views.iter().map(own).collect()
}

fn width(spec: &ModelSpec) -> usize {
    columns(spec).last().map_or(0, |last| last.end)
}

/// Returns the similarities between the draft's own references, which are the `members`.
pub(crate) fn kernel(draft: &Model, cache: &ConeCache, members: &[usize]) -> Result<Matrix<f64>> {
    // A quantized reference is not quite its set's cone, so only full precision gives a symmetric kernel.
    if draft.header().precision == Precision::Quantized {
        return describe(draft, cache, members);
    }
    describe_up_to(draft, cache, members, |row| row + 1).map(mirrored)
}

/// Returns a row for each member: its similarity to each reference, or the folded values of all its views.
pub(crate) fn describe(draft: &Model, cache: &ConeCache, members: &[usize]) -> Result<Matrix<f64>> {
    describe_up_to(draft, cache, members, |_| usize::MAX)
}

/// Describes each member in the columns before the `end` of its row.
fn describe_up_to(
    draft: &Model,
    cache: &ConeCache,
    members: &[usize],
    end: fn(usize) -> usize,
) -> Result<Matrix<f64>> {
    let (spec, need) = (draft.header(), draft.need(0));
    let (columns, width) = (columns(spec), width(spec));
    let mut rows = Matrix::<f64>::zeros(members.len(), width);
    let describe = |(workspace, values): &mut (Workspace<f32>, Vec<f32>),
                    (place, (row, &member)): (usize, (&mut [f64], &usize))| {
        for (index, columns) in columns.iter().enumerate() {
            let columns = columns.start..columns.end.min(end(place));
            let (cone, values) = (cache.views[index].inputs[member].cone(), &mut values[columns.clone()]);
            Scorer::new(draft.borrowed()).describe(index, cone, values, workspace.lend(need))?;
            let scale = if spec.readout == Readout::Folded { spec.views[index].weight.sqrt() } else { 1.0 };
            row[columns].iter_mut().zip(values).for_each(|(sum, value)| *sum += f64::from(scale * *value));
        }
        Ok::<_, crate::Error>(())
    };
    let sets = rows.values_mut().par_chunks_mut(width).zip(members).enumerate();
    sets.try_for_each_init(|| (Workspace::default(), vec![0.0; width]), describe)?;
    Ok(rows)
}

/// Returns how far the mean kernel within a class lies from that between classes, on the way to 1.
fn likeness(kernel: &Matrix<f64>, examples: &Examples, landmarks: &[usize]) -> f32 {
    /// What is taken with one set a class, and keeps the gains finite.
    const LEAST: f64 = 0.02;
    let example = |index: usize| &examples.list[landmarks[index]];
    let mean = |same: bool| {
        let pairs = (0..landmarks.len()).flat_map(|i| (0..i).map(move |j| (i, j)));
        let counts = |&(i, j): &(usize, usize)| {
            (example(i).class == example(j).class) == same && example(i).family != example(j).family
        };
        let entries = pairs.filter(counts).map(|(i, j)| kernel.row(i)[j]);
        let (sum, count) = entries.fold((0.0, 0.0), |(sum, count), entry| (sum + entry, count + 1.0));
        sum / count
    };
    let (within, between) = (mean(true), mean(false));
    // With one set a class this is NaN, and becomes the least.
    f64::max(LEAST, (within - between) / (1.0 - between)).min(1.0) as f32
}

/// Returns rows that turn scores into orthonormal coordinates, given the Gram matrix of the classes' weights.
///
/// The shortest weights give the sets their largest coordinates, so those are kept.
pub(crate) fn explained(gram: &Matrix<f64>, most: usize) -> Result<Matrix<f64>> {
    let eigen = Eigen::of(gram)?;
    let all = eigen.scaled(eigen.rank(), |value| value.sqrt().recip());
    Ok(all.rows().slice(all.count().saturating_sub(most)..all.count()).into())
}
