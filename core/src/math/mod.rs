//! Floats, borrowed matrices, scratch memory and the inner loops on them.

pub mod kernels;
pub(crate) mod padding;
pub(crate) mod real;
pub(crate) mod roots;
pub(crate) mod rows;
pub(crate) mod sample;
pub(crate) mod scratch;
pub(crate) mod slice;
pub(crate) mod vector;
