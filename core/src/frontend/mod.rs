//! Front ends.

mod fft;
pub mod mel;
