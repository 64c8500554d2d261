//! From recordings to the sets that are trained on and classified.

mod agree;
mod dataset;
mod frames;
mod layout;
mod names;

use std::path::Path;

use crate::input::{Contents, Note, ReadOptions, Recording, source, wav};
use crate::{Dataset, Error, InputError, Matrix, Preprocessing, Real, Result};
use agree::check_dimension;

/// Reads one set, from a file or a folder of images. Sound becomes frames of mel bands.
///
/// It fails if the file cannot be read, or holds several sets.
pub fn read_matrix<T: Real>(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Matrix<T>> {
    Ok(read_one(path.as_ref(), options)?.0.frames)
}

/// Reads two sets to compare, as [`read_matrix`] does, with what the readers have to say.
///
/// It also fails if their frames differ in length.
pub fn read_pair<T: Real>(
    paths: [&Path; 2],
    options: &ReadOptions,
) -> Result<([Recording<T>; 2], Vec<Note>)> {
    let [(a, notes), (b, more)] = [read_one(paths[0], options)?, read_one(paths[1], options)?];
    check_dimension(&b.frames, a.frames.dimension(), paths[0].display())
        .map_err(|it| it.in_file(paths[1]))?;
    Ok(([a, b], [notes, more].concat()))
}

fn read_one<T: Real>(path: &Path, options: &ReadOptions) -> Result<(Recording<T>, Vec<Note>)> {
    let Contents { recordings, notes } = source::read(path, options)?;
    let [recording] = <[_; 1]>::try_from(recordings)
        .map_err(|all| Error::from(InputError::SeveralSets { count: all.len() }).in_file(path))?;
    let recording = frames::of_geometry(recording, options).map_err(|cause| cause.in_file(path))?;
    Ok((recording, notes.into_iter().map(|kind| Note { kind, path: Some(path.into()), others: 0 }).collect()))
}

/// Reads the sets to classify in a file or a folder of images, each with its name.
///
/// It fails as [`Dataset::unlabelled`] does.
pub fn read_sets(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Vec<(String, Matrix)>> {
    Ok(Dataset::unlabelled(path, options)?.sets.into_iter().map(|set| (set.name, set.frames)).collect())
}

/// Reads the bytes of a file of sound as frames of mel bands.
///
/// It fails if the sound cannot be decoded, or its rate is too low.
pub fn parse_wav<T: Real>(bytes: &[u8], options: &ReadOptions) -> Result<(Matrix<T>, Preprocessing)> {
    let recording = frames::of_geometry(wav::read(bytes)?, options)?;
    let preprocessing = frames::preprocessing(&recording, options);
    Ok((recording.frames, preprocessing))
}
