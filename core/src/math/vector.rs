//! Plain loops over the values of a vector. They take on the instructions of the code that inlines them.

use core::hint::select_unpredictable;

use crate::Real;

/// `vector` += `factor` × `other`.
#[inline(always)]
pub(crate) fn add<T: Real>(vector: &mut [T], factor: T, other: &[T]) {
    vector.iter_mut().zip(other).for_each(|(value, &other)| *value += factor * other);
}

#[inline(always)]
pub(crate) fn scale<T: Real>(vector: &mut [T], factor: T) {
    vector.iter_mut().for_each(|value| *value *= factor);
}

/// The squared distance between two vectors.
#[inline(always)]
pub(crate) fn squared_distance<T: Real>(a: &[T], b: &[T]) -> T {
    a.iter().zip(b).fold(T::zero(), |sum, (&a, &b)| sum + (a - b) * (a - b))
}

/// The sum of the magnitudes.
#[inline(always)]
pub(crate) fn magnitude<T: Real>(vector: &[T]) -> T {
    vector.iter().fold(T::zero(), |sum, value| sum + value.abs())
}

/// The place and size of the first of the largest `values`, if it is above `floor`.
#[inline(always)]
pub(crate) fn largest<T: Real>(values: impl Iterator<Item = T>, floor: T) -> Option<(usize, T)> {
    let (mut place, mut most) = (0, floor);
    for (index, value) in values.enumerate() {
        (place, most) = (select_unpredictable(value > most, index, place), most.max(value));
    }
    (most > floor).then_some((place, most))
}
