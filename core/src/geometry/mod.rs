//! Projections onto cones, and the angles between cones and between subspaces. None of it needs a model.

pub mod angles;
pub mod fixed;
pub mod nnls;
pub mod subspace;
