//! A view at work: frames pass through its front end and normalisation into its cone.

pub(crate) mod builder;
pub(crate) mod normalise;
