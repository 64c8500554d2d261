//! Text tables: one set, or many in a long table with set and label columns.

mod blocks;
mod clock;
mod columns;
mod decimal;
mod header;
mod names;
mod number;
mod plain;
mod sets;
mod text;

use std::io::Read;

use super::array::not_finite;
use super::{Contents, Decimal, Orientation, ReadOptions, Recording, limits};
use crate::{Error, Real, Result};
use blocks::Blocks;
use clock::Clocks;
use columns::{Columns, argument};
use header::Head;
use plain::Plain;
use sets::Sets;
use text::{Row, Text, quoted};

/// Reads the bytes of a text table, in UTF-8 or in UTF-16 with a byte-order mark.
///
/// ```
/// use conekit::input::{ReadOptions, parse_table};
///
/// let text = "set;label;x;y\na;007;1,5;2\na;007;0,5;4\nb;tap;3;1\n";
/// let sets = parse_table::<f32>(text.as_bytes(), &ReadOptions::default())?;
/// assert_eq!(sets[0].label.as_deref(), Some("007"));
/// assert_eq!(sets[0].frames.values(), [1.5, 2.0, 0.5, 4.0]);
/// # Ok::<(), conekit::Error>(())
/// ```
pub fn parse_table<T: Real>(bytes: &[u8], options: &ReadOptions) -> Result<Vec<Recording<T>>> {
    Ok(read(bytes, options)?.recordings)
}

/// Reads a table block by block. The first block settles the layout.
pub(super) fn read<T: Real>(source: impl Read, options: &ReadOptions) -> Result<Contents<T>> {
    let mut decoder = encoding_rs_io::DecodeReaderBytesBuilder::new();
    let mut blocks = Blocks::new(decoder.utf8_passthru(true).strip_bom(true).build(source));
    let (mut text, first_rows) = Text::new(blocks.advance()?);
    let head = Head::new(text, &first_rows, options)?;
    let columns = Columns::new(&head, options)?;
    let mut start = text.block.skip_line_ends(head.data[0].start);
    let table = Table { top: text.block.line(start), head: &head, columns: &columns };

    let (mut sets, mut clocks) = (Sets::new(&columns), Clocks::new(&head, &columns));
    let (delimiter, mut decimal) = (text.delimiter, options.decimal);
    while !text.block.bytes.is_empty() {
        if decimal.is_none() {
            decimal = decimal::recognise(text, start, &columns.features)?;
        }
        table.rows::<T>(text, start, decimal.unwrap_or(Decimal::Point), |start, keys, frame| {
            clocks.push(frame, sets.push(text, start, keys, frame)?);
            Ok(())
        })?;
        (text, start) = (Text { block: blocks.advance()?, delimiter }, 0);
    }

    let mut parts = sets.finish()?;
    if options.orientation == Some(Orientation::Columns) {
        for part in &mut parts {
            limits::check_shape(part.frames.dimension(), part.frames.count())?;
            part.frames = part.frames.transposed();
        }
        return Ok(parts.into());
    }
    clocks.check(&head, &columns)?;
    let columns = names::of_features(&head, &columns);
    names::remember(&columns, options)?;
    parts.iter_mut().for_each(|part| part.channels.clone_from(&columns));
    Ok(parts.into())
}

fn is_finite_as<T: Real>(value: f64) -> bool {
    T::from_f64(value).is_finite()
}

/// The layout of a table.
struct Table<'a> {
    head: &'a Head<'a>,
    columns: &'a Columns,
    /// The line of the first row of data.
    top: usize,
}

impl Table<'_> {
    /// Hands over each row of a block from `start` on: its place, its set and label cells, and its features.
    fn rows<T: Real>(
        &self,
        text: Text,
        mut start: usize,
        decimal: Decimal,
        mut take: impl FnMut(usize, [&[u8]; 2], &[f64]) -> Result<()>,
    ) -> Result<()> {
        let mut frame = vec![0.0; self.columns.features.len()];
        if let Some(plain) = Plain::new(text, self.head.width, self.columns, decimal) {
            while let Some((keys, next)) = plain.row(start, &mut frame)
                && frame.iter().fold(true, |all, &value| all & is_finite_as::<T>(value))
            {
                take(start, keys, &frame)?;
                start = next;
            }
        }
        // Starting a CSV reader takes as long as reading a small table.
        if start == text.block.bytes.len() {
            return Ok(());
        }
        let (mut reader, mut row) = (text.rows_from(start), Row::default());
        while reader.advance(&mut row) {
            let keys = self.columns.keys().map(|column| column.map_or(&[][..], |column| row.cell(column)));
            match self.parse_row::<T>(&row, decimal, &mut frame) {
                Ok(()) if !row.is_comment() => take(row.start, keys, &frame)?,
                Ok(()) if !self.columns.keys().contains(&Some(0)) => {}
                // Among characters to recognise, # is a label like any other.
                Ok(()) if row.cell(0) == b"#" => take(row.start, keys, &frame)?,
                Ok(()) => {
                    let cause = "this could be a comment or a row of data; remove the line, or its #";
                    return Err(text.error(row.start, 0, cause));
                }
                Err(_) if row.is_comment() || self.repeats_header(&row) => {}
                Err(column) => return Err(self.explain(text, &row, column, decimal)),
            }
        }
        Ok(())
    }

    /// Fills `frame` with the features of a row, or returns the column that is wrong.
    #[inline]
    fn parse_row<T: Real>(
        &self,
        row: &Row,
        decimal: Decimal,
        frame: &mut [f64],
    ) -> std::result::Result<(), usize> {
        if row.width > self.head.width || row.written() < self.head.width {
            return Err(row.width);
        }
        if let Some(column) = (0..self.columns.margin).find(|&column| !row.cell(column).is_empty()) {
            return Err(column);
        }
        for (value, &column) in frame.iter_mut().zip(&self.columns.features) {
            let parsed = number::parse(row.cell(column), decimal);
            *value = parsed.filter(|&value| is_finite_as::<T>(value)).ok_or(column)?;
        }
        Ok(())
    }

    /// Whether a row that is not data is the header again, as in files joined end to end.
    fn repeats_header(&self, row: &Row) -> bool {
        let is_repeated = |column| self.head.names(column).any(|name| name == row.cell(column));
        row.width == self.head.width && (0..row.width).all(is_repeated)
    }

    /// Why `parse_row` stopped at a column, and the remedy.
    fn explain(&self, text: Text, row: &Row, column: usize, decimal: Decimal) -> Error {
        let (cell, width) = (row.cell(column), self.head.width);
        if row.width > width || row.written() < width {
            let (line, other) = (text.block.line(row.start), self.head.example);
            return invalid!(
                "line {line}: {} value{}, but line {other} has {width}; give every row the same columns, \
                 or start the line with \"# \" if it is a comment",
                row.width,
                if row.width == 1 { "" } else { "s" }
            );
        }
        let (shown, argument) = (quoted(cell), argument(self.head, column));
        let at_top = text.block.line(row.start) == self.top;
        let could_be_header = at_top && self.head.names(column).next().is_none();
        let cause = match number::parse(cell, decimal) {
            _ if column < self.columns.margin => {
                format!("{shown} is in a column that is empty above; fill the column in, or clear the cell")
            }
            Some(value) => not_finite(value),
            None if cell.is_empty() => {
                format!("the cell is empty; fill it in, remove its row, or give --ignore-column {argument}")
            }
            None if number::is_number(cell) => format!(
                "{shown} has another decimal mark than the rest of the table; \
                 correct it, or give --decimal point or --decimal comma"
            ),
            None if at_top && !number::is_value(cell) => format!(
                "{shown} is not a number; correct it, or if the column is no feature, \
                 give --ignore-column {argument} (or --set-column, or --label-column)"
            ),
            None => format!("{shown} is not a number; correct it, or give --ignore-column {argument}"),
        };
        let hint = if could_be_header { "; if this line is a header, give --header yes" } else { "" };
        text.error(row.start, column, cause + hint)
    }
}
