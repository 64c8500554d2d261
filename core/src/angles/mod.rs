//! Angles between cones (eq. 7-8).
