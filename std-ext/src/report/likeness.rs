//! How alike two takes are in a model's timed views.

use conekit_core::internal::{Scorer, ViewPart, bump};

use crate::frontend::sound::framed;
use crate::train::timed::space::cone;
use crate::{Matrix, Model, Real, Result, Set, Workspace};

/// A take's points in each timed view of a model, with the view's weight and the scale that gives unit length.
pub(super) struct Points(Vec<(Matrix, f32, f32)>);

/// Returns whether a model has a timed view.
pub(super) fn is_timed(model: &Model) -> bool {
    model.header().views.iter().any(|view| view.is_timed())
}

impl Points {
    /// Returns the points of a take, or under a model with a window those of its middle.
    pub fn of(set: &Set, model: &Model) -> Result<Self> {
        let (spec, framed) = (model.header(), framed([set], model.header().preprocessing)?);
        let frames = framed[0].frames.rows();
        let length = spec.window.map_or(frames.count(), |window| window.length.min(frames.count()));
        let frames = frames.slice((frames.count() - length) / 2..(frames.count() + length) / 2);
        let timed = || spec.views.iter().enumerate().filter(|(_, view)| view.is_timed());
        let total: f32 = timed().map(|(_, view)| view.weight).sum();
        let points = timed().map(|(index, view)| {
            let table = model.borrowed().tables().views[index][ViewPart::Standardisation as usize];
            let (features, mut workspace) =
                (cone(frames, view, table, &mut Default::default())?, Workspace::default());
            let cone = Scorer::new(model.borrowed()).timed(
                index,
                features.rows(),
                &mut workspace.lend(model.need(0)),
            )?;
            let points = Matrix::from(cone.points());
            let scale = overlap(&points, &points).sqrt().recip();
            Ok((points, view.weight / total, scale))
        });
        Ok(Self(points.collect::<Result<_>>()?))
    }

    /// Returns the dimensions of all views together.
    pub fn dimensions(&self) -> usize {
        self.0.iter().map(|(points, ..)| points.dimension()).sum()
    }

    /// Returns the similarity of two takes, from 0 to 1.
    pub fn similarity(&self, other: &Self) -> f32 {
        self.0
            .iter()
            .zip(&other.0)
            .map(|((a, weight, own), (b, _, scale))| weight * own * scale * overlap(a, b))
            .sum()
    }
}

fn overlap(a: &Matrix, b: &Matrix) -> f32 {
    let pairs = a.rows().iter().flat_map(|a| b.rows().iter().map(move |b| (a, b)));
    pairs.map(|(a, b)| bump(1.0 + f32::dot(a, a) + f32::dot(b, b) - 2.0 * f32::dot(a, b))).sum()
}
