//! A file as one matrix, for geometry.

use std::path::Path;

use super::{contents, frames};
use crate::read::{Contents, ReadOptions};
use crate::{Error, InputError, Real, Result};

/// Reads a file as exactly one recording, whatever blank lines it has.
pub(super) fn read_one<T: Real>(path: &Path, options: &ReadOptions) -> Result<Contents<T>> {
    let contents = contents::read(path, &ReadOptions { whole: true, ..options.clone() })?;
    let one =
        <[_; 1]>::try_from(contents.recordings).map_err(|all| InputError::SeveralSets { count: all.len() });
    let recording = one.map_err(Error::from).and_then(|[one]| frames::of_geometry(one, options));
    Ok(Contents { recordings: vec![recording.map_err(|cause| cause.in_file(path))?], ..contents })
}
