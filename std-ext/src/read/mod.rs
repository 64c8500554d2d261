//! From files to recordings: a reader for each format. Callers reach them through [`crate::input`].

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

pub use crate::schema::{Decimal, Orientation, Role};
