//! The one error type of the host library.

mod format;
mod input;
mod numerics;
mod train;

use std::fmt;
use std::path::{Path, PathBuf};

pub use format::{FormatError, Unsupported};
pub use input::{CellFault, Doubt, InputError};
pub use numerics::NumericsError;
pub use train::TrainError;

/// The result of a fallible call into the library.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a call was refused, and the file or set that it concerns.
#[derive(Debug)]
pub struct Error {
    kind: Box<ErrorKind>,
    path: Option<PathBuf>,
}

/// The causes of an [`Error`], for a program to match on.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The core refused its input.
    #[error(transparent)]
    Core(#[from] conekit_core::Error),
    /// The operating system refused to read or write.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// The geometry or NMF refused its problem.
    #[error(transparent)]
    Numerics(#[from] NumericsError),
    /// A file could not be read.
    #[error(transparent)]
    Input(#[from] InputError),
    /// An array, a sound or an image could not be read.
    #[error(transparent)]
    Format(#[from] FormatError),
    /// A model could not be trained or evaluated.
    #[error(transparent)]
    Train(#[from] TrainError),
    /// A set's frames are not of the length that the model takes.
    #[error("its frames have {found} values, but the model was trained on frames of {expected}")]
    Features {
        /// The values in its frames.
        found: usize,
        /// The values in the model's.
        expected: usize,
    },
    /// The work was stopped by an [`Interrupt`](crate::Interrupt).
    #[error("the work was interrupted")]
    Interrupted,
    /// The frames of one set differ in length.
    #[error("frame {} has {found} values, but the first has {expected}", frame + 1)]
    Ragged {
        /// The first frame that differs, from 0.
        frame: usize,
        /// The values in it.
        found: usize,
        /// The values in the first frame.
        expected: usize,
    },
}

impl Error {
    /// Returns the cause.
    pub fn kind(&self) -> &ErrorKind {
        &self.kind
    }

    /// Returns the file, folder or set that the error concerns, if it is known.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// Names the file that this error concerns, unless it names one already.
    #[must_use]
    pub fn in_file(self, path: impl Into<PathBuf>) -> Self {
        Self { path: self.path.or_else(|| Some(path.into())), ..self }
    }

    /// Names the array of a file that this error concerns.
    pub(crate) fn in_array(self, name: &str) -> Self {
        match *self.kind {
            ErrorKind::Format(cause) => {
                FormatError::InArray { name: name.into(), cause: cause.into() }.into()
            }
            _ => self,
        }
    }
}

impl From<Unsupported> for ErrorKind {
    fn from(kind: Unsupported) -> Self {
        Self::Format(kind.into())
    }
}

/// Returns the error for bytes that break the rules of their format.
pub(crate) fn damaged(cause: impl ToString) -> Error {
    FormatError::Damaged(cause.to_string()).into()
}

impl<K: Into<ErrorKind>> From<K> for Error {
    fn from(kind: K) -> Self {
        Self { kind: Box::new(kind.into()), path: None }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.path {
            Some(path) => write!(f, "{}: {}", path.display(), self.kind),
            None => self.kind.fmt(f),
        }
    }
}

impl std::error::Error for Error {}
