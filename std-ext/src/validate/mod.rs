//! Property-based validation.
