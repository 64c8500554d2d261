//! The host's side of each front end: fitting it, and running the ones that a device cannot.

pub(crate) mod columns;
#[cfg(feature = "images")]
pub(crate) mod image;
pub mod resample;
pub(crate) mod signal;
pub(crate) mod sound;
pub(crate) mod standardise;
