//! Labelled sets to train or test on.

use std::collections::HashMap;
use std::path::PathBuf;

use crate::read::{Lines, Note, Recording, Span};
use crate::{Frames, Matrix, Preprocessing, Schema};

/// A run of feature vectors, and its class.
#[derive(Clone, Debug, PartialEq)]
pub struct Set {
    /// The name, for messages and reports.
    pub name: String,
    /// The class.
    pub label: String,
    /// The person, device or session that it came from. Estimates hold whole groups out.
    pub group: Option<String>,
    /// One frame a row. For sound, a frame is one sample.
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
    /// Returns a set of `label` with no name and no group. Training refuses frames of different lengths.
    pub fn new(label: impl Into<String>, frames: impl Frames) -> Self {
        let (name, origin) = (String::new(), Origin::default());
        Self { name, label: label.into(), group: None, frames: frames.to_matrix(), origin }
    }

    /// Names the set, for messages and reports.
    #[must_use]
    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
    }

    /// Says which person, device or session the set came from.
    #[must_use]
    pub fn in_group(self, group: impl Into<String>) -> Self {
        Self { group: Some(group.into()), ..self }
    }

    /// Names a row, counted from 0, for a message: by its file and line, or else by its set and number.
    pub fn place(&self, row: usize) -> String {
        match (&self.origin.path, self.origin.lines.of(row)) {
            (Some(path), Some(line)) => format!("{}, line {line}", path.display()),
            _ => format!("{}, row {}", self.name, row + 1),
        }
    }
}

/// Labelled sets to train or test on.
///
/// ```
/// use conekit::{Dataset, Set, Trainer};
///
/// let takes = [("up", vec![[0.0, 0.1], [0.0, 0.9]]), ("right", vec![[0.1, 0.0], [0.8, 0.1], [0.9, 0.0]])];
/// let data: Dataset = takes.into_iter().map(|(label, samples)| Set::new(label, samples)).collect();
/// let model = Trainer::new().fit(&data)?;
/// assert_eq!(model.classify([[0.0, 0.2], [0.1, 1.0]])?.label, "up");
/// # Ok::<(), conekit::Error>(())
/// ```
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

/// Collects sets of frames as they are given. One that has no name is named after its place, from 1.
impl FromIterator<Set> for Dataset {
    fn from_iter<I: IntoIterator<Item = Set>>(sets: I) -> Self {
        let named = |(set, number): (Set, usize)| {
            if set.name.is_empty() { set.named(format!("set {number}")) } else { set }
        };
        Self { sets: sets.into_iter().zip(1..).map(named).collect(), ..Self::default() }
    }
}

impl Dataset {
    /// Says that the sets are recordings of sound, one sample a frame, with full scale at ±1.
    #[must_use]
    pub fn as_sound(self, sample_rate: u32) -> Self {
        Self { preprocessing: Preprocessing::Audio { sample_rate }, ..self }
    }

    /// Adds a log, and each of its spans as a set. A log with no group is its own, and takes the data's rate.
    ///
    /// Spans are cut to the log's rows, and put in order.
    pub fn add_log(&mut self, mut log: Recording) {
        let name = log.name.get_or_insert_with(|| format!("log {}", self.logs.len() + 1)).clone();
        let group = log.group.get_or_insert_with(|| name.clone());
        log.rate = log.rate.or(self.rate());
        log.spans.retain_mut(|span| {
            span.rows.end = span.rows.end.min(log.frames.count());
            !span.rows.is_empty()
        });
        log.spans.sort_by_key(|span| span.rows.start);
        for span in &log.spans {
            let set = Set::new(&span.label, log.frames.rows().slice(span.rows.clone()));
            self.sets.push(set.named(span.name_in(&name)).in_group(&*group));
        }
        self.logs.push(log);
    }

    /// Returns the rows or samples a second, if they are known.
    pub fn rate(&self) -> Option<f64> {
        match self.preprocessing {
            Preprocessing::Audio { sample_rate } => Some(sample_rate.into()),
            _ => self.schema.rate,
        }
    }

    /// Returns each span with the index of its log, by the name of its set.
    pub(crate) fn spans_by_name(&self) -> HashMap<String, (usize, &Span)> {
        let spans = self
            .logs
            .iter()
            .enumerate()
            .flat_map(|(index, log)| log.spans.iter().map(move |span| (index, span)));
        spans
            .map(|(log, span)| {
                (span.name_in(self.logs[log].name.as_deref().unwrap_or_default()), (log, span))
            })
            .collect()
    }

    /// Returns the distinct labels, sorted.
    pub fn labels(&self) -> Vec<&str> {
        let mut labels: Vec<&str> = self.sets.iter().map(|set| set.label.as_str()).collect();
        labels.sort_unstable();
        labels.dedup();
        labels
    }
}
