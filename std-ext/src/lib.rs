//! Trains, evaluates and validates set classifiers that compare convex cones by their angles.

#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
struct Readme;

pub mod cone;
mod dataset;
mod error;
mod evaluate;
mod frontend;
pub mod input;
mod linalg;
mod load;
mod matrix;
mod methods;
mod model;
mod parallel;
#[cfg(feature = "report")]
pub mod report;
mod saving;
mod schema;
pub mod subspace;
mod summary;
pub mod synthetic;
mod train;
#[cfg(feature = "validate")]
pub mod validate;
mod workspace;

pub use conekit_core::model::{Header, InputCone, Method};
pub use conekit_core::{ImageFeatures, Preprocessing, Real, Rows};
pub use dataset::{Dataset, Origin, Set};
pub use error::{Doubt, Error, ErrorKind, FormatError, InputError, NumericsError, Result};
pub use evaluate::{Evaluation, Split, Verdict};
pub use frontend::resample;
pub use matrix::Matrix;
pub use methods::{discriminant, kernel, nmf};
pub use model::{Model, Prediction};
pub use saving::check_output;
pub use schema::Schema;
pub use train::{Cones, Trained, Trainer};
pub use workspace::Workspace;
