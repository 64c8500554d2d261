//! The similarity of the input's cone to one reference: by spans (eq. 2), soft spans, or cones (eq. 8).

use super::PreparedCone;
use crate::angles::{Grams, Search, angles_need};
use crate::math::padding::whole_lines;
use crate::model::table::Table;
use crate::model::{Comparison, Header, Readout};
use crate::subspace::{squared_cosines, squared_cosines_need};
use crate::{Element, Model, Need, Real, Result, Rows, Scratch};

/// A stored cone that the input is compared with.
#[derive(Clone, Copy)]
pub(crate) struct Reference<'a> {
    pub class: usize,
    pub generators: Table<'a>,
    /// Its transposed mixing and its rank, where those were worth storing.
    pub mixing: Option<(Table<'a>, usize)>,
    pub enrolled: bool,
}

impl<'a> Model<'a> {
    pub(crate) fn references(&self) -> impl Iterator<Item = Reference<'a>> + Clone {
        (0..self.header.references).map(|index| {
            let (class, rank) = self.reference(index);
            let rows = index * self.header.rank..(index + 1) * self.header.rank;
            let mixing = (!self.header.compact).then(|| (self.mixings.slice(rows.clone()), rank));
            Reference { class, generators: self.generators.slice(rows), mixing, enrolled: false }
        })
    }
}

/// The scratch to compare with references of `rank` generators, which may need preparing first.
pub(crate) const fn need<T: Real>(header: &Header, rank: usize, unprepared: bool) -> Need {
    let input_rank = header.input_rank;
    let blocks = Need::new(whole_lines(rank) * (2 * input_rank + rank), 0);
    let spans = if header.angles == 0 { blocks } else { blocks.and(squared_cosines_need(input_rank)) };
    let cones = matches!(header.comparison, Comparison::Cones);
    let comparing = if cones {
        spans.or(Need::new(input_rank * rank, 0).and(angles_need(input_rank, rank)))
    } else {
        spans
    };
    if !(unprepared || cones) {
        return comparing;
    }
    PreparedCone::<T>::need(rank, header.dimensions())
        .and(comparing.or(PreparedCone::<T>::loading_need(rank)))
}

impl Reference<'_> {
    fn prepared<'s, T: Real>(
        &self,
        header: &Header,
        scratch: &mut Scratch<'s, T>,
    ) -> Result<PreparedCone<'s, T>> {
        let mut cone = PreparedCone::new(self.generators.count(), header.dimensions(), scratch)?;
        cone.read(self.generators);
        Ok(cone)
    }

    /// The similarity of the two spans, hard or soft.
    pub fn span_similarity<T: Real>(
        &self,
        input: &PreparedCone<T>,
        model: &Model,
        mut scratch: Scratch<T>,
    ) -> Result<T> {
        let header = &model.header;
        let (rows, count) = (input.generators().count(), self.generators.count());
        // Where there are vectors to fill, zeros cost less than a ragged edge.
        let width = if cfg!(target_os = "none") { count } else { whole_lines(count) };
        let mut prepared =
            if self.mixing.is_none() { Some(self.prepared(header, &mut scratch)?) } else { None };
        if let Some(prepared) = &mut prepared {
            prepared.mix(header, scratch.reborrow())?;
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
                mixing[axis..].iter_mut().step_by(width).zip(weights).for_each(|(to, &from)| *to = from);
            }
            rank = prepared.mixing().count();
        }
        let input_rank = input.mixing().count();
        if input_rank.min(rank) == 0 {
            return Ok(T::zero());
        }

        header.soft_span.bend_cosines(cross);
        T::combine(input.mixing(), Rows::strided(cross, rows, width, width), half_mixed, width);
        let half_mixed = Rows::strided(half_mixed, input_rank, count, width);
        let mixed = &mut cross[..input_rank * width];
        T::combine(half_mixed, Rows::strided(mixing, count, width, width), mixed, width);
        // Weighted angles make an indefinite kernel, on which a growing regression can diverge.
        let weighs_angles = header.angles > 0 && !(self.enrolled && header.readout == Readout::Ridge);
        Ok(match header.comparison {
            Comparison::SoftSpans => T::dot(mixed, mixed),
            Comparison::Spans if weighs_angles => {
                let squares = squared_cosines(Rows::strided(mixed, input_rank, rank, width), scratch)?;
                weighted_mean(squares, model.angle_weights.floats().row(0))
            }
            _ => T::dot(mixed, mixed) / T::from_usize(input_rank.min(rank)),
        })
    }

    /// The similarity of the two cones.
    pub fn cone_similarity<T: Real>(
        &self,
        input: &PreparedCone<T>,
        header: &Header,
        mut scratch: Scratch<T>,
    ) -> Result<T> {
        let prepared = self.prepared(header, &mut scratch)?;
        let (rows, count) = (input.generators().count(), prepared.generators().count());
        if input.mixing().count() == 0 {
            return Ok(T::zero());
        }
        let cross = scratch.reals(rows * count)?;
        T::products(input.generators(), prepared.generators(), cross, count);
        let search = Search {
            starts: header.starts,
            angles: if header.angles == 0 { usize::MAX } else { header.angles },
        };
        Grams { a: input.gram(), b: prepared.gram(), cross: Rows::strided(cross, rows, count, count) }
            .similarity(search, scratch)
    }
}

/// The mean of as many `values` as have a weight.
fn weighted_mean<T: Real>(values: &[T], weights: &[[u8; 4]]) -> T {
    let total = weights.iter().take(values.len()).fold(T::zero(), |total, weight| total + weight.value());
    if total > T::zero() { T::dot(values, weights) / total } else { T::zero() }
}
