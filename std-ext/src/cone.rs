//! Projection and cone angles on the heap.
