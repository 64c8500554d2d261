//! From one cone a view to an answer: projection, similarities, read-out, decision.

use super::answer::{Answer, best};
use super::prepared::PreparedCone;
use super::timed::{self, TimedCone};
use super::{class_span, correction, novelty, range, similarity};
use crate::angles::Search;
use crate::format::examples::Examples;
use crate::format::parts::{Part, ViewPart};
use crate::math::slice::Slice;
use crate::math::vector::add;
use crate::model::StoredView;
use crate::spec::{ClassSpans, Comparison, Decision, ModelSpec, Precision, Readout, Space};
use crate::view::builder::ConeBuilder;
use crate::{Element, Error, Model, Need, Real, Result, Rows, Scratch, WeightedCone};

/// Scores cones against a model and its enrolled examples. It has no state.
#[derive(Clone, Copy, Debug)]
pub struct Scorer<'a, 'm> {
    pub(crate) model: &'a Model<'m>,
    pub(crate) examples: &'a Examples<'m>,
}

/// What a model makes of a set, before the decision.
pub(crate) struct Scored<'s, T> {
    /// The trained classes' scores, then the enrolled ones'.
    pub scores: &'s mut [T],
    /// The similarities to the trained references, then the correction's coordinates on the examples.
    pub similarities: &'s mut [T],
    /// The coordinates that the trained classes explain.
    pub explained: &'s mut [T],
    /// The similarity of each class's nearest reference.
    nearest: &'s mut [T],
    /// Whether any view's cone has a direction.
    pub has_direction: bool,
    /// Whether every view's cone is within its range.
    pub in_range: bool,
}

impl<'a, 'm> Scorer<'a, 'm> {
    /// Returns the scorer of a model with the examples that it holds itself.
    #[inline(always)]
    pub fn new(model: &'a Model<'m>) -> Self {
        Self { model, examples: &model.examples }
    }

    /// Returns the scratch to score a set when `enrolled` examples take part beyond the model's own.
    #[inline(always)]
    pub const fn need<T: Real>(spec: &ModelSpec, enrolled: usize) -> Need {
        let examples = spec.enrolled.examples.saturating_add(enrolled);
        let (mut views, mut passing) = (spec.views.as_slice(), Need::new(0, 0));
        while let [view, rest @ ..] = views {
            views = rest;
            if view.is_timed() {
                passing = passing.or(ConeBuilder::timed_need(view)).or(timed::need(view, spec.classes));
                continue;
            }
            let (rank, dimensions) = (view.cone.rank(), view.dimensions());
            let mut comparing = PreparedCone::<T>::loading_need(rank).or(match spec.readout {
                Readout::Folded => {
                    PreparedCone::<T>::folding_need(rank, dimensions).and(Need::new(2 * spec.classes, 0))
                }
                _ => similarity::need::<T>(
                    view,
                    view.reference_rank,
                    matches!(spec.precision, Precision::Quantized),
                ),
            });
            if examples > 0 {
                comparing = comparing.or(similarity::need::<T>(view, rank, true));
            }
            let ranging = Need::new(if view.range.is_some() { view.cone_dimensions() } else { 0 }, 0);
            passing = passing
                .or(ranging)
                .or(class_span::need::<T>(view))
                .or(PreparedCone::<T>::need(rank, dimensions).and(comparing));
        }
        // Each example has a similarity, and may add a class, which has a score and a nearest similarity.
        let lists = spec.readout.references().saturating_add(2 * spec.classes + spec.learning.explained);
        passing.and(Need::new(lists.saturating_add(examples.saturating_mul(3)), 0))
    }

    /// Classifies a set, given its cone in each view.
    ///
    /// It fails if the cones do not suit the views, or the scratch is short.
    pub fn answer<'r, T: Real>(
        self,
        cones: &[WeightedCone<T>],
        mut scratch: Scratch<'r, T>,
    ) -> Result<Answer<'r, T>>
    where
        'm: 'r,
    {
        let (spec, examples) = (self.model.header(), self.examples);
        let (own_normal, decision) = match (spec.readout, spec.decision) {
            (Readout::Novelty { margin, .. }, Decision::Threshold(trained)) => (
                novelty::has_own_normal(examples),
                Decision::Threshold(novelty::own_threshold(spec, examples, margin).unwrap_or(trained)),
            ),
            (Readout::Novelty { .. }, decision) => (novelty::has_own_normal(examples), decision),
            (_, decision) => (false, decision),
        };
        let Scored { scores, similarities: spare, nearest, has_direction, in_range, .. } =
            self.score(cones, own_normal, &mut scratch)?;
        if examples.count.classes > 0 {
            correction::level(scores, spec, examples, spare);
        }
        let class = best(scores);
        let mut confidence = scores.get(class).copied().unwrap_or(T::zero());
        // A ridge score can be high far from any reference, and a known set is near one.
        if let (Readout::Ridge { .. }, Some(&nearest)) = (spec.readout, nearest.get(class)) {
            confidence *= nearest;
        }
        // A kernel's gain holds an added class back against the others, but must not keep it under the threshold.
        if examples.count.classes > 0 && class >= spec.classes && spec.readout.is_kernel() {
            confidence /= T::from_f32(Real::min(correction::gain(spec, examples, class), 1.0));
        }
        if let (Some(view), Some(&cone)) = (self.model.view(0), cones.first())
            && let Some(ClassSpans { axes, typical }) = view.spec.class_spans
        {
            // The span of training says nothing of what was enrolled since.
            let mut share = T::from_f32(if examples.iter().any(|example| example.class == class) {
                typical
            } else {
                0.0
            });
            if class < spec.classes {
                share = share.max(class_span::share(view, axes, class, cone, scratch)?);
            }
            // From a square root to an eighth root did equally well on images and on a network's features.
            confidence = share * T::zero().max(confidence).sqrt().sqrt();
        }
        // The range of training says nothing of a class that was enrolled from outside it.
        let in_range =
            in_range || examples.iter().any(|example| example.class == class && example.out_of_range);
        let accepted = has_direction
            && match decision {
                Decision::AcceptAll => true,
                Decision::InRange => in_range,
                Decision::Threshold(threshold) => in_range && confidence >= T::from_f32(threshold),
            };
        let confidence = if in_range { confidence } else { T::zero() };
        let label = self.model.label_among(examples, class).unwrap_or_default();
        Ok(Answer { class, label, scores, confidence, accepted })
    }

    /// Scores a set, with the correction of a kernel read-out by the enrolled examples.
    pub(crate) fn score<'s, T: Real>(
        self,
        cones: &[WeightedCone<T>],
        own_normal: bool,
        scratch: &mut Scratch<'s, T>,
    ) -> Result<Scored<'s, T>> {
        let (model, spec, classes) = (self.model, self.model.header(), self.examples.classes());
        if cones.len() != spec.views.len() {
            return Err(Error::Dimension { expected: spec.views.len(), found: cones.len() });
        }
        // The lists come off the end, so that each view's cone starts on a cache line.
        let compared = spec.readout.references() + self.examples.count.examples;
        let lists = scratch.last_reals(compared + 2 * classes + spec.learning.explained)?;
        lists.fill(T::zero());
        let mut lists = Scratch::new(lists, &mut []);
        let (similarities, scores) = (lists.reals(compared)?, lists.reals(classes)?);
        let (nearest, explained) = (lists.reals(classes)?, lists.reals(spec.learning.explained)?);

        let (mut has_direction, mut in_range) = (false, true);
        for (view, &cone) in model.views().zip(cones) {
            let mut scratch = scratch.reborrow();
            if model.is_timed(view.spec) {
                let mut input = TimedCone::new(view, cone.generators, &mut scratch)?;
                has_direction = true;
                if compared > 0 {
                    input.compare(
                        similarity::references(view, self.examples).map(|stored| stored.generators),
                        similarities,
                    );
                }
                if spec.readout == Readout::Folded {
                    in_range &= input.add_folded(scores, scratch)?;
                }
                continue;
            }
            if view.spec.range.is_some() {
                in_range &=
                    range::contains(view, cone, scratch.reborrow().reals(view.spec.cone_dimensions())?);
            }
            let input = prepare(view, cone, &mut scratch)?;
            has_direction |= input.mixing().count() > 0;
            if compared > 0 {
                self.compare(view, &input, similarities, scratch.reborrow())?;
            }
            if spec.readout == Readout::Folded {
                add_folded(view, input, scores, scratch)?;
            }
        }
        if let (Some(view), 1..) = (model.view(0), compared) {
            for (reference, &similarity) in similarity::references(view, self.examples).zip(&*similarities) {
                nearest.get_mut(reference.class).into_iter().for_each(|most| *most = most.max(similarity));
            }
        }

        match spec.readout {
            Readout::Nearest { .. } => add(scores, T::one(), nearest),
            Readout::Ridge { .. } => {
                model.table(Part::Readout).products(Rows::single(similarities), scores, classes)
            }
            Readout::Folded => {}
            Readout::Novelty { references, .. } => {
                let (trained, kernels) = similarities.cut_mut(references);
                model.table(Part::Explained).products(Rows::single(trained), explained, references);
                if own_normal {
                    novelty::forget_trained(explained, kernels, self.examples);
                }
                correction::correct(&mut [], kernels, explained, self.examples);
                scores.fill(T::dot(explained, explained) + T::dot(kernels, kernels));
                return Ok(Scored { scores, similarities, explained, nearest, has_direction, in_range });
            }
        }
        model.table(Part::Explained).products(Rows::single(scores), explained, classes);
        let biases = model.bytes(Part::Bias).as_chunks::<4>().0;
        scores.iter_mut().zip(biases).for_each(|(score, bias)| *score += bias.value());
        if spec.readout.is_kernel() && self.examples.count.examples > 0 {
            let kernels = similarities.get_mut(spec.readout.references()..).unwrap_or_default();
            correction::correct(scores, kernels, explained, self.examples);
        }
        Ok(Scored { scores, similarities, explained, nearest, has_direction, in_range })
    }

    /// Adds a view's weighted similarity to each reference and example.
    fn compare<T: Real>(
        self,
        view: StoredView,
        input: &PreparedCone<T>,
        similarities: &mut [T],
        mut scratch: Scratch<T>,
    ) -> Result<()> {
        let (references, weight) =
            (similarity::references(view, self.examples), T::from_f32(view.spec.weight));
        // Only a model of one view has cone angles. Saying so lets the compiler drop them from the others.
        let (search, shortlist) = match view.spec.comparison {
            Comparison::Cones { angles, shortlist, starts } if self.model.header().views.len() == 1 => {
                (Some(Search { starts, angles: angles.unwrap_or(usize::MAX) }), shortlist)
            }
            _ => (None, None),
        };
        for (reference, similarity) in references.clone().zip(&mut *similarities) {
            *similarity += weight
                * match (search, shortlist) {
                    (Some(search), None) => {
                        reference.cone_similarity(input, view.spec, search, scratch.reborrow())?
                    }
                    _ => reference.span_similarity(input, view.spec, scratch.reborrow())?,
                };
        }
        let (Some(search), Some(shortlist)) = (search, shortlist) else { return Ok(()) };
        // A negative value marks a reference as shortlisted.
        for _ in 0..shortlist {
            similarities.get_mut(best(similarities)).into_iter().for_each(|chosen| *chosen = -T::one());
        }
        for (reference, similarity) in references.zip(similarities) {
            *similarity = if *similarity < T::zero() {
                weight * reference.cone_similarity(input, view.spec, search, scratch.reborrow())?
            } else {
                T::zero()
            };
        }
        Ok(())
    }

    /// Takes a cone into the space in which a view compares it. It fails as [`answer`](Self::answer) does.
    #[inline(always)]
    pub fn prepare<'s, T: Real>(
        self,
        view: usize,
        cone: WeightedCone<T>,
        scratch: &mut Scratch<'s, T>,
    ) -> Result<PreparedCone<'s, T>> {
        prepare(self.model.view(view).ok_or(Error::Empty)?, cone, scratch)
    }

    /// Takes a cone into the space of a timed view. It fails as [`answer`](Self::answer) does.
    #[cfg(feature = "std")]
    pub fn timed<'s, T: Real>(
        self,
        view: usize,
        features: Rows<T>,
        scratch: &mut Scratch<'s, T>,
    ) -> Result<TimedCone<'a, 's, T>> {
        TimedCone::new(self.model.view(view).ok_or(Error::Empty)?, features, scratch)
    }

    /// Writes what a kernel read-out weighs of one view: its weighted similarity to each reference, or its
    /// folded values. It fails as [`answer`](Self::answer) does.
    #[cfg(feature = "std")]
    pub fn describe<T: Real>(
        self,
        view: usize,
        cone: WeightedCone<T>,
        out: &mut [T],
        mut scratch: Scratch<T>,
    ) -> Result<()> {
        let view = self.model.view(view).ok_or(Error::Empty)?;
        out.fill(T::zero());
        if view.spec.is_timed() {
            let mut input = TimedCone::new(view, cone.generators, &mut scratch)?;
            match view.model.readout {
                Readout::Folded => input.fold(out),
                _ => input.compare(
                    similarity::references(view, self.examples).map(|stored| stored.generators),
                    out,
                ),
            }
            return Ok(());
        }
        let input = prepare(view, cone, &mut scratch)?;
        match view.model.readout {
            Readout::Folded => input.fold(scratch, |start, values| {
                add(out.get_mut(start..).unwrap_or_default(), T::one(), values);
            }),
            _ => self.compare(view, &input, out, scratch),
        }
    }
}

#[inline(always)]
fn prepare<'s, T: Real>(
    view: StoredView,
    cone: WeightedCone<T>,
    scratch: &mut Scratch<'s, T>,
) -> Result<PreparedCone<'s, T>> {
    let mut input = PreparedCone::new(view.spec.cone.rank(), view.spec.dimensions(), scratch)?;
    let projection =
        matches!(view.spec.space, Space::Projected { .. }).then_some(view.table(ViewPart::Projection));
    input.take(cone, projection, view.spec.comparison, scratch.reborrow())?;
    Ok(input)
}

/// Adds a view's share of the scores under a folded read-out.
#[inline(always)]
fn add_folded<T: Real>(
    view: StoredView,
    input: PreparedCone<T>,
    scores: &mut [T],
    mut scratch: Scratch<T>,
) -> Result<()> {
    let (weights, classes) = (view.table(ViewPart::Folded), view.model.classes);
    let (sums, shares) = (scratch.reals(classes)?, scratch.reals(classes)?);
    sums.fill(T::zero());
    input.fold(scratch, |start, row| {
        weights.unscaled_products(start, Rows::single(row), shares, classes);
        sums.iter_mut().zip(&*shares).for_each(|(sum, &share)| *sum += share);
    })?;
    weights.scale(1, sums, classes);
    add(scores, T::one(), sums);
    Ok(())
}
