//! Streams that never end: finding their states and events, following files and pipes, and scoring what is found.

mod detector;
mod score;
mod watch;

pub use detector::{Detector, Event};
pub use score::{StreamScore, Watched};
pub use watch::{Update, Watch};
