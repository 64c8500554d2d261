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

mod archive;
mod array;
pub(crate) mod channels;
pub(crate) mod file;
pub(crate) mod folder;
#[cfg(feature = "images")]
pub(crate) mod images;
mod impulse;
pub mod limits;
mod mat;
pub(crate) mod note;
mod npy;
mod npz;
mod number;
mod options;
pub(crate) mod recording;
mod series;
mod sound;
pub(crate) mod source;
mod table;
mod text;
mod track;

pub use impulse::parse_impulse;
pub use mat::{parse_mat, parse_mat_sets};
pub use note::{Note, NoteKind};
pub use npy::{parse_npy, write_npy};
pub use npz::parse_npz;
pub use options::ReadOptions;
pub(crate) use recording::Contents;
pub use recording::{Lines, Medium, Recording, Span};
pub use series::parse_ts;
pub use sound::SoundReader;
pub use table::{RowReader, parse_table};
pub use track::parse_track;

// These run front ends, so they live in the layer above. No reader calls them.
#[cfg(feature = "images")]
pub use crate::load::parse_image;
pub use crate::load::{parse_wav, read_matrix, read_pair, read_sets};
pub use crate::schema::{Decimal, Orientation, Role};
