//! Reads sets from files: arrays, text tables, folders of images and recordings of sound.
//!
//! A row is a frame in every format, and the same numbers give the same matrix. Nothing is dropped or
//! guessed in silence: an error names the file, the place, and the cause.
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

#[cfg(feature = "images")]
pub use crate::load::parse_image;
pub use crate::load::{parse_wav, read_matrix, read_pair, read_sets};
pub use crate::read::{
    Decimal, Lines, Medium, Note, NoteKind, Orientation, ReadOptions, Recording, Role, RowReader,
    SoundReader, Span, limits, parse_impulse, parse_mat, parse_mat_sets, parse_npy, parse_npz, parse_table,
    parse_track, parse_ts, write_npy,
};
