//! Reads sets from files: arrays, text tables, folders of images and recordings of sound.
//!
//! A row is a frame in every format, and the same numbers give the same matrix. Nothing is dropped or
//! guessed in silence: an error names the file, the place, and the option or the change that settles it.
//!
//! ```
//! use conekit::Rows;
//! use conekit::input::{ReadOptions, read_matrix, write_npy};
//!
//! let folder = tempfile::tempdir()?;
//! let path = folder.path().join("wave.npy");
//! write_npy(&path, Rows::from(&[[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]))?;
//! let frames = read_matrix::<f64>(&path, &ReadOptions::default())?;
//! assert_eq!(frames.row(1), [4.0, 5.0, 6.0]);
//! # Ok::<(), conekit::Error>(())
//! ```

/// An error with a formatted message.
macro_rules! invalid {
    ($($message:tt)*) => { $crate::Error::invalid(format!($($message)*)) };
}

/// Returns an error with a formatted message.
macro_rules! refuse {
    ($($message:tt)*) => { return Err(invalid!($($message)*)) };
}

mod archive;
mod array;
mod folder;
#[cfg(feature = "images")]
mod images;
mod labelled;
pub mod limits;
mod mat;
mod npy;
mod npz;
mod options;
mod source;
mod table;
mod wav;

use std::path::Path;

#[cfg(feature = "images")]
pub use images::parse_image;
pub use mat::parse_mat;
pub use npy::{parse_npy, write_npy};
pub use npz::parse_npz;
pub use options::{Decimal, Orientation, ReadOptions};
pub use source::Part;
pub use table::parse_table;
pub use wav::parse_wav;

use crate::{Matrix, Real, Result};

/// Reads one set, from a file or a folder of images.
pub fn read_matrix<T: Real>(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Matrix<T>> {
    let path = path.as_ref();
    match <[_; 1]>::try_from(source::read(path, options)?.parts) {
        Ok([part]) => Ok(part.frames),
        Err(parts) => Err(invalid!(
            "it holds {} sets where one is needed; to take all rows as one, \
             give --ignore-column for its set and label columns",
            parts.len()
        )
        .in_file(path)),
    }
}

/// Reads the sets to classify in a file or a folder of images: one, named as `path` is written, or those
/// of a long table, named by its set column.
pub fn read_sets(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Vec<(String, Matrix)>> {
    let path = path.as_ref();
    let parts = source::read(path, options)?.parts.into_iter();
    Ok(parts.map(|part| (part.name.unwrap_or_else(|| path.display().to_string()), part.frames)).collect())
}
