//! The host's side of each front end: fitting it, and running the ones that a device cannot.

pub mod resample;
pub(crate) mod sound;
