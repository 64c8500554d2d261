//! File readers.
