//! Sets as a board's sensor gives them.

use conekit::Set;

use crate::board::Recording;

/// Returns a set's frames, as `f32`s.
pub fn frames(set: &Set) -> Recording {
    let bytes = set.frames.values().iter().flat_map(|value| value.to_le_bytes()).collect();
    Recording { frames: set.frames.count() as u32, bytes }
}

/// Returns the nearest 16-bit sample to a level.
pub fn sample(level: f32) -> i16 {
    (level * 32768.0).round() as i16
}

/// Returns a set's samples of sound, as a 16-bit microphone gives them.
pub fn samples(set: &Set) -> Recording {
    Recording {
        frames: set.frames.count() as u32,
        bytes: set.frames.values().iter().flat_map(|&level| sample(level).to_le_bytes()).collect(),
    }
}
