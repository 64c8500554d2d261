//! Cones.

pub(crate) mod stream;
