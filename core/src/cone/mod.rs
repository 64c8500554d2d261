//! Cones that grow from frames in fixed memory: orderless or timed.

pub(crate) mod stream;
pub(crate) mod timed;
