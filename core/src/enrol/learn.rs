//! A set as a new example: its cones, and its row of the correction to a kernel read-out.

use super::store::{Enrolled, Room};
use crate::format::examples::{OUT_OF_RANGE, OWN_NORMAL, cone_shape};
use crate::format::weights::encode_row;
use crate::score::novelty;
use crate::score::scorer::{Scored, Scorer};
use crate::score::timed::TimedCone;
use crate::spec::Readout;
use crate::{Error, Model, Real, Result, Scratch, WeightedCone};

/// Appends a set, given its cone in each view, as an example of `label`. With no label it joins the
/// examples' own normal. After an error nothing has changed.
pub(crate) fn enrol<T: Real, B: AsRef<[u8]> + AsMut<[u8]>>(
    model: &Model,
    cones: &[WeightedCone<T>],
    label: Option<&str>,
    enrolled: &mut Enrolled<B>,
    mut scratch: Scratch<T>,
) -> Result<()> {
    let (spec, examples) = (model.header(), &enrolled.for_model(model)?);
    let one_class = matches!(spec.readout, Readout::Novelty { .. });
    let own_normal = one_class && (label.is_none() || novelty::has_own_normal(examples));
    let label = label.or(model.label(0).filter(|_| one_class)).ok_or(Error::SeveralClasses)?;
    let class = model.labels().take(spec.classes).chain(examples.labels()).position(|known| known == label);
    let class = class.unwrap_or(examples.classes());
    if one_class && class > 0 {
        return Err(Error::OneClass);
    }
    let scored = Scorer { model, examples }.score(cones, own_normal, &mut scratch)?;
    if !scored.has_direction {
        return Err(Error::Empty);
    }
    let flags = if scored.in_range { 0 } else { OUT_OF_RANGE } | if own_normal { OWN_NORMAL } else { 0 };
    enrolled.append(class, label, flags, |Room { cones: mut room, floats }| {
        for (view, &cone) in model.views().zip(cones) {
            let (shape, mut scratch) = (cone_shape(spec, view.spec), scratch.reborrow());
            let room = room.split_off_mut(..shape.bytes()).unwrap_or_default();
            if model.is_timed(view.spec) {
                TimedCone::new(view, cone.generators, &mut scratch)?.store(room);
                continue;
            }
            let input = Scorer::new(model).prepare(view.index, cone, &mut scratch)?;
            let rows = room.chunks_mut(shape.row_bytes().max(1));
            for ((row, generator), &mass) in rows.zip(input.generators().iter()).zip(input.masses()) {
                encode_row(generator, mass, spec.precision, row);
            }
        }
        write_correction(&scored, model, class, floats);
        Ok(())
    })
}

/// Writes the floats that make a set an example of `class`: u, its row of L, and its row of residuals.
fn write_correction<T: Real>(scored: &Scored<T>, model: &Model, class: usize, floats: &mut [[u8; 4]]) {
    let spec = model.header();
    let row = scored.similarities.get(spec.readout.references()..).unwrap_or_default();
    // Rounded weights, or a kernel that is not positive definite, can make the part that is new negative.
    // A pivot that grows with it keeps the next rows from growing without bound.
    let new = T::one() - T::dot(scored.explained, scored.explained) - T::dot(row, row);
    let pivot = (new.abs() + T::from_f32(spec.learning.ridge)).sqrt();
    let residuals = (0..floats.len()).map(|other| {
        let target = if other == class { T::one() } else { T::zero() };
        (target - scored.scores.get(other).copied().unwrap_or(T::zero())) / pivot
    });
    let values = scored.explained.iter().chain(row).copied().chain([pivot]).chain(residuals);
    floats.iter_mut().zip(values).for_each(|(to, value)| *to = value.to_f32().to_le_bytes());
}
