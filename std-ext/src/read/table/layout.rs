//! All that the top of a table settles, and the reading of each row by it.

use super::clock;
use super::columns::Columns;
use super::head::Head;
use super::names::ends_in_comment;
use super::number::{Numbers, is_value};
use super::row::Row;
use super::split::Splitter;
use crate::read::ReadOptions;
use crate::{CellFault, Error, InputError, Real, Result};

/// The layout of a table, and its latest row.
pub(super) struct Layout {
    pub head: Head,
    pub columns: Columns,
    numbers: Numbers,
    /// The fewest cells in a row.
    least: usize,
    /// The channels of the latest row.
    pub frame: Vec<f64>,
    /// Its clock's reading, or NaN.
    pub time: f64,
}

impl Layout {
    /// Settles the layout by a table's first rows.
    pub fn new(rows: &[Row], splitter: &Splitter, options: &ReadOptions) -> Result<Self> {
        let head = Head::new(rows, splitter, options)?;
        let is_data = |row: &&Row| row.width > 0 && !row.is_comment() && !is_header(&head, row);
        let mut data: Vec<_> = rows[head.start..].iter().filter(is_data).collect();
        if data.is_empty() {
            data.push(&rows[head.start]);
        }
        let columns = Columns::new(&head, &data, options)?;
        let cells = data.iter().flat_map(|row| columns.channels.iter().map(|&column| row.cell(column)));
        let numbers = Numbers::new(cells, splitter.delimiter, options);
        let least = head.width - usize::from(head.headers.iter().any(ends_in_comment));
        Ok(Self { frame: vec![0.0; columns.channels.len()], time: f64::NAN, head, columns, numbers, least })
    }

    /// Reads a row, and says whether it is data, and not a blank, a comment or the header again.
    #[inline]
    pub fn read<T: Real>(&mut self, row: &Row) -> Result<bool> {
        if row.width == 0 {
            return Ok(false);
        }
        match self.parse::<T>(row) {
            Ok(()) if !row.is_comment() => Ok(true),
            Ok(()) if !self.columns.roles[0].is_key() => Ok(false),
            // Among characters to recognise, # is a label like any other.
            Ok(()) if row.cell(0) == b"#" => Ok(true),
            Ok(()) => Err(self.fault(row, 0, CellFault::Comment)),
            Err(_) if row.is_hashed() || is_header(&self.head, row) => Ok(false),
            Err(error) => Err(error),
        }
    }

    #[inline]
    fn parse<T: Real>(&mut self, row: &Row) -> Result<()> {
        let Head { width: expected, example, .. } = self.head;
        if !row.fits(expected) && !row.fits(self.least) {
            return Err(InputError::Width { line: row.line, found: row.width, expected, example }.into());
        }
        for (index, &column) in self.columns.channels.iter().enumerate() {
            let value = self.numbers.read::<T>(row.cell(column));
            self.frame[index] = value.map_err(|fault| self.fault(row, column, fault))?;
        }
        if let Some((column, _)) = self.columns.clock {
            let cell = row.cell(column);
            let reading = clock::reading(cell)
                .or_else(|| (cell.is_empty() || clock::is_date(cell)).then_some(f64::NAN));
            self.time = reading.ok_or_else(|| self.fault(row, column, CellFault::NotATime))?;
        }
        Ok(())
    }

    /// Returns the error for a cell.
    pub fn fault(&self, row: &Row, column: usize, fault: CellFault) -> Error {
        let name = Some(self.columns.names[column].clone());
        InputError::cell(row.line, column, name, row.cell(column), fault).into()
    }
}

/// Whether a row is a header again, as in files joined end to end.
fn is_header(head: &Head, row: &Row) -> bool {
    head.headers.iter().any(|header| header.cells().eq(row.cells()) && !row.cells().all(is_value))
}
