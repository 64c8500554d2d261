//! Alternating projections from one start to a locally closest pair (eq. 7, Algorithm 1).

use core::mem;

use super::MANY_GENERATORS;
use super::face::Face;
use super::limit::{approach, top_direction};
use crate::kernels::Lanes;
use crate::math::slice::Slice;
use crate::math::vector::magnitude;
use crate::nnls::panels::{Padded, padded};
use crate::{Real, Result, Scratch};

/// A start takes one or two projections a generator. Only rounding could keep one going for this many.
const MOST_PROJECTIONS_EACH: usize = 100;

/// The most projections that may leave the supports alone before the map is squared.
const MOST_PATIENCE: usize = 24;

/// Near the top the cosine is flat, so a few steps may still move the pair though they gain nothing.
const MOST_IDLE: usize = 4;

/// Few starts are stopped short of the limit this often, unless they zigzag along the edge of a face.
const MOST_BLOCKED: usize = 8;

/// A rough limit tells apart squared cosines that differ by this share: 12 squarings, of 38 in `f64`.
const ROUGH: f32 = 1.0 / 4096.0;

/// cos² of a pair, and a bound on its rounding, which grows with the supports and as the weights cancel.
#[derive(Clone, Copy)]
pub(super) struct Closeness<T> {
    pub square: T,
    pub error: T,
}

pub(super) struct Alternation<'a, T, L> {
    pub faces: [Face<'a, T, L>; 2],
    pub powers: [&'a mut [T]; 2],
    pub floor: T,
    /// Fingerprints of the supports where the latest starts ended.
    solved: [u32; 8],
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
        let (mut blocked, mut arrived) = (0, false);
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
            let large = source.members().len() > MANY_GENERATORS;
            let shared = large && square > T::one() - self.floor;
            if at_limit || rays || shared || idle > MOST_IDLE || step == most {
                self.solved.iter_mut().fold(supports, |newer, older| mem::replace(older, newer));
                let size = magnitude(target.set.weights.head(target.set.flags.len()));
                let terms = T::from_usize(2 * (source.members().len() + target.members().len()));
                let error = T::epsilon() * (terms + T::one() / lengths[0] + size * size / lengths[1]);
                let sound = square > T::zero() && error > T::zero() && (square + error).is_finite();
                return sound.then_some(Closeness { square: square.min(T::one()), error });
            }
            (quiet, reached) = (0, reached.max(square));
            // A projection brings back the generator that blocked the way. So to end a zigzag, the faces
            // shrink until their limit lies inside them, as in the inner loop of Lawson and Hanson.
            let shrink = blocked >= MOST_BLOCKED + source.members().len() / 4;
            // Most limits are blocked, so a large face gets a rough one until that has been reached.
            let rough = large && !arrived;
            let floor = if rough { T::from_f32(ROUGH) } else { self.floor };
            loop {
                let members = source.members().len() + target.members().len();
                top_direction(source, target, &mut self.powers, floor);
                arrived = approach(source, target, shrink);
                if source.members().len() + target.members().len() == members {
                    break;
                }
            }
            at_limit = arrived && !rough;
            blocked += usize::from(!arrived);
        }
        None
    }
}
