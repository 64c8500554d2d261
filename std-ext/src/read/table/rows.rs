//! The rows of a file or a live stream, and a look at those ahead.

use std::io::Read;

use super::row::Row;
use super::split::Splitter;
use crate::read::ReadOptions;
use crate::read::text::Text;
use crate::{InputError, Result};

/// The most lines that one quoted cell may cover. Past that, a quote was never closed.
const QUOTED_LINES: usize = 64;

/// How many rows show a table's layout. Titles and comments seldom fill half of them.
pub(super) const SAMPLE_ROWS: usize = 100;

/// The most lines of a live stream that are kept above its first row of data, as a header may be among them.
const TITLES: usize = 16;

/// A text, read as rows. Taking a sample leaves its rows to be read.
pub(super) struct RowSource<R> {
    text: Text<R>,
    /// Whether each line is a row, since the line that would close a quote cannot be waited for.
    is_live: bool,
    pub splitter: Splitter,
    /// The latest row.
    pub row: Row,
}

impl<R: Read> RowSource<R> {
    pub fn new(source: R) -> Self {
        Self { text: Text::new(source), is_live: false, splitter: Splitter::new(b' '), row: Row::default() }
    }

    /// Looks at enough of a file to see its layout, and returns those rows.
    pub fn sample(&mut self, options: &ReadOptions) -> Result<Vec<Row>> {
        const BYTES: usize = 1 << 16;
        const MOST_LINES: usize = 10_000;
        let (mut rows, mut bytes) = (0, 0);
        while (rows < 5 || rows < SAMPLE_ROWS && bytes < BYTES) && self.text.ahead.len() < MOST_LINES {
            let Some(line) = self.text.look(self.text.ahead.len())? else { break };
            if rows == 0 && line.contains(&0) {
                return Err(InputError::NotText.into());
            }
            if !line.starts_with(b"#") && line.iter().any(u8::is_ascii_digit) {
                (rows, bytes) = (rows + 1, bytes + line.len());
            }
        }
        self.split_ahead(0, options)
    }

    /// Looks at one more line of a live stream, and returns the rows ahead as that line would be split.
    pub fn sample_live(&mut self, options: &ReadOptions) -> Result<Option<Vec<Row>>> {
        self.is_live = true;
        self.text.pass(self.text.ahead.len().saturating_sub(TITLES));
        let latest = self.text.ahead.len();
        self.row.line = self.text.count + 1;
        self.text.look(latest)?.is_some().then(|| self.split_ahead(latest, options)).transpose()
    }

    /// Drops the last line ahead, so that it has no say in a later sample.
    pub fn forget(&mut self) {
        self.text.ahead.pop_back();
    }

    /// Passes the lines above one of a sample.
    pub fn go_to(&mut self, line: usize) {
        self.text.ahead.retain(|&(number, _)| number >= line);
    }

    /// Reads the next row, and says whether there was one. After an error, it goes on from the next line.
    #[inline]
    pub fn advance(&mut self) -> Result<bool> {
        let lines = self.split(0);
        self.text.pass(*lines.as_ref().unwrap_or(&1));
        Ok(lines? > 0)
    }

    /// Chooses the splitter by the lines ahead from `telling` on, and splits them all.
    fn split_ahead(&mut self, telling: usize, options: &ReadOptions) -> Result<Vec<Row>> {
        self.splitter =
            Splitter::choose(self.text.ahead.range(telling..).map(|(_, line)| &line[..]), options)?;
        let (mut rows, mut index, end) = (Vec::new(), 0, self.text.ahead.len());
        while index < end {
            index += self.split(index)?;
            rows.push(self.row.clone());
        }
        Ok(rows)
    }

    /// Splits the row that starts at a line ahead, and returns how many lines it covers: none at the end.
    #[inline]
    fn split(&mut self, index: usize) -> Result<usize> {
        self.row.line = self.text.ahead.get(index).map_or(self.text.count + 1, |&(number, _)| number);
        let Some(line) = self.text.look(index)? else { return Ok(0) };
        self.splitter.split(line, &mut self.row)?;
        let mut count = 1;
        while !self.is_live && self.row.record.as_slice().ends_with(b"\n") {
            if count > QUOTED_LINES || self.text.look(index + count)?.is_none() {
                return Err(InputError::Quote { line: self.row.line }.into());
            }
            count += 1;
            let lines = self.text.ahead.range(index..index + count).map(|(_, line)| &line[..]);
            self.splitter.split(&Vec::from_iter(lines).join(&b' '), &mut self.row)?;
        }
        Ok(count)
    }
}
