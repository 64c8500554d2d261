//! The rows of one set, log or group of a table, and the recordings that they make.

use std::ops::Range;

use super::layout::Layout;
use super::takes::takes;
use crate::read::array::{check_underflow, peak};
use crate::read::{Lines, Recording, Span, limits};
use crate::{Matrix, Real, Result};

/// The set, label and group of a row. Each is empty where the table has no such column.
pub(super) type Keys = [String; 3];

/// The rows so far that have the same keys.
pub(super) struct Part<T> {
    pub keys: Keys,
    pub lines: Lines,
    values: Vec<T>,
    rows: usize,
    /// The greatest magnitude as written.
    peak: f64,
    times: Vec<f64>,
    spans: Vec<Span>,
    /// The number of rows above each run of blank lines.
    blanks: Vec<usize>,
}

impl<T: Real> Part<T> {
    pub fn new(keys: Keys) -> Self {
        let (lines, values, times, spans, blanks) = Default::default();
        Self { keys, lines, values, rows: 0, peak: 0.0, times, spans, blanks }
    }

    /// Adds the latest row of `layout`, to a span if it has a `label`.
    #[inline]
    pub fn push(&mut self, layout: &Layout, line: usize, label: &str) -> Result<()> {
        limits::reserve(&mut self.values, layout.frame.len())?;
        self.values.extend(layout.frame.iter().copied().map(T::from_f64));
        // The peak matters only while it could still be one that underflows.
        if self.peak < f32::MIN_POSITIVE.into() {
            self.peak = peak(&layout.frame).max(self.peak);
        }
        self.times.extend(layout.columns.clock.map(|_| layout.time));
        self.lines.push(self.rows, line);
        match self.spans.last_mut() {
            _ if label.is_empty() => {}
            Some(span) if span.rows.end == self.rows && span.label == label => span.rows.end += 1,
            _ => self.spans.push(Span { rows: self.rows..self.rows + 1, label: label.into() }),
        }
        self.rows += 1;
        Ok(())
    }

    pub fn push_blank(&mut self) {
        if self.blanks.last() != Some(&self.rows) {
            self.blanks.push(self.rows);
        }
    }

    /// Returns one recording, or one for each take, and adds the lines at which the clock jumps to `gaps`.
    pub fn finish(
        mut self,
        name: Option<String>,
        layout: &Layout,
        gaps: &mut Vec<usize>,
    ) -> Result<Vec<Recording<T>>> {
        check_underflow(&self.values, self.peak)?;
        let mut takes = takes(&self.blanks, self.rows);
        if !self.spans.is_empty() && takes.iter().any(|take| label_of(take, &self.spans).is_none()) {
            takes.clear();
        }
        let pace = layout.columns.pace(&self.times);
        let jumps = |&row: &usize| pace.is_some_and(|pace| pace.jumps(self.times[row - 1], self.times[row]));
        let is_within = |row: &usize| takes.binary_search_by_key(row, |take| take.start).is_err();
        gaps.extend((1..self.rows).filter(jumps).filter(is_within).filter_map(|row| self.lines.of(row)));

        self.values.shrink_to_fit();
        let [_, label, group] = self.keys.map(|key| Some(key).filter(|key| !key.is_empty()));
        let (rate, channels) = (pace.and_then(|pace| pace.rate), layout.columns.channel_names.clone());
        let plain = Recording::new(Matrix::new(self.values, layout.frame.len())?);
        let whole =
            Recording { name, label, group, rate, channels, lines: self.lines, spans: self.spans, ..plain };
        if takes.is_empty() {
            return Ok(vec![whole]);
        }
        let prefix = whole.name.as_ref().map(|name| format!("{name}/")).unwrap_or_default();
        let take = |(rows, number): (Range<usize>, usize)| Recording {
            name: Some(format!("{prefix}take {number}")),
            label: label_of(&rows, &whole.spans),
            ..whole.excerpt(rows)
        };
        Ok(takes.into_iter().zip(1..).map(take).collect())
    }
}

/// Returns the label of the span that covers all of a take, if one does.
fn label_of(take: &Range<usize>, spans: &[Span]) -> Option<String> {
    let span = spans.get(spans.partition_point(|span| span.rows.end < take.end))?;
    (span.rows.start <= take.start).then(|| span.label.clone())
}
