//! The learning methods, on plain matrices. They know nothing of files, models or options.

pub mod discriminant;
pub mod kernel;
pub(crate) mod kmeans;
pub mod nmf;
pub(crate) mod ridge;
pub(crate) mod whiten;
