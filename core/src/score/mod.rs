//! From cones to an answer: similarities, read-out, decision.

pub(crate) mod answer;
mod correction;
pub(crate) mod range;
pub(crate) mod scorer;
mod similarity;
