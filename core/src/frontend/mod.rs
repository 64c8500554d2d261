//! Front ends: samples in, frames out.

mod fft;
pub mod mel;
pub(crate) mod normalise;
pub(crate) mod signal;
