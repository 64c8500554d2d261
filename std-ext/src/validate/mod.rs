//! Property-based validation of the numerics, for any float type.
//!
//! [`Suite`] runs every property and reports each one's worst error beside its bound.
//!
//! ```
//! use conekit::validate::Suite;
//!
//! for outcome in (Suite { cases: 20, seed: 1 }).run::<f32>() {
//!     assert_eq!(outcome.failure, None, "{}", outcome.property);
//! }
//! ```
//!
//! The parts serve other solvers too: [`strategies`] makes problems, [`check`] judges any answer to them,
//! and [`oracle`] solves small ones exactly.

pub mod check;
mod misses;
pub mod oracle;
mod plain;
mod properties;
mod runner;
pub mod strategies;
mod verdict;

pub use misses::Misses;
pub use runner::{Failure, Outcome, Property, Suite};
pub use verdict::{Measure, Verdict, Violation, all, same, within};
