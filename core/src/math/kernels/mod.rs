//! The inner loops. Each is written once, in `tiles`, over lanes of any width.
//!
//! Call them through [`Real`](crate::Real), which takes the widest lanes that the processor has.

mod blocks;
mod lanes;
pub mod portable;
pub(crate) mod simd;
#[cfg(test)]
mod tests;
mod tiles;

pub(crate) use blocks::{BLOCK, with_blocks};
pub(crate) use lanes::{Job, Lanes, OneLane};
pub(crate) use tiles::triangle_band;

/// Runs `work` compiled for the processor's widest vectors, so that plain loops in it use them.
///
/// This reaches only what is inlined into it: mark the closure and its callees `#[inline(always)]`.
#[inline(always)]
pub fn vectorize<R>(work: impl FnOnce() -> R) -> R {
    pulp::Arch::new().dispatch(work)
}
