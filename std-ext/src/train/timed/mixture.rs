//! A weighted sum of folded views, and the model that it makes.

use conekit_core::internal::{Part, ViewPart};
use conekit_core::spec::{Decision, Learning, ModelSpec, Precision, View};

use super::folded::FoldedView;
use crate::linalg::add;
use crate::model::writer::ModelWriter;
use crate::train::calibrate::HeldOut;
use crate::train::examples::Examples;
use crate::train::folds::Folds;
use crate::train::readout::explained;
use crate::train::recipe::most_explained;
use crate::{Matrix, Method, Model, Result};

/// A view's weight is (the least held-out error / its own) to this power. From 2 to 4 did equally well.
const POWER: i32 = 3;
/// A view with less than this share of the greatest weight is not worth its time and memory.
const LEAST_WEIGHT: f64 = 0.05;
/// The constants of enrolment. They are estimates, tried only on synthetic gestures.
const LEARNING: Learning = Learning { ridge: 0.01, explained: 0, likeness: 0.4, enrolled_gain: 0.9 };

/// Folded views, each with its weight, the weightiest first.
pub(crate) struct Mixture<'a> {
    pub views: Vec<FoldedView<'a>>,
    precision: Precision,
    /// The factor on each class's score, which makes up for the low scores of a class with few takes.
    gains: Vec<f64>,
    pub held_out: HeldOut,
}

/// Returns the spec of a model of these folded views.
pub(crate) fn spec(
    examples: &Examples,
    views: impl Iterator<Item = View>,
    precision: Precision,
) -> ModelSpec {
    let learning = Learning { explained: most_explained(examples.labels.len(), precision), ..LEARNING };
    ModelSpec {
        views: views.collect(),
        learning,
        decision: Decision::InRange,
        ..examples.spec(Method::Auto, precision)
    }
}

impl<'a> Mixture<'a> {
    /// Weighs views that were fitted on the same folds. With too few takes held out, they count equally.
    pub fn new(views: Vec<FoldedView<'a>>, precision: Precision, examples: &Examples, folds: &Folds) -> Self {
        let error = |view: &FoldedView| {
            let held_out = HeldOut::of_scores(&view.held_out, examples, folds);
            if held_out.is_fair() { held_out.squared_error().max(f64::EPSILON) } else { 1.0 }
        };
        let mut views: Vec<_> = views.into_iter().map(|view| (error(&view).powi(-POWER), view)).collect();
        views.sort_by(|a, b| b.0.total_cmp(&a.0));
        let least = LEAST_WEIGHT * views[0].0;
        views.retain(|&(weight, _)| weight >= least);
        let total: f64 = views.iter().map(|&(weight, _)| weight).sum();
        views.iter_mut().for_each(|(weight, fitted)| fitted.view.weight = (*weight / total) as f32);
        let views: Vec<_> = views.into_iter().map(|(_, view)| view).collect();

        let all = examples.all();
        let gain = |takes: &&[usize]| f64::from(LEARNING.gain(examples.distinct(takes)).sqrt());
        let gains: Vec<_> = examples.by_class(&all).iter().map(gain).collect();
        let typical = gains.iter().sum::<f64>() / gains.len() as f64;
        let gains: Vec<_> = gains.iter().map(|gain| gain / typical).collect();
        let scores = Matrix::from_fn(views[0].held_out.count(), gains.len(), |take, class| {
            gains[class] as f32
                * views.iter().map(|it| it.view.weight * it.held_out.row(take)[class]).sum::<f32>()
        });
        Self { views, precision, gains, held_out: HeldOut::of_scores(&scores, examples, folds) }
    }

    /// Writes the model. It fails past the format's size.
    pub fn write(&self, examples: &Examples) -> Result<Model> {
        let spec = spec(examples, self.views.iter().map(|fitted| fitted.view), self.precision);
        let (mut writer, gains) = (ModelWriter::new(spec, &examples.labels, &examples.schema), &self.gains);
        let mut gram = Matrix::zeros(spec.classes, spec.classes);
        for (index, FoldedView { takes, view, dictionary, weights, gram: own, .. }) in
            self.views.iter().enumerate()
        {
            let weight =
                |class: usize, entry: usize| (gains[class] * weights.row(class)[entry]) as f32 * view.weight;
            takes.write(&mut writer, index);
            writer.extend(index, ViewPart::Generators, dictionary.rows());
            writer.extend(
                index,
                ViewPart::Folded,
                Matrix::from_fn(spec.classes, dictionary.count(), weight).rows(),
            );
            add(&mut gram, view.weight.into(), own);
        }
        let gram = Matrix::from_fn(spec.classes, spec.classes, |a, b| gains[a] * gains[b] * gram.row(a)[b]);
        let explained = explained(&gram, spec.learning.explained)?;
        writer.spec.learning.explained = explained.count();
        writer.set(Part::Explained, explained.cast().rows());
        writer.write()
    }
}
