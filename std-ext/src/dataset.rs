//! Labelled sets to train or test on.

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
