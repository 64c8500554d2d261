//! From a cone to class scores: projection, shortlist, similarities, read-out.

use super::answer::best;
use super::{Enrolled, PreparedCone, similarity};
use crate::model::{Comparison, Header, Readout};
use crate::{Model, Need, Real, Result, Rows, Scratch, WeightedCone};

/// A cone and what the trained model makes of it.
pub(crate) struct Scored<'s, T> {
    pub input: PreparedCone<'s, T>,
    /// The trained classes' scores, then the enrolled ones'.
    pub scores: &'s mut [T],
    /// The similarities to the trained references, then to the enrolled ones.
    pub similarities: &'s mut [T],
    /// The coordinates that the trained classes explain, for enrolment.
    pub explained: &'s mut [T],
    /// For each class under a ridge read-out, the similarity of its nearest reference.
    pub nearest: &'s mut [T],
}

/// The scratch to score a cone when `enrolled` examples take part.
pub(crate) const fn need<T: Real>(header: &Header, enrolled: usize) -> Need {
    let (capacity, dimensions) = (header.input_rank, header.dimensions());
    let mut passing = PreparedCone::<T>::loading_need(capacity).or(match header.readout {
        Readout::Folded => PreparedCone::<T>::folding_need(capacity, dimensions),
        _ => similarity::need::<T>(header, header.rank, header.compact),
    });
    if enrolled > 0 {
        passing = passing.or(similarity::need::<T>(header, capacity, true));
    }
    // Each enrolled example has a similarity, and may bring a class.
    let lists =
        Need::new(header.references, 0).and(Need::new(2 * header.classes + header.learning.explained, 0));
    PreparedCone::<T>::need(capacity, dimensions)
        .and(passing)
        .and(lists)
        .and(Need::new(enrolled.saturating_mul(3), 0))
}

impl Model<'_> {
    /// A cone of [`Header::lifted`] dimensions, taken into the space in which the model compares cones.
    pub fn prepare<'s, T: Real>(
        &self,
        cone: WeightedCone<T>,
        scratch: &mut Scratch<'s, T>,
    ) -> Result<PreparedCone<'s, T>> {
        let header = &self.header;
        let mut input = PreparedCone::new(header.input_rank, header.dimensions(), scratch)?;
        match header.projection {
            0 => input.load(cone, header, scratch.reborrow())?,
            _ => input.project(cone, self.projection, header, scratch.reborrow())?,
        }
        Ok(input)
    }

    /// Scores a cone. Under a kernel read-out, [`Scored::correct`] has yet to add what was enrolled.
    pub(crate) fn score<'s, T: Real>(
        &self,
        cone: WeightedCone<T>,
        enrolled: &Enrolled<&[u8]>,
        mut scratch: Scratch<'s, T>,
    ) -> Result<Scored<'s, T>> {
        let header = &self.header;
        let mut input = self.prepare(cone, &mut scratch)?;
        let compared = header.references + enrolled.examples();
        let similarities = scratch.reals(compared)?;
        let scores = scratch.reals(enrolled.classes())?;
        let (nearest, explained) = (scratch.reals(scores.len())?, scratch.reals(header.learning.explained)?);
        scores.fill(T::zero());
        nearest.fill(T::zero());
        if compared > 0 {
            self.compare(&input, enrolled, similarities, nearest, scratch.reborrow())?;
        }

        let classes = header.classes;
        match header.readout {
            Readout::Nearest => scores.copy_from_slice(nearest),
            Readout::Ridge => self.readout.products(Rows::single(similarities), scores, classes),
            // With no references, `nearest` is free to hold each row's share.
            Readout::Folded => {
                input.fold(scratch, |start, row| {
                    self.readout.unscaled_products(start, Rows::single(row), nearest, classes);
                    scores.iter_mut().zip(&nearest[..classes]).for_each(|(score, &share)| *score += share);
                })?;
                self.readout.scale(1, scores, classes);
            }
        }
        self.explained.products(Rows::single(scores), explained, classes);
        Ok(Scored { input, scores, similarities, explained, nearest })
    }

    /// Finds the similarity to each reference, and raises each class's `nearest` to its greatest.
    fn compare<T: Real>(
        &self,
        input: &PreparedCone<T>,
        enrolled: &Enrolled<&[u8]>,
        similarities: &mut [T],
        nearest: &mut [T],
        mut scratch: Scratch<T>,
    ) -> Result<()> {
        let header = &self.header;
        let references = self.references().chain(enrolled.references());
        let by_cones = header.comparison == Comparison::Cones;
        for (reference, similarity) in references.clone().zip(&mut *similarities) {
            *similarity = if by_cones && header.shortlist == 0 {
                reference.cone_similarity(input, header, scratch.reborrow())?
            } else {
                reference.span_similarity(input, self, scratch.reborrow())?
            };
        }
        if by_cones && header.shortlist > 0 {
            for _ in 0..header.shortlist {
                let index = best(similarities);
                similarities[index] = -T::one();
                let Some(reference) = references.clone().nth(index) else { break };
                let similarity = reference.cone_similarity(input, header, scratch.reborrow())?;
                nearest[reference.class] = nearest[reference.class].max(similarity);
            }
        } else {
            for (reference, &similarity) in references.zip(&*similarities) {
                nearest[reference.class] = nearest[reference.class].max(similarity);
            }
        }
        Ok(())
    }
}
