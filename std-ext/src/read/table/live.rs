//! A table read row by row, as it arrives.

use std::collections::VecDeque;
use std::io::Read;

use super::clock::Pace;
use super::layout::Layout;
use super::number::is_number;
use super::split::{Row, Splitter, start};
use crate::read::ReadOptions;
use crate::read::text::Text;
use crate::{ErrorKind, InputError, Result};

/// The most lines above the first row of data that are kept, as a header may be among them.
const TITLES: usize = 16;

/// How many readings of the clock give the rate.
const READINGS: usize = 256;

/// After this many bad lines in a row, a layout with no header was learnt from a line that was not data.
const PATIENCE: usize = 3;

/// Reads a table one row at a time, in constant memory, by the rules of [`parse_table`](super::parse_table).
///
/// ```
/// use conekit::input::{ReadOptions, RowReader};
///
/// let log = "x,y\n1,2\noops\n3,4\n";
/// let mut rows = RowReader::new(log.as_bytes(), &ReadOptions::default());
/// assert_eq!(rows.next_row()?.unwrap()?, [1.0, 2.0]);
/// assert!(rows.next_row()?.unwrap().is_err());
/// assert_eq!(rows.next_row()?.unwrap()?, [3.0, 4.0]);
/// # Ok::<(), conekit::Error>(())
/// ```
pub struct RowReader<R> {
    text: Text<R>,
    options: ReadOptions,
    table: Option<(Splitter, Layout)>,
    /// The lines so far with their numbers, while there is no layout.
    titles: VecDeque<(usize, Vec<u8>)>,
    /// Rows that were looked at, and are yet to be read.
    ahead: VecDeque<Row>,
    line: Vec<u8>,
    row: Row,
    frame: Vec<f32>,
    failures: usize,
    readings: Vec<f64>,
    pace: Option<Pace>,
    /// The readings of the clock in the last two rows.
    times: [f64; 2],
}

impl<R: Read> RowReader<R> {
    /// Follows a live stream. Its first row of data settles the layout, so no row waits for a later one.
    ///
    /// One row cannot show that a column of numbers is a clock, so the options must name the channels or the clock.
    pub fn new(source: R, options: &ReadOptions) -> Self {
        let (titles, ahead, line, row, frame, readings) = Default::default();
        let (text, options, times) = (Text::new(source), options.clone(), [f64::NAN; 2]);
        Self {
            text,
            options,
            table: None,
            titles,
            ahead,
            line,
            row,
            frame,
            failures: 0,
            readings,
            pace: None,
            times,
        }
    }

    /// Reads a file, whose first hundred rows settle the layout and the rate.
    ///
    /// It fails if they are no table, or lack the channels that the options expect.
    pub fn of_file(source: R, options: &ReadOptions) -> Result<Self> {
        let mut reader = Self::new(source, options);
        let (splitter, rows) = start(&mut reader.text, options)?;
        let mut layout = learn(&rows, &splitter, options)?;
        reader.ahead = rows.into_iter().skip(layout.head.start).collect();
        let read = |row| layout.read::<f32>(row).unwrap_or(false).then_some(layout.time);
        let readings: Vec<_> = reader.ahead.iter().filter_map(read).collect();
        reader.pace = layout.columns.clock.and_then(|(_, unit)| Pace::of(&readings, unit));
        Ok(Self { table: Some((splitter, layout)), ..reader })
    }

    /// Returns the channels of the next row, or why its line is bad, or `None` at the end.
    ///
    /// Reading may go on after a bad line. It fails for good only if the source does, or if a header lacks
    /// a column that the options expect.
    pub fn next_row(&mut self) -> Result<Option<Result<&[f32]>>> {
        loop {
            match self.advance() {
                Ok(None) => return Ok(None),
                Ok(Some(false)) => {}
                Ok(Some(true)) => return Ok(Some(Ok(&self.frame))),
                Err(error) if is_fatal(error.kind()) => return Err(error),
                Err(error) => {
                    self.failures += 1;
                    self.table
                        .take_if(|(_, layout)| self.failures >= PATIENCE && layout.head.headers.is_empty());
                    return Ok(Some(Err(error)));
                }
            }
        }
    }

    /// Returns the line, from 1, of the latest row or bad line.
    pub fn line(&self) -> usize {
        self.row.line
    }

    /// Returns the rows a second, as the clock gives them so far. It is final after 256 rows.
    pub fn rate(&self) -> Option<f64> {
        self.pace?.rate
    }

    /// Whether the clock jumped just before the latest row.
    pub fn jumped(&self) -> bool {
        self.pace.is_some_and(|pace| pace.jumps(self.times[0], self.times[1]))
    }

    /// Reads one line, if there is one, and says whether it is data.
    fn advance(&mut self) -> Result<Option<bool>> {
        if let Some(row) = self.ahead.pop_front() {
            self.row = row;
        } else {
            self.row.line = self.text.line + 1;
            if !self.text.read(&mut self.line)? {
                return Ok(None);
            }
            if self.table.is_none() {
                self.table = self.try_layout()?;
            }
            let Some((splitter, _)) = &mut self.table else { return Ok(Some(false)) };
            splitter.split(&self.line, &mut self.row)?;
        }
        let Some((_, layout)) = self.table.as_mut().filter(|_| self.row.width > 0) else {
            return Ok(Some(false));
        };
        if !layout.read::<f32>(&self.row)? {
            return Ok(Some(false));
        }
        self.frame.clear();
        self.frame.extend(layout.frame.iter().map(|&value| value as f32));
        (self.times, self.failures) = ([self.times[1], layout.time], 0);
        if let Some((_, unit)) = layout.columns.clock.filter(|_| self.readings.len() < READINGS) {
            self.readings.push(layout.time);
            if self.ahead.is_empty() {
                self.pace = Pace::of(&self.readings, unit);
            }
        }
        Ok(Some(true))
    }

    /// Returns the layout in which the latest line is the first row of data. A title gives none, and is kept.
    fn try_layout(&mut self) -> Result<Option<(Splitter, Layout)>> {
        let latest = (self.row.line, self.line.clone());
        let lines: Vec<_> = self.titles.iter().chain([&latest]).collect();
        let mut splitter = Splitter::choose(&[&self.line], &self.options)?;
        let mut rows = vec![Row::default(); lines.len()];
        for (row, (number, line)) in rows.iter_mut().zip(lines) {
            row.line = *number;
            splitter.split(line, row)?;
        }
        let last = &rows[rows.len() - 1];
        match (!is_title(last)).then(|| learn(&rows, &splitter, &self.options)) {
            Some(Ok(mut layout)) => {
                layout.read::<f32>(last)?;
                self.titles.clear();
                return Ok(Some((splitter, layout)));
            }
            // A header may have numbers among its names.
            Some(Err(error)) if !matches!(error.kind(), ErrorKind::Input(InputError::NoRows)) => {
                return Err(error);
            }
            _ => {}
        }
        self.titles.push_back(latest);
        self.titles.drain(..self.titles.len().saturating_sub(TITLES));
        Ok(None)
    }
}

/// Whether a row is a comment, or has no number but in a sentence.
fn is_title(row: &Row) -> bool {
    let numbers = row.cells().filter(|cell| is_number(cell)).count();
    numbers == 0 || row.is_comment() || !row.is_delimited && 2 * numbers < row.width
}

/// Settles a layout, and refuses one whose frames are not of the length that the options expect.
fn learn(rows: &[Row], splitter: &Splitter, options: &ReadOptions) -> Result<Layout> {
    let layout = Layout::new(rows, splitter.delimiter, options)?;
    match (layout.frame.len(), options.dimension) {
        (found, Some(expected)) if found != expected => {
            Err(InputError::Dimension { found, expected, frames: 0, other: "the model".into() }.into())
        }
        _ => Ok(layout),
    }
}

fn is_fatal(kind: &ErrorKind) -> bool {
    use InputError::{ColumnOrder, MissingChannels, SharedName};
    matches!(kind, ErrorKind::Io(_) | ErrorKind::Input(MissingChannels(_) | ColumnOrder | SharedName(_)))
}
