//! The active-set loop of Lawson and Hanson, over any way to solve least squares on a support.

use core::hint::select_unpredictable;

use crate::Real;
use crate::math::slice::Slice;
use crate::math::vector::largest;

/// A variable's flag: it may take either sign.
pub(crate) const FREE: u32 = 1;
/// It is no part of the problem.
pub(crate) const DEAD: u32 = 2;
/// It is in the support.
pub(crate) const MEMBER: u32 = 4;
/// It failed to enter the present support.
const REFUSED: u32 = 8;

/// Ordinary problems take one or two changes of support a variable. Only a cycle comes near this.
const MOST_CHANGES_EACH: usize = 100;

/// Least squares on a set of independent generators that changes by one at a time.
pub(crate) trait Support<T> {
    /// The generators in the support.
    fn members(&self) -> &[u32];

    /// The least-squares weight of each member and, after `price`, the downhill slope of each other one.
    fn values(&self) -> &[T];

    /// Brings the slopes up to date, and returns the size below which one may be only rounding.
    fn price(&mut self) -> T;

    /// Adds a generator, unless it depends on the members, or must go `downhill` and would not.
    fn enter(&mut self, generator: usize, downhill: bool) -> bool;

    /// Removes the member at this place in `members`.
    fn leave(&mut self, place: usize);
}

/// A feasible point and its support. It carries over from one target to the next as a warm start.
pub(crate) struct ActiveSet<'a, T, S> {
    pub support: S,
    /// Zero off the support.
    pub weights: &'a mut [T],
    pub flags: &'a mut [u32],
}

/// How a run of the loop ended.
#[derive(Clone, Copy)]
pub(crate) struct Run {
    pub changes: usize,
    pub finished: bool,
}

impl<'a, T: Real, S: Support<T>> ActiveSet<'a, T, S> {
    /// Starts from an empty `support`, and adds the free variables and those of positive weight.
    #[inline(always)]
    pub fn new(mut support: S, weights: &'a mut [T], flags: &'a mut [u32]) -> Self {
        for (generator, (weight, flag)) in weights.iter_mut().zip(flags.iter_mut()).enumerate() {
            *flag &= FREE | DEAD;
            let wanted = *flag == FREE || *flag == 0 && *weight > T::zero();
            if wanted && support.enter(generator, false) {
                *flag |= MEMBER;
            } else {
                *weight = T::zero();
            }
        }
        Self { support, weights, flags }
    }

    /// Moves the weights to the optimum.
    #[inline(always)]
    pub fn solve(&mut self) -> Run {
        let most = self.flags.len().saturating_mul(MOST_CHANGES_EACH);
        for changes in 0..most {
            if !self.advance() && !self.widen() {
                return Run { changes, finished: true };
            }
        }
        Run { changes: most, finished: false }
    }

    /// How far the weights can go toward `goal`, up to 1, and the place of the member that stops them.
    #[inline(always)]
    pub fn reach(&self, goal: &[T]) -> (T, Option<usize>) {
        let mut reach = (T::one(), None);
        for (place, &member) in self.support.members().iter().enumerate() {
            let member = member as usize;
            let goal = goal.at(member);
            if goal <= T::zero() && self.flags.at(member) & FREE == 0 {
                let weight = self.weights.at(member);
                let step = if weight > T::zero() { weight / (weight - goal) } else { T::zero() };
                if step <= reach.0 {
                    reach = (step, Some(place));
                }
            }
        }
        reach
    }

    /// Steps toward the least-squares weights. Returns whether a member reached zero first, and left.
    #[inline(always)]
    fn advance(&mut self) -> bool {
        let (members, goal) = (self.support.members(), self.support.values());
        let (step, Some(place)) = self.reach(goal) else {
            members.iter().for_each(|&member| self.weights.put(member as usize, goal.at(member as usize)));
            return false;
        };
        move_weights(self.weights, members, goal, step);
        self.remove(place);
        true
    }

    /// Moves the members' weights this share of the way to `goal`.
    #[inline(always)]
    pub fn step_toward(&mut self, goal: &[T], step: T) {
        move_weights(self.weights, self.support.members(), goal, step);
    }

    /// Takes the member at this place out of the support.
    #[inline(always)]
    pub fn remove(&mut self, place: usize) {
        let leaving = self.support.members().at(place) as usize;
        self.weights.put(leaving, T::zero());
        self.flags.update(leaving, |flag| *flag &= !MEMBER);
        self.support.leave(place);
    }

    /// Adds the steepest generator that can enter. Returns whether there was one.
    #[inline(always)]
    fn widen(&mut self) -> bool {
        let tolerance = self.support.price();
        let mut refused = false;
        let widened = loop {
            let slopes = self.support.values().iter().zip(&*self.flags).map(|(&slope, &flag)| {
                let slope = select_unpredictable(flag == FREE, slope.abs(), slope);
                select_unpredictable(flag <= FREE, slope, T::zero())
            });
            let Some((generator, _)) = largest(slopes, tolerance) else { break false };
            if self.support.enter(generator, true) {
                self.flags.update(generator, |flag| *flag |= MEMBER);
                break true;
            }
            self.flags.update(generator, |flag| *flag |= REFUSED);
            refused = true;
        };
        if refused {
            self.flags.iter_mut().for_each(|flag| *flag &= !REFUSED);
        }
        widened
    }
}

#[inline(always)]
fn move_weights<T: Real>(weights: &mut [T], members: &[u32], goal: &[T], step: T) {
    for &member in members {
        weights.update(member as usize, |weight| *weight += step * (goal.at(member as usize) - *weight));
    }
}
