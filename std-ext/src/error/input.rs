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
    #[error("the model's record of its training files is damaged")]
    Schema,

    #[error("this is not text, or is UTF-16 with no byte-order mark; save it as UTF-8")]
    NotText,
    #[error("it has no rows of numbers; write one frame a line, with commas between values")]
    NoRows,
    #[error("line {line}: a quote is opened and never closed")]
    Quote { line: usize },
    #[error(
        "line {line}: {found} value{}, but line {example} has {expected}; give every row the same columns, \
         or start the line with \"# \" if it is a comment",
        if *.found == 1 { "" } else { "s" }
    )]
    Width { line: usize, found: usize, expected: usize, example: usize },
    #[error("line {line}, column {column}: {text:?} {fault}")]
    Cell { line: usize, column: usize, name: Option<String>, text: String, fault: CellFault },
    #[error("line {line} is numbers in order, so it could be a header or a frame")]
    Header { line: usize },
    #[error("its first row was taken as a header, but is not that of {}", .example.display())]
    OtherHeader { example: PathBuf },
    #[error("it could be one column with decimal commas, or two columns under a title")]
    OneColumn,
    #[error("it has no column called {name:?}; give a name from the header, or a number from 1 to {width}")]
    NoColumn { name: String, width: usize },
    #[error("several columns are called {0:?}; rename one, or choose one by its number")]
    SharedName(String),
    #[error("no column is left for channels")]
    NoChannels,
    #[error("it has no column called {}, as the training data has", .0.iter().take(12).cloned().collect::<Vec<_>>().join(" or "))]
    MissingChannels(Vec<String>),
    #[error("its columns are those of the training data in another order; put them in the same order")]
    ColumnOrder,
    #[error(
        "line {}: set {set:?} has the label {:?}, but {:?} at line {}; correct the label, or give the two \
         sets different names",
        .lines[1], .labels[1], .labels[0], .lines[0]
    )]
    TwoLabels { set: String, labels: [String; 2], lines: [usize; 2] },
    #[error("line {line} comes before @data and is no @ tag, so this is not sktime's .ts format")]
    NotSeries { line: usize },
    #[error("line {line}: the channels of this take are empty, or differ in length")]
    UnequalChannels { line: usize },
    #[error("this is not JSON: {0}")]
    Json(serde_json::Error),
    #[error("JSON is read in Edge Impulse's format, whose \"payload\" has \"sensors\" and \"values\"")]
    NotImpulse,
    #[error("row {row} of its values is not {sensors} finite numbers, one for each sensor")]
    SensorRow { row: usize, sensors: usize },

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

impl InputError {
    /// Returns the error for a cell in a column counted from 0. Long text is cut short.
    pub(crate) fn cell(
        line: usize,
        column: usize,
        name: Option<String>,
        cell: &[u8],
        fault: CellFault,
    ) -> Self {
        const SHOWN: usize = 40;
        let more = if cell.len() > SHOWN { "…" } else { "" };
        let text = String::from_utf8_lossy(&cell[..cell.len().min(SHOWN)]).into_owned() + more;
        Self::Cell { line, column: column + 1, name, text, fault }
    }
}

/// What is wrong with a cell of a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its variant means")]
pub enum CellFault {
    #[error("is empty; fill it in, or remove its row")]
    Empty,
    #[error("is not a number; correct it")]
    NotANumber,
    #[error("is not a time; correct it, or remove its row")]
    NotATime,
    #[error("is not a finite number; replace it, or remove its row")]
    NotFinite,
    #[error("is too large for 32-bit floats; scale the data down")]
    TooLarge,
    #[error("has another decimal mark than the rest of the table; correct it")]
    OtherMark,
    #[error("could have a fraction or be in thousands")]
    AmbiguousMark,
    #[error("is not UTF-8; save the table as CSV UTF-8")]
    NotUtf8,
    #[error("could be a comment or start a row of data; remove the line, or its #")]
    Comment,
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
