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

use std::path::Path;

use crate::input::{Contents, Medium, Note, NoteKind, ReadOptions, Recording, Role, SoundReader};
use crate::{Dataset, Error, InputError, Matrix, Preprocessing, Real, Result};
use agree::check_dimension;
#[cfg(feature = "images")]
pub use images::parse_image;

/// Reads one set, from a file or a folder of images. Sound becomes frames of mel bands.
///
/// It fails if the file cannot be read, or holds several sets.
pub fn read_matrix<T: Real>(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Matrix<T>> {
    Ok(read_one(path.as_ref(), options)?.recordings.swap_remove(0).frames)
}

/// Reads two sets to compare, as [`read_matrix`] does, with what the readers have to say.
///
/// It also fails if their frames differ in length, or a header was taken from one that the other lacks.
pub fn read_pair<T: Real>(
    paths: [&Path; 2],
    options: &ReadOptions,
) -> Result<([Recording<T>; 2], Vec<Note>)> {
    let mut a = read_one(paths[0], options)?;
    // Mel bands can be compared only at one rate.
    let sample_rate = a.recordings[0].rate.filter(|_| a.recordings[0].medium == Medium::Sound);
    let mut b =
        read_one(paths[1], &ReadOptions { sample_rate: sample_rate.map(|it| it as u32), ..options.clone() })?;
    // One option serves both files, and must not cost either of them a row.
    let is_row = |it: &Contents<T>| {
        let numbers =
            it.recordings[0].channels.iter().filter(|name| name.replace(',', ".").parse::<f64>().is_ok());
        numbers.count() == it.recordings[0].frames.dimension()
    };
    let differ = !a.columns.is_empty() && !b.columns.is_empty() && a.columns != b.columns;
    if options.header == Some(true) && differ && (is_row(&a) || is_row(&b)) {
        let [example, odd] = if is_row(&b) { paths } else { [paths[1], paths[0]] };
        return Err(Error::from(InputError::OtherHeader { example: example.into() }).in_file(odd));
    }
    let mut notes = Vec::new();
    for (contents, path) in [&a, &b].into_iter().zip(paths) {
        let left_out = contents.columns.iter().filter(|it| it.1 != Role::Channel && !it.0.is_empty());
        let kind =
            Some(left_out.cloned().collect::<Vec<_>>()).filter(|it| !it.is_empty()).map(NoteKind::Columns);
        notes.extend(kind.map(|kind| Note { kind, path: Some(path.into()), others: 0 }));
    }
    let [a, b] = [&mut a, &mut b].map(|contents| contents.recordings.swap_remove(0));
    check_dimension(&b.frames, a.frames.dimension(), paths[0].display())
        .map_err(|it| it.in_file(paths[1]))?;
    Ok(([a, b], notes))
}

/// Reads a file as exactly one recording, whatever blank lines it has.
fn read_one<T: Real>(path: &Path, options: &ReadOptions) -> Result<Contents<T>> {
    let contents = contents::read(path, &ReadOptions { whole: true, ..options.clone() })?;
    let one =
        <[_; 1]>::try_from(contents.recordings).map_err(|all| InputError::SeveralSets { count: all.len() });
    let recording = one.map_err(Error::from).and_then(|[one]| frames::of_geometry(one, options));
    Ok(Contents { recordings: vec![recording.map_err(|cause| cause.in_file(path))?], ..contents })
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
