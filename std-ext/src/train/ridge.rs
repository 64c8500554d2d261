//! The kernel read-out: one-against-rest ridge regression on what the core computes for each set.

use conekit_core::model::{Comparison, Header, Learning, Readout};
use rayon::prelude::*;

use super::material::Material;
use crate::linalg::{Eigen, add, add_ridge, combine, products, scatter, solve};
use crate::{Matrix, Model, Result};

/// How many sets are described at a time, so that memory does not grow with their number.
const BLOCK: usize = 1024;
/// Keeps duplicate references from making the normal equations singular.
const JITTER: f64 = 1e-4;
/// The ridge grows by this many times a kernel's most negative eigenvalue, to stay well clear of it.
const SHORTFALLS: f64 = 3.0;

/// How many directions are stored for enrolment. They would otherwise grow as the square of the classes.
pub(super) fn most_explained(header: &Header, classes: usize) -> usize {
    // Where angles have weights, enrolled examples are compared by another kernel.
    if header.readout == Readout::Nearest || header.comparison == Comparison::Spans {
        return 0;
    }
    classes.min(if header.compact { 12 } else { 64 })
}

/// The read-out and the explained directions for a `draft` that lacks them, and what goes with them.
///
/// The `landmarks` are the members that became its references, or for a folded read-out any sample.
pub(super) fn fit(
    draft: &Model,
    material: &Material,
    members: &[usize],
    landmarks: &[usize],
) -> Result<([Matrix; 2], Learning)> {
    let header = draft.header();
    let folded = header.readout == Readout::Folded;
    let described = describe(draft, material, landmarks)?;
    let kernel = if folded { products(described.rows(), described.rows()) } else { described.clone() };
    let shortfall = shortfall(header, &kernel)?;
    let ridge = header.learning.ridge + (SHORTFALLS * shortfall) as f32;
    let mut weights = if landmarks.len() == members.len() {
        let mut ridged = kernel.clone();
        add_ridge(&mut ridged, ridge.into());
        let weights = solve(&ridged, &targets(material, members));
        if folded { combine(weights.rows(), described.rows()) } else { weights }
    } else {
        let mut penalty = kernel.clone();
        add_ridge(&mut penalty, shortfall);
        by_normal_equations(draft, material, members, &penalty)?
    };

    let classes: Vec<_> = landmarks.iter().map(|&landmark| material.class(landmark)).collect();
    let mut learning = Learning { ridge, likeness: likeness(&kernel, &classes), ..header.learning };
    let gains: Vec<_> =
        material.examples.by_class(members).iter().map(|sets| learning.gain(sets.len())).collect();
    let typical = gains.iter().sum::<f32>() / gains.len() as f32;
    for (row, gain) in weights.rows_mut().zip(gains) {
        row.iter_mut().for_each(|weight| *weight *= f64::from(gain / typical));
    }
    // Fitted on spoken digits. The more sets the trained classes have, the further an enrolled one trails.
    learning.enrolled_gain = if folded { 0.6 / typical.sqrt().sqrt() } else { 0.82 / typical.cbrt() };

    let images = if folded { weights.clone() } else { products(weights.rows(), kernel.rows()) };
    let explained =
        explained(&products(images.rows(), weights.rows()), most_explained(header, header.classes))?;
    learning.explained = explained.count();
    Ok(([weights.cast(), explained.cast()], learning))
}

/// How far the kernel's least eigenvalue is below 0, as it can be where angles have unequal weights.
fn shortfall(header: &Header, kernel: &Matrix<f64>) -> Result<f64> {
    if header.comparison != Comparison::Spans {
        return Ok(0.0);
    }
    Ok(Eigen::of(kernel)?.values.iter().fold(0.0, |most, &value| f64::max(most, -value)))
}

/// A row for each class: 1 for its members and 0 for the rest.
fn targets(material: &Material, members: &[usize]) -> Matrix<f64> {
    let entry = |class, index: usize| f64::from(material.class(members[index]) == class);
    Matrix::from_fn(material.examples.labels.len(), members.len(), entry)
}

/// Fits every member, in the span of the references (Nyström) or in the folded entries.
fn by_normal_equations(
    draft: &Model,
    material: &Material,
    members: &[usize],
    kernel: &Matrix<f64>,
) -> Result<Matrix<f64>> {
    let (header, width) = (draft.header(), width(draft.header()));
    let (mut normal, mut right) = (Matrix::zeros(width, width), Matrix::zeros(header.classes, width));
    for block in members.chunks(BLOCK) {
        let described = describe(draft, material, block)?;
        add(&mut normal, 1.0, &scatter(described.rows()));
        add(&mut right, 1.0, &combine(targets(material, block).rows(), described.rows()));
    }
    if header.readout == Readout::Folded {
        add_ridge(&mut normal, header.learning.ridge.into());
    } else {
        add(&mut normal, header.learning.ridge.into(), kernel);
        add_ridge(&mut normal, JITTER);
    }
    Ok(solve(&normal, &right))
}

fn width(header: &Header) -> usize {
    if header.readout == Readout::Folded { header.folded_length() } else { header.references }
}

/// A row for each member: its similarity to each reference, or its folded entries.
pub(super) fn describe(draft: &Model, material: &Material, members: &[usize]) -> Result<Matrix<f64>> {
    const SETS_A_TASK: usize = 8;
    let width = width(draft.header());
    let mut rows = Matrix::<f32>::zeros(members.len(), width);
    let tasks = rows.values_mut().par_chunks_mut(SETS_A_TASK * width).zip(members.par_chunks(SETS_A_TASK));
    tasks.try_for_each(|(rows, members)| {
        draft.recognize(|recognizer| {
            let mut sets = rows.chunks_mut(width).zip(members);
            Ok(sets.try_for_each(|(row, &member)| recognizer.describe(material.inputs[member].cone(), row))?)
        })
    })?;
    Ok(rows.cast())
}

/// How far the mean kernel within a class lies from that between classes, on the way to 1.
fn likeness(kernel: &Matrix<f64>, classes: &[usize]) -> f32 {
    const LEAST: f64 = 0.02;
    let mean = |same: bool| {
        let pairs = (0..classes.len()).flat_map(|i| (0..i).map(move |j| (i, j)));
        let entries =
            pairs.filter(|&(i, j)| (classes[i] == classes[j]) == same).map(|(i, j)| kernel.row(i)[j]);
        let (sum, count) = entries.fold((0.0, 0.0), |(sum, count), entry| (sum + entry, count + 1.0));
        sum / count
    };
    let (within, between) = (mean(true), mean(false));
    // With one set a class this is NaN, and becomes the least.
    f64::max(LEAST, (within - between) / (1.0 - between)).min(1.0) as f32
}

/// Rows that turn scores into orthonormal coordinates, given the Gram matrix of the classes' weights.
///
/// The shortest weights give the sets their largest coordinates, so those are kept.
fn explained(gram: &Matrix<f64>, most: usize) -> Result<Matrix<f64>> {
    let eigen = Eigen::of(gram)?;
    let all = eigen.scaled(eigen.rank(), |value| value.sqrt().recip());
    Ok(all.rows().slice(all.count().saturating_sub(most)..all.count()).into())
}
