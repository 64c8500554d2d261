//! The kinds of file that are read, and opening one within the limits.

use std::fs::{File, Metadata};
use std::io::{Read, Take};
use std::path::{Path, PathBuf};

use super::limits;
use crate::{InputError, Result};

/// The kinds of file that are read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Format {
    Npy,
    Npz,
    Mat,
    Table,
    Series,
    Json,
    Wav,
    /// Compressed sound.
    Codec,
    Image,
}

impl Format {
    /// The format that the extension names, in any letter case.
    pub fn of(path: &Path) -> Option<Self> {
        Some(match path.extension()?.to_ascii_lowercase().to_str()? {
            "npy" => Self::Npy,
            "npz" => Self::Npz,
            "mat" => Self::Mat,
            "csv" | "tsv" | "txt" | "lvm" => Self::Table,
            "ts" => Self::Series,
            "json" => Self::Json,
            "wav" => Self::Wav,
            "flac" | "ogg" | "oga" | "mp3" | "m4a" => Self::Codec,
            "png" | "jpg" | "jpeg" | "pgm" | "ppm" | "pnm" | "bmp" => Self::Image,
            _ => return None,
        })
    }
}

/// Returns the Audacity label track of a file of sound, if one lies beside it.
pub(crate) fn track_of(path: &Path) -> Option<PathBuf> {
    let is_sound = matches!(Format::of(path), Some(Format::Wav | Format::Codec));
    Some(path.with_extension("txt")).filter(|track| is_sound && track.is_file())
}

/// Opens an ordinary file that is within the limit.
pub(super) fn open(path: &Path, metadata: &Metadata) -> Result<Take<File>> {
    if !metadata.is_file() {
        return Err(InputError::NotAFile.into());
    }
    if metadata.len() > limits::FILE_BYTES {
        return Err(
            InputError::Limit { what: "bytes", found: metadata.len(), most: limits::FILE_BYTES }.into()
        );
    }
    Ok(File::open(path)?.take(metadata.len()))
}

/// The whole of an ordinary file that is within the limit.
pub(crate) fn read_all(path: &Path, metadata: &Metadata) -> Result<Vec<u8>> {
    let mut file = open(path, metadata)?;
    let mut bytes = Vec::new();
    limits::reserve(&mut bytes, metadata.len() as usize)?;
    bytes.resize(metadata.len() as usize, 0);
    file.read_exact(&mut bytes)?;
    Ok(bytes)
}
