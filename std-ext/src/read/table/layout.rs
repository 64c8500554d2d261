//! All that the top of a table settles, and the reading of each row by it.

use std::sync::Arc;

use super::clock;
use super::columns::Columns;
use super::head::Head;
use super::number::{Numbers, is_value};
use super::split::Row;
use crate::read::{ReadOptions, Role};
use crate::{CellFault, Error, InputError, Real, Result};

/// The layout of a table, and its latest row.
pub(super) struct Layout {
    pub head: Head,
    pub columns: Columns,
    /// The names of the channels, or none if the table gives none.
    pub channels: Arc<[String]>,
    numbers: Numbers,
    /// The channels of the latest row.
    pub frame: Vec<f64>,
    /// Its clock's reading, or NaN.
    pub time: f64,
}

impl Layout {
    /// Settles the layout by a table's first rows.
    pub fn new(rows: &[Row], delimiter: u8, options: &ReadOptions) -> Result<Self> {
        let head = Head::new(rows, options)?;
        let is_data = |row: &&Row| row.width > 0 && !row.is_comment() && !is_header(&head, row);
        let mut data: Vec<_> = rows[head.start..].iter().filter(is_data).collect();
        if data.is_empty() {
            data.push(&rows[head.start]);
        }
        let columns = Columns::new(&head, &data, options)?;
        let cells = data.iter().flat_map(|row| columns.channels.iter().map(|&column| row.cell(column)));
        let numbers = Numbers::new(cells, delimiter, options);
        Ok(Self {
            frame: vec![0.0; columns.channels.len()],
            time: f64::NAN,
            channels: columns.channel_names(),
            head,
            columns,
            numbers,
        })
    }

    /// Reads a row that is not blank, and says whether it is data, and not a comment or the header again.
    #[inline]
    pub fn read<T: Real>(&mut self, row: &Row) -> Result<bool> {
        let first = row.cell(0);
        match self.parse::<T>(row) {
            Ok(()) if !row.is_comment() => Ok(true),
            Ok(()) if !self.columns.roles[0].is_key() => Ok(false),
            // Among characters to recognise, # is a label like any other.
            Ok(()) if first == b"#" => Ok(true),
            Ok(()) => Err(self.fault(row, 0, CellFault::Comment)),
            Err(_) if first.starts_with(b"#") && !is_value(first) || is_header(&self.head, row) => Ok(false),
            Err(error) => Err(error),
        }
    }

    #[inline]
    fn parse<T: Real>(&mut self, row: &Row) -> Result<()> {
        let Head { width: expected, example, .. } = self.head;
        if !row.fits(expected) {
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
        InputError::cell(row.line, column, Some(self.columns.names[column].clone()), row.cell(column), fault)
            .into()
    }

    /// Returns the name and role of each column.
    pub fn roles(&self) -> Vec<(String, Role)> {
        self.columns.names.iter().cloned().zip(self.columns.roles.iter().copied()).collect()
    }
}

/// Whether a row is a header again, as in files joined end to end.
fn is_header(head: &Head, row: &Row) -> bool {
    head.headers.iter().any(|header| header.cells().eq(row.cells()) && !row.cells().all(is_value))
}
