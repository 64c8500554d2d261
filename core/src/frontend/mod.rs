//! Front ends.

pub mod mel;
