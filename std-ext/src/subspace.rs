//! Canonical angles on the heap.
