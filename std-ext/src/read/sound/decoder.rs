//! What each format of sound provides.

use crate::Result;

/// A source of samples, with its channels averaged.
pub(super) trait Decoder {
    /// Returns the samples a second.
    fn rate(&self) -> u32;

    /// Takes one step, which may append to `samples`, and may wait for input. Returns `false` at the end.
    fn decode(&mut self, samples: &mut Vec<f32>) -> Result<bool>;
}
