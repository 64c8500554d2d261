//! The limit of alternation on two fixed faces: the top canonical pair of their spans.
//!
//! While the supports stay, a round is a linear map. Squaring the map reaches its limit in a few steps,
//! however slowly the rounds would.

use super::face::Face;
use crate::kernels::Lanes;
use crate::math::slice::Slice;
use crate::math::vector::{largest, magnitude};
use crate::nnls::active_set::Support;
use crate::nnls::panels::{Padded, Panels, padded};
use crate::nnls::tableau::gather;
use crate::{Real, Rows};

/// An image that is a smaller share of its start has magnified rounding by more than four bits.
const LEAST_IMAGE: f32 = 1.0 / 16.0;

/// Writes into the `spare` of `source` its half of the two faces' top canonical pair, at any scale.
#[inline(always)]
pub(super) fn top_direction<T: Real, L: Lanes<T>>(
    source: &mut Face<T, L>,
    target: &mut Face<T, L>,
    [power, next]: &mut [&mut [T]; 2],
    floor: T,
) {
    let size = source.members().len();
    let length = padded(size, L::WIDTH);
    let (power, next) = (power.head_mut(size * length), next.head_mut(size * length));
    power.fill(T::zero());
    for row in 0..size {
        target.cross.copy_row(source.members().at(row) as usize, target.spare);
        target.set.support.apply(target.spare);
        source.follow(target);
        gather(source.spare, source.set.support.members(), power.tail_mut(row * length));
    }

    // The eigenvalues are powers of cos², so the trace of the square nears the square of the trace as
    // the largest takes over. Those closer than `floor` are a tie, and any mixture will do.
    let trace_of =
        |matrix: &[T]| (0..size).fold(T::zero(), |sum, index| sum + matrix.at(index * (length + 1)));
    let (mut trace, mut resolved) = (trace_of(power), T::one());
    while resolved > floor && trace > T::zero() {
        let (rows, scale) = (Rows::strided(power, size, length, length), T::one() / (trace * trace));
        if size > L::WIDTH {
            T::combine(rows, rows, next, length);
        } else {
            // Rows of one vector are a panel, and too little work to pay for a call.
            let panel = Panels::over(source.cross.lanes, &*power, size);
            for (row, out) in power.rows(L::WIDTH).zip(next.rows_mut(L::WIDTH)) {
                panel.sum_rows(row, out);
            }
        }
        (trace, resolved) = (trace_of(next) * scale, resolved * T::from_f32(0.5));
        source.cross.lanes.set_scaled(power, scale, next);
        if (T::one() - trace) * (T::one() - trace) < T::epsilon() {
            break;
        }
    }
    let (members, image) = (source.set.support.members(), next.head_mut(length));
    image.fill(T::zero());
    for (&member, row) in members.iter().zip(power.rows(length)) {
        source.cross.lanes.add(image, source.set.weights.at(member as usize), row);
    }
    // A start at a saddle has no part along the top pair, but the row with the largest diagonal does.
    if magnitude(image) <= T::from_f32(LEAST_IMAGE) * magnitude(source.set.weights) {
        let diagonal = (0..size).map(|index| power.at(index * (length + 1)));
        image.copy_from(power.tail(largest(diagonal, T::zero()).map_or(0, |(row, _)| row * length)));
    }
    members.iter().zip(&*image).for_each(|(&member, &weight)| source.spare.put(member as usize, weight));
}

/// Moves the source's weights toward its `spare` until a weight of either face reaches zero. Returns
/// whether they got there.
///
/// If `shrink` is set, the generator that stopped them leaves its face.
#[inline(always)]
pub(super) fn approach<T: Real, L: Lanes<T>>(
    source: &mut Face<T, L>,
    target: &mut Face<T, L>,
    shrink: bool,
) -> bool {
    let (mut along, mut sum) = (T::zero(), T::zero());
    for &member in source.members() {
        along += source.spare.at(member as usize) * source.set.support.target.at(member as usize);
        sum += source.spare.at(member as usize).abs();
    }
    let scale = if along < T::zero() { -T::one() } else { T::one() } / sum;
    if !(scale.is_finite() && sum.is_finite()) {
        return false;
    }
    source.cross.lanes.scale(source.spare, scale);
    target.follow(source);
    let (own, other) = (source.set.reach(source.spare), target.set.reach(target.spare));
    let step = own.0.min(other.0);
    source.set.step_toward(source.spare, step);
    if shrink && step < T::one() {
        target.set.step_toward(target.spare, step);
        match (own, other) {
            ((reach, Some(place)), _) if reach == step => source.set.remove(place),
            (_, (_, Some(place))) => target.set.remove(place),
            _ => {}
        }
        source.cross.sum_chosen(target.members(), target.set.weights, source.set.support.target);
    }
    step == T::one()
}
