//! The properties, one topic a file.

mod angles;
mod fixed;
mod kernels;
mod models;
mod nmf;
mod nnls;
mod subspaces;

use super::{Outcome, Property, Suite};
use crate::Real;

impl Property {
    /// Lists every property of the algorithms, in the float type `T`.
    pub fn of_algorithms<T: Real>() -> Vec<Self> {
        let topics = [
            kernels::list::<T>,
            nnls::list::<T>,
            subspaces::list::<T>,
            angles::list::<T>,
            fixed::list::<T>,
            nmf::list::<T>,
        ];
        topics.into_iter().flat_map(|list| list()).collect()
    }

    /// Lists the properties of training and of models, whose float types are fixed.
    pub fn of_models() -> Vec<Self> {
        models::list()
    }
}

impl Suite {
    /// Tries every property of the algorithms, in the float type `T`.
    pub fn run<T: Real>(self) -> Vec<Outcome> {
        Property::of_algorithms::<T>().iter().map(|property| property.run(self)).collect()
    }
}
