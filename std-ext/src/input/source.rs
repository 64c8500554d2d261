//! From a path to the sets that it holds, by the reader for its format.

use std::fs::{self, File, Metadata};
use std::io::{BufReader, Read, Take};
use std::path::Path;

use super::{ReadOptions, limits, npy, parse_mat, parse_npz, parse_wav, table};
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
    /// The names of the features, if a header gives them.
    pub columns: Vec<String>,
}

/// The kinds of file that are read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Format {
    Npy,
    Npz,
    Mat,
    Table,
    Wav,
    Image,
}

impl Format {
    /// The format that the extension names, in any letter case.
    pub fn of(path: &Path) -> Option<Self> {
        Some(match path.extension()?.to_ascii_lowercase().to_str()? {
            "npy" => Self::Npy,
            "npz" => Self::Npz,
            "mat" => Self::Mat,
            "csv" | "tsv" | "txt" => Self::Table,
            "wav" => Self::Wav,
            "png" | "jpg" | "jpeg" | "pgm" | "ppm" | "pnm" | "bmp" => Self::Image,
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
    let metadata = fs::metadata(path)?;
    let Some(format) = (if metadata.is_dir() { Some(Format::Image) } else { Format::of(path) }) else {
        refuse!(
            "this kind of file is not read; a set is a .npy, .npz, .mat, .csv, .tsv, .txt or .wav file, or a \
             folder of images, so convert it or move it out of the data"
        );
    };
    let bytes = || read_all(path, &metadata);
    let (frames, preprocessing) = match format {
        Format::Npy => {
            // One small read takes in a usual header, and the data then passes the buffer by.
            let file = BufReader::with_capacity(128, open(path, &metadata)?);
            (npy::read(file, metadata.len(), options)?, Preprocessing::None)
        }
        Format::Npz => (parse_npz(&bytes()?, options)?, Preprocessing::None),
        Format::Mat => (parse_mat(&bytes()?, options)?, Preprocessing::None),
        Format::Wav => parse_wav(&bytes()?, options)?,
        #[cfg(feature = "images")]
        Format::Image => super::images::read(path, options)?,
        #[cfg(not(feature = "images"))]
        Format::Image => refuse!("images and their folders are read only with conekit's `images` feature"),
        Format::Table => return table::read(open(path, &metadata)?, options),
    };
    Ok(Contents { parts: vec![Part { name: None, label: None, frames }], preprocessing, columns: Vec::new() })
}

/// Opens an ordinary file that is within the limit.
fn open(path: &Path, metadata: &Metadata) -> Result<Take<File>> {
    if !metadata.is_file() {
        refuse!("this is not an ordinary file; save the data to one");
    }
    if metadata.len() > limits::FILE_BYTES {
        refuse!("its {} bytes are past the limit of {}; split the file", metadata.len(), limits::FILE_BYTES);
    }
    Ok(File::open(path)?.take(metadata.len()))
}

/// The whole of an ordinary file that is within the limit.
pub(super) fn read_all(path: &Path, metadata: &Metadata) -> Result<Vec<u8>> {
    let mut file = open(path, metadata)?;
    let mut bytes = Vec::new();
    limits::reserve(&mut bytes, metadata.len() as usize)?;
    bytes.resize(metadata.len() as usize, 0);
    file.read_exact(&mut bytes)?;
    Ok(bytes)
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
