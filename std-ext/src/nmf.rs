//! Non-negative matrix factorisation (eq. 4).
