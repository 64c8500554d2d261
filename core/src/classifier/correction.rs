//! How enrolled examples correct a kernel read-out, without the training sets.
//!
//! The trained scores f₀ stay, and a second ridge regression fits what they miss on the examples. Its kernel
//! is k′(x, e) = k(x, e) − u(x) · u(e), where u = U f₀ are a set's coordinates in the span of the trained
//! classes' weights. So enrolled classes aim at the same 1 and 0 as trained ones, and leave those alone.
//!
//! The regression grows by one Cholesky row an example, so nothing stored ever changes. An example's
//! floats are u(e), then its row of the factor L, then its row of L⁻¹ (targets − f₀).

use super::Enrolled;
use super::scoring::Scored;
use crate::model::Header;
use crate::{Element, Real};

impl Enrolled<&[u8]> {
    /// The factor on the score of a class that was added.
    pub(crate) fn gain(self, header: &Header, class: usize) -> f32 {
        let examples = self.references().filter(|example| example.class == class).count();
        // The correction has seen no set of the trained classes, so it takes only a root of the gain.
        header.learning.enrolled_gain * header.learning.gain(examples).sqrt().sqrt()
    }
}

impl<T: Real> Scored<'_, T> {
    /// Adds the examples' share to the scores, and turns the kernels to them into L⁻¹ k′.
    pub(crate) fn correct(&mut self, header: &Header, enrolled: Enrolled<&[u8]>) {
        let kernels = &mut self.similarities[header.references..];
        for (index, example) in enrolled.walk().enumerate() {
            let (explained, rest) = example.floats.split_at(header.learning.explained);
            let (row, residuals) = rest.split_at(index + 1);
            let new = kernels[index] - T::dot(self.explained, explained) - T::dot(&kernels[..index], row);
            kernels[index] = new / row[index].value();
            self.scores
                .iter_mut()
                .zip(residuals)
                .for_each(|(score, residual)| *score += kernels[index] * residual.value());
        }
    }

    /// Brings the enrolled classes' corrected scores to the scale of the trained ones.
    pub(crate) fn level(&mut self, header: &Header, enrolled: Enrolled<&[u8]>) {
        for (class, score) in self.scores.iter_mut().enumerate().skip(header.classes) {
            *score *= T::from_f32(enrolled.gain(header, class));
        }
    }

    /// Writes the floats that make this set, once corrected, an example of `class`.
    pub(crate) fn write_example(&self, header: &Header, class: usize, floats: &mut [[u8; 4]]) {
        let row = &self.similarities[header.references..];
        // Rounded weights, or a kernel that is not positive definite, can make the part that is new negative.
        // A pivot that grows with it keeps the next rows from growing without bound.
        let new = T::one() - T::dot(self.explained, self.explained) - T::dot(row, row);
        let pivot = (new.abs() + T::from_f32(header.learning.ridge)).sqrt();
        let residuals = (0..floats.len()).map(|other| {
            let target = if other == class { T::one() } else { T::zero() };
            (target - self.scores.get(other).copied().unwrap_or(T::zero())) / pivot
        });
        let values = self.explained.iter().chain(row).copied().chain([pivot]).chain(residuals);
        floats.iter_mut().zip(values).for_each(|(to, value)| *to = value.to_f32().to_le_bytes());
    }
}
