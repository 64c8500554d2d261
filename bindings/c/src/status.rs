//! How a call ended.

use core::ffi::{CStr, c_char};

use conekit_core::Error;

/// How a call ended: CONEKIT_OK, which is 0, or why it was refused. The numbers never change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(i32)]
pub enum Status {
    /// The call did its work.
    ConekitOk = 0,
    /// A pointer is null.
    ConekitErrorNull = 1,
    /// A pointer is not aligned for its type.
    ConekitErrorMisaligned = 2,
    /// A structure has not been set up, or setting it up failed.
    ConekitErrorNotReady = 3,
    /// There are no samples, or no generators.
    ConekitErrorEmpty = 4,
    /// A length is not the one that the model or the cone takes.
    ConekitErrorDimension = 5,
    /// A value is NaN or infinite.
    ConekitErrorNotFinite = 6,
    /// A buffer for examples or results has no room.
    ConekitErrorCapacity = 7,
    /// The scratch is too short.
    ConekitErrorScratch = 8,
    /// The bytes are not a model.
    ConekitErrorNotAModel = 9,
    /// The bytes were written by a later release.
    ConekitErrorNewerVersion = 10,
    /// The bytes are cut short or damaged.
    ConekitErrorDamaged = 11,
    /// The examples, or the exported header, belong to another model.
    ConekitErrorOtherModel = 12,
    /// The model cannot take this kind of input.
    ConekitErrorUnsuited = 13,
    /// A label is not UTF-8.
    ConekitErrorLabel = 14,
    /// The weights that were written are not negative, but may not be the best.
    ConekitErrorInexact = 15,
}

/// The message of each status, in order, with a zero after each.
const MESSAGES: &str = "no error\0\
    a pointer is null\0\
    a pointer is misaligned\0\
    a structure is not set up\0\
    the input is empty\0\
    the input has the wrong length\0\
    a value is not finite\0\
    a buffer has no room\0\
    the scratch is too short\0\
    this is not a conekit model\0\
    this was saved by a newer conekit\0\
    the saved data is cut short or damaged\0\
    this was made for another model\0\
    the model cannot take this kind of input\0\
    the label is not UTF-8\0\
    the best weights were not found\0";

/// The result of a step of a call.
pub(crate) type Result<T> = core::result::Result<T, Status>;

impl From<Error> for Status {
    fn from(error: Error) -> Self {
        match error {
            Error::Empty => Self::ConekitErrorEmpty,
            Error::Ragged { .. } | Error::Dimension { .. } => Self::ConekitErrorDimension,
            Error::NotFinite { .. } => Self::ConekitErrorNotFinite,
            Error::Capacity { .. } => Self::ConekitErrorCapacity,
            Error::Scratch { .. } => Self::ConekitErrorScratch,
            Error::NotAModel => Self::ConekitErrorNotAModel,
            Error::NewerVersion { .. } => Self::ConekitErrorNewerVersion,
            Error::Length { .. } | Error::Damaged => Self::ConekitErrorDamaged,
            Error::OtherModel => Self::ConekitErrorOtherModel,
            _ => Self::ConekitErrorUnsuited,
        }
    }
}

/// Runs the body of a function, and returns how it ended.
#[inline(always)]
pub(crate) fn status(work: impl FnOnce() -> Result<()>) -> Status {
    work().err().unwrap_or(Status::ConekitOk)
}

/// Returns a status in words, as a string that ends in a zero and lasts for ever.
#[unsafe(no_mangle)]
pub extern "C" fn conekit_message(status: i32) -> *const c_char {
    const UNKNOWN: &CStr = c"this is not a conekit status";
    let mut messages = MESSAGES.as_bytes().split_inclusive(|&byte| byte == 0);
    messages.nth(status as usize).map_or(UNKNOWN.as_ptr(), |message| message.as_ptr().cast())
}
