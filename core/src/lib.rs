//! Classifies sets of feature vectors by the angles between convex cones, with no `std` and no
//! allocator.
//!
//! Every algorithm works on borrowed [`Rows`] and caller-supplied [`Scratch`], for any [`Real`].
#![no_std]

mod classifier;
mod cone;
mod error;
mod front;
mod frontend;
mod geometry;
mod math;
pub mod model;
mod preprocessing;

pub use classifier::{Answer, Enrolled, PreparedCone, Recognizer, scratch_bytes};
pub use cone::stream::{Sample, Stream, WeightedCone};
pub use error::{Error, Result};
pub use front::Front;
pub use frontend::mel;
pub use geometry::{angles, fixed, nnls, subspace};
pub use math::kernels;
pub use math::real::{Element, Real};
pub use math::rows::Rows;
pub use math::scratch::{Need, Scratch};
pub use model::Model;
pub use preprocessing::{ImageFeatures, Preprocessing};
