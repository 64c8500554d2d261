//! Cones: built from frames in fixed memory, and made ready for comparison.

pub(crate) mod builder;
pub(crate) mod prepared;
pub(crate) mod stream;
pub(crate) mod timed;
