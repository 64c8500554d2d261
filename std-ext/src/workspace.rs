//! Heap memory to lend to the core's algorithms, so that the host has no capacity limit.

use conekit_core::{Need, Real, Scratch};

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
        const CACHE_LINE: usize = 64;
        let slack = CACHE_LINE / size_of::<T>().max(1);
        self.reals.resize(self.reals.len().max(need.reals + slack), T::zero());
        self.indices.resize(self.indices.len().max(need.indices), 0);
        let start = self.reals.as_ptr().align_offset(CACHE_LINE).min(slack);
        Scratch::new(&mut self.reals[start..][..need.reals], &mut self.indices[..need.indices])
    }
}
