//! Where a table's titles and header end, and its data begins.
//!
//! A row is passed over only if it cannot be data, even damaged data.

use std::collections::BTreeMap;

use super::names::{self, ends_in_comment};
use super::number::{count_from, is_value, starts_as_number};
use super::numeric_header::is_numeric_header;
use super::pairs::pairs;
use super::row::Row;
use super::split::Splitter;
use crate::read::ReadOptions;
use crate::{InputError, Result};

/// The top of a table.
pub(super) struct Head {
    /// The number of columns.
    pub width: usize,
    /// The line of a row of that width, for messages.
    pub example: usize,
    /// The rows that name the columns: usually one, or a second with units.
    pub headers: Vec<Row>,
    /// The place of the first row of data.
    pub start: usize,
    /// Whether the header was written as a comment.
    pub is_comment: bool,
}

impl Head {
    /// Returns the head of a table whose names are known.
    pub fn named(names: Row, start: usize) -> Self {
        Self { width: names.width, example: names.line, headers: vec![names], start, is_comment: false }
    }

    /// Finds the head among the first rows of a table. It fails if none is data, or the first is in doubt.
    pub fn new(rows: &[Row], splitter: &Splitter, options: &ReadOptions) -> Result<Self> {
        let typical = Typical::of(rows).ok_or(InputError::NoRows)?;
        let (width, example) = (typical.row.width, typical.row.line);
        let next = |from: usize, has_header: bool| {
            (from..rows.len()).find(|&it| typical.may_be(&rows[it], has_header)).ok_or(InputError::NoRows)
        };
        if !splitter.names.is_empty() {
            // A line with other names is one cell. With a single name, it is a title such as `Rate: 50`.
            let is_data = |row: &Row| {
                typical.may_be(row, false) || pairs(row.cell(0)).is_some_and(|it| it[0].len() > 1)
            };
            let start = rows.iter().position(is_data).ok_or(InputError::NoRows)?;
            return Ok(Self::named(Row::new(example, &splitter.names), start));
        }
        let places = typical.headers(rows, options);
        let mut head = Self {
            width,
            example,
            headers: rows[places.clone()].iter().map(|row| uncommented(row, width)).collect(),
            start: next(places.end, !places.is_empty())?,
            is_comment: rows[places].last().is_some_and(Row::is_marked),
        };
        if head.headers.is_empty() {
            head.take_odd_header(rows, splitter.delimiter, options)?;
            head.start = next(head.start, true)?;
        }
        if let Some(widest) = head.headers.iter().max_by_key(|row| row.width).filter(|it| it.width > width) {
            (head.width, head.example) = (widest.width, widest.line);
        }
        Ok(head)
    }

    /// Takes a header of numbers, or one that has another width than the rows below it.
    fn take_odd_header(&mut self, rows: &[Row], delimiter: u8, options: &ReadOptions) -> Result<()> {
        let first = &rows[self.start];
        let data: Vec<_> = rows[self.start..].iter().filter(|it| it.width > 0 && !it.is_comment()).collect();
        let is_name = |cell: &[u8]| is_word(cell) && !cell.contains(&b' ') && !b"#;%/".contains(&cell[0]);
        let above = rows[..self.start].last().filter(|row| row.width > 1 && row.cells().all(is_name));
        // R, and pandas between spaces, write no cell above the index.
        let is_indexed = |header: &Row, data: &[&Row]| {
            header.width + 1 == self.width
                && data.len() > 1
                && count_from(data.iter().map(|it| it.cell(0))).is_some()
        };
        let indexed = |header: &Row| Row::new(header.line, [&b""[..]].into_iter().chain(header.cells()));
        if let Some(names) = above.filter(|names| is_indexed(names, &data)) {
            self.headers.push(indexed(names));
        } else if count_from(first.cells()) == Some(0) && is_indexed(first, &data[1..]) {
            (self.headers, self.start) = (vec![indexed(first)], self.start + 1);
        } else if let Some(names) = above.filter(|names| names.width + 1 >= self.width && delimiter != b' ') {
            // The header is right and the rows are wrong: reading them will say where.
            (self.headers, self.width, self.example) = (vec![names.clone()], names.width, names.line);
        } else if options.header.map_or_else(|| is_numeric_header(first, &data[1..], options), Ok)? {
            (self.headers, self.start) = (vec![first.clone()], self.start + 1);
        }
        Ok(())
    }
}

/// A row of data that others are compared with.
struct Typical<'a> {
    row: &'a Row,
    /// The columns in which it has numbers.
    numeric: Vec<usize>,
}

impl<'a> Typical<'a> {
    /// Takes, of the width that holds the most numbers, the last row with the most.
    fn of(rows: &'a [Row]) -> Option<Self> {
        let counted = rows.iter().map(|row| (row, row.cells().filter(|cell| is_value(cell)).count()));
        let counted: Vec<_> = counted.filter(|&(_, values)| values > 0).collect();
        let mut totals = BTreeMap::new();
        let kind = |row: &Row| (!row.is_comment(), row.width);
        counted.iter().for_each(|(row, values)| *totals.entry(kind(row)).or_insert(0) += values);
        let (best, _) = totals.into_iter().max_by_key(|&((is_plain, _), total)| (is_plain, total))?;
        let (row, _) = counted.into_iter().filter(|(row, _)| kind(row) == best).max_by_key(|it| it.1)?;
        Some(Self { row, numeric: (0..row.width).filter(|&column| is_value(row.cell(column))).collect() })
    }

    /// Whether a row could belong to the same table.
    fn fits(&self, row: &Row) -> bool {
        let least = row.width - usize::from(ends_in_comment(row));
        self.row.fits(least.max(self.row.width)) && row.fits(row.width.max(self.row.width))
    }

    /// Whether a row has numbers wherever this one has, and no heading where this one starts with a blank.
    fn is_like(&self, row: &Row) -> bool {
        let is_headed = self.row.cell(0).is_empty() && is_word(row.cell(0));
        self.fits(row) && !is_headed && self.numeric.iter().all(|&column| is_value(row.cell(column)))
    }

    /// Whether a row is data, or is too like data to be a title.
    fn may_be(&self, row: &Row, is_below_header: bool) -> bool {
        let (values, words) = count(row.cells());
        let opens_with_word = row.cells().find(|cell| !cell.is_empty()).is_some_and(is_word);
        let is_sentence = opens_with_word && row.width <= 3 * words + 1 && !self.fits(row);
        match row.is_marked() {
            _ if row.width == 0 => false,
            true => is_below_header && self.fits(row) && self.is_like(&uncommented(row, self.row.width)),
            false if is_below_header => values > 0 || self.fits(row),
            false => self.is_like(row) || values >= words && !is_sentence,
        }
    }

    /// Whether a row has words where this one has numbers. A padded title has few, and none at the end.
    fn is_named_by(&self, row: &Row) -> bool {
        let mut cells = self.numeric.iter().map(|&column| row.cell(column));
        let (values, words) = count(cells.clone());
        self.fits(row)
            && words > values
            && (2 * words > cells.len() || cells.next_back().is_some_and(is_word))
    }

    /// Returns the places of the headers, which are sought down to the first row that is like this one.
    ///
    /// The header is the last row of words, or else the last such comment, or else the first row that has a
    /// known name among numbers, or names that start as numbers do.
    fn headers(&self, rows: &[Row], options: &ReadOptions) -> std::ops::Range<usize> {
        let end =
            rows.iter().position(|row| !row.is_marked() && self.is_like(row)).map_or(rows.len(), |it| it + 1);
        let (top, bare) = (&rows[..end], |row: &Row| uncommented(row, self.row.width));
        let is_words = |row: &Row| self.is_named_by(row) && !row.cells().any(is_value);
        let is_plain = |row: &Row| {
            let mut words = self.numeric.iter().map(|&column| row.cell(column)).filter(|cell| is_word(cell));
            !row.is_marked() && self.is_named_by(row) && !words.all(starts_as_number)
        };
        let is_weak = |row: &Row| {
            let is_known = self.fits(row) && row.width >= self.row.width && names::knows_any(row, options);
            is_known || !row.is_marked() && self.is_named_by(row)
        };
        let comment = || top.iter().rposition(|row| row.is_marked() && is_words(&bare(row)));
        let weak = || top.iter().position(|row| is_weak(&bare(row)));
        let Some(place) = top.iter().rposition(is_plain).or_else(comment).or_else(weak) else { return 0..0 };
        // Rows of words beside it give units or headings.
        let is_beside = |row: &&Row| !row.is_hashed() && is_words(row);
        let above = top[..place].iter().rev().take_while(is_beside).count();
        let below = rows[place + 1..].iter().take_while(|row| is_beside(row) && is_plain(row)).count();
        place - above..place + 1 + below
    }
}

fn is_word(cell: &[u8]) -> bool {
    !cell.is_empty() && !is_value(cell)
}

/// Returns how many cells are values, and how many are words.
fn count<'a>(cells: impl Iterator<Item = &'a [u8]> + Clone) -> (usize, usize) {
    (cells.clone().filter(|cell| is_value(cell)).count(), cells.filter(|cell| is_word(cell)).count())
}

/// Returns a row without the `#` that it starts with, which between spaces is a cell of its own.
fn uncommented(row: &Row, width: usize) -> Row {
    let others = row.cells().skip(1);
    match row.cell(0) {
        b"#" if row.width > width => Row::new(row.line, others),
        [b'#', rest @ ..] if row.is_hashed() && !rest.is_empty() => {
            Row::new(row.line, [rest].into_iter().chain(others))
        }
        _ => row.clone(),
    }
}
