//! Why files could not be read as sets, or a file could not be written.

use std::fmt;
use std::path::PathBuf;

/// Why files could not be read as sets, or a file could not be written.
///
/// Lines and columns count from 1.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its variant and fields mean")]
pub enum InputError {
    #[error("this is not an ordinary file; save the data to one")]
    NotAFile,
    #[error(
        "this kind of file is not read; a set is a table, an array, a recording of sound or a folder of \
         images, so convert it or move it out of the data"
    )]
    UnknownFormat,
    #[error("this is read only with conekit's `{0}` feature")]
    Feature(&'static str),
    #[error("{found} {what} are past the limit of {most}; split the file")]
    Limit { what: &'static str, found: u64, most: u64 },
    #[error("there is not enough memory to read it; split the file")]
    Memory,
    #[error("it is empty ({frames} × {dimension}); a set needs at least one frame of numbers")]
    Empty { frames: usize, dimension: usize },
    #[error("line {line} is not a start, a later end and a label, between tabs, within the recording")]
    Track { line: usize },

    #[error("it holds no sets; a data set is a folder of <label>/<set> or of <label>.csv, or one table")]
    NoSets,
    #[error("this class is empty; add sets to it, or remove the folder")]
    EmptyClass,
    #[error("this file is in no class; move it into a folder named after its label, or out of the data set")]
    NoClass,
    #[error("this image is in no set; a set of images is a folder, <label>/<set>/*.png")]
    LooseImage,
    #[error("its name is not Unicode; rename it")]
    Name,
    #[error("it has no labels; a data set is a folder of <label>/<set>, or a table with a label column")]
    NoLabel,
    #[error("its label column says {column:?}, but its folder says {folder:?}")]
    LabelConflict { column: String, folder: String },
    #[error("the group pattern is not a regular expression: {0}")]
    Pattern(String),
    #[error("the group pattern {pattern:?} finds nothing in the name {name:?}")]
    NoGroup { pattern: String, name: String },
    #[error("it holds {count} sets where one is needed")]
    SeveralSets { count: usize },
    #[error("it holds {found}, but {} holds {expected}; convert it or move it out", .example.display())]
    MixedMedia { found: &'static str, expected: &'static str, example: PathBuf },
    #[error("its frames have {found} values, but those of {other} have {expected}")]
    Dimension { found: usize, expected: usize, frames: usize, other: String },
    #[error("it has column {found:?} where {} has {expected:?}; give them the same names", .example.display())]
    OtherColumn { found: String, expected: String, example: PathBuf },
    #[error("every matrix is {rows} × {columns}, which could be {rows} frames or {columns}")]
    Orientation { rows: usize, columns: usize },
    #[error("{}", .0.iter().map(Doubt::to_string).collect::<Vec<_>>().join(", and "))]
    Doubts(Vec<Doubt>),

    #[error("this is a folder; name a file to write")]
    OutputIsFolder,
    #[error("its folder does not exist; create the folder first")]
    NoOutputFolder,
    #[error("writing this would replace the data; name another file")]
    OutputIsInput,
    #[error("its folder cannot be written to: {0}")]
    Unwritable(std::io::Error),
}

/// A column that may not be a channel.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Doubt {
    /// The column of this name or number rises as a clock or a counter does.
    Rising(String),
    /// The column of this name or number gives the label away.
    Telling(String),
}

impl Doubt {
    /// Returns the name of the column, or its number if it has none.
    pub fn column(&self) -> &str {
        let (Self::Rising(column) | Self::Telling(column)) = self;
        column
    }
}

impl fmt::Display for Doubt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Rising(column) => write!(f, "column {column} rises like a clock or a counter"),
            Self::Telling(column) => write!(f, "column {column} gives the label away"),
        }
    }
}
