//! Text tables: one set, or many in a long table with set and label columns.

mod clock;
mod columns;
mod header;
mod number;
mod sets;
mod text;

use std::io::Read;

use super::array::not_finite;
use super::source::Contents;
use super::{Decimal, Orientation, Part, ReadOptions, limits};
use crate::{Error, Preprocessing, Real, Result};
use clock::Clocks;
use columns::{Columns, argument};
use header::Head;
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
pub fn parse_table<T: Real>(bytes: &[u8], options: &ReadOptions) -> Result<Vec<Part<T>>> {
    Ok(read(bytes, bytes.len(), options)?.parts)
}

/// Reads a table of about `length` bytes.
pub(super) fn read<T: Real>(source: impl Read, length: usize, options: &ReadOptions) -> Result<Contents<T>> {
    let mut bytes = Vec::new();
    limits::reserve(&mut bytes, length)?;
    let mut decoder = encoding_rs_io::DecodeReaderBytesBuilder::new();
    decoder.utf8_passthru(true).strip_bom(true).build(source).read_to_end(&mut bytes)?;

    let text = Text::new(&bytes)?;
    let first_rows = text.first_rows();
    let head = Head::new(text, &first_rows, options)?;
    let table = Table { text, columns: Columns::new(&head, options)?, head };
    let transpose = options.orientation == Some(Orientation::Columns);
    let decimal = options.decimal.map_or_else(|| table.decimal(), Ok)?;
    let mut parts = table.sets(decimal, !transpose)?;
    for part in parts.iter_mut().filter(|_| transpose) {
        limits::check_shape(part.frames.dimension(), part.frames.count())?;
        part.frames = part.frames.transposed();
    }
    let names = table.columns.features.iter().filter_map(|&column| table.head.names(column).next());
    let columns = names.map(|name| String::from_utf8_lossy(name).into_owned()).collect();
    Ok(Contents { parts, preprocessing: Preprocessing::None, columns })
}

/// A table whose layout is known.
struct Table<'a> {
    text: Text<'a>,
    head: Head<'a>,
    columns: Columns,
}

impl Table<'_> {
    fn sets<T: Real>(&self, decimal: Decimal, check_clocks: bool) -> Result<Vec<Part<T>>> {
        let mut sets = Sets::new(self.text, &self.columns);
        let mut clocks = Clocks::new(&self.head, &self.columns, decimal);
        let mut frame = vec![0.0; self.columns.features.len()];
        let (mut reader, mut row) = (self.text.rows_from(self.head.data[0].start), Row::default());
        let mut count = 0;
        while reader.advance(&mut row) {
            if row.is_comment() {
                continue;
            }
            match self.parse_row::<T>(&row, decimal, &mut frame) {
                Ok(()) => count += 1,
                Err(_) if self.repeats_header(&row) => continue,
                Err(column) => return Err(self.explain(&row, column, decimal)),
            }
            limits::check_shape(count, frame.len())?;
            let (set, same_set) = sets.of(&row)?;
            clocks.push(&frame, same_set);
            limits::reserve(&mut set.values, frame.len())?;
            set.values.extend(frame.iter().copied().map(T::from_f64));
            // The peak matters only while it could still be one that underflows.
            if set.peak < f32::MIN_POSITIVE.into() {
                set.peak = frame.iter().fold(set.peak, |peak, value| value.abs().max(peak));
            }
        }
        limits::check_shape(count, frame.len())?;
        if check_clocks {
            clocks.check(&self.head, &self.columns)?;
        }
        sets.finish()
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
            *value = parsed.filter(|&value| T::from_f64(value).is_finite()).ok_or(column)?;
        }
        Ok(())
    }

    /// Whether a row that is not data is the header again, as in files joined end to end.
    fn repeats_header(&self, row: &Row) -> bool {
        let is_repeated = |column| self.head.names(column).any(|name| name == row.cell(column));
        row.width == self.head.width && (0..row.width).all(is_repeated)
    }

    /// Why `parse_row` stopped at a column, and the remedy.
    fn explain(&self, row: &Row, column: usize, decimal: Decimal) -> Error {
        let (cell, width) = (row.cell(column), self.head.width);
        if row.width > width || row.written() < width {
            let (line, other) = (self.text.line(row.start), self.text.line(self.head.example));
            return invalid!(
                "line {line}: {} value{}, but line {other} has {width}; give every row the same columns, \
                 or start the line with \"# \" if it is a comment",
                row.width,
                if row.width == 1 { "" } else { "s" }
            );
        }
        let (shown, argument) = (quoted(cell), argument(&self.head, column));
        let at_top = row.start == self.head.data[0].start;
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
        self.text.error(row, column, cause + hint)
    }

    /// The decimal mark, from the first number that can be read with only one of the two.
    fn decimal(&self) -> Result<Decimal> {
        let (start, delimiter) = (self.head.data[0].start, self.text.delimiter);
        let holds = |byte| self.text.bytes[start..].contains(&byte);
        // Spreadsheets write these two delimiters in the countries where a point separates thousands.
        let may_be_local = matches!(delimiter, b';' | b'\t');
        if !(holds(if delimiter == b',' { b'"' } else { b',' }) || may_be_local && holds(b'.')) {
            return Ok(Decimal::Point);
        }
        let (mut reader, mut row) = (self.text.rows_from(start), Row::default());
        let (mut with_point, mut with_comma, mut has_integers) = (None, None, false);
        while reader.advance(&mut row) {
            for &column in self.columns.features.iter().take_while(|&&it| it < row.width && !row.is_comment())
            {
                let cell = row.cell(column);
                let place = || (row.clone(), column);
                match [Decimal::Point, Decimal::Comma].map(|decimal| number::parse(cell, decimal)) {
                    [Some(_), None] => return Ok(Decimal::Point),
                    [None, Some(_)] => return Ok(Decimal::Comma),
                    [None, None] => {}
                    _ if cell.contains(&b'.') => drop(with_point.get_or_insert_with(place)),
                    _ if cell.contains(&b',') => drop(with_comma.get_or_insert_with(place)),
                    _ => has_integers = true,
                }
            }
        }
        // Every mark has three digits after it. Beside whole numbers, it may well separate thousands.
        let (row, column) = match (with_point, with_comma) {
            (None, None) => return Ok(Decimal::Point),
            (Some(_), None) if !may_be_local || !has_integers => return Ok(Decimal::Point),
            (None, Some(_)) if delimiter == b';' && !has_integers => return Ok(Decimal::Comma),
            (_, Some(place)) | (Some(place), _) => place,
        };
        let cause = "could have a fraction or be in thousands; give --decimal point or --decimal comma";
        Err(self.text.error(&row, column, format!("{} {cause}", quoted(row.cell(column)))))
    }
}
