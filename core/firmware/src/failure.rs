//! Why a program stopped early.

use core::fmt;

/// Why a program stopped early.
pub enum Failure {
    /// The classifier refused a call.
    Core(conekit_core::Error),
    /// Anything else.
    Other(&'static str),
}

impl From<conekit_core::Error> for Failure {
    fn from(error: conekit_core::Error) -> Self {
        Self::Core(error)
    }
}

impl From<semihosting::io::Error> for Failure {
    fn from(_: semihosting::io::Error) -> Self {
        Self::Other("a file on the host is cut short, or cannot be read or written")
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Core(error) => error.fmt(f),
            Self::Other(message) => f.write_str(message),
        }
    }
}
