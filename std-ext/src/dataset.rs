//! Labelled sets to train or test on.

use std::path::PathBuf;

use crate::input::{Lines, Note, Recording};
use crate::{Matrix, Preprocessing, Schema};

/// A bag of feature vectors, and its class.
#[derive(Clone, Debug, PartialEq)]
pub struct Set {
    /// Where it came from, for messages and reports.
    pub name: String,
    /// Its class.
    pub label: String,
    /// The person, device or session that it came from. Estimates hold whole groups out.
    pub group: Option<String>,
    /// One frame a row.
    pub frames: Matrix,
    /// The file that it was read from.
    pub origin: Origin,
}

/// Where the rows of a [`Set`] were read.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Origin {
    /// The file, or the folder of images.
    pub path: Option<PathBuf>,
    /// The line of each row, if the file is text.
    pub lines: Lines,
}

impl Set {
    /// Names a row, counted from 0, for a message: by its file and line, or else by its set and number.
    pub fn place(&self, row: usize) -> String {
        match (&self.origin.path, self.origin.lines.of(row)) {
            (Some(path), Some(line)) => format!("{}, line {line}", path.display()),
            _ => format!("{}, row {}", self.name, row + 1),
        }
    }
}

/// Labelled sets to train or test on.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Dataset {
    /// The sets, in any order.
    pub sets: Vec<Set>,
    /// How files became frames. A model remembers it.
    pub preprocessing: Preprocessing,
    /// The channels, rate and reading options of the files. A model remembers them.
    pub schema: Schema,
    /// Whole logs, each with its name, group and spans. Each span is among the sets as well.
    pub logs: Vec<Recording>,
    /// Recordings in which nothing happens, from the folder `_background_noise_`.
    pub background: Vec<Recording>,
    /// What was left out, changed or doubted while reading.
    pub notes: Vec<Note>,
}

impl Dataset {
    /// The distinct labels, sorted.
    pub fn labels(&self) -> Vec<&str> {
        let mut labels: Vec<&str> = self.sets.iter().map(|set| set.label.as_str()).collect();
        labels.sort_unstable();
        labels.dedup();
        labels
    }
}
