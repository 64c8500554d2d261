//! The properties, one topic a file.

mod kernels;
mod subspaces;
mod training;

use super::{Outcome, Suite};
use crate::Real;

impl Suite {
    /// Tries every property in the float type `T`: those of the core, and those of training and models.
    pub fn run<T: Real>(self) -> Vec<Outcome> {
        [self.core::<T>(), training::run::<T>(self)].concat()
    }

    /// Tries the properties of the core's algorithms in the float type `T`.
    pub fn core<T: Real>(self) -> Vec<Outcome> {
        [kernels::run::<T>(self), subspaces::run::<T>(self)].concat()
    }
}
