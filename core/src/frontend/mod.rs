//! Front ends: samples in, frames out.

mod bands;
mod fft;
pub mod mel;
pub(crate) mod signal;
pub(crate) mod sound;
