//! How much of a set lies within the span of its class, before any projection.
//!
//! A projection keeps what tells the trained classes apart. An unknown class shows most in what it drops.

use super::prepared::PreparedCone;
use crate::format::parts::ViewPart;
use crate::model::StoredView;
use crate::spec::{ClassSpans, Comparison, View};
use crate::{Need, Real, Result, Rows, Scratch, WeightedCone};

/// Returns the scratch of [`share`].
#[inline(always)]
pub(super) const fn need<T: Real>(view: &View) -> Need {
    let (Some(ClassSpans { axes, .. }), rank) = (view.class_spans, view.cone.rank()) else {
        return Need::new(0, 0);
    };
    let passing = PreparedCone::<T>::loading_need(rank).or(Need::new(2 * rank * axes, 0));
    PreparedCone::<T>::need(rank, view.cone_dimensions()).and(passing)
}

/// Returns the share of a cone's span that lies along the `axes` axes of a trained class, from 0 to 1.
pub(super) fn share<T: Real>(
    view: StoredView,
    axes: usize,
    class: usize,
    cone: WeightedCone<T>,
    mut scratch: Scratch<T>,
) -> Result<T> {
    let mut input = PreparedCone::new(view.spec.cone.rank(), view.spec.cone_dimensions(), &mut scratch)?;
    input.load(cone, Comparison::Spans { angles: None }, scratch.reborrow())?;
    let (generators, mixing) = (input.generators(), input.mixing());
    let (cross, mixed) = (scratch.reals(generators.count() * axes)?, scratch.reals(mixing.count() * axes)?);
    view.table(ViewPart::ClassSpans)
        .slice(class * axes..(class + 1) * axes)
        .products(generators, cross, axes);
    T::combine(mixing, Rows::strided(cross, generators.count(), axes, axes), mixed, axes);
    Ok(T::dot(mixed, mixed) / T::from_usize(mixing.count().max(1)))
}
