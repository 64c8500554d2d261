//! The closest pair of two small cones, by branch and bound over their faces.
//!
//! The top canonical cosine of two faces' spans bounds every pair inside them. The closest pair attains
//! that bound in its own faces, so only faces whose bound beats the best pair so far need opening.

use super::face::Face;
use super::limit::top_direction;
use super::starts::Best;
use crate::Real;
use crate::kernels::Lanes;
use crate::math::slice::Slice;
use crate::nnls::active_set::{DEAD, FREE, MEMBER, Support};

/// The most generators, in both cones together, whose faces are searched. Each one more doubles the work.
pub const EXACT_GENERATORS: usize = 12;

impl<T: Real, L: Lanes<T>> Best<'_, T, L> {
    /// Tries every pair of faces that could hold a closer pair, if the cones are small enough.
    ///
    /// A pair of faces is a bit for each generator of fixed sign, those of cone A first.
    #[inline(never)]
    pub fn try_every_face(&mut self) {
        let [a, b] = &self.alternation.faces;
        // With no acute pair of generators there is no acute pair at all.
        if a.set.flags.len() + b.set.flags.len() > EXACT_GENERATORS || self.square == T::zero() {
            return;
        }
        let flags = a.set.flags.iter().chain(&*b.set.flags).rev();
        let signed = bits(flags.map(|flag| flag & (FREE | DEAD) == 0));
        let mut open = [0_u32; (1 << EXACT_GENERATORS) / 32];
        // Descending order visits faces before their own faces.
        for faces in (0..signed + 1).rev().filter(|faces| faces & !signed == 0) {
            let larger = (0..EXACT_GENERATORS).map(|bit| faces | signed & 1 << bit);
            let is_open = |faces: usize| open.at(faces / 32) >> (faces % 32) & 1 != 0;
            if self.is_perfect() || !larger.filter(|&larger| larger != faces).all(is_open) {
                continue;
            }
            if self.top_pair(faces) > self.square + self.error {
                open.update(faces / 32, |bits| *bits |= 1 << (faces % 32));
                self.try_top_pair();
            }
        }
        self.try_without_slight_weights(signed);
    }

    /// Starts again from the best pair's faces, less the generators whose weights may be only rounding.
    ///
    /// Beside a nearly parallel generator such a weight can pass for part of the support, whose signs the
    /// later angles depend on. A generator that the pair needs has a slope, and comes back.
    fn try_without_slight_weights(&mut self, signed: usize) {
        let counts = self.alternation.faces.each_ref().map(|face| face.set.flags.len());
        let weights = self.pair[0].head(counts[0]).iter().chain(self.pair[1].head(counts[1])).rev();
        let above = |least: T| signed & bits(weights.clone().map(|&weight| weight * weight > least));
        let (used, clear) = (above(T::zero()), above(T::epsilon().sqrt()));
        if clear != used {
            self.top_pair(clear);
            // The simpler pair wins a tie.
            self.error += self.error;
            self.try_top_pair();
        }
    }

    /// Leaves the top canonical pair of these faces in the weights, and returns its cos².
    fn top_pair(&mut self, faces: usize) -> T {
        let [a, b] = &mut self.alternation.faces;
        a.cross.lanes.vectorize(
            #[inline(always)]
            || {
                a.restrict(faces);
                b.restrict(faces >> a.set.flags.len());
                top_direction(a, b, &mut self.alternation.powers, self.alternation.floor);
                b.follow(a);
                a.set.step_toward(a.spare, T::one());
                b.set.step_toward(b.spare, T::one());
                b.square() / a.square()
            },
        )
    }

    /// Starts from the pair in the weights, or its opposite, if either lies in the cones.
    fn try_top_pair(&mut self) {
        let faces = &mut self.alternation.faces;
        let fits = |&sign: &T| faces.iter().all(|face| face.admits(sign));
        let Some(sign) = [T::one(), -T::one()].into_iter().find(fits) else { return };
        for face in faces {
            face.set.weights.iter_mut().for_each(|weight| *weight *= sign);
            face.spare.copy_from(face.set.weights);
        }
        self.try_from(0);
    }
}

impl<T: Real, L: Lanes<T>> Face<'_, T, L> {
    /// Makes the support the free generators and those with a bit in `chosen`, at no weight.
    #[inline(always)]
    fn restrict(&mut self, chosen: usize) {
        self.set.support.clear();
        self.set.weights.fill(T::zero());
        // Free generators go first, so that they are not the ones refused as dependent.
        for free in [true, false] {
            for (generator, flag) in self.set.flags.iter_mut().enumerate() {
                *flag &= if free { FREE | DEAD } else { !0 };
                let wanted = if free { *flag == FREE } else { chosen >> generator & 1 != 0 };
                if wanted && self.set.support.enter(generator, false) {
                    *flag |= MEMBER;
                }
            }
        }
    }

    /// Whether the weights times `sign` make a point of the cone.
    fn admits(&self, sign: T) -> bool {
        let mut weights = self.set.weights.iter().zip(&*self.set.flags);
        weights.all(|(&weight, flag)| flag & FREE != 0 || sign * weight >= T::zero())
    }
}

/// The number with these binary digits, the highest first.
fn bits(digits: impl Iterator<Item = bool>) -> usize {
    digits.fold(0, |bits, digit| bits << 1 | usize::from(digit))
}
