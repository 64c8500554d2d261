//! Sets as a board's sensor gives them.

use conekit::Set;

use crate::board::Recording;

/// Returns a set's frames, as `f32`s.
pub fn frames(set: &Set) -> Recording {
    let bytes = set.frames.values().iter().flat_map(|value| value.to_le_bytes()).collect();
    Recording { frames: set.frames.count() as u32, bytes }
}

/// Returns a set's samples of sound, as a 16-bit microphone gives them.
pub fn samples(set: &Set) -> Recording {
    let sample = |level: &f32| ((level * 32768.0).round() as i16).to_le_bytes();
    Recording {
        frames: set.frames.count() as u32,
        bytes: set.frames.values().iter().flat_map(sample).collect(),
    }
}
