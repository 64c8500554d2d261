//! A line as a row of cells, and the delimiter that makes the best sense of some lines.

use std::io::{Cursor, SeekFrom};

use csv::Position;

use super::number::{is_number, parse};
use super::pairs::{pairs, shared_names};
use super::row::Row;
use crate::read::{Decimal, ReadOptions, limits};
use crate::{InputError, Result};

/// How many lines choose the delimiter. They are the last of those given, as titles come first.
const TELLING_LINES: usize = 16;

/// Splits lines with the `csv` crate, one at a time, so that a bad line spoils no other.
pub(super) struct Splitter {
    csv: csv::Reader<Cursor<Vec<u8>>>,
    /// A space stands for any run of spaces and tabs.
    pub delimiter: u8,
    /// The names that each line gives its values, if it does. Only the values are cells.
    pub names: Vec<Vec<u8>>,
}

impl Splitter {
    pub fn new(delimiter: u8) -> Self {
        let mut builder = csv::ReaderBuilder::new();
        builder.delimiter(delimiter).has_headers(false).flexible(true);
        Self { csv: builder.from_reader(Cursor::default()), delimiter, names: Vec::new() }
    }

    /// Chooses the delimiter that finds the most numbers in `lines`, or else spaces.
    pub fn choose<'a>(lines: impl Iterator<Item = &'a [u8]>, options: &ReadOptions) -> Result<Self> {
        let lines = lines.map(|line| without_arrival(line).trim_ascii());
        let lines: Vec<_> = lines.filter(|line| !line.is_empty()).collect();
        let telling = &lines[lines.len().saturating_sub(TELLING_LINES)..];
        let names = shared_names(telling);
        if !names.is_empty() {
            return Ok(Self { names, ..Self::new(b'|') });
        }
        let (mut best, mut most, mut row) = (b' ', 0, Row::default());
        for delimiter in b"\t;,|".iter().filter(|it| telling.iter().any(|line| line.contains(it))) {
            let (mut splitter, mut total) = (Self::new(*delimiter), 0);
            for line in telling {
                splitter.split(line, &mut row)?;
                total += score(&row);
            }
            if total > most {
                (best, most) = (*delimiter, total);
            }
        }
        Ok(Self::new(if best == b',' && is_one_column(&lines, options)? { b' ' } else { best }))
    }

    /// Splits a line. Its last cell ends in a line feed if a quote is left open.
    #[inline]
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
        } else if !self.names.is_empty()
            && let Some([_, values]) = pairs(line).filter(|[names, _]| *names == self.names)
        {
            *input = values.join(&self.delimiter);
        } else {
            input.extend_from_slice(line);
        }
        input.push(b'\n');
        let rewound = self.csv.seek_raw(SeekFrom::Start(0), Position::new());
        rewound.and_then(|()| self.csv.read_byte_record(&mut row.record)).map_err(std::io::Error::from)?;
        row.width = (1..=row.record.len()).rfind(|&count| !row.cell(count - 1).is_empty()).unwrap_or(0);
        if row.record.as_slice().iter().all(|byte| b"-= \t".contains(byte)) {
            row.width = 0;
        }
        Ok(())
    }
}

/// Returns the bytes in cells that are numbers, less those in cells that spaces would split into numbers.
fn score(row: &Row) -> isize {
    let score = |cell: &[u8]| match is_number(cell) {
        true if row.record.len() > 1 => cell.len() as isize,
        false if words(cell).all(is_number) => -(cell.len() as isize),
        _ => 0,
    };
    row.cells().map(score).sum()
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
