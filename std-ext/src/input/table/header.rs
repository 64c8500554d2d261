//! Where a table's titles and header end, and its data begins.
//!
//! A row is passed over only if it cannot be data, even damaged data. In doubt, `--header` decides.

use std::collections::{BTreeMap, HashSet};

use super::number::{integer, is_number, is_value};
use super::text::{Row, Text};
use crate::Result;
use crate::input::ReadOptions;

/// The top of a table.
pub(super) struct Head<'a> {
    /// The number of columns.
    pub width: usize,
    /// The line of a row of that width, for messages.
    pub example: usize,
    /// The rows that name the columns: usually one, or a second with units.
    headers: Vec<Vec<&'a [u8]>>,
    /// The first rows of data. There is at least one.
    pub data: &'a [Row],
}

impl<'a> Head<'a> {
    /// Finds the head among the first rows of `text`.
    pub fn new(text: Text, rows: &'a [Row], options: &ReadOptions) -> Result<Self> {
        let no_data =
            || invalid!("it has no rows of numbers; write one frame a line, with commas between values");
        let typical = typical(rows).ok_or_else(no_data)?;
        let mut first = first_data(rows, typical, options).ok_or_else(no_data)?;
        let example = text.block.line(typical.start);
        let mut head = Self { width: typical.width, example, headers: Vec::new(), data: &[] };

        let has_words = rows[..first].iter().any(|row| !row.is_comment() && row.width == head.width);
        let below = &rows[first + 1..];
        let numeric_header = match options.header {
            Some(header) => header && !has_words,
            None => !has_words && is_numeric_header(text, &rows[first], below, head.width)?,
        };
        first += usize::from(numeric_header);
        head.data = Some(&rows[first..]).filter(|data| !data.is_empty()).ok_or_else(no_data)?;
        if options.header != Some(false) {
            head.name_columns(text, &rows[..first], options);
        }
        Ok(head)
    }

    /// What the header rows call a column.
    pub fn names(&self, column: usize) -> impl Iterator<Item = &'a [u8]> {
        self.headers.iter().filter_map(move |names| names.get(column).copied())
    }

    /// Whether a column of the first rows counts up by one.
    pub fn counts(&self, column: usize) -> bool {
        count_from(self.data.iter().filter(|row| !row.is_comment()).map(|row| row.cell(column))).is_some()
    }

    fn name_columns(&mut self, text: Text, above: &'a [Row], options: &ReadOptions) {
        let fitting = above.iter().map(|row| names(text, row));
        self.headers = fitting.filter(|names| names.len() == self.width).collect();
        let named = above.iter().rfind(|row| names_a_column(row, options));
        let Some(row) = named.or(above.last()).filter(|_| self.headers.is_empty()) else { return };
        let names = names(text, row);
        let has_index = self.counts(0) && (self.data.len() > 1 || self.data[0].cell(0) == b"0");
        if names.len() + 1 == self.width && names.len() > 1 && has_index {
            // R, and pandas between spaces, write no cell above the index.
            self.headers.push([&[&b""[..]], names.as_slice()].concat());
        } else if text.delimiter != b' ' && !row.is_comment() && is_list_of_names(row, self.width) {
            // The header is right and the rows are wrong: reading them will say where.
            (self.width, self.example) = (names.len(), text.block.line(row.start));
            self.headers.push(names);
        }
    }
}

/// The cells of a row above the data, without the `#` of a comment.
fn names<'a>(text: Text, row: &'a Row) -> Vec<&'a [u8]> {
    let mut names: Vec<&[u8]> = row.cells().collect();
    match names[0] {
        b"#" if text.delimiter == b' ' => drop(names.remove(0)),
        [b'#', rest @ ..] => names[0] = rest.trim_ascii(),
        _ => {}
    }
    names
}

/// Whether a row of about the table's width is a header, and not a title that has commas in it.
fn is_list_of_names(row: &Row, width: usize) -> bool {
    let is_name = |cell: &[u8]| !cell.is_empty() && !cell.contains(&b' ') && !is_value(cell);
    row.width > 1 && row.width + 1 >= width && row.cells().all(is_name)
}

fn values(row: &Row) -> usize {
    row.cells().filter(|cell| is_value(cell)).count()
}

fn words(row: &Row) -> usize {
    row.cells().filter(|cell| !cell.is_empty() && !is_value(cell)).count()
}

/// A row of data: of the width that holds the most numbers, the first with the fewest words.
fn typical(rows: &[Row]) -> Option<&Row> {
    let rows: Vec<_> = rows.iter().filter(|row| !row.is_comment()).map(|row| (row, values(row))).collect();
    let mut totals = BTreeMap::new();
    rows.iter().for_each(|(row, values)| *totals.entry(row.width).or_insert(0) += values);
    let (width, _) = totals.into_iter().filter(|&(_, total)| total > 0).max_by_key(|&(_, total)| total)?;
    let fitting = rows.into_iter().filter(|&(row, values)| row.width == width && values > 0);
    fitting.map(|(row, _)| row).min_by_key(|row| words(row))
}

/// Whether a row has the name of a column that the options know.
fn names_a_column(row: &Row, options: &ReadOptions) -> bool {
    let set = options.set_column.as_deref().unwrap_or("set");
    let label = options.label_column.as_deref().unwrap_or("label");
    let listed = options.ignored_columns.iter().chain(&options.kept_columns).map(String::as_str);
    let mut known = [set, label].into_iter().chain(listed).map(str::as_bytes).filter(|name| !is_number(name));
    options.header != Some(false) && known.any(|name| row.cells().any(|cell| cell.eq_ignore_ascii_case(name)))
}

/// The first row that is not a title, a comment or a header of words.
fn first_data(rows: &[Row], typical: &Row, options: &ReadOptions) -> Option<usize> {
    let fits = |row: &Row| !row.is_comment() && row.width == typical.width;
    // Only titles stand above a header, if it is known by name or they could not be rows of numbers.
    let named = rows.iter().position(|row| fits(row) || words(row) == 0 && !row.is_comment());
    let named = named.filter(|&index| names_a_column(&rows[index], options));
    let wordy =
        rows.iter().position(|row| fits(row) || words(row) == 0 && row.width > 1 && !row.is_comment());
    let named = named.or(wordy.filter(|&index| typical.width > 1 && words(&rows[index]) == typical.width));
    let mut below_header = named.is_some();
    let usual_words = words(typical);
    (named.map_or(0, |index| index + 1)..rows.len()).find(|&index| {
        let row = &rows[index];
        let (values, extra_words) = (values(row), words(row).saturating_sub(usual_words));
        let opens_with_word = row.cells().find(|cell| !cell.is_empty()).is_some_and(|cell| !is_value(cell));
        let is_words = match (below_header, fits(row)) {
            // Below a header, words alone are units, unless they stand where the data has words too.
            (true, _) => {
                values == 0 && row.cells().zip(typical.cells()).all(|(a, b)| a.is_empty() || is_value(b))
            }
            (false, true) => {
                let numbers = row.cells().filter(|cell| is_value(cell));
                values == 0
                    || extra_words > values
                    || extra_words > 0 && values > 1 && count_from(numbers) == Some(0)
            }
            (false, false) => {
                values == 0 || extra_words > values || opens_with_word && 3 * extra_words >= values
            }
        };
        below_header |= is_words && fits(row);
        // Below a header, a # may be the name of a set or a label.
        !is_words && (!row.is_comment() || below_header && row.width == typical.width)
    })
}

/// The first of some whole numbers that go up by one.
fn count_from<'a>(mut cells: impl Iterator<Item = &'a [u8]>) -> Option<i64> {
    let first = integer(cells.next()?)?;
    cells.zip(1..).all(|(cell, step)| integer(cell) == first.checked_add(step)).then_some(first)
}

/// Whether a row is whole numbers in rising order, as those of channels or wavelengths are.
fn ascends(row: &Row) -> bool {
    row.cells().map(integer).is_sorted_by(|a, b| a.is_some() && a < b)
}

/// Whether `row` is numbers that pandas wrote as names. Those that could as well be a frame are refused.
fn is_numeric_header(text: Text, row: &Row, below: &[Row], width: usize) -> Result<bool> {
    let names = row.cells().skip_while(|cell| cell.is_empty());
    let (count, counts_from_zero) = (names.clone().count(), count_from(names) == Some(0));
    if count < width {
        // No row of data lacks its first cell, so that is the place of the index.
        let has_gap = row.width == width || row.width + 1 == width && text.delimiter == b' ';
        let is_above_index = row.width == width
            && below.len() > 2
            && count_from(below.iter().map(|row| row.cell(0))) == Some(0);
        return Ok(has_gap && counts_from_zero || is_above_index);
    }
    let Some(next) = below.first().filter(|_| ascends(row)) else { return Ok(false) };
    // Whole numbers stand out above many that all have a fraction.
    let cells = || below.iter().flat_map(Row::cells);
    let fractions = if cells().all(|cell| integer(cell).is_none()) { cells().count() } else { 0 };
    if counts_from_zero && width > 1 {
        // So does a count that the values below would form by chance less than once in a million.
        let is_rare = (cells().collect::<HashSet<_>>().len() as f64).powf(width as f64) >= 1e6;
        if fractions >= if width == 2 { 16 } else { 6 } || is_rare && !ascends(next) {
            return Ok(true);
        }
    } else if fractions < 8 || !counts_from_zero && (width < 4 || fractions < 16) {
        return Ok(false);
    }
    refuse!(
        "line {} is whole numbers in order, so it could be a header or a frame; \
         give --header yes or --header no",
        text.block.line(row.start)
    )
}
