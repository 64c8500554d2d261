//! Classifies sets of feature vectors by the angles between convex cones, with no `std` and no
//! allocator.
//!
//! Every algorithm works on borrowed [`Rows`] and caller-supplied [`Scratch`], for any [`Real`].
#![no_std]

pub mod angles;
mod classifier;
mod error;
pub mod fixed;
mod front;
pub mod kernels;
pub mod mel;
pub mod model;
pub mod nnls;
mod padding;
mod preprocessing;
mod real;
mod rows;
mod scratch;
mod stream;
pub mod subspace;
mod vector;

pub use classifier::{Answer, Enrolled, PreparedCone, Recognizer, scratch_bytes};
pub use error::{Error, Result};
pub use front::Front;
pub use model::Model;
pub use preprocessing::{ImageFeatures, Preprocessing};
pub use real::{Element, Real};
pub use rows::Rows;
pub use scratch::{Need, Scratch};
pub use stream::{Sample, Stream, WeightedCone};
