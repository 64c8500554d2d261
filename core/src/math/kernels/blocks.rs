//! Blocks of 16 numbers in as many vectors as that takes, so that a small matrix is one panel wide.

use super::lanes::{Job, Lanes, OneLane};
use crate::Real;

/// The numbers in a block. A processor without vectors gains nothing from padding, and has 1.
pub(crate) const BLOCK: usize =
    if cfg!(any(target_arch = "x86_64", target_arch = "aarch64")) { 16 } else { 1 };

/// The operations on a block: those of `L`, `COUNT` times.
#[derive(Clone, Copy)]
struct Blocks<L, const COUNT: usize>(L);

impl<T: Real, L: Lanes<T>, const COUNT: usize> Lanes<T> for Blocks<L, COUNT> {
    type Vector = [L::Vector; COUNT];
    const WIDTH: usize = L::WIDTH * COUNT;
    const REGISTERS: usize = L::REGISTERS / COUNT;

    #[inline(always)]
    fn splat(self, value: T) -> Self::Vector {
        [self.0.splat(value); COUNT]
    }
    #[inline(always)]
    fn mul_add(self, a: Self::Vector, b: Self::Vector, mut sum: Self::Vector) -> Self::Vector {
        for index in 0..COUNT {
            sum[index] = self.0.mul_add(a[index], b[index], sum[index]);
        }
        sum
    }
    #[inline(always)]
    fn total(self, block: Self::Vector) -> T {
        let mut sum = block[0];
        for &vector in &block[1..] {
            sum = self.0.mul_add(self.0.splat(T::one()), vector, sum);
        }
        self.0.total(sum)
    }
    #[inline(always)]
    fn load_part(self, values: &[T]) -> Self::Vector {
        let mut block = self.zero();
        for (index, vector) in block.iter_mut().enumerate() {
            *vector = self.0.load_part(&values[values.len().min(index * L::WIDTH)..]);
        }
        block
    }
    #[inline(always)]
    fn numbers(blocks: &mut [Self::Vector]) -> &mut [T] {
        L::numbers(blocks.as_flattened_mut())
    }
    #[inline(always)]
    fn vectors(values: &[T]) -> &[Self::Vector] {
        L::vectors(values).as_chunks().0
    }
    #[inline(always)]
    fn vectors_mut(values: &mut [T]) -> &mut [Self::Vector] {
        L::vectors_mut(values).as_chunks_mut().0
    }
    #[inline(always)]
    fn vectorize<R>(self, work: impl FnOnce() -> R) -> R {
        self.0.vectorize(work)
    }
}

/// Runs `job` on lanes of width [`BLOCK`], or on one lane if the type has no vectors here.
#[inline]
pub(crate) fn with_blocks<T: Real, J: Job<T>>(job: J) -> J::Output {
    struct InBlocks<J>(J);

    impl<T: Real, J: Job<T>> Job<T> for InBlocks<J> {
        type Output = J::Output;

        #[inline(always)]
        fn run<L: Lanes<T>>(self, lanes: L) -> J::Output {
            // Constant conditions, so that the job is compiled only once for each `L`.
            if const { L::WIDTH == 16 } {
                self.0.run(lanes)
            } else if const { L::WIDTH == 8 } {
                self.0.run(Blocks::<L, 2>(lanes))
            } else if const { L::WIDTH == 4 } {
                self.0.run(Blocks::<L, 4>(lanes))
            } else if const { L::WIDTH == 2 } {
                self.0.run(Blocks::<L, 8>(lanes))
            } else {
                self.0.run(OneLane)
            }
        }
    }

    if const { BLOCK == 1 } { job.run(OneLane) } else { T::with_lanes(InBlocks(job)) }
}
