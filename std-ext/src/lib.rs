//! Trains, evaluates and validates set classifiers that compare convex cones by their angles.

pub mod cone;
mod dataset;
mod error;
pub mod input;
mod matrix;
pub mod nmf;
pub mod subspace;
#[cfg(feature = "validate")]
pub mod validate;
mod workspace;

pub use conekit_core::{ImageFeatures, Preprocessing, Real, Rows};
pub use dataset::{Dataset, Set};
pub use error::{Error, Result};
pub use matrix::Matrix;
pub use workspace::Workspace;
