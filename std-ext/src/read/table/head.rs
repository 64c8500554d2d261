//! Where a table's titles and header end, and its data begins.
//!
//! A row is passed over only if it cannot be data, even damaged data.

use std::collections::{BTreeMap, HashSet};

use super::names;
use super::number::{either, integer, is_value, starts_as_number};
use super::split::Row;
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
    /// Whether they were written as comments.
    pub is_comment: bool,
    /// The place of the first row of data.
    pub start: usize,
}

impl Head {
    /// Finds the head among the first rows of a table. It fails if none is data, or the first is in doubt.
    pub fn new(rows: &[Row], options: &ReadOptions) -> Result<Self> {
        let typical = typical(rows).ok_or(InputError::NoRows)?;
        let mut head = Self::of_words(rows, typical, options).ok_or(InputError::NoRows)?;
        if head.headers.is_empty() {
            head.take_odd_header(rows, options)?;
        }
        head.start += rows[head.start..].iter().position(|row| row.width > 0).ok_or(InputError::NoRows)?;
        if let Some(widest) =
            head.headers.iter().max_by_key(|row| row.width).filter(|it| it.width > head.width)
        {
            (head.width, head.example) = (widest.width, widest.line);
        }
        Ok(head)
    }

    /// Passes over titles, and takes the rows that have words where `typical` has numbers as headers.
    fn of_words(rows: &[Row], typical: &Row, options: &ReadOptions) -> Option<Self> {
        let numeric: Vec<_> = (0..typical.width).filter(|&column| is_value(typical.cell(column))).collect();
        let fits =
            |row: &Row| typical.fits(row.width.max(typical.width)) && row.fits(row.width.max(typical.width));
        let (width, example) = (typical.width, typical.line);
        let mut head = Self { width, example, headers: Vec::new(), is_comment: false, start: 0 };
        // The first row below the headers that may be damaged data.
        let mut suspect = None;
        // Instruments mark the lines of their preambles in these ways.
        let is_preamble = |row: &Row| !fits(row) || row.cells().any(is_value);
        let is_marked = |row: &Row| [&b";"[..], b"%", b"//"].iter().any(|mark| row.cell(0).starts_with(mark));
        let telling = |(_, row): &(usize, &Row)| row.width > 0 && !(is_marked(row) && is_preamble(row));
        for (index, written) in rows.iter().enumerate().filter(telling) {
            let row = uncommented(written, width);
            let cells = || numeric.iter().map(|&column| row.cell(column));
            let (values, words) =
                (cells().filter(|it| is_value(it)).count(), cells().filter(|it| is_word(it)));
            // A title that a spreadsheet has padded has few words, and none at the end.
            let is_wordy = words.clone().count() > values
                && (2 * words.clone().count() > numeric.len() || cells().next_back().is_some_and(is_word));
            let is_header = match head.headers.is_empty() {
                true => is_wordy || row.width >= width && names::knows_any(&row, options),
                false => is_wordy && !written.is_comment() && !words.clone().all(starts_as_number),
            };
            let is_comment = written.cell(0).starts_with(b"#") && !is_value(written.cell(0));
            if is_header && fits(&row) {
                // Only the last run of headers counts, and in it no comment and no title with a number.
                let is_title = |last: &Row| {
                    !numeric.iter().any(|&column| is_word(last.cell(column)))
                        || last.cells().any(is_value) && !row.cells().any(is_value)
                };
                if index > head.start || head.is_comment || head.headers.last().is_some_and(is_title) {
                    head.headers.clear();
                }
                head.headers.push(row);
                (head.start, head.is_comment, suspect) = (index + 1, is_comment, None);
            } else if is_wordy && fits(&row) && head.is_comment && is_comment {
                (head.headers, head.start) = (vec![row], index + 1);
            } else if values == numeric.len() && fits(written) && (!is_comment || !head.headers.is_empty()) {
                return Some(Self { start: suspect.unwrap_or(index), ..head });
            } else if !is_comment && may_be_data(&row, fits(&row), !head.headers.is_empty()) {
                suspect.get_or_insert(index);
            }
        }
        suspect.map(|start| Self { start, ..head })
    }

    /// Takes a header of numbers, or one that has another width than the rows below it.
    fn take_odd_header(&mut self, rows: &[Row], options: &ReadOptions) -> Result<()> {
        let first = &rows[self.start];
        let below: Vec<_> =
            rows[self.start + 1..].iter().filter(|it| it.width > 0 && !it.is_comment()).collect();
        let above = self.start.checked_sub(1).map(|index| &rows[index]);
        let is_name = |cell: &[u8]| is_word(cell) && !cell.contains(&b' ') && !b"#;%/".contains(&cell[0]);
        let names = above.filter(|row| row.width > 1 && row.cells().all(is_name));
        // R, and pandas between spaces, write no cell above the index.
        let is_indexed = |header: &Row, data: &[&Row]| {
            header.width + 1 == self.width
                && data.len() > 1
                && count_from(data.iter().map(|it| it.cell(0))).is_some()
        };
        let indexed = |header: &Row| header.with([&b""[..]].into_iter().chain(header.cells()));
        if let Some(names) = names.filter(|names| is_indexed(names, &[&[first], &below[..]].concat())) {
            self.headers.push(indexed(names));
        } else if count_from(first.cells()) == Some(0) && is_indexed(first, &below) {
            self.headers.push(indexed(first));
            self.start += 1;
        } else if let Some(names) = names.filter(|names| names.width + 1 >= self.width && names.is_delimited)
        {
            // The header is right and the rows are wrong: reading them will say where.
            (self.width, self.example) = (names.width, names.line);
            self.headers.push(names.clone());
        } else if options.header.map_or_else(|| is_numeric_header(first, &below, options), Ok)? {
            self.headers.push(first.clone());
            self.start += 1;
        }
        Ok(())
    }
}

fn is_word(cell: &[u8]) -> bool {
    !cell.is_empty() && !is_value(cell)
}

/// Returns a row of data: of the width that holds the most numbers, the last with the most.
fn typical(rows: &[Row]) -> Option<&Row> {
    let counted = rows.iter().map(|row| (row, row.cells().filter(|cell| is_value(cell)).count()));
    let counted: Vec<_> = counted.filter(|&(_, values)| values > 0).collect();
    let has_others = counted.iter().any(|(row, _)| !row.is_comment());
    let counted = counted.iter().filter(|(row, _)| !has_others || !row.is_comment());
    let mut totals = BTreeMap::new();
    counted.clone().for_each(|(row, values)| *totals.entry(row.width).or_insert(0) += values);
    let (width, _) = totals.into_iter().max_by_key(|&(_, total)| total)?;
    counted.filter(|(row, _)| row.width == width).max_by_key(|(_, values)| values).map(|&(row, _)| row)
}

/// Returns a row without the `#` that it starts with, which between spaces is a cell of its own.
fn uncommented(row: &Row, width: usize) -> Row {
    match row.cell(0) {
        b"#" if row.width > width => row.with(row.cells().skip(1)),
        cell @ [b'#', rest @ ..] if !is_value(cell) && !rest.is_empty() => {
            row.with([rest.trim_ascii()].into_iter().chain(row.cells().skip(1)))
        }
        _ => row.clone(),
    }
}

/// Whether a row that is neither a header nor clean data is too like data to be a title.
fn may_be_data(row: &Row, fits: bool, is_below_header: bool) -> bool {
    let (values, words) =
        (row.cells().filter(|it| is_value(it)).count(), row.cells().filter(|it| is_word(it)).count());
    let opens_with_word = row.cells().find(|cell| !cell.is_empty()).is_some_and(is_word);
    match is_below_header {
        true => fits || values > 0,
        false => values >= words && !(opens_with_word && row.width <= 3 * words + 1 && !fits),
    }
}

/// Returns the first of some whole numbers that go up by one.
pub(super) fn count_from<'a>(mut cells: impl Iterator<Item = &'a [u8]>) -> Option<i64> {
    let first = integer(cells.next()?)?;
    cells.zip(1..).all(|(cell, step)| integer(cell) == first.checked_add(step)).then_some(first)
}

/// Whether a first row of numbers names the columns, as pandas' 0, 1, 2 and wavelengths do.
///
/// It fails if the row could as well be a frame.
fn is_numeric_header(first: &Row, below: &[&Row], options: &ReadOptions) -> Result<bool> {
    let Some(next) = below.first() else { return Ok(false) };
    let known = || options.schema.channels.iter().map(String::as_bytes);
    let wanted: HashSet<_> = known().collect();
    if !wanted.is_empty() && first.cells().filter(|cell| wanted.contains(cell)).eq(known()) {
        return Ok(true);
    }
    let columns: Vec<_> = (0..first.width).filter(|&column| either(first.cell(column)).is_some()).collect();
    let numbers = |row: &Row| columns.iter().filter_map(|&it| either(row.cell(it))).collect::<Vec<_>>();
    let is_ordered = |row: &[f64]| row.is_sorted_by(|a, b| a < b) || row.is_sorted_by(|a, b| a > b);
    let names = numbers(first);
    if names.is_empty() || !is_ordered(&names) {
        return Ok(false);
    }
    let cells_below = || below.iter().flat_map(|row| columns.iter().map(|&column| row.cell(column)));
    let counts = count_from(columns.iter().map(|&column| first.cell(column))) == Some(0);
    let is_whole = columns.iter().all(|&column| integer(first.cell(column)).is_some());
    let is_above_fractions = is_whole && cells_below().all(|cell| integer(cell).is_none());
    let peak = cells_below().filter_map(either).fold(0.0, |peak, value| value.abs().max(peak));
    let towers = names.iter().all(|&name| name > 2.0 * peak);
    // A row of data has a number wherever the next has one.
    let has_gap = (0..first.width).any(|it| !is_value(first.cell(it)) && is_value(next.cell(it)));
    // Six numbers fall in order by chance once in 360 rows, and ten once in two million.
    let is_rare = |least: usize| names.len() >= least && !is_ordered(&numbers(next));
    let fractions = if is_above_fractions { cells_below().count() } else { 0 };
    if has_gap {
        return Ok(counts || towers && names.len() > 1);
    } else if counts && names.len() > 1 && (is_rare(6) || fractions >= if names.len() > 2 { 6 } else { 16 }) {
        return Ok(true);
    }
    // The steps of an axis are of one size, to within a few times. Those of a decay or a peak's flank are not.
    let steps = || names.windows(2).map(|pair| (pair[1] - pair[0]).abs());
    let is_even = steps().fold(0.0, f64::max) <= 4.0 * steps().fold(f64::INFINITY, f64::min);
    let is_in_doubt = counts && (names.len() > 1 || fractions >= 8)
        || names.len() >= 4 && (towers || fractions >= 16)
        || is_rare(10) && is_even;
    match options.schema.header {
        _ if !is_in_doubt => Ok(false),
        Some(header) => Ok(header),
        None => Err(InputError::Header { line: first.line }.into()),
    }
}
