//! Non-negative least squares (eq. 5-6).
