//! Whether a set lies far outside all that training saw: beyond the values' range, or far too still.
//!
//! A kernel on directions cannot tell, as a frame keeps its direction however large it grows.

use crate::format::parts::ViewPart;
use crate::kernels::{BLOCK, HAS_VECTORS, vectorize};
use crate::math::slice::Slice;
use crate::model::StoredView;
use crate::{Element, Real, WeightedCone};

/// The standardised size of one unit of a range table. An `i8` then reaches 16 deviations, and its two ends
/// stand for no bound.
pub const RANGE_STEP: f32 = 0.125;
/// The most that one value adds to the excess, in deviations, so that a glitch or one stray channel among
/// many cannot reject a set.
const CAP: f32 = 4.0;
/// The mean excess, in deviations, from which a set is out of range. Held-out sets stay under a fifth of it.
const MOST_EXCESS: f32 = 0.5;

/// Returns 1 − |m|², for the mean m of a cone's unit generators under their masses.
///
/// It is 0 for a set whose frames all point one way. `mean` needs a place for each dimension.
pub fn spread<T: Real>(cone: WeightedCone<T>, mean: &mut [T]) -> T {
    mean.fill(T::zero());
    for (generator, share) in shares(cone) {
        let square = T::dot(generator, generator);
        if square > T::zero() {
            crate::math::vector::add(mean, share / square.sqrt(), generator);
        }
    }
    T::one() - T::dot(mean, mean)
}

/// Whether a view's cone is within its range, if it has one. `spare` needs a place for each dimension.
pub(super) fn contains<T: Real>(view: StoredView, cone: WeightedCone<T>, spare: &mut [T]) -> bool {
    let (Some(range), Some(lift)) = (view.spec.range, view.spec.normalisation.lift) else { return true };
    let bounds = view.bytes(ViewPart::Range).as_chunks().0;
    let mut total = T::zero();
    for (generator, share) in shares(cone) {
        // Dividing by the last value undoes the scaling to unit length.
        let Some((&last, values)) = generator.split_last() else { continue };
        let scale = T::from_f32(lift / RANGE_STEP) / last;
        let (mut sums, (blocks, rest)) = ([T::zero(); BLOCK], values.as_chunks::<BLOCK>());
        vectorize(
            #[inline(always)]
            || {
                for (values, bounds) in blocks.iter().zip(bounds.as_chunks::<BLOCK>().0) {
                    for ((sum, &value), &bounds) in sums.iter_mut().zip(values).zip(bounds) {
                        add_excess(sum, value * scale, bounds);
                    }
                }
            },
        );
        for ((sum, &value), &bounds) in sums.iter_mut().zip(rest).zip(bounds.tail(BLOCK * blocks.len())) {
            add_excess(sum, value * scale, bounds);
        }
        let excess = sums.into_iter().fold(T::zero(), |total, sum| total + sum);
        total += share * excess;
    }
    total <= T::from_f32(MOST_EXCESS / RANGE_STEP) * T::from_usize(bounds.len())
        && (range.least_spread == 0.0 || spread(cone, spare) >= T::from_f32(range.least_spread))
}

/// Adds how far a value lies outside its bounds, in steps, up to the cap.
#[inline(always)]
fn add_excess<T: Real>(sum: &mut T, value: T, [least, most]: [u8; 2]) {
    let (least, most) = (least as i8, most as i8);
    // Most values lie well within their bounds, which whole numbers tell a device soonest. NaN casts to 0.
    let place = |bound: i8| u32::from(bound.abs_diff(i8::MIN));
    if !HAS_VECTORS && (place(least) + 1..place(most)).contains(&((value.to_f32() + 128.0) as u32)) {
        return;
    }
    let above = if most < i8::MAX { value - most.value() } else { T::zero() };
    let below = if least > i8::MIN { -value + least.value() } else { T::zero() };
    *sum += T::from_f32(CAP / RANGE_STEP).min(above.max(below).max(T::zero()));
}

/// Returns each generator with its share of the mass.
fn shares<T: Real>(cone: WeightedCone<'_, T>) -> impl Iterator<Item = (&[T], T)> {
    let mass = move |index: usize| cone.masses.get(index).copied().unwrap_or(T::one());
    let total = (0..cone.generators.count()).fold(T::zero(), |total, index| total + mass(index));
    cone.generators.iter().enumerate().map(move |(index, generator)| (generator, mass(index) / total))
}
