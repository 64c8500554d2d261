//! The similarity of the input's cone to one reference: by spans (eq. 2), soft spans, or cones (eq. 8).

use super::prepared::PreparedCone;
use crate::angles::{Grams, Search, angles_need};
use crate::format::examples::Examples;
use crate::format::parts::ViewPart;
use crate::format::weights::Table;
use crate::math::padding::whole_lines;
use crate::model::StoredView;
use crate::spec::{Comparison, Precision, View};
use crate::subspace::{squared_cosines, squared_cosines_need};
use crate::{Element, Need, Real, Result, Rows, Scratch};

/// A stored cone that the input is compared with.
#[derive(Clone, Copy)]
pub(super) struct Reference<'a> {
    pub class: usize,
    pub generators: Table<'a>,
    /// Its transposed mixing and its rank, where those were worth storing.
    mixing: Option<(Table<'a>, usize)>,
    /// The weights of its canonical angles, unless they all count equally.
    angle_weights: Option<&'a [[u8; 4]]>,
}

/// Returns a view's trained references, and then the cones of the enrolled examples.
#[inline(always)]
pub(super) fn references<'a>(
    view: StoredView<'a>,
    examples: &Examples<'a>,
) -> impl Iterator<Item = Reference<'a>> + Clone + use<'a> {
    let weighted = matches!(view.spec.comparison, Comparison::Spans { angles: Some(_) });
    let angle_weights = weighted.then(|| view.bytes(ViewPart::AngleWeights).as_chunks().0);
    let trained = view.references().enumerate().map(move |(index, (class, rank))| {
        let rows = index * view.spec.reference_rank..(index + 1) * view.spec.reference_rank;
        let has_mixing = view.model.precision == Precision::Float && !view.spec.is_timed();
        let mixing = has_mixing.then(|| (view.table(ViewPart::Mixings).slice(rows.clone()), rank));
        Reference { class, generators: view.table(ViewPart::Generators).slice(rows), mixing, angle_weights }
    });
    // Weighted angles make an indefinite kernel, on which a growing regression can diverge.
    let angle_weights = angle_weights.filter(|_| !view.model.readout.is_kernel());
    trained.chain(examples.iter().map(move |example| Reference {
        class: example.class,
        generators: example.cone(view.model, view.index),
        mixing: None,
        angle_weights,
    }))
}

/// Returns the scratch to compare with references of `rank` generators, which may need preparing first.
pub(super) const fn need<T: Real>(view: &View, rank: usize, unprepared: bool) -> Need {
    let input_rank = view.cone.rank();
    let blocks = Need::new(whole_lines(rank) * (2 * input_rank + rank), 0);
    let (comparing, prepares) = match view.comparison {
        Comparison::Spans { angles: Some(_) } => (blocks.and(squared_cosines_need(input_rank)), unprepared),
        Comparison::Cones { .. } => {
            (blocks.or(Need::new(input_rank * rank, 0).and(angles_need(input_rank, rank))), true)
        }
        _ => (blocks, unprepared),
    };
    if !prepares {
        return comparing;
    }
    PreparedCone::<T>::need(rank, view.dimensions()).and(comparing.or(PreparedCone::<T>::loading_need(rank)))
}

impl Reference<'_> {
    fn prepared<'s, T: Real>(
        &self,
        view: &View,
        scratch: &mut Scratch<'s, T>,
    ) -> Result<PreparedCone<'s, T>> {
        let mut cone = PreparedCone::new(self.generators.count(), view.dimensions(), scratch)?;
        cone.read(self.generators);
        Ok(cone)
    }

    /// Computes the similarity of the two spans, hard or soft.
    pub fn span_similarity<T: Real>(
        &self,
        input: &PreparedCone<T>,
        view: &View,
        mut scratch: Scratch<T>,
    ) -> Result<T> {
        let (rows, count) = (input.generators().count(), self.generators.count());
        // Where there are vectors to fill, zeros cost less than a ragged edge.
        let width = if cfg!(target_os = "none") { count } else { whole_lines(count) };
        let mut prepared =
            if self.mixing.is_none() { Some(self.prepared(view, &mut scratch)?) } else { None };
        if let Some(prepared) = &mut prepared {
            prepared.mix(view.comparison, scratch.reborrow())?;
        }
        let (cross, half_mixed) = (scratch.reals(rows * width)?, scratch.reals(rows * width)?);
        let mixing = scratch.reals(count * width)?;
        cross.fill(T::zero());
        mixing.fill(T::zero());

        let mut rank = 0;
        if let Some((stored, stored_rank)) = self.mixing {
            self.generators.products(input.generators(), cross, width);
            stored.read(mixing, width);
            rank = stored_rank;
        } else if let Some(prepared) = &prepared {
            T::products(input.generators(), prepared.generators(), cross, width);
            for (axis, weights) in prepared.mixing().iter().enumerate() {
                let column = mixing.iter_mut().skip(axis).step_by(width.max(1));
                column.zip(weights).for_each(|(to, &from)| *to = from);
            }
            rank = prepared.mixing().count();
        }
        let input_rank = input.mixing().count();
        if input_rank.min(rank) == 0 {
            return Ok(T::zero());
        }

        if let Comparison::SoftSpans(kernel) = view.comparison {
            kernel.bend_cosines(cross);
        }
        T::combine(input.mixing(), Rows::strided(cross, rows, width, width), half_mixed, width);
        let half_mixed = Rows::strided(half_mixed, input_rank, count, width);
        let mixed = cross.get_mut(..input_rank * width).unwrap_or_default();
        T::combine(half_mixed, Rows::strided(mixing, count, width, width), mixed, width);
        Ok(match (view.comparison, self.angle_weights) {
            (Comparison::SoftSpans(_), _) => T::dot(mixed, mixed),
            (Comparison::Spans { angles: Some(_) }, Some(weights)) => weighted_mean(
                squared_cosines(Rows::strided(mixed, input_rank, rank, width), scratch)?,
                weights,
            ),
            _ => T::dot(mixed, mixed) / T::from_usize(input_rank.min(rank)),
        })
    }

    /// Computes the similarity of the two cones.
    pub fn cone_similarity<T: Real>(
        &self,
        input: &PreparedCone<T>,
        view: &View,
        search: Search,
        mut scratch: Scratch<T>,
    ) -> Result<T> {
        let prepared = self.prepared(view, &mut scratch)?;
        let (rows, count) = (input.generators().count(), prepared.generators().count());
        if input.mixing().count() == 0 {
            return Ok(T::zero());
        }
        let cross = scratch.reals(rows * count)?;
        T::products(input.generators(), prepared.generators(), cross, count);
        Grams { a: input.gram(), b: prepared.gram(), cross: Rows::strided(cross, rows, count, count) }
            .similarity(search, scratch)
    }
}

/// Returns the mean of as many `values` as have a weight.
fn weighted_mean<T: Real>(values: &[T], weights: &[[u8; 4]]) -> T {
    let total = weights.iter().take(values.len()).fold(T::zero(), |total, weight| total + weight.value());
    if total > T::zero() { T::dot(values, weights) / total } else { T::zero() }
}
