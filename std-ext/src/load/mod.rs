//! From recordings to the sets that are trained on and classified.

mod agree;
mod columns;
mod contents;
mod dataset;
mod doubts;
mod expect;
mod frames;
#[cfg(feature = "images")]
mod images;
mod layout;
mod names;
mod notes;
mod one;
mod pair;

use std::path::Path;

pub(crate) use frames::is_other_rate;
#[cfg(feature = "images")]
pub use images::parse_image;
pub use pair::read_pair;

use crate::read::{ReadOptions, SoundReader};
use crate::{Dataset, Matrix, Preprocessing, Real, Result};
use one::read_one;

/// Reads one set, from a file or a folder of images. Sound becomes frames of mel bands.
///
/// It fails if the file cannot be read, or holds several sets.
pub fn read_matrix<T: Real>(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Matrix<T>> {
    Ok(read_one(path.as_ref(), options)?.recordings.swap_remove(0).frames)
}

/// Reads the sets to classify in a file or a folder of images, each with its name.
///
/// It fails as [`Dataset::unlabelled`] does.
pub fn read_sets(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Vec<(String, Matrix)>> {
    Ok(Dataset::unlabelled(path, options)?.sets.into_iter().map(|set| (set.name, set.frames)).collect())
}

/// Reads the bytes of a WAV file as frames of mel bands.
///
/// It fails if the sound cannot be decoded, or its rate is too low.
pub fn parse_wav<T: Real>(bytes: &[u8], options: &ReadOptions) -> Result<(Matrix<T>, Preprocessing)> {
    let recording = frames::of_geometry(SoundReader::wav(bytes)?.read_to_end()?, options)?;
    let preprocessing = frames::preprocessing(&recording, options);
    Ok((recording.frames, preprocessing))
}
