//! One timed view in its folded form: a dictionary of points, and a ridge read-out on a take's similarity to each.
//!
//! The read-out is kernel ridge regression within the span of the dictionary (Nyström's method). So neither its
//! size nor its speed depends on the number of takes.

use conekit_core::internal::{ViewPart, bump};
use conekit_core::spec::{Precision, View};

use super::space::TimedTakes;
use crate::linalg::{combine, products, stack};
use crate::methods::kmeans;
use crate::methods::ridge::{Ridge, Samples};
use crate::train::examples::Examples;
use crate::train::folds::{Fold, Folds};
use crate::{Matrix, Real, Result, Rows};

/// The least and most entries of a dictionary with no limit of size. They were chosen on signals and spoken digits.
pub(crate) const ENTRIES: [usize; 2] = [192, 1024];
/// The ridge λ. Cross-validation on signals was flat from 0.003 to 0.03.
const RIDGE: f64 = 0.005;
/// Added to each entry's similarity to itself, so that entries that coincide keep the weights finite.
const JITTER: f64 = 0.01;
/// The points that k-means sees for each entry, and its rounds. More of either gained nothing.
const POINTS_AN_ENTRY: usize = 12;
const ROUNDS: usize = 2;

/// A fitted view, before it gets its weight in a model.
pub(crate) struct FoldedView<'a> {
    pub takes: &'a TimedTakes,
    pub view: View,
    pub dictionary: Matrix,
    /// Each class's weights on the dictionary.
    pub weights: Matrix<f64>,
    /// The inner products of the classes' weights, in the kernel's space.
    pub gram: Matrix<f64>,
    /// The scores of each fold's held-out takes in turn.
    pub held_out: Matrix,
}

impl<'a> FoldedView<'a> {
    /// Fits one of the [views](TimedTakes::view) of some takes, whose dictionary may have fewer entries than it says.
    pub fn fit(
        takes: &'a TimedTakes,
        view: &View,
        precision: Precision,
        examples: &Examples,
        folds: &Folds,
    ) -> Result<Self> {
        let originals: Vec<_> =
            examples.all().into_iter().filter(|&take| !examples.list[take].is_copy).collect();
        let sample = |count| examples.stratified(&originals, count);
        Self::fit_to(takes, view, precision, Targets::of(examples), sample, |ridge| {
            held_out(ridge, examples, folds)
        })
    }

    /// Fits a view to any targets, given a way to `sample` some number of the takes and to score `held_out` ones.
    pub fn fit_to(
        takes: &'a TimedTakes,
        view: &View,
        precision: Precision,
        targets: Targets,
        sample: impl FnOnce(usize) -> Vec<usize>,
        held_out: impl FnOnce(&Ridge) -> Result<Matrix>,
    ) -> Result<Self> {
        let (all, axes, entries) =
            (Vec::from_iter(0..takes.cones.len()), view.dimensions() - 2, view.folded_length());
        let sample = sample((POINTS_AN_ENTRY * entries).div_ceil(view.cone.rank()));
        let draft = takes.draft(takes.view(axes, 0), precision).write_as(0)?;
        let points = takes.map(&draft, &sample, |cone| Matrix::from(cone.points()))?;
        let dictionary = kmeans::centres(stack(points.iter().map(Matrix::rows)).rows(), entries, ROUNDS);

        let view = takes.view(axes, dictionary.count());
        let mut draft = takes.draft(view, precision);
        draft.extend(0, ViewPart::Generators, dictionary.rows());
        let features = takes.map(&draft.write_as(0)?, &all, |mut cone| {
            let mut features = vec![0.0; dictionary.count()];
            cone.fold(&mut features);
            features
        })?;
        let features = stack(features.iter().map(|row| Rows::single(row)));

        let kernel = kernel(&dictionary);
        let mut penalty = kernel.clone();
        penalty.values_mut().iter_mut().for_each(|entry| *entry *= targets.ridge);
        let (kept, ridge) = (targets.kept, targets.fit(&features, &penalty)?);
        let weights =
            if precision == Precision::Quantized { ridge.quantized_weights() } else { ridge.weights() };
        let weights = Matrix::from(weights.rows().slice(0..kept));
        let gram = products(combine(weights.rows(), kernel.rows()).rows(), weights.rows());
        Ok(Self { takes, view, dictionary, weights, gram, held_out: held_out(&ridge)? })
    }
}

/// What a regression is to learn.
#[derive(Clone)]
pub(crate) struct Targets {
    /// Each take's class and weight.
    pub classes: Vec<usize>,
    pub weights: Vec<f64>,
    /// The number of classes that a model keeps. Takes of a further one teach them all to score 0.
    pub kept: usize,
    /// The ridge λ.
    pub ridge: f64,
}

impl Targets {
    /// Returns the targets of training takes. The classes count equally, and a family of copies as one take.
    pub fn of(examples: &Examples) -> Self {
        let all = examples.all();
        let sizes: Vec<_> =
            examples.by_class(&all).into_iter().map(|takes| examples.distinct(takes) as f64).collect();
        let mean = sizes.iter().sum::<f64>() / sizes.len() as f64;
        let (classes, weights) =
            examples.list.iter().map(|it| (it.class, it.weight * mean / sizes[it.class])).unzip();
        Self { classes, weights, kept: sizes.len(), ridge: RIDGE }
    }

    /// Fits a row of features for each take.
    pub fn fit<'a>(self, features: &'a Matrix, penalty: &Matrix<f64>) -> Result<Ridge<'a>> {
        let Self { classes, weights, .. } = self;
        let count = classes.iter().max().map_or(0, |last| last + 1);
        Ridge::fit(Samples { features, classes, weights }, count, penalty)
    }
}

/// Returns the scores of each fold's held-out takes in turn.
pub(crate) fn held_out(ridge: &Ridge, examples: &Examples, folds: &Folds) -> Result<Matrix> {
    let scores = |Fold { held, kept }: &Fold| {
        let left_out = (0..examples.list.len()).filter(|take| kept.binary_search(take).is_err());
        ridge.held_out(&Vec::from_iter(left_out), held)
    };
    Ok(stack(folds.list.iter().map(scores).collect::<Result<Vec<_>>>()?.iter().map(Matrix::rows)))
}

/// Returns the bumps between all pairs of points, with the jitter.
fn kernel(points: &Matrix) -> Matrix<f64> {
    let points = points.cast::<f64>();
    let squares: Vec<_> = points.rows().iter().map(|point| f64::dot(point, point)).collect();
    let mut kernel = products(points.rows(), points.rows());
    for (index, (row, own)) in kernel.rows_mut().zip(&squares).enumerate() {
        row.iter_mut().zip(&squares).for_each(|(entry, other)| *entry = bump(own + other - 2.0 * *entry));
        row[index] += JITTER;
    }
    kernel
}
