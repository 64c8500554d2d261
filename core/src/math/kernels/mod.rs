//! The inner loops. Each is written once, in `tiles`, over lanes of any width.
//!
//! Call them through [`Real`](crate::Real), which takes the widest lanes that the processor has.

mod blocks;
#[cfg(any(soft_float, test))]
pub(crate) mod integer;
mod lanes;
pub mod portable;
pub(crate) mod simd;
#[cfg(test)]
mod tests;
mod tiles;

pub(crate) use blocks::{BLOCK, with_blocks};
pub(crate) use lanes::{Job, Lanes, OneLane};

use crate::math::slice::Slice;
use crate::{Real, Rows};

/// The kernels that `f32` runs on.
#[cfg(soft_float)]
pub(crate) use integer as single;
#[cfg(not(soft_float))]
pub(crate) use simd as single;

/// Whether the processor has vector registers, as a host does.
pub(crate) const HAS_VECTORS: bool = BLOCK > 1;

/// Runs `work` compiled for the processor's widest vectors, so that plain loops in it use them.
///
/// This reaches only what is inlined into it: mark the closure and its callees `#[inline(always)]`.
#[inline(always)]
pub fn vectorize<R>(work: impl FnOnce() -> R) -> R {
    pulp::Arch::new().dispatch(work)
}

/// Writes the lower triangle of the Gram matrix of `rows`, and a few entries above it.
#[inline]
pub(crate) fn lower_gram<T: Real>(rows: Rows<T>, out: &mut [T]) {
    let (count, band) = (rows.count(), tiles::triangle_band(rows.count()));
    for top in (0..count).step_by(band.max(1)) {
        T::products(rows.slice(top..top + band), rows.slice(0..top + band), out.tail_mut(top * count), count);
    }
}

/// Writes the Gram matrix of `rows`, working out only one of each mirrored pair.
pub(crate) fn gram<T: Real>(rows: Rows<T>, out: &mut [T]) {
    let count = rows.count();
    lower_gram(rows, out);
    for row in 0..count {
        (0..row).for_each(|column| out.put(column * count + row, out.at(row * count + column)));
    }
}
