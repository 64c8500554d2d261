//! What a check returns: an error and the bound that it kept, or a readable violation.

use std::fmt;

/// An error, and the most that it may be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Measure {
    /// The quantity, in words.
    pub what: &'static str,
    /// Its size.
    pub error: f64,
    /// The most that rounding explains.
    pub bound: f64,
}

impl Measure {
    /// Returns the share of the bound that the error takes up.
    pub fn share(self) -> f64 {
        if self.error > 0.0 { self.error / self.bound } else { 0.0 }
    }

    /// Returns whichever is nearer its bound, or `self` in a tie.
    pub fn or_worse(self, other: Self) -> Self {
        if other.share() > self.share() { other } else { self }
    }
}

/// How a result is wrong.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Violation {
    /// An error is past its bound, or is NaN.
    #[error("{} is {:.3e}, but may be at most {:.3e}", .0.what, .0.error, .0.bound)]
    Exceeded(Measure),
    /// Something that must hold exactly does not.
    #[error("{0}")]
    Broken(String),
}

impl From<conekit_core::Error> for Violation {
    fn from(error: conekit_core::Error) -> Self {
        crate::Error::from(error).into()
    }
}

impl From<crate::Error> for Violation {
    fn from(error: crate::Error) -> Self {
        Self::Broken(format!("the input was refused: {error}"))
    }
}

/// The error that came nearest its bound, or what is wrong.
pub type Verdict = Result<Measure, Violation>;

/// Passes if `error` is at most `bound`. NaN fails.
pub fn within(what: &'static str, error: f64, bound: f64) -> Verdict {
    let measure = Measure { what, error, bound };
    if error <= bound {
        Ok(Measure { error: error.max(0.0), ..measure })
    } else {
        Err(Violation::Exceeded(measure))
    }
}

/// Returns the first violation, or else the error that came nearest its bound.
pub fn all(verdicts: impl IntoIterator<Item = Verdict>) -> Verdict {
    let worst = verdicts.into_iter().reduce(|worst, next| Ok(worst?.or_worse(next?)));
    worst.unwrap_or(within("nothing", 0.0, 0.0))
}

/// Passes if the two are equal.
pub fn same<V: PartialEq + fmt::Debug>(what: &'static str, found: V, expected: V) -> Verdict {
    if found != expected {
        return Err(Violation::Broken(format!("{what} is {found:?}, but must be {expected:?}")));
    }
    within(what, 0.0, 0.0)
}
