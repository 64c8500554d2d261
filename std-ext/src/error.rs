//! The one error type of the host library.

use std::path::PathBuf;

/// The result of a fallible call into the library.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a call was refused: where, what, and what to do.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The core refused its input.
    #[error(transparent)]
    Core(#[from] conekit_core::Error),
    /// The operating system refused to read or write.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// The data or the settings cannot be used.
    #[error("{0}")]
    Invalid(String),
    /// Another error, and the file that it concerns.
    #[error("{}: {cause}", path.display())]
    File {
        /// The file or folder.
        path: PathBuf,
        /// What is wrong with it.
        cause: Box<Error>,
    },
}

impl Error {
    /// Names the file that this error concerns, unless it names one already.
    pub fn in_file(self, path: impl Into<PathBuf>) -> Self {
        match self {
            Self::File { .. } => self,
            _ => Self::File { path: path.into(), cause: Box::new(self) },
        }
    }
}
