//! Canonical angles (eq. 1-2).
