//! Text as rows of cells, and the delimiter that makes the best sense of it.

use csv::ByteRecord;

use super::blocks::Block;
use super::number::is_number;
use crate::Error;

/// A block of a table's text, and its delimiter. A space stands for any run of spaces and tabs.
#[derive(Clone, Copy)]
pub(super) struct Text<'a> {
    pub block: Block<'a>,
    pub delimiter: u8,
}

/// The cells of one row that is not blank.
#[derive(Clone, Default)]
pub(super) struct Row {
    record: ByteRecord,
    /// Where it begins in the text, or where blank lines before it do.
    pub start: usize,
    /// The number of cells, without the empty ones at the end.
    pub width: usize,
}

impl Row {
    /// A cell without the spaces around it. It is empty past the end.
    #[inline]
    pub fn cell(&self, column: usize) -> &[u8] {
        self.record.get(column).unwrap_or_default().trim_ascii()
    }

    pub fn cells(&self) -> impl Iterator<Item = &[u8]> + Clone {
        self.record.iter().take(self.width).map(<[u8]>::trim_ascii)
    }

    /// The number of cells, with the empty ones at the end.
    pub fn written(&self) -> usize {
        self.record.len()
    }

    /// Whether it begins with a `#` that stands apart, as the comments of `numpy.savetxt` do.
    pub fn is_comment(&self) -> bool {
        matches!(self.cell(0), [b'#'] | [b'#', b' ' | b'#', ..]) || self.width == 1 && self.cell(0)[0] == b'#'
    }
}

/// Reads rows one after another.
pub(super) struct Reader<'a> {
    csv: csv::Reader<&'a [u8]>,
    offset: usize,
    /// The row as the CSV reader split it, where runs of spaces and tabs are yet to be joined.
    unjoined: Option<ByteRecord>,
}

impl Reader<'_> {
    /// Reads the next row into `row`, and says whether there was one.
    pub fn advance(&mut self, row: &mut Row) -> bool {
        loop {
            row.start = self.offset + self.csv.position().byte() as usize;
            // Reading bytes of any width from memory cannot fail.
            let record = self.unjoined.as_mut().unwrap_or(&mut row.record);
            if !self.csv.read_byte_record(record).unwrap_or(false) {
                return false;
            }
            if let Some(unjoined) = &self.unjoined {
                row.record.clear();
                let cells = unjoined.iter().flat_map(|cell| cell.split(|&byte| byte == b'\t'));
                row.record.extend(cells.filter(|cell| !cell.is_empty()));
            }
            if let Some(last) = (0..row.written()).rfind(|&column| !row.cell(column).is_empty()) {
                row.width = last + 1;
                return true;
            }
        }
    }
}

impl<'a> Text<'a> {
    /// Chooses the delimiter that finds the most numbers in the first rows, or else spaces. Returns those rows.
    pub fn new(block: Block<'a>) -> (Self, Vec<Row>) {
        let split = |delimiter| (Self { block, delimiter }, Self { block, delimiter }.first_rows());
        let present =
            [b'|', b',', b';', b'\t'].into_iter().filter(|delimiter| block.bytes.contains(delimiter));
        let scored = present.map(split).map(|(text, rows)| (Self::score(&rows), (text, rows)));
        let best = scored.filter(|&(score, _)| score > 0).max_by_key(|&(score, _)| score);
        best.map_or_else(|| split(b' '), |(_, best)| best)
    }

    /// The bytes in cells that are numbers, less those in cells that spaces would split into numbers.
    fn score(rows: &[Row]) -> isize {
        let score = |row: &Row, cell: &[u8]| {
            let mut words = cell.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
            match is_number(cell) {
                true if row.written() > 1 => cell.len() as isize,
                false if words.all(is_number) => -(cell.len() as isize),
                _ => 0,
            }
        };
        rows.iter().flat_map(|row| row.cells().map(move |cell| score(row, cell))).sum()
    }

    /// Enough rows to show the layout: a few hundred short ones, or a few long ones.
    fn first_rows(self) -> Vec<Row> {
        let (mut reader, mut row, mut rows) = (self.rows_from(0), Row::default(), Vec::<Row>::new());
        let enough = |rows: &[Row]| {
            rows.iter().nth_back(3).is_some_and(|row| row.start > 1 << 13 && !row.is_comment())
        };
        while !enough(&rows) && reader.advance(&mut row) {
            rows.push(row.clone());
        }
        rows
    }

    /// The rows from a place in the text on.
    pub fn rows_from(self, offset: usize) -> Reader<'a> {
        let mut builder = csv::ReaderBuilder::new();
        builder.delimiter(self.delimiter).has_headers(false).flexible(true);
        let unjoined = (self.delimiter == b' ').then(ByteRecord::new);
        Reader { csv: builder.from_reader(&self.block.bytes[offset..]), offset, unjoined }
    }

    /// An error at a cell of the row that begins at `start`.
    pub fn error(self, start: usize, column: usize, cause: impl std::fmt::Display) -> Error {
        invalid!("line {}, column {}: {cause}", self.block.line(start), column + 1)
    }
}

/// A cell as messages quote it.
pub(super) fn quoted(cell: &[u8]) -> String {
    let more = if cell.len() > 40 { "…" } else { "" };
    format!("{:?}{more}", String::from_utf8_lossy(&cell[..cell.len().min(40)]))
}
