//! Lines as rows of cells, and the delimiter that makes the best sense of them.

use std::io::{Cursor, Read, SeekFrom};

use csv::{ByteRecord, Position};

use super::number::{is_number, parse};
use crate::read::text::Text;
use crate::read::{Decimal, ReadOptions, limits};
use crate::{InputError, Result};

/// The most lines that one quoted cell may cover. Past that, a quote was never closed.
const QUOTED_LINES: usize = 64;

/// How many lines choose the delimiter. They are the last of those ahead, as titles come first.
const TELLING_LINES: usize = 16;

/// How many rows show a table's layout. Titles and comments seldom fill half of them.
pub(super) const SAMPLE_ROWS: usize = 100;

/// The cells of one row.
#[derive(Clone, Default)]
pub(super) struct Row {
    record: ByteRecord,
    /// The line that it starts on.
    pub line: usize,
    /// The number of cells, without the empty ones at the end. It is 0 for a blank row or a ruled line.
    pub width: usize,
    /// Whether more than spaces part its cells.
    pub is_delimited: bool,
}

impl Row {
    /// Returns a cell without the spaces around it. It is empty past the end.
    #[inline]
    pub fn cell(&self, column: usize) -> &[u8] {
        self.record.get(column).unwrap_or_default().trim_ascii()
    }

    pub fn cells(&self) -> impl Iterator<Item = &[u8]> + Clone {
        self.record.iter().take(self.width).map(<[u8]>::trim_ascii)
    }

    /// Whether it has `width` cells, but for empty ones at the end.
    pub fn fits(&self, width: usize) -> bool {
        (self.width..=self.record.len()).contains(&width)
    }

    /// Whether it begins with a `#` that stands apart, as the comments of `numpy.savetxt` do.
    pub fn is_comment(&self) -> bool {
        matches!(self.cell(0), [b'#'] | [b'#', b' ' | b'#', ..])
    }

    /// Returns the row with other cells.
    pub fn with<'a>(&self, cells: impl Iterator<Item = &'a [u8]>) -> Self {
        let record: ByteRecord = cells.collect();
        Self { line: self.line, width: record.len(), is_delimited: self.is_delimited, record }
    }
}

/// Splits lines with the `csv` crate, one at a time, so that a bad line spoils no other.
pub(super) struct Splitter {
    csv: csv::Reader<Cursor<Vec<u8>>>,
    /// A space stands for any run of spaces and tabs.
    pub delimiter: u8,
    line: Vec<u8>,
}

impl Splitter {
    fn new(delimiter: u8) -> Self {
        let mut builder = csv::ReaderBuilder::new();
        builder.delimiter(delimiter).has_headers(false).flexible(true);
        Self { csv: builder.from_reader(Cursor::default()), delimiter, line: Vec::new() }
    }

    /// Chooses the delimiter that finds the most numbers in `lines`, or else spaces.
    pub fn choose(lines: &[&[u8]], options: &ReadOptions) -> Result<Self> {
        let lines: Vec<_> =
            lines.iter().map(|line| line.trim_ascii()).filter(|line| !line.is_empty()).collect();
        let telling = &lines[lines.len().saturating_sub(TELLING_LINES)..];
        let (mut best, mut most, mut row) = (None, 0, Row::default());
        for delimiter in *b"\t;,|" {
            if !telling.iter().any(|line| line.contains(&delimiter)) {
                continue;
            }
            let (mut splitter, mut score) = (Self::new(delimiter), 0);
            for line in telling {
                splitter.split(line, &mut row)?;
                score += Self::score(&row);
            }
            if score > most {
                (best, most) = (Some(splitter), score);
            }
        }
        match best {
            Some(best) if best.delimiter != b',' || !is_one_column(&lines, options)? => Ok(best),
            _ => Ok(Self::new(b' ')),
        }
    }

    /// The bytes in cells that are numbers, less those in cells that spaces would split into numbers.
    fn score(row: &Row) -> isize {
        let score = |cell: &[u8]| match is_number(cell) {
            true if row.record.len() > 1 => cell.len() as isize,
            false if words(cell).all(is_number) => -(cell.len() as isize),
            _ => 0,
        };
        row.cells().map(score).sum()
    }

    /// Reads the next row of a file, and says whether there was one.
    pub fn read(&mut self, text: &mut Text<impl Read>, row: &mut Row) -> Result<bool> {
        let (mut line, mut more) = (std::mem::take(&mut self.line), Vec::new());
        if !text.read(&mut line)? {
            return Ok(false);
        }
        row.line = text.line;
        self.split(&line, row)?;
        while row.record.as_slice().ends_with(b"\n") {
            if text.line >= row.line + QUOTED_LINES || !text.read(&mut more)? {
                return Err(InputError::Quote { line: row.line }.into());
            }
            line.push(b' ');
            line.append(&mut more);
            self.split(&line, row)?;
        }
        self.line = line;
        Ok(true)
    }

    /// Splits a line. Its last cell ends in a line feed if a quote is left open.
    pub fn split(&mut self, line: &[u8], row: &mut Row) -> Result<()> {
        // Cells take several times the room of their text. Decimal commas may double the count.
        if line.len() > 2 * limits::DIMENSION {
            let marks = line.iter().filter(|byte| b",;\t|".contains(byte)).count();
            limits::check("values in a line", marks.max(words(line).count()), 2 * limits::DIMENSION)?;
        }
        // Some loggers end each row with a separator of another kind.
        let line = match without_arrival(line) {
            [rest @ .., end @ (b';' | b',')] if *end != self.delimiter => rest,
            line => line,
        };
        let input = self.csv.get_mut().get_mut();
        input.clear();
        if self.delimiter == b' ' {
            words(line).for_each(|word| input.extend(word.iter().chain(b" ")));
            input.pop();
        } else {
            input.extend_from_slice(line);
        }
        input.push(b'\n');
        let rewound = self.csv.seek_raw(SeekFrom::Start(0), Position::new());
        rewound.and_then(|()| self.csv.read_byte_record(&mut row.record)).map_err(std::io::Error::from)?;
        row.width = (1..=row.record.len()).rfind(|&count| !row.cell(count - 1).is_empty()).unwrap_or(0);
        if row.cells().all(|cell| cell.iter().all(|byte| b"-=".contains(byte))) {
            row.width = 0;
        }
        row.is_delimited = self.delimiter != b' ';
        Ok(())
    }
}

/// Returns a line without the `12:34:56.789 ->` that Arduino's serial monitor puts before it.
///
/// That is when a burst of lines reached the host, so it gives no rate.
fn without_arrival(line: &[u8]) -> &[u8] {
    match line {
        [_, _, b':', _, _, b':', _, _, b'.', _, _, _, b' ', b'-', b'>', rest @ ..] => rest,
        _ => line,
    }
}

fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty())
}

/// Whether lines such as `1,5` are one number each. Below a single name they could as well be two.
fn is_one_column(lines: &[&[u8]], options: &ReadOptions) -> Result<bool> {
    let count = lines.iter().rev().take_while(|line| parse(line, Decimal::Comma).is_some()).count();
    let (above, numbers) = lines.split_at(lines.len() - count);
    let name = above.last().filter(|line| !line.starts_with(b"#"));
    if count == 0 || name.is_some_and(|line| line.contains(&b',')) || options.dimension > Some(1) {
        return Ok(false);
    }
    // No whole number is written as 05.
    let has_fraction = |line: &&[u8]| line.windows(3).any(|it| matches!(it, [b',', b'0', b'0'..=b'9']));
    match options.decimal.or(options.schema.decimal) {
        Some(decimal) => Ok(decimal == Decimal::Comma),
        None if numbers.iter().any(has_fraction) => Ok(true),
        None if name.is_some() => Err(InputError::OneColumn.into()),
        None => Ok(false),
    }
}

/// Looks at enough of a file to see its layout, and returns its splitter and those rows.
pub(super) fn start(text: &mut Text<impl Read>, options: &ReadOptions) -> Result<(Splitter, Vec<Row>)> {
    const BYTES: usize = 1 << 16;
    const MOST_LINES: usize = 10_000;
    let (mut rows, mut bytes) = (0, 0);
    while (rows < 5 || rows < SAMPLE_ROWS && bytes < BYTES) && text.ahead.len() < MOST_LINES {
        let Some(line) = text.look()? else { break };
        if rows == 0 && line.contains(&0) {
            return Err(InputError::NotText.into());
        }
        if !line.starts_with(b"#") && line.iter().any(u8::is_ascii_digit) {
            (rows, bytes) = (rows + 1, bytes + line.len());
        }
    }
    let mut splitter = Splitter::choose(&text.ahead.iter().map(Vec::as_slice).collect::<Vec<_>>(), options)?;
    let (mut rows, mut row) = (Vec::new(), Row::default());
    while !text.ahead.is_empty() && splitter.read(text, &mut row)? {
        rows.push(row.clone());
    }
    Ok((splitter, rows))
}
