//! Heap memory to lend to the core's algorithms, so that the host has no capacity limit.

use conekit_core::{Need, Real, Scratch};

use crate::interrupt::checkpoint;

const CACHE_LINE: usize = 64;

/// The values in a cache line. Vector loads are fastest from the start of one.
pub(crate) fn line_length<T>() -> usize {
    (CACHE_LINE / size_of::<T>().max(1)).max(1)
}

/// The place of the first value that starts a cache line. It is at most [`line_length`].
pub(crate) fn line_start<T>(values: &[T]) -> usize {
    values.as_ptr().align_offset(CACHE_LINE).min(line_length::<T>())
}

/// Scratch memory on the heap. It grows as needed, so reuse one across calls.
#[derive(Clone, Debug)]
pub struct Workspace<T> {
    reals: Vec<T>,
    indices: Vec<u32>,
}

impl<T: Real> Default for Workspace<T> {
    fn default() -> Self {
        Self { reals: Vec::new(), indices: Vec::new() }
    }
}

impl<T: Real> Workspace<T> {
    /// Lends exactly `need`, starting on a cache line.
    pub fn lend(&mut self, need: Need) -> Scratch<'_, T> {
        checkpoint();
        let length = need.reals + line_length::<T>();
        if self.reals.len() < length {
            // Fresh zeros cost nothing until they are touched, and most problems use little of their need.
            self.reals = vec![T::zero(); length];
        }
        self.indices.resize(self.indices.len().max(need.indices), 0);
        let start = line_start(&self.reals);
        Scratch::new(&mut self.reals[start..][..need.reals], &mut self.indices[..need.indices])
    }
}
