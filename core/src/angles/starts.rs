//! The closest pair of two cones (eq. 7), as the best that alternation reaches from several starts.

use super::alternate::{Alternation, Face};
use super::deflate::Cones;
use crate::nnls::active_set::{DEAD, FREE};
use crate::{Real, Result, Scratch};

impl<T: Real, const W: usize> Cones<'_, T, W> {
    /// Leaves the weights of unit vectors p and q in each side's `pair`, and returns (p · q)². That is 0
    /// if the cones make no acute angle.
    pub fn closest_pair<'a>(&'a mut self, starts: usize, mut scratch: Scratch<'a, T>) -> Result<T> {
        let promise = scratch.reals(self.sides[1].pair.len())?;
        self.rank_starts(promise);
        let [a, b] = &mut self.sides;
        let thorough = starts > b.flags.len();
        let (a, p) = Face::new(a, 0, self.resolution, &mut scratch)?;
        let (b, q) = Face::new(b, 1, self.resolution, &mut scratch)?;
        let alternation = Alternation::new([a, b], self.resolution.floor, &mut scratch)?;
        let mut best = Best { alternation, pair: [p, q], square: T::zero() };

        if thorough {
            best.try_every_generator();
            best.try_opposite();
            return Ok(best.square);
        }
        for start in 0..starts.max(1) {
            if start == 1 && best.try_opposite() {
                continue;
            }
            let most =
                |most: usize, at: usize| if promise[at].abs() > promise[most].abs() { at } else { most };
            let generator = (1..best.alternation.faces[1].set.flags.len()).fold(0, most);
            match core::mem::replace(&mut promise[generator], T::zero()) {
                promise if promise == T::zero() => break,
                promise => best.try_generator(1, generator, promise < T::zero()),
            }
        }
        Ok(best.square)
    }

    /// For each generator of B, its best cos² to one of A: negative if its opposite has that, and zero if
    /// it makes no acute angle.
    fn rank_starts(&self, promise: &mut [T]) {
        let [a, b] = &self.sides;
        promise.fill(T::zero());
        for (row, &flag) in a.flags.iter().enumerate().filter(|(_, flag)| **flag & DEAD == 0) {
            let scale = T::one() / a.own.at(row, row);
            for (column, (promise, &other)) in promise.iter_mut().zip(&*b.flags).enumerate() {
                let product = b.cross.at(row, column);
                let square = match (flag & FREE != 0, other & FREE != 0) {
                    (true, _) => product * product,
                    (false, true) => product * product.abs(),
                    (false, false) => product * product.max(T::zero()),
                } * scale;
                *promise = if square.abs() > promise.abs() { square } else { *promise };
            }
        }
        for (index, (promise, &flag)) in promise.iter_mut().zip(&*b.flags).enumerate() {
            *promise = if flag & DEAD == 0 { *promise / b.own.at(index, index) } else { T::zero() };
        }
    }
}

/// The closest pair so far.
struct Best<'a, T, const W: usize> {
    alternation: Alternation<'a, T, W>,
    pair: [&'a mut [T]; 2],
    square: T,
}

impl<T: Real, const W: usize> Best<'_, T, W> {
    fn try_every_generator(&mut self) {
        for side in [1, 0] {
            for generator in 0..self.alternation.faces[side].set.flags.len() {
                let flag = self.alternation.faces[side].set.flags[generator];
                for negative in [false, true] {
                    if flag & DEAD == 0 && (flag & FREE != 0 || !negative) && self.square < T::one() {
                        self.try_generator(side, generator, negative);
                    }
                }
            }
        }
    }

    fn try_generator(&mut self, side: usize, generator: usize, negative: bool) {
        let start = &mut *self.alternation.faces[side].spare;
        start.fill(T::zero());
        start[generator] = if negative { -T::one() } else { T::one() };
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

    fn try_from(&mut self, side: usize) {
        let square = self.alternation.run(side);
        if square > self.square {
            self.square = square;
            for (pair, face) in self.pair.iter_mut().zip(&mut self.alternation.faces) {
                let scale = T::one() / face.square().sqrt();
                pair.iter_mut().zip(&*face.set.weights).for_each(|(unit, &weight)| *unit = weight * scale);
            }
        }
    }
}
