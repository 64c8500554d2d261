//! The closest pair of two cones (eq. 7), as the best that alternation reaches from several starts.

use core::hint::select_unpredictable;

use super::MANY_GENERATORS;
use super::alternate::{Alternation, Closeness};
use super::deflate::Cones;
use super::face::Face;
use crate::kernels::Lanes;
use crate::math::slice::Slice;
use crate::math::vector::largest;
use crate::nnls::active_set::{DEAD, FREE};
use crate::{Real, Result, Scratch};

impl<T: Real, L: Lanes<T>> Cones<'_, T, L> {
    /// Leaves the weights of unit vectors p and q in each side's `pair`, and returns (p · q)². That is 0
    /// if the cones make no acute angle.
    pub fn closest_pair<'a>(&'a mut self, starts: usize, mut scratch: Scratch<'a, T>) -> Result<T> {
        let promise = scratch.reals(self.sides[1].pair.len())?;
        self.rank_starts(promise);
        let [a, b] = &mut self.sides;
        let count = b.flags.len();
        let (a, p) = Face::new(a, 0, self.resolution, &mut scratch)?;
        let (b, q) = Face::new(b, 1, self.resolution, &mut scratch)?;
        let alternation = Alternation::new([a, b], self.resolution.floor, &mut scratch)?;
        let mut best = Best { alternation, pair: [p, q], square: T::zero(), error: T::zero() };

        if starts > count {
            best.try_every_generator();
            best.try_opposite();
            best.try_every_face();
            return Ok(best.square);
        }
        for start in 0..starts.max(1) {
            // No pair is closer than a shared ray.
            if best.square > T::one() - best.alternation.floor {
                break;
            }
            if start == 1 && best.try_opposite() {
                continue;
            }
            let Some((generator, _)) =
                largest(promise.head(count).iter().map(|promise| promise.abs()), T::zero())
            else {
                break;
            };
            best.try_generator(1, generator, promise.at(generator) < T::zero());
            promise.put(generator, T::zero());
        }
        Ok(best.square)
    }

    /// For each generator of B, its best cos² to one of A: negative if its opposite has that, and zero if
    /// it makes no acute angle.
    fn rank_starts(&mut self, promise: &mut [T]) {
        let [a, b] = &mut self.sides;
        let (lanes, opposite) = (b.own.lanes, &mut *b.pair);
        lanes.vectorize(
            #[inline(always)]
            || {
                for (panel, (up, down)) in
                    L::vectors_mut(promise).iter_mut().zip(L::vectors_mut(opposite)).enumerate()
                {
                    let mut best = [lanes.zero(); 2];
                    for (row, (&flag, &products)) in a.flags.iter().zip(b.cross.panel(panel)).enumerate() {
                        let scale =
                            select_unpredictable(flag & DEAD == 0, T::one() / a.own.at(row, row), T::zero());
                        let flip = select_unpredictable(flag & FREE == 0, T::zero(), -T::one());
                        let mut products = [products];
                        let (up, down) = L::numbers(&mut best).cut_mut(L::WIDTH);
                        for ((up, down), &mut product) in
                            up.iter_mut().zip(down).zip(L::numbers(&mut products))
                        {
                            let square = product * product.abs() * scale;
                            *up = up.max(square).max(square * flip);
                            *down = down.min(square);
                        }
                    }
                    [*up, *down] = best;
                }
            },
        );
        for (index, ((promise, &opposite), &flag)) in
            promise.iter_mut().zip(&*opposite).zip(&*b.flags).enumerate()
        {
            let best = select_unpredictable((flag & FREE != 0) & (-opposite > *promise), opposite, *promise);
            *promise = select_unpredictable(flag & DEAD == 0, best / b.own.at(index, index), T::zero());
        }
    }
}

/// The closest pair so far.
pub(super) struct Best<'a, T, L> {
    pub alternation: Alternation<'a, T, L>,
    pub pair: [&'a mut [T]; 2],
    pub square: T,
    pub error: T,
}

impl<T: Real, L: Lanes<T>> Best<'_, T, L> {
    /// Starts from every generator, or from evenly spaced ones in a cone that has many.
    fn try_every_generator(&mut self) {
        for side in [1, 0] {
            let count = self.alternation.faces[side % 2].set.flags.len();
            for generator in (0..count).step_by(count.div_ceil(MANY_GENERATORS).max(1)) {
                let flag = self.alternation.faces[side % 2].set.flags.at(generator);
                for negative in [false, true] {
                    if flag & DEAD == 0 && (flag & FREE != 0 || !negative) && !self.is_perfect() {
                        self.try_generator(side, generator, negative);
                    }
                }
            }
        }
    }

    pub fn is_perfect(&self) -> bool {
        self.square - self.error > T::one() - T::from_f32(10.0) * T::epsilon()
    }

    fn try_generator(&mut self, side: usize, generator: usize, negative: bool) {
        let start = &mut *self.alternation.faces[side % 2].spare;
        start.fill(T::zero());
        start.put(generator, if negative { -T::one() } else { T::one() });
        self.try_from(side);
    }

    /// Starts from the free part of −q, if there is one: a rival often lies on that side.
    fn try_opposite(&mut self) -> bool {
        let (face, mut any) = (&mut self.alternation.faces[1], false);
        face.spare.fill(T::zero());
        for ((start, &weight), &flag) in face.spare.iter_mut().zip(&*self.pair[1]).zip(&*face.set.flags) {
            if self.square > T::zero() && flag & FREE != 0 && weight != T::zero() {
                (*start, any) = (-weight, true);
            }
        }
        if any {
            self.try_from(1);
        }
        any
    }

    pub fn try_from(&mut self, side: usize) {
        // Between pairs that rounding cannot tell apart, the simpler wins.
        if let Some(Closeness { square, error }) = self.alternation.run(side)
            && (self.square == T::zero() || square - error > self.square - self.error)
        {
            (self.square, self.error) = (square, error);
            self.alternation.write_units(&mut self.pair);
        }
    }
}
