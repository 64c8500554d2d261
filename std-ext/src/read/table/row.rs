//! The cells of one row of a table.

use csv::ByteRecord;

use super::number::is_value;

/// The cells of one row.
#[derive(Clone, Default)]
pub(super) struct Row {
    pub record: ByteRecord,
    /// The line that it starts on.
    pub line: usize,
    /// The number of cells, without the empty ones at the end. It is 0 for a blank row or a ruled line.
    pub width: usize,
}

impl Row {
    pub fn new(line: usize, cells: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Self {
        let record = ByteRecord::from_iter(cells);
        Self { line, width: record.len(), record }
    }

    /// Returns a cell without the spaces around it. It is empty past the end.
    #[inline]
    pub fn cell(&self, column: usize) -> &[u8] {
        self.record.get(column).unwrap_or_default().trim_ascii()
    }

    pub fn cells(&self) -> impl Iterator<Item = &[u8]> + Clone {
        self.record.iter().take(self.width).map(<[u8]>::trim_ascii)
    }

    /// Whether it has `width` cells, but for empty ones at the end.
    pub fn fits(&self, width: usize) -> bool {
        (self.width..=self.record.len()).contains(&width)
    }

    /// Whether it begins with a `#` that stands apart, as the comments of `numpy.savetxt` do.
    #[inline]
    pub fn is_comment(&self) -> bool {
        matches!(self.cell(0), [b'#'] | [b'#', b' ' | b'#', ..])
    }

    /// Whether it begins with `#`, as a label or a name also may.
    pub fn is_hashed(&self) -> bool {
        self.cell(0).starts_with(b"#") && !is_value(self.cell(0))
    }

    /// Whether it begins with `#` or another of the marks that instruments give the lines of a preamble.
    pub fn is_marked(&self) -> bool {
        self.is_hashed() || matches!(self.cell(0), [b';' | b'%', ..] | [b'/', b'/', ..])
    }
}
