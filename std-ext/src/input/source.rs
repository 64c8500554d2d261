//! From a path to the sets that it holds, by the reader for its format.

use std::fs;
use std::path::Path;

use super::{ReadOptions, limits, parse_npy};
use crate::{Matrix, Preprocessing, Real, Result};

/// One set of a file.
#[derive(Clone, Debug, PartialEq)]
pub struct Part<T = f32> {
    /// Its name, if the file has a set column.
    pub name: Option<String>,
    /// Its class, if the file has a label column.
    pub label: Option<String>,
    /// One frame a row.
    pub frames: Matrix<T>,
}

/// What a file or a folder of images holds.
pub(super) struct Contents<T> {
    pub parts: Vec<Part<T>>,
    pub preprocessing: Preprocessing,
}

/// The kinds of file that are read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Format {
    Npy,
}

impl Format {
    /// The format that the extension names, in any letter case.
    pub fn of(path: &Path) -> Option<Self> {
        Some(match path.extension()?.to_ascii_lowercase().to_str()? {
            "npy" => Self::Npy,
            _ => return None,
        })
    }
}

/// Reads a file or a folder of images. Errors name it.
pub(super) fn read<T: Real>(path: &Path, options: &ReadOptions) -> Result<Contents<T>> {
    let checked = parse(path, options).and_then(|contents| {
        if let Some(expected) = options.dimension {
            contents
                .parts
                .iter()
                .try_for_each(|part| check_dimension(&part.frames, expected, "the model"))?;
        }
        Ok(contents)
    });
    checked.map_err(|cause| cause.in_file(path))
}

fn parse<T: Real>(path: &Path, options: &ReadOptions) -> Result<Contents<T>> {
    let (frames, preprocessing) = match Format::of(path) {
        Some(Format::Npy) => (parse_npy(&read_bytes(path)?, options)?, Preprocessing::None),
        None => refuse!("this kind of file is not read; use .npy"),
    };
    Ok(Contents { parts: vec![Part { name: None, label: None, frames }], preprocessing })
}

/// The whole of a file that is within the limit.
pub(super) fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        refuse!("this is not an ordinary file; save the data to one");
    }
    if metadata.len() > limits::FILE_BYTES {
        refuse!("its {} bytes are past the limit of {}; split the file", metadata.len(), limits::FILE_BYTES);
    }
    Ok(fs::read(path)?)
}

/// Refuses frames whose length is not that of the frames of `other`.
pub(super) fn check_dimension<T: Real>(frames: &Matrix<T>, expected: usize, other: &str) -> Result<()> {
    let found = frames.dimension();
    if found == expected {
        return Ok(());
    }
    let remedy = if frames.count() == expected {
        "if each column is a frame, give --frames columns"
    } else {
        "every set needs the same features, with one frame a row"
    };
    refuse!("its frames have {found} values, but those of {other} have {expected}; {remedy}")
}
