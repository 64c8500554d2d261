//! What a file holds, before any front end has run.

use std::ops::Range;
use std::sync::Arc;

use unicode_normalization::UnicodeNormalization;

use super::{NoteKind, Role};
use crate::{Matrix, Real};

/// The samples of one take or log, with what its file says of them.
#[derive(Clone, Debug, PartialEq)]
pub struct Recording<T = f32> {
    /// One sample of all channels, one feature vector or one image a row.
    pub frames: Matrix<T>,
    /// What the rows are.
    pub medium: Medium,
    /// The names of the channels, or none if the file gives none.
    pub channels: Arc<[String]>,
    /// Rows a second, where the file gives it.
    pub rate: Option<f64>,
    /// Its name, if the file holds several.
    pub name: Option<String>,
    /// Its class, if the file gives one for the whole of it.
    pub label: Option<String>,
    /// The class that its place in a cell array implies, for when nothing else gives one.
    pub implied_label: Option<String>,
    /// The person, device or session that it came from.
    pub group: Option<String>,
    /// The labelled stretches of a log, in order. Rows outside them have no label.
    pub spans: Vec<Span>,
    /// The line of each row, if the file is text.
    pub lines: Lines,
}

impl<T: Real> Recording<T> {
    /// Returns a recording of numbers, of which nothing else is known.
    pub fn new(frames: Matrix<T>) -> Self {
        Self {
            frames,
            medium: Medium::Numbers,
            channels: Arc::default(),
            rate: None,
            name: None,
            label: None,
            implied_label: None,
            group: None,
            spans: Vec::new(),
            lines: Lines::default(),
        }
    }

    /// Keeps only some columns, in the order given.
    pub(crate) fn select(&mut self, columns: &[usize]) {
        let value = |row, column: usize| self.frames.row(row)[columns[column]];
        self.frames = Matrix::from_fn(self.frames.count(), columns.len(), value);
        self.channels = columns.iter().filter_map(|&column| self.channels.get(column).cloned()).collect();
    }

    /// Returns a copy of some rows, with no spans.
    pub fn excerpt(&self, rows: Range<usize>) -> Self {
        Self {
            frames: self.frames.rows().slice(rows.clone()).into(),
            medium: self.medium,
            channels: self.channels.clone(),
            rate: self.rate,
            name: self.name.clone(),
            label: self.label.clone(),
            implied_label: self.implied_label.clone(),
            group: self.group.clone(),
            spans: Vec::new(),
            lines: self.lines.excerpt(rows),
        }
    }
}

/// What the rows of a [`Recording`] are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Medium {
    /// Samples of sensors, or feature vectors.
    Numbers,
    /// Samples of one channel of sound, with full scale at ±1.
    Sound,
    /// Images, scaled to one size.
    Image {
        /// Pixels across.
        width: u16,
        /// Pixels down.
        height: u16,
    },
}

/// A labelled stretch of a log.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Span {
    /// Its rows, from 0.
    pub rows: Range<usize>,
    /// Its class.
    pub label: String,
}

impl Span {
    /// Returns the name of its set, given that of its log.
    pub(crate) fn name_in(&self, log: &str) -> String {
        format!("{log}: {}..{}", self.rows.start, self.rows.end)
    }
}

/// The line of a text file that each row came from.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Lines {
    /// The first row and line of each run of consecutive lines.
    runs: Vec<(usize, usize)>,
}

impl Lines {
    /// Returns the line, from 1, of a row, from 0, or `None` if the rows are not lines of text.
    pub fn of(&self, row: usize) -> Option<usize> {
        let (first, line) = self.runs[..self.runs.partition_point(|&(first, _)| first <= row)].last()?;
        Some(line + row - first)
    }

    /// Records the line of the next row.
    pub(crate) fn push(&mut self, row: usize, line: usize) {
        if self.runs.last().is_none_or(|&(first, start)| start + row - first != line) {
            self.runs.push((row, line));
        }
    }

    fn excerpt(&self, rows: Range<usize>) -> Self {
        let mut lines = Self::default();
        rows.filter_map(|row| self.of(row)).enumerate().for_each(|(row, line)| lines.push(row, line));
        lines
    }
}

/// The recordings of one file, and what its reader has to say of them.
#[derive(Clone, Debug)]
pub(crate) struct Contents<T> {
    /// There is at least one.
    pub recordings: Vec<Recording<T>>,
    /// The name or number of each column and its role, if the file's columns have roles.
    pub columns: Vec<(String, Role)>,
    pub notes: Vec<NoteKind>,
}

impl<T> From<Vec<Recording<T>>> for Contents<T> {
    fn from(recordings: Vec<Recording<T>>) -> Self {
        Self { recordings, columns: Vec::new(), notes: Vec::new() }
    }
}

/// Trims a label or a group, and composes its letters (NFC), so that text that looks the same is the same.
pub(crate) fn normalise(name: &str) -> String {
    name.trim().nfc().collect()
}
