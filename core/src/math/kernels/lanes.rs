//! Vectors of any width, so that each inner loop is written once for every processor.

use core::slice::from_mut;

use crate::{Element, Real};

/// The vector operations that inner loops need.
pub trait Lanes<T: Real>: Copy {
    /// `WIDTH` numbers.
    type Vector: Copy;
    /// The numbers in a vector.
    const WIDTH: usize;
    /// The vectors that the processor can hold.
    const REGISTERS: usize;

    /// `value` in every lane.
    fn splat(self, value: T) -> Self::Vector;
    /// `a` × `b` + `sum`, lane by lane.
    fn mul_add(self, a: Self::Vector, b: Self::Vector, sum: Self::Vector) -> Self::Vector;
    /// The sum of the lanes.
    fn total(self, vector: Self::Vector) -> T;
    /// The lanes of some vectors.
    fn numbers(vectors: &mut [Self::Vector]) -> &mut [T];
    /// The whole vectors in `values`.
    fn vectors(values: &[T]) -> &[Self::Vector];
    /// The whole vectors in `values`, to change.
    fn vectors_mut(values: &mut [T]) -> &mut [Self::Vector];

    /// Runs `work` compiled for these vectors. The operations are quick only where inlined into it.
    #[inline(always)]
    fn vectorize<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    /// The sum of the lanes of each vector.
    #[inline(always)]
    fn totals(self, [a, b, c, d]: [Self::Vector; 4]) -> [T; 4] {
        [self.total(a), self.total(b), self.total(c), self.total(d)]
    }

    /// Zero in every lane.
    #[inline(always)]
    fn zero(self) -> Self::Vector {
        self.splat(T::zero())
    }

    /// The vector that starts at `row[at]`.
    #[inline(always)]
    fn load<E: Element<T>>(self, row: &[E], at: usize) -> Self::Vector {
        let mut vector = self.zero();
        let (lanes, elements) = (Self::numbers(from_mut(&mut vector)), &row[at..at + Self::WIDTH]);
        for lane in 0..Self::WIDTH {
            lanes[lane] = elements[lane].value();
        }
        vector
    }

    /// A vector of the first `values`, with zeros where they run out.
    #[inline(always)]
    fn load_part(self, values: &[T]) -> Self::Vector {
        let mut vector = self.zero();
        Self::numbers(from_mut(&mut vector)).iter_mut().zip(values).for_each(|(lane, &value)| *lane = value);
        vector
    }

    /// The last vector of a row, with zeros in the lanes that whole vectors have covered.
    #[inline(always)]
    fn load_tail(self, row: &[T]) -> Self::Vector {
        let mut mask = [self.zero(), self.splat(T::one())];
        let mask = self.load(Self::numbers(&mut mask), row.len() % Self::WIDTH);
        self.mul_add(self.load(row, row.len() - Self::WIDTH), mask, self.zero())
    }
}

/// Work that can run on lanes of any width.
pub trait Job<T: Real> {
    /// What it returns.
    type Output;
    /// Does the work.
    fn run<L: Lanes<T>>(self, lanes: L) -> Self::Output;
}

/// One number at a time, for any float type and processor.
#[derive(Clone, Copy, Debug)]
pub(crate) struct OneLane;

impl<T: Real> Lanes<T> for OneLane {
    type Vector = T;
    const WIDTH: usize = 1;
    const REGISTERS: usize = 32;

    #[inline(always)]
    fn splat(self, value: T) -> T {
        value
    }
    #[inline(always)]
    fn mul_add(self, a: T, b: T, sum: T) -> T {
        // A fused multiply-add runs in software on small processors.
        a * b + sum
    }
    #[inline(always)]
    fn total(self, vector: T) -> T {
        vector
    }
    #[inline(always)]
    fn numbers(vectors: &mut [T]) -> &mut [T] {
        vectors
    }
    #[inline(always)]
    fn vectors(values: &[T]) -> &[T] {
        values
    }
    #[inline(always)]
    fn vectors_mut(values: &mut [T]) -> &mut [T] {
        values
    }
}
