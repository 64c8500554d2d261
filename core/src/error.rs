//! The one error type of the core.

use core::fmt;

/// The result of a fallible call into the core.
pub type Result<T> = core::result::Result<T, Error>;

/// Why a call was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Error {
    /// There are no rows, or the rows have no values.
    Empty,
    /// A slice does not divide into rows.
    Ragged {
        /// The length of the slice.
        values: usize,
        /// The length of a row.
        dimension: usize,
    },
    /// Two lengths that must agree do not.
    Dimension {
        /// The length that was needed.
        expected: usize,
        /// The length that was given.
        found: usize,
    },
    /// A value is NaN or infinite.
    NotFinite {
        /// Its row, from 0.
        row: usize,
        /// Its column, from 0.
        column: usize,
    },
    /// The problem is larger than a fixed capacity.
    Capacity {
        /// The capacity that would do.
        needed: usize,
        /// The capacity that there is.
        capacity: usize,
    },
    /// The scratch memory is too short.
    Scratch {
        /// The bytes that would do.
        needed: usize,
        /// The bytes that were given.
        given: usize,
    },
    /// The sound front end cannot work at this sample rate.
    SampleRate {
        /// Samples a second.
        rate: u32,
    },
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Empty => f.write_str("the input is empty"),
            Self::Ragged { values, dimension } => {
                write!(f, "{values} values do not divide into rows of {dimension}")
            }
            Self::Dimension { expected, found } => {
                write!(f, "{found} values where {expected} are expected")
            }
            Self::NotFinite { row, column } => write!(
                f,
                "row {}, column {} is not a finite number",
                row.saturating_add(1),
                column.saturating_add(1)
            ),
            Self::Capacity { needed, capacity } => {
                write!(f, "this needs a capacity of {needed} and has {capacity}")
            }
            Self::Scratch { needed, given } => {
                write!(f, "this needs {needed} bytes of scratch and was given {given}")
            }
            Self::SampleRate { rate } => write!(f, "a sample rate of {rate} Hz is not supported"),
        }
    }
}

impl core::error::Error for Error {}
