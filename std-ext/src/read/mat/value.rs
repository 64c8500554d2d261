//! A MATLAB variable, whichever version of the format it came from.

use std::io::Read;

use crate::read::archive::unpack;
use crate::read::array::Array;
use crate::read::limits;
use crate::schema::Orientation;
use crate::{FormatError, Matrix, Real, Result, Unsupported};

/// The most cells in a variable. Each takes about 200 bytes of memory, and may take far less in a file.
const MOST_CELLS: usize = 1 << 20;

/// The most cell arrays one inside another. Classes, people and takes make three.
const MOST_DEPTH: usize = 8;

/// The variables of a file.
pub(super) trait Variables {
    fn names(&self) -> &[String];

    /// Opens a variable, by its place among the names.
    fn value(&self, index: usize) -> Result<Value<'_>>;
}

/// What a variable or a cell holds.
pub(super) enum Value<'a> {
    Numbers(Numbers<'a>),
    /// The rows of a matrix of characters.
    Text(Vec<String>),
    /// The first index varies fastest.
    Cells {
        shape: Vec<usize>,
        cells: Vec<Self>,
    },
    Empty,
    Other(Unsupported),
}

impl Value<'_> {
    /// Returns the text in a matrix of UTF-16 units, which are stored column after column.
    pub fn text(rows: usize, units: &[u16]) -> Self {
        if rows == 0 || rows > MOST_CELLS || !units.len().is_multiple_of(rows) {
            return Self::Other(Unsupported::NotNumeric);
        }
        let row = |row| units.iter().skip(row).step_by(rows).copied().collect::<Vec<_>>();
        Self::Text((0..rows).map(|index| String::from_utf16_lossy(&row(index)).trim_end().into()).collect())
    }
}

/// A numeric array that is yet to be decoded.
pub(super) struct Numbers<'a> {
    pub array: Array,
    pub data: Box<dyn Read + 'a>,
    pub bytes: u64,
}

impl Numbers<'_> {
    pub fn frames<T: Real>(self, orientation: Option<Orientation>) -> Result<Matrix<T>> {
        if self.array.shape.len() > 2 && orientation.is_none() {
            return Err(FormatError::Axes { shape: self.array.shape }.into());
        }
        unpack(&Array { orientation, ..self.array }, self.data, self.bytes)
    }
}

/// What the cells of one variable have claimed so far.
#[derive(Default)]
pub(super) struct Budget {
    cells: usize,
    bytes: usize,
}

impl Budget {
    /// Counts the cells of an array that lies inside `depth` others. It fails past a limit.
    pub fn add_cells(&mut self, cells: usize, depth: usize) -> Result<()> {
        self.cells = self.cells.saturating_add(cells);
        limits::check("levels of cells", depth + 1, MOST_DEPTH)?;
        limits::check("cells", self.cells, MOST_CELLS)
    }

    /// Counts bytes that are about to be unpacked. It fails past a limit.
    pub fn add_bytes(&mut self, bytes: usize) -> Result<()> {
        self.bytes = self.bytes.saturating_add(bytes);
        limits::check("unpacked bytes", self.bytes, limits::FILE_BYTES as usize)
    }
}
