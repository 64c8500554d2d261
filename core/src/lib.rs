//! Classifies sets of feature vectors by the angles between convex cones, with no `std` and no
//! allocator.
//!
//! Every algorithm works on borrowed [`Rows`] and caller-supplied [`Scratch`], for any [`Real`].
#![no_std]

pub mod angles;
mod error;
pub mod fixed;
pub mod kernels;
pub mod mel;
pub mod nnls;
mod preprocessing;
mod real;
mod rows;
mod scratch;
pub mod subspace;

pub use error::{Error, Result};
pub use preprocessing::{ImageFeatures, Preprocessing};
pub use real::{Element, Real};
pub use rows::Rows;
pub use scratch::{Need, Scratch};
