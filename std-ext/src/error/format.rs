//! Why an array, a sound or an image could not be read.

/// Why an array, a sound or an image could not be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FormatError {
    /// A signal cannot be taken from one rate to the other.
    #[error("its rate of {from} Hz is too far from {to} Hz to resample it; record it nearer that rate")]
    Rates {
        /// The signal's rows a second.
        from: f64,
        /// The rows a second that are wanted.
        to: f64,
    },
}
