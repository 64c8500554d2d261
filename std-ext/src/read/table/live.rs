//! A table read row by row, as it arrives.

use std::io::Read;

use super::layout::Layout;
use super::number::is_number;
use super::row::Row;
use super::rows::RowSource;
use crate::read::ReadOptions;
use crate::{ErrorKind, InputError, Result};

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
    source: RowSource<R>,
    options: ReadOptions,
    layout: Option<Layout>,
    frame: Vec<f32>,
    /// The bad lines since the last good one.
    failures: usize,
    /// The first readings of the clock.
    readings: Vec<f64>,
    /// The rows that gave the rate before they were read.
    sampled: usize,
    rate: Option<f64>,
}

impl<R: Read> RowReader<R> {
    /// Follows a live stream. Its first row of data settles the layout, so no row waits for a later one.
    ///
    /// One row cannot show that a column of numbers is a clock, so the options must name the channels or the clock.
    pub fn new(source: R, options: &ReadOptions) -> Self {
        let (source, options) = (RowSource::new(source), options.clone());
        let (layout, frame, failures, readings, sampled, rate) = Default::default();
        Self { source, options, layout, frame, failures, readings, sampled, rate }
    }

    /// Reads a file, whose first hundred rows settle the layout and the rate.
    ///
    /// It fails if they are no table, or lack the channels that the options expect.
    pub fn of_file(source: R, options: &ReadOptions) -> Result<Self> {
        let mut reader = Self::new(source, options);
        let rows = reader.source.sample(options)?;
        let mut layout = reader.learn(&rows)?;
        let data = &rows[layout.head.start..];
        reader.source.go_to(data[0].line);
        let read = |row| layout.read::<f32>(row).unwrap_or(false).then_some(layout.time);
        let readings: Vec<_> = data.iter().filter_map(read).collect();
        let rate = layout.columns.pace(&readings).and_then(|pace| pace.rate);
        Ok(Self { layout: Some(layout), sampled: readings.len(), rate, ..reader })
    }

    /// Returns the channels of the next row, or why its line is bad, or `None` at the end.
    ///
    /// Reading may go on after a bad line. It fails for good only if the source does, or if a header lacks
    /// a column that the options expect.
    pub fn next_row(&mut self) -> Result<Option<Result<&[f32]>>> {
        use InputError::{ColumnOrder, MissingChannels, SharedName};
        let error = match self.advance() {
            Ok(is_read) => return Ok(is_read.then_some(Ok(&self.frame))),
            Err(error) => error,
        };
        // A line that names its own values speaks for no other line.
        let is_paired = !self.source.splitter.names.is_empty();
        match error.kind() {
            ErrorKind::Io(_) => return Err(error),
            ErrorKind::Input(MissingChannels(_) | ColumnOrder | SharedName(_)) if !is_paired => {
                return Err(error);
            }
            _ => self.failures += 1,
        }
        self.layout.take_if(|it| self.failures >= PATIENCE && (is_paired || it.head.headers.is_empty()));
        Ok(Some(Err(error)))
    }

    /// Returns the line, from 1, of the latest row or bad line.
    pub fn line(&self) -> usize {
        self.source.row.line
    }

    /// Returns the rows a second, as the clock gives them so far. It is final after 256 rows.
    pub fn rate(&self) -> Option<f64> {
        self.rate
    }

    /// Reads up to the next row of data, and says whether there was one.
    fn advance(&mut self) -> Result<bool> {
        while self.layout.is_none() && self.look_for_layout().inspect_err(|_| self.source.forget())? {}
        let Some(layout) = &mut self.layout else { return Ok(false) };
        while self.source.advance()? {
            if !layout.read::<f32>(&self.source.row)? {
                continue;
            }
            self.frame.clear();
            self.frame.extend(layout.frame.iter().map(|&value| value as f32));
            self.failures = 0;
            if self.readings.len() < READINGS {
                self.readings.push(layout.time);
                if self.readings.len() > self.sampled && self.readings.len().is_power_of_two() {
                    self.rate = layout.columns.pace(&self.readings).and_then(|pace| pace.rate);
                }
            }
            return Ok(true);
        }
        Ok(false)
    }

    /// Looks at one more line, and says whether there was one. If it is data, it settles the layout.
    fn look_for_layout(&mut self) -> Result<bool> {
        let Some(rows) = self.source.sample_live(&self.options)? else { return Ok(false) };
        let latest = &self.source.row;
        let numbers = latest.cells().filter(|cell| is_number(cell)).count();
        let is_sentence = self.source.splitter.delimiter == b' ' && 2 * numbers < latest.width;
        if numbers == 0 || is_sentence || latest.is_comment() {
            return Ok(true);
        }
        let mut layout = match self.learn(&rows) {
            // A header may have numbers among its names.
            Err(error) if matches!(error.kind(), ErrorKind::Input(InputError::NoRows)) => return Ok(true),
            layout => layout?,
        };
        layout.read::<f32>(latest)?;
        self.source.go_to(latest.line);
        self.layout = Some(layout);
        Ok(true)
    }

    /// Settles a layout, and refuses one whose frames are not of the length that the options expect.
    fn learn(&self, rows: &[Row]) -> Result<Layout> {
        let layout = Layout::new(rows, &self.source.splitter, &self.options)?;
        match (layout.frame.len(), self.options.dimension) {
            (found, Some(expected)) if found != expected => {
                Err(InputError::Dimension { found, expected, frames: 0, other: "the model".into() }.into())
            }
            _ => Ok(layout),
        }
    }
}
