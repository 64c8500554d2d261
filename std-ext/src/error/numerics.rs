//! The causes for which the geometry and NMF refuse a problem.

/// Why a projection, a comparison of cones or a factorisation was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NumericsError {
    /// A cone has more generators than the search for cone angles takes.
    #[error(
        "this cone has {count} generators, and cone angles take at most {limit}; reduce it by NMF, or \
         compare the spans"
    )]
    TooManyGenerators {
        /// The generators in the larger cone.
        count: usize,
        /// The most that a cone may have.
        limit: usize,
    },
    /// The search for a point's weights was stopped.
    #[error("row {}: the search for the weights did not end", row + 1)]
    Unsolved {
        /// The point's row, from 0.
        row: usize,
    },
    /// The float type cannot express a point's best weights.
    #[error("row {}: the best weights cannot be expressed in f64; the residual is that of these", row + 1)]
    Inexact {
        /// The point's row, from 0.
        row: usize,
    },
    /// A factorisation was asked for no generators.
    #[error("the rank must be at least 1")]
    ZeroRank,
    /// NMF was given a negative value.
    #[error(
        "row {}, column {} is negative, and NMF needs values of 0 or more; stream signed features",
        row + 1,
        column + 1
    )]
    Negative {
        /// Its row, from 0.
        row: usize,
        /// Its column, from 0.
        column: usize,
    },
}
