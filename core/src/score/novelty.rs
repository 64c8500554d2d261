//! The read-out of one class: how much of a set lies within the span of the normal ones.
//!
//! With the normal sets' kernel matrix K, and a set's similarities k to them, the score is kᵀ(K + λI)⁻¹k. It is
//! |L⁻¹k|² for the Cholesky factor L, which the model stores inverted and each enrolled example extends by a row.
//! What is left of 1 is the set's *novelty*.

use crate::format::examples::Examples;
use crate::spec::ModelSpec;
use crate::{Element, Real};

/// The fewest novelties from which a normal that was learnt on a device sets its own threshold.
const FEWEST: usize = 3;
/// A deviation of this share of the mean counts beside those seen, as a few novelties may agree by chance.
const DOUBT: f32 = 0.1;

/// Returns whether the examples hold a normal of their own, which takes the place of the trained one.
pub(crate) fn has_own_normal(examples: &Examples) -> bool {
    examples.iter().any(|example| example.own_normal)
}

/// Leaves the trained normal out of a set's coordinates, with the examples that were added to it.
pub(crate) fn forget_trained<T: Real>(explained: &mut [T], kernels: &mut [T], examples: &Examples) {
    explained.fill(T::zero());
    for (kernel, _) in kernels.iter_mut().zip(examples.iter()).filter(|(_, example)| !example.own_normal) {
        *kernel = T::zero();
    }
}

/// Returns the threshold of a normal that was learnt on a device, if it has examples enough.
///
/// An example's pivot is its novelty against those before it. The later half have seen enough to be typical.
pub(super) fn own_threshold(spec: &ModelSpec, examples: &Examples, margin: f32) -> Option<f32> {
    let own = examples.iter().enumerate().filter(|(_, example)| example.own_normal);
    let later = own.clone().skip(own.count() / 2);
    let pivots = later.filter_map(|(index, example)| example.floats.get(spec.learning.explained + index));
    let novelties =
        pivots.map(|pivot| Element::<f32>::value(*pivot)).map(|pivot| pivot * pivot - spec.learning.ridge);
    (novelties.clone().count() >= FEWEST).then(|| threshold(novelties, margin))
}

/// Returns the score that is `margin` standard deviations below that of sets with these held-out novelties.
///
/// Novelties are skewed, and their fourth roots are nearly normal. The factor on the deviation is close to the
/// ratio of Student's prediction bound to the normal one, which matters when the sets are few.
pub fn threshold(novelties: impl Iterator<Item = f32>, margin: f32) -> f32 {
    let (mut count, mut mean, mut squares) = (0.0, 0.0, 0.0);
    for root in novelties.map(|novelty| Real::sqrt(Real::sqrt(Real::max(0.0, novelty)))) {
        let gap = root - mean;
        count += 1.0;
        mean += gap / count;
        squares += gap * (root - mean);
    }
    let (freedom, doubt) = (Real::max(1.0, count - 1.0), DOUBT * mean);
    let bound = mean + margin * (1.0 + 1.5 / freedom) * Real::sqrt((squares + doubt * doubt) / freedom);
    let square = Real::max(0.0, bound) * bound;
    1.0 - square * square
}
