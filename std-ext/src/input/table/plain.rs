//! A short cut for rows as programs write them, which are parsed where they lie, in one pass.
//!
//! It only ever accepts a row that the CSV reader would read the same way. From the first row with a
//! quote, a comment or any fault, that reader takes over for the block, and makes the messages.

use super::columns::Columns;
use super::number;
use super::text::Text;
use crate::input::Decimal;

#[derive(Clone, Copy)]
enum Use {
    Feature,
    /// The set (0) or the label (1).
    Key(usize),
    Ignored,
}

/// Reads plain rows.
pub(super) struct Plain<'a> {
    text: Text<'a>,
    decimal: Decimal,
    uses: Vec<Use>,
}

impl<'a> Plain<'a> {
    /// A reader, unless the table's columns call for more checks than it makes.
    pub fn new(text: Text<'a>, width: usize, columns: &Columns, decimal: Decimal) -> Option<Self> {
        let mut uses = vec![Use::Ignored; width];
        columns.features.iter().for_each(|&column| uses[column] = Use::Feature);
        for (key, column) in columns.keys().into_iter().enumerate() {
            column.into_iter().for_each(|column| uses[column] = Use::Key(key));
        }
        let shares_a_column = columns.set.is_some() && columns.set == columns.label;
        let shares_a_mark = decimal == Decimal::Comma && text.delimiter == b',';
        (columns.margin == 0 && !shares_a_column && !shares_a_mark).then_some(Self { text, decimal, uses })
    }

    /// Fills `frame` from the row at `start`. Returns its set and label cells, and where the next row starts.
    #[inline]
    pub fn row(&self, start: usize, frame: &mut [f64]) -> Option<([&'a [u8]; 2], usize)> {
        let (bytes, delimiter) = (self.text.block.bytes, self.text.delimiter);
        let (mut rest, mut keys, mut values) = (&bytes[start..], [&[][..]; 2], frame.iter_mut());
        for (column, &purpose) in self.uses.iter().enumerate() {
            if column > 0 {
                rest = rest.strip_prefix(&[delimiter])?;
            }
            match purpose {
                Use::Feature => {
                    let (value, length) = number::parse_start(rest, self.decimal)?;
                    (*values.next()?, rest) = (value, &rest[length..]);
                }
                Use::Key(key) => keys[key] = self.cell(&mut rest)?,
                Use::Ignored => _ = self.cell(&mut rest)?,
            }
        }
        let ends = rest.iter().take_while(|byte| matches!(byte, b'\r' | b'\n')).count();
        (ends > 0 || rest.is_empty()).then_some((keys, bytes.len() - rest.len() + ends))
    }

    /// Takes a cell that is not empty off `rest`. It stops short at a byte that needs the CSV reader.
    #[inline]
    fn cell(&self, rest: &mut &'a [u8]) -> Option<&'a [u8]> {
        let stops =
            |&byte: &u8| byte == self.text.delimiter || matches!(byte, b'\r' | b'\n' | b'\t' | b'"' | b'#');
        let cell = rest.split_off(..rest.iter().position(stops).unwrap_or(rest.len()))?;
        Some(cell.trim_ascii()).filter(|cell| !cell.is_empty())
    }
}
