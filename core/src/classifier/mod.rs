//! The classifier over a model: frames, cone, projection, similarities, scores.

mod answer;
mod correction;
mod enrolled;
mod prepared;
mod recognizer;
mod scoring;
mod similarity;

pub use answer::Answer;
pub use enrolled::Enrolled;
pub use prepared::PreparedCone;
pub use recognizer::{Recognizer, scratch_bytes};
