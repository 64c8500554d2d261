//! What the readers have to say that is not an error.

use std::fmt;
use std::path::PathBuf;

use crate::schema::Role;

/// Something that was left out, changed or doubted while reading.
#[derive(Clone, Debug, PartialEq)]
pub struct Note {
    /// What it says.
    pub kind: NoteKind,
    /// The file that it concerns, or the first of them.
    pub path: Option<PathBuf>,
    /// How many more files it concerns.
    pub others: usize,
}

/// What a [`Note`] says.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum NoteKind {
    /// The name and role of each column of a table. A column with no name has its number.
    Columns(Vec<(String, Role)>),
    /// The rows a second that the files' clocks give.
    Rate(f64),
    /// A file is not data, and was passed over.
    Skipped,
    /// Blank lines part a table into takes.
    Takes,
    /// A log's clock jumps.
    ClockGaps {
        /// How often.
        count: usize,
        /// The line after the first jump.
        line: usize,
    },
    /// A recording was resampled.
    Resampled {
        /// Its own rate, in hertz.
        from: f64,
        /// The rate that it was given.
        to: f64,
    },
    /// Two labels differ only in letter case or punctuation, and are two classes.
    SimilarLabels(String, String),
    /// Labels of test sets that no training set has.
    UnknownLabels(Vec<String>),
}

impl From<NoteKind> for Note {
    fn from(kind: NoteKind) -> Self {
        Self { kind, path: None, others: 0 }
    }
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.path, self.others) {
            (None, _) => self.kind.fmt(f),
            (Some(path), 0) => write!(f, "{}: {}", path.display(), self.kind),
            (Some(path), others) => write!(f, "{} and {others} more: {}", path.display(), self.kind),
        }
    }
}

impl fmt::Display for NoteKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Columns(columns) => {
                let part = |role: Role| {
                    let names =
                        columns.iter().filter(|it| it.1 == role && !it.0.is_empty()).map(|column| &column.0);
                    let names: Vec<_> = names.collect();
                    (!names.is_empty()).then(|| format!("{role}: {}", list(&names)))
                };
                f.write_str(&Role::ALL.into_iter().filter_map(part).collect::<Vec<_>>().join("; "))
            }
            Self::Rate(rate) => write!(f, "the clock gives {rate} Hz"),
            Self::Skipped => f.write_str("passed over, as not a set"),
            Self::Takes => f.write_str("blank lines part the takes"),
            Self::ClockGaps { count: 1, line } => write!(f, "the clock jumps at line {line}"),
            Self::ClockGaps { count, line } => {
                write!(f, "the clock jumps {count} times, first at line {line}")
            }
            Self::Resampled { from, to } => write!(f, "resampled from {from} Hz to {to} Hz"),
            Self::SimilarLabels(a, b) => {
                write!(
                    f,
                    "the labels {a:?} and {b:?} differ only in case or form; if they are one class, rename one"
                )
            }
            Self::UnknownLabels(labels) => {
                write!(f, "no training set has the label {}, so those sets cannot be right", list(labels))
            }
        }
    }
}

/// Joins names with commas, and cuts a long list to what fits a line.
pub(crate) fn list(names: &[impl fmt::Display]) -> String {
    const SHOWN: usize = 12;
    let shown = names.iter().take(SHOWN).map(ToString::to_string).collect::<Vec<_>>().join(", ");
    if names.len() > SHOWN { format!("{shown} and {} more", names.len() - SHOWN) } else { shown }
}
