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
    /// The bytes do not start as a model does.
    NotAModel,
    /// The bytes were written by a later release.
    NewerVersion {
        /// The version of their format.
        version: u32,
    },
    /// There are fewer or more bytes than were saved.
    Length {
        /// The bytes that there should be.
        expected: usize,
        /// The bytes that there are.
        found: usize,
    },
    /// The bytes fail their checksum or contradict themselves.
    Damaged,
    /// The model takes finished cones, so it cannot stream frames.
    NeedsCone,
    /// Sound was pushed to a model that was not trained on sound.
    NotSound,
    /// A second class was enrolled into a model of one class, which only tells normal sets from others.
    OneClass,
    /// A model of several classes was asked to learn a normal.
    SeveralClasses,
    /// The model has neither a window nor a way to find takes, so it cannot follow a stream.
    NoGating,
    /// The enrolled examples were made for another model.
    OtherModel,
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
            Self::NotAModel => f.write_str("this is not a conekit model"),
            Self::NewerVersion { version } => write!(
                f,
                "this was saved in format version {version}, which is newer than this release reads; upgrade conekit"
            ),
            Self::Length { expected, found } => {
                write!(
                    f,
                    "the saved data is cut short or damaged: {found} bytes where {expected} are expected"
                )
            }
            Self::Damaged => f.write_str("the saved data is damaged: it fails its integrity check"),
            Self::NeedsCone => f.write_str("this model takes finished cones, and not frames"),
            Self::NotSound => f.write_str("this model was not trained on sound"),
            Self::OneClass => {
                write!(f, "this model knows only what is normal; train on both classes to add one")
            }
            Self::SeveralClasses => write!(f, "only a model of one class can learn a normal"),
            Self::NoGating => {
                f.write_str("this model cannot follow a stream; train it again, with a window or on takes")
            }
            Self::OtherModel => f.write_str("these examples were enrolled for another model"),
        }
    }
}

impl core::error::Error for Error {}
