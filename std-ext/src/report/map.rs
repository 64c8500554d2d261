//! A sample of the sets' cones, placed in a plane before and after a model's projection (Figure 3).

use conekit_core::internal::{PreparedCone, Scorer};
use conekit_core::spec::{self, Comparison, SoftSpan, Space};

use super::likeness::{Points, is_timed};
use super::mds::{self, Place};
use super::tally::Tally;
use crate::cone::{Comparer, Search};
use crate::linalg::evenly;
use crate::owned_cone::OwnedCone;
use crate::parallel::in_order;
use crate::subspace::overlap;
use crate::{Matrix, Model, Result, Set, Split, Verdict, Workspace};

/// More classes than these cannot be told apart by colour, nor spread out in a plane.
pub(super) const CLASSES: usize = 10;
const CONES: usize = 160;
/// Fewer cones are taken at a high rank, as every pair is compared.
const GENERATORS: usize = 2560;

/// A set on the map.
pub(super) struct Dot<'a> {
    pub set: &'a Set,
    /// Its index in [`Map::labels`].
    pub class: usize,
    /// None for a training set.
    pub verdict: Option<&'a Verdict>,
}

/// The dots in one space.
pub(super) struct View {
    pub dimensions: usize,
    pub places: Vec<Place>,
    /// The mean similarity of a test set to the training sets of its own class, and of the others.
    pub likeness: [Option<f64>; 2],
}

pub(super) struct Map<'a> {
    pub labels: Vec<&'a str>,
    pub dots: Vec<Dot<'a>>,
    pub before: View,
    /// None if the model has no space of its own.
    pub after: Option<View>,
    /// Whether the cones are compared in timed views.
    pub is_timed: bool,
}

impl<'a> Map<'a> {
    pub fn of(split: &Split<'a>, verdicts: &'a [Verdict], model: &'a Model, tally: &Tally) -> Result<Self> {
        let view = &model.header().views[0];
        let labels = tally.most_confused(&model.labels(), CLASSES);
        let each = (CONES.min(GENERATORS / view.cone.rank()) / (2 * labels.len())).max(1);
        let mut dots = Vec::new();
        for (class, &label) in labels.iter().enumerate() {
            let trained = split.train.iter().map(|&set| (set, None));
            let tested = split.test.iter().zip(verdicts).map(|(&set, verdict)| (set, Some(verdict)));
            for mut sets in [trained.collect::<Vec<_>>(), tested.collect()] {
                sets.retain(|(set, _)| set.label == label);
                let sample = evenly(sets.len(), each).map(|index| sets[index]);
                dots.extend(sample.map(|(set, verdict)| Dot { set, class, verdict }));
            }
        }
        if is_timed(model) {
            let points = in_order(&dots, |_, dot| Points::of(dot.set, model))?;
            let similarities =
                Matrix::from_fn(dots.len(), dots.len(), |a, b| points[a].similarity(&points[b]).into());
            let before = View::placed(&similarities, &dots, points.first().map_or(0, Points::dimensions))?;
            return Ok(Self { labels, dots, before, after: None, is_timed: true });
        }
        let cones = in_order(&dots, |_, dot| model.cone(0, dot.set.frames.rows()))?;
        let before = View::of(&cones, &dots, view)?;
        let after = match view.space {
            Space::Own => None,
            _ => Some(View::of(&in_order(&cones, |_, cone| projected(cone, model))?, &dots, view)?),
        };
        let after = after.map(|view| View { places: mds::aligned(&view.places, &before.places), ..view });
        Ok(Self { labels, dots, before, after, is_timed: false })
    }
}

impl View {
    fn of(cones: &[OwnedCone], dots: &[Dot], view: &spec::View) -> Result<Self> {
        let dimensions = cones.iter().map(|cone| cone.generators.dimension()).max().unwrap_or(0);
        Self::placed(&similarities(cones, view)?, dots, dimensions)
    }

    fn placed(similarities: &Matrix<f64>, dots: &[Dot], dimensions: usize) -> Result<Self> {
        let likeness = [true, false].map(|kin| {
            let pairs = dots.iter().flat_map(|a| dots.iter().map(move |b| (a, b))).zip(similarities.values());
            let wanted =
                |a: &Dot, b: &Dot| a.verdict.is_some() && b.verdict.is_none() && (a.class == b.class) == kin;
            let values: Vec<f64> =
                pairs.filter(|((a, b), _)| wanted(a, b)).map(|(_, &value)| value).collect();
            (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64)
        });

        Ok(Self { dimensions, places: mds::places(similarities)?, likeness })
    }
}

/// The cone in the space where the model compares it.
fn projected(cone: &OwnedCone, model: &Model) -> Result<OwnedCone> {
    let mut workspace = Workspace::default();
    let prepared =
        Scorer::new(model.borrowed()).prepare(0, cone.cone(), &mut workspace.lend(model.need(0)))?;
    Ok(OwnedCone { generators: prepared.generators().into(), masses: prepared.masses().into() })
}

/// The similarity of each pair: by cone angles if the model uses them, or else by spans, hard or soft.
fn similarities(cones: &[OwnedCone], view: &spec::View) -> Result<Matrix<f64>> {
    let by_cones = matches!(view.comparison, Comparison::Cones { .. });
    let shapes =
        in_order(cones, |_, cone| if by_cones { Ok(cone.generators.clone()) } else { span(cone, view) })?;
    let lower = in_order(&shapes, |index, a| {
        let mut comparer = Comparer::new(Search::with_starts(1));
        let similarity = |b: &Matrix| match a.count().min(b.count()) {
            0 => Ok(0.0),
            _ if by_cones => comparer.similarity(a, b),
            _ => Ok(overlap(a, b)),
        };
        shapes[..index].iter().map(similarity).collect::<Result<Vec<f32>>>()
    })?;
    let entry = |i: usize, j: usize| lower[i.max(j)].get(i.min(j)).map_or(1.0, |&value| value.into());
    Ok(Matrix::from_fn(cones.len(), cones.len(), entry))
}

/// Rows F such that FᵀF is the projector onto the cone's span, hard or soft, at unit Frobenius norm.
pub(super) fn span(cone: &OwnedCone, view: &spec::View) -> Result<Matrix> {
    let (rank, dimensions) = (view.cone.rank(), cone.generators.dimension());
    // A bent span has no such rows in this space.
    let comparison = match view.comparison {
        Comparison::SoftSpans(kernel) => Comparison::SoftSpans(SoftSpan { bend: 0.0, ..kernel }),
        other => other,
    };
    let mut workspace = Workspace::default();
    let mut scratch = workspace
        .lend(PreparedCone::<f32>::need(rank, dimensions).and(PreparedCone::<f32>::loading_need(rank)));
    let mut prepared = PreparedCone::new(rank, dimensions, &mut scratch)?;
    prepared.load(cone.cone(), comparison, scratch)?;
    let mut rows = Matrix::combine(prepared.mixing(), prepared.generators());
    let scale = overlap(&rows, &rows).powf(-0.25);
    rows.values_mut().iter_mut().for_each(|value| *value *= scale);
    Ok(rows)
}
