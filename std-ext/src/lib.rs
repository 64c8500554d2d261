//! Trains, evaluates and validates set classifiers that compare convex cones by their angles.

#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
struct Readme;

mod buffer;
#[cfg(feature = "cli")]
pub mod cli;
pub mod cone;
#[cfg(any(feature = "codecs", feature = "onnx"))]
mod contain;
mod dataset;
mod error;
mod evaluate;
mod frames;
mod frontend;
pub mod input;
mod interrupt;
mod linalg;
mod load;
mod matrix;
mod methods;
mod model;
mod network;
mod owned_cone;
mod parallel;
mod read;
#[cfg(feature = "report")]
pub mod report;
mod saving;
mod schema;
mod select;
pub mod stream;
pub mod subspace;
pub mod synthetic;
mod train;
mod trainer;
#[cfg(feature = "validate")]
pub mod validate;
mod workspace;

pub use conekit_core::spec::{self, InputCone, Method, ModelSpec};
pub use conekit_core::{ImageFeatures, Preprocessing, Real, Rows};
pub use dataset::{Dataset, Origin, Set};
pub use error::{
    CellFault, Doubt, Error, ErrorKind, FormatError, InputError, NumericsError, Result, TrainError,
    Unsupported,
};
pub use evaluate::{Evaluation, Shares, Split, Verdict};
pub use frames::{Frame, Frames};
pub use frontend::columns::Glitch;
pub use frontend::resample;
pub use interrupt::Interrupt;
pub use matrix::Matrix;
pub use methods::{discriminant, kernel, nmf};
pub use model::{CHeader, Model, Prediction, Recognizer};
pub use network::{Network, NetworkId};
pub use saving::check_output;
pub use schema::Schema;
pub use stream::{Detector, Event};
pub use train::calibrate::Trained;
pub use train::options::{Cones, Order};
pub use train::windows::Length;
pub use trainer::Trainer;
pub use workspace::Workspace;
