//! From cones to an answer: similarities, read-out, decision.

pub(crate) mod answer;
pub(crate) mod bump;
mod class_span;
mod correction;
pub(crate) mod novelty;
pub(crate) mod prepared;
pub(crate) mod range;
pub(crate) mod scorer;
mod similarity;
pub(crate) mod timed;
