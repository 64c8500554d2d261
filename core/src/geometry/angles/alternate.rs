//! Alternating projections from one start to a locally closest pair (eq. 7, Algorithm 1).
//!
//! While the supports stay, a round is a linear map, whose limit is the top canonical pair of the two
//! faces. Squaring the map reaches that limit in a few steps, however slowly the rounds would.

use core::mem;

use super::deflate::Side;
use crate::kernels::Lanes;
use crate::math::slice::Slice;
use crate::math::vector::magnitude;
use crate::nnls::active_set::{ActiveSet, Support};
use crate::nnls::panels::{Padded, Panels, PanelsRef, padded};
use crate::nnls::tableau::{Resolution, Tableau, gather};
use crate::{Real, Result, Rows, Scratch};

/// A start takes one or two projections a generator. Only rounding could keep one going for this many.
const MOST_PROJECTIONS_EACH: usize = 100;

/// The most projections that may leave the supports alone before the map is squared.
const MOST_PATIENCE: usize = 24;

/// Near the top the cosine is flat, so a few steps may still move the pair though they gain nothing.
const MOST_IDLE: usize = 4;

/// cos² of a pair, and a bound on its rounding, which grows with the supports and as the weights cancel.
#[derive(Clone, Copy)]
pub(super) struct Closeness<T> {
    pub square: T,
    pub error: T,
}

/// One cone, and its point of the pair.
pub(super) struct Face<'a, T, L> {
    pub set: ActiveSet<'a, T, Tableau<'a, T, L>>,
    pub cross: PanelsRef<'a, T, L>,
    /// Room for one vector. A start is given here.
    pub spare: &'a mut [T],
    /// 0 for cone A, and 1 for B.
    index: u32,
}

pub(super) struct Alternation<'a, T, L> {
    pub faces: [Face<'a, T, L>; 2],
    powers: [&'a mut [T]; 2],
    floor: T,
    /// Fingerprints of the supports where the latest starts ended.
    solved: [u32; 8],
}

impl<'a, T: Real, L: Lanes<T>> Face<'a, T, L> {
    /// Also returns the side's `pair`, for the answer.
    pub fn new(
        side: &'a mut Side<T, L>,
        index: u32,
        resolution: Resolution<T>,
        scratch: &mut Scratch<'a, T>,
    ) -> Result<(Self, &'a mut [T])> {
        let Side { own, cross, flags, pair } = side;
        own.lanes.vectorize(
            #[inline(always)]
            || {
                let tableau = Tableau::new(own.view(), flags.len(), resolution, scratch)?;
                let (weights, spare) = (scratch.reals(pair.len())?, scratch.reals(pair.len())?);
                weights.fill(T::zero());
                Ok((
                    Self { set: ActiveSet::new(tableau, weights, flags), cross: cross.view(), spare, index },
                    &mut **pair,
                ))
            },
        )
    }

    #[inline(always)]
    fn members(&self) -> &[u32] {
        self.set.support.members()
    }

    /// A number that is the same for the same support of the same cone, and almost never for another.
    #[inline(always)]
    fn fingerprint(&self) -> u32 {
        self.members().iter().fold(0, |sum: u32, member| {
            let key = (2 * member + self.index + 1).wrapping_mul(0x9E37_79B1);
            sum.wrapping_add((key ^ (key >> 15)).wrapping_mul(0x85EB_CA6B).rotate_left(13))
        })
    }

    /// The product of the weights with a padded vector.
    #[inline(always)]
    fn weigh(&self, vector: &[T]) -> T {
        self.cross.lanes.dot(self.set.weights, vector)
    }

    /// The squared length of the point.
    #[inline(always)]
    fn square(&mut self) -> T {
        self.set.support.gram.sum_rows(self.set.weights.head(self.set.flags.len()), self.spare);
        self.weigh(self.spare)
    }

    /// Projects the point of the other cone that has these weights, after scaling them to a sum of
    /// magnitudes of 1. Returns whether the support changed.
    #[inline(always)]
    fn project(&mut self, weights: &mut [T]) -> bool {
        let count = self.cross.height();
        let sum = magnitude(weights.head(count));
        let scale = if sum > T::zero() { T::one() / sum } else { sum };
        self.cross.sum_rows(weights.head(count), self.set.support.target);
        self.cross.lanes.scale(self.set.support.target, scale);
        self.cross.lanes.scale(weights, scale);
        self.set.support.aim(T::one());
        self.set.solve().changes > 0
    }

    /// Makes `spare` the least-squares weights, on this face, of the `other` face's `spare`.
    #[inline(always)]
    fn follow(&mut self, other: &Face<T, L>) {
        self.cross.sum_chosen(other.members(), other.spare, self.spare);
        self.set.support.apply(self.spare);
    }
}

impl<'a, T: Real, L: Lanes<T>> Alternation<'a, T, L> {
    pub fn new(faces: [Face<'a, T, L>; 2], floor: T, scratch: &mut Scratch<'a, T>) -> Result<Self> {
        let most = faces[0].set.flags.len().max(faces[1].set.flags.len());
        let size = most * padded(most, L::WIDTH);
        Ok(Self { faces, powers: [scratch.reals(size)?, scratch.reals(size)?], floor, solved: [0; 8] })
    }

    /// Alternates from the weights in the `spare` of face `from`. Leaves a pair in the faces, unless
    /// there is no acute one or an earlier start found it.
    pub fn run(&mut self, from: usize) -> Option<Closeness<T>> {
        self.faces[0].cross.lanes.vectorize(
            #[inline(always)]
            || self.alternate(from),
        )
    }

    /// Writes the weights of the present pair at length 1.
    pub fn write_units(&mut self, pair: &mut [&mut [T]; 2]) {
        let lanes = self.faces[0].cross.lanes;
        lanes.vectorize(
            #[inline(always)]
            || {
                for (unit, face) in pair.iter_mut().zip(&mut self.faces) {
                    lanes.set_scaled(unit, T::one() / face.square().sqrt(), face.set.weights);
                }
            },
        );
    }

    #[inline(always)]
    fn alternate(&mut self, from: usize) -> Option<Closeness<T>> {
        let [a, b] = &mut self.faces;
        let (mut source, mut target) = if from == 0 { (a, b) } else { (b, a) };
        let (mut quiet, mut at_limit, mut reached, mut idle) = (0, false, T::zero(), 0);
        let most = MOST_PROJECTIONS_EACH * (source.set.flags.len() + target.set.flags.len());
        for step in 0..=most {
            let weights = if step == 0 { &mut *source.spare } else { &mut *source.set.weights };
            let changed = target.project(weights) || step == 0;
            (quiet, at_limit) = if changed { (0, false) } else { (quiet + 1, at_limit) };
            if target.members().is_empty() {
                return None;
            }
            // Squaring costs more on a large face, where plain rounds may yet change the support.
            let patience =
                if at_limit { 2 } else { MOST_PATIENCE.min(2 + source.members().len().pow(2) / 32) };
            if quiet < patience && step < most {
                mem::swap(&mut source, &mut target);
                continue;
            }

            let supports = source.fingerprint().wrapping_add(target.fingerprint());
            if self.solved.contains(&supports) {
                return None;
            }
            let product = target.weigh(target.set.support.target);
            let lengths = [source.square(), target.square()];
            let square = (product / lengths[0]) * (product / lengths[1]);
            let rays = source.members().len() == 1 || target.members().len() == 1;
            idle += usize::from(square <= reached);
            if at_limit || rays || idle > MOST_IDLE || step == most {
                self.solved.iter_mut().fold(supports, |newer, older| mem::replace(older, newer));
                let size = magnitude(target.set.weights.head(target.set.flags.len()));
                let terms = T::from_usize(2 * (source.members().len() + target.members().len()));
                let error = T::epsilon() * (terms + T::one() / lengths[0] + size * size / lengths[1]);
                let sound = square > T::zero() && error > T::zero() && (square + error).is_finite();
                return sound.then_some(Closeness { square: square.min(T::one()), error });
            }
            top_direction(source, target, &mut self.powers, self.floor);
            (quiet, at_limit, reached) = (0, approach(source, target), reached.max(square));
        }
        None
    }
}

/// Writes into the `spare` of `source` its half of the two faces' top canonical pair, at any scale.
#[inline(always)]
fn top_direction<T: Real, L: Lanes<T>>(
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
    members.iter().zip(&*image).for_each(|(&member, &weight)| source.spare.put(member as usize, weight));
}

/// Moves the source's weights toward its `spare` until a weight of either face reaches zero. Returns
/// whether they got there.
#[inline(always)]
fn approach<T: Real, L: Lanes<T>>(source: &mut Face<T, L>, target: &mut Face<T, L>) -> bool {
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
    let step = source.set.reach(source.spare).0.min(target.set.reach(target.spare).0);
    for &member in source.set.support.members() {
        let goal = source.spare.at(member as usize);
        source.set.weights.update(member as usize, |weight| *weight += step * (goal - *weight));
    }
    step == T::one()
}
