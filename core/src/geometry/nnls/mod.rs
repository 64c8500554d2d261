//! Non-negative least squares: min |b − Σ xᵢaᵢ| over x ≥ 0, the projection onto a cone (eq. 5-6).
//!
//! [`Cone`] projects points onto raw generators, however ill-conditioned. [`solve_gram`] needs only their
//! inner products. Both run one active-set loop, which solves on each support by a swept tableau or by QR.
//! For owners that need no scratch, see [`fixed`](crate::fixed).

pub(crate) mod active_set;
mod cone;
mod fit;
mod gram;
pub(crate) mod length;
pub(crate) mod orthogonal;
pub(crate) mod panels;
pub(crate) mod tableau;

pub use cone::{Cone, Projection, cone_storage, project_need};
pub use gram::{GramSolution, solve_gram, solve_gram_need};

use crate::{Error, Real, Result, Rows};

/// How a solve ended. The weights have the right signs in every case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Status {
    /// The weights are optimal, to rounding.
    Optimal,
    /// The float type cannot express the optimum: its weights cancel too much, or are out of range.
    Inexact,
    /// The search was stopped after 100 changes of support for each generator.
    IterationLimit,
}

/// What a solve may be told beside the problem. An empty slice says nothing.
#[derive(Clone, Copy, Debug)]
pub struct Options<'a, T> {
    /// For each generator, whether its weight may be negative.
    pub free: &'a [bool],
    /// The weights of a similar problem. The search starts from their support.
    pub start: &'a [T],
}

impl<T> Default for Options<'_, T> {
    fn default() -> Self {
        Self { free: &[], start: &[] }
    }
}

impl<T: Real> Options<'_, T> {
    /// Writes the first weights and the flags of the active set.
    #[inline]
    fn begin(self, weights: &mut [T], flags: &mut [u32]) -> Result<()> {
        weights.fill(T::zero());
        flags.fill(0);
        if !self.free.is_empty() {
            same_length(flags.len(), self.free.len())?;
            flags
                .iter_mut()
                .zip(self.free)
                .for_each(|(flag, &free)| *flag = active_set::FREE * u32::from(free));
        }
        if !self.start.is_empty() {
            same_length(flags.len(), Rows::single(self.start).check()?.dimension())?;
            for (weight, _) in weights.iter_mut().zip(self.start).filter(|(_, start)| **start > T::zero()) {
                *weight = T::one();
            }
        }
        Ok(())
    }
}

#[inline]
pub(crate) fn same_length(expected: usize, found: usize) -> Result<()> {
    if expected == found { Ok(()) } else { Err(Error::Dimension { expected, found }) }
}
