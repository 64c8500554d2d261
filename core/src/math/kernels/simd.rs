//! The kernels on the widest vectors that the processor has, chosen at run time.

use core::marker::PhantomData;

use pulp::{Arch, Simd, WithSimd};

use super::{Job, Lanes, OneLane, portable, tiles};
use crate::{Element, Real, Rows};

/// A float type that processors have vectors of.
pub(crate) trait Hardware: Real {
    type Lanes<S: Simd>: Lanes<Self>;
    fn lanes<S: Simd>(simd: S) -> Self::Lanes<S>;
}

#[derive(Clone, Copy)]
pub(crate) struct Wide<S>(S);

macro_rules! wide_lanes {
    (
        $float:ty, $vector:ident, $splat:ident, $add:ident, $mul_add:ident, $total:ident, $interleave:ident,
        $load_part:ident, $split:ident, $split_mut:ident
    ) => {
        impl Hardware for $float {
            type Lanes<S: Simd> = Wide<S>;
            #[inline(always)]
            fn lanes<S: Simd>(simd: S) -> Wide<S> {
                Wide(simd)
            }
        }

        impl<S: Simd> Lanes<$float> for Wide<S> {
            type Vector = S::$vector;
            const WIDTH: usize = size_of::<S::$vector>() / size_of::<$float>();
            const REGISTERS: usize = S::REGISTER_COUNT;

            #[inline(always)]
            fn splat(self, value: $float) -> S::$vector {
                self.0.$splat(value)
            }
            #[inline(always)]
            fn load_part(self, values: &[$float]) -> S::$vector {
                self.0.$load_part(values)
            }
            #[inline(always)]
            fn numbers(vectors: &mut [S::$vector]) -> &mut [$float] {
                bytemuck::cast_slice_mut(vectors)
            }
            #[inline(always)]
            fn vectors(values: &[$float]) -> &[S::$vector] {
                S::$split(values).0
            }
            #[inline(always)]
            fn vectors_mut(values: &mut [$float]) -> &mut [S::$vector] {
                S::$split_mut(values).0
            }
            #[inline(always)]
            fn vectorize<R>(self, work: impl FnOnce() -> R) -> R {
                self.0.vectorize(work)
            }
            #[inline(always)]
            fn mul_add(self, a: S::$vector, b: S::$vector, sum: S::$vector) -> S::$vector {
                self.0.$mul_add(a, b, sum)
            }
            #[inline(always)]
            fn total(self, vector: S::$vector) -> $float {
                self.0.$total(vector)
            }
            #[inline(always)]
            fn totals(self, vectors: [S::$vector; 4]) -> [$float; 4] {
                // Once interleaved, every fourth number belongs to the same sum.
                let [a, b, c, d] = self.0.$interleave(vectors);
                let mut mixed = [a, b, c, d];
                let mut length = 4 * <Self as Lanes<$float>>::WIDTH;
                if length >= 16 {
                    mixed[0] = self.0.$add(self.0.$add(a, b), self.0.$add(c, d));
                    length /= 4;
                }
                let fours = <Self as Lanes<$float>>::numbers(&mut mixed)[..length].as_chunks::<4>().0;
                let mut totals = fours[0];
                for four in &fours[1..] {
                    totals =
                        [totals[0] + four[0], totals[1] + four[1], totals[2] + four[2], totals[3] + four[3]];
                }
                totals
            }
        }
    };
}

wide_lanes!(
    f32,
    f32s,
    splat_f32s,
    add_f32s,
    mul_add_e_f32s,
    reduce_sum_f32s,
    interleave_shfl_f32s,
    partial_load_f32s,
    as_simd_f32s,
    as_mut_simd_f32s
);
wide_lanes!(
    f64,
    f64s,
    splat_f64s,
    add_f64s,
    mul_add_e_f64s,
    reduce_sum_f64s,
    interleave_shfl_f64s,
    partial_load_f64s,
    as_simd_f64s,
    as_mut_simd_f64s
);

#[inline(always)]
pub(crate) fn with_lanes<T: Hardware, J: Job<T>>(job: J) -> J::Output {
    struct Call<T, J>(J, PhantomData<T>);

    impl<T: Hardware, J: Job<T>> WithSimd for Call<T, J> {
        type Output = J::Output;

        #[inline(always)]
        fn with_simd<S: Simd>(self, simd: S) -> J::Output {
            self.0.run(T::lanes(simd))
        }
    }

    Arch::new().dispatch(Call(job, PhantomData))
}

/// Keeps the code for short rows out of that for each width of vector.
#[inline(never)]
fn apart<R>(work: impl FnOnce() -> R) -> R {
    work()
}

/// Defines a kernel that runs on vectors when its rows fill one, and portably where there are none.
macro_rules! dispatched {
    ($name:ident[$($element:ident)?]($($argument:ident: $type:ty),*) -> $output:ty, $length:expr) => {
        pub(crate) fn $name<'a, T: Hardware $(, $element: Element<T>)?>($($argument: $type),*) -> $output {
            struct Call<'a, T $(, $element)?> {
                $($argument: $type),*
            }

            impl<T: Hardware $(, $element: Element<T>)?> WithSimd for Call<'_, T $(, $element)?> {
                type Output = $output;

                #[inline(always)]
                fn with_simd<S: Simd>(self, simd: S) -> $output {
                    let Self { $($argument),* } = self;
                    let width = <T::Lanes<S>>::WIDTH;
                    if width == 1 {
                        portable::$name($($argument),*)
                    } else if $length >= width {
                        tiles::$name(T::lanes(simd), $($argument),*)
                    } else {
                        apart(|| tiles::$name(OneLane, $($argument),*))
                    }
                }
            }

            Arch::new().dispatch(Call { $($argument),* })
        }
    };
}

dispatched!(dot[E](a: &'a [T], b: &'a [E]) -> T, a.len().min(b.len()));
dispatched!(
    products[E](a: Rows<'a, T>, b: Rows<'a, E>, out: &'a mut [T], stride: usize) -> (),
    a.dimension().min(b.dimension())
);
dispatched!(
    combine[](weights: Rows<'a, T>, b: Rows<'a, T>, out: &'a mut [T], stride: usize) -> (),
    b.dimension()
);
