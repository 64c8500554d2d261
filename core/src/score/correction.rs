//! How enrolled examples correct a kernel read-out, without the training sets.
//!
//! The trained scores f₀ stay, and a second ridge regression fits what they miss on the examples. Its kernel
//! is k′(x, e) = k(x, e) − u(x) · u(e), where u = U f₀ are a set's coordinates in the span of the trained
//! classes' weights. So enrolled classes aim at the same 1 and 0 as trained ones, and leave those alone.
//!
//! The regression grows by one Cholesky row an example, so nothing stored ever changes. An example's
//! floats are u(e), then its row of the factor L, then its row of L⁻¹ (targets − f₀).

use crate::format::examples::Examples;
use crate::math::slice::Slice;
use crate::spec::ModelSpec;
use crate::{Element, Real};

/// Returns the factor on the score of a class that was added.
pub(super) fn gain(spec: &ModelSpec, examples: &Examples, class: usize) -> f32 {
    gain_of(spec, examples.iter().filter(|example| example.class == class).count())
}

fn gain_of(spec: &ModelSpec, count: usize) -> f32 {
    // The correction has seen no set of the trained classes, so it takes only a root of the gain.
    spec.learning.enrolled_gain * spec.learning.gain(count).sqrt().sqrt()
}

/// Adds the examples' share to the scores, and turns the `kernels` to them into L⁻¹ k′.
pub(super) fn correct<T: Real>(scores: &mut [T], kernels: &mut [T], explained: &[T], examples: &Examples) {
    for (index, example) in examples.iter().enumerate() {
        let Some((own, rest)) = example.floats.split_at_checked(explained.len()) else { return };
        let Some((row, [pivot, residuals @ ..])) = rest.split_at_checked(index) else { return };
        let Some((earlier, [kernel, ..])) = kernels.split_at_mut_checked(index) else { return };
        *kernel = (*kernel - T::dot(explained, own) - T::dot(earlier, row)) / pivot.value();
        scores.iter_mut().zip(residuals).for_each(|(score, residual)| *score += *kernel * residual.value());
    }
}

/// Brings the added classes' corrected scores to the scale of the trained ones. `counts` has a place for each.
pub(super) fn level<T: Real>(scores: &mut [T], spec: &ModelSpec, examples: &Examples, counts: &mut [T]) {
    counts.fill(T::zero());
    for added in examples.iter().filter_map(|example| example.class.checked_sub(spec.classes)) {
        counts.update(added, |count| *count += T::one());
    }
    for (score, count) in scores.tail_mut(spec.classes).iter_mut().zip(counts) {
        *score *= T::from_f32(gain_of(spec, count.to_f32() as usize));
    }
}
