//! Owners of fixed capacity.
