//! Two files whose rows are compared with each other.

use std::path::Path;

use super::agree::check_dimension;
use super::one::read_one;
use crate::read::channels::pick;
use crate::read::{Contents, Medium, Note, NoteKind, ReadOptions, Recording, Role};
use crate::{Error, ErrorKind, InputError, Real, Result};

/// Reads two sets to compare, as [`read_matrix`](super::read_matrix) does, with a note of what is left out.
///
/// Where both name the same channels, the second takes the order of the first. It also fails if their
/// frames differ in length, or if numbers were taken as the header of one that the other lacks.
pub fn read_pair<T: Real>(
    paths: [&Path; 2],
    options: &ReadOptions,
) -> Result<([Recording<T>; 2], Vec<Note>)> {
    let both =
        if options.header == Some(true) { with_header(paths, options)? } else { read(paths, [options; 2])? };
    let mut notes = Vec::new();
    for (contents, path) in both.iter().zip(paths) {
        let left_out: Vec<_> =
            contents.columns.iter().filter(|it| it.1 != Role::Channel && !it.0.is_empty()).cloned().collect();
        if !left_out.is_empty() {
            notes.push(Note { kind: NoteKind::Columns(left_out), path: Some(path.into()), others: 0 });
        }
    }
    let [a, mut b] = both.map(|mut contents| contents.recordings.swap_remove(0));
    check_dimension(&b.frames, a.frames.dimension(), paths[0].display())
        .map_err(|it| it.in_file(paths[1]))?;
    if let Ok(order) = pick(&b.channels, &a.channels)
        && !order.is_sorted()
    {
        b.select(&order);
    }
    Ok(([a, b], notes))
}

fn read<T: Real>(paths: [&Path; 2], options: [&ReadOptions; 2]) -> Result<[Contents<T>; 2]> {
    let first = read_one(paths[0], options[0])?;
    // Mel bands can be compared only at one rate.
    let Recording { medium, rate, .. } = first.recordings[0];
    let sample_rate = rate.filter(|_| medium == Medium::Sound).map(|rate| rate as u32);
    Ok([first, read_one(paths[1], &ReadOptions { sample_rate, ..options[1].clone() })?])
}

/// Reads two files that one option gives a header, without its costing either of them a row.
fn with_header<T: Real>(paths: [&Path; 2], options: &ReadOptions) -> Result<[Contents<T>; 2]> {
    let unsaid = ReadOptions { header: None, ..options.clone() };
    let asks = |error: Error| matches!(error.kind(), ErrorKind::Input(InputError::Header { .. }));
    let in_doubt = paths.map(|path| read_one::<T>(path, &unsaid).is_err_and(asks));
    if in_doubt[0] != in_doubt[1] {
        return read(paths, in_doubt.map(|is_meant| if is_meant { options } else { &unsaid }));
    }
    let both = read::<T>(paths, [options; 2])?;
    for (odd, other) in [(1, 0), (0, 1)] {
        let names = &both[odd].recordings[0].channels;
        let is_row =
            !names.is_empty() && names.iter().all(|name| name.replace(',', ".").parse::<f64>().is_ok());
        if is_row && !both[other].columns.is_empty() && both[other].columns != both[odd].columns {
            return Err(
                Error::from(InputError::OtherHeader { example: paths[other].into() }).in_file(paths[odd])
            );
        }
    }
    Ok(both)
}
