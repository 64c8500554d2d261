//! MATLAB's level 5 `.mat` format, which `save -v6`, `save -v7` and `scipy.io.savemat` write.
//!
//! After 128 bytes of header comes one tagged element for each variable, which may be compressed. Only
//! the chosen variable is unpacked, and only once its size has passed the limits.

use std::io::{Cursor, Read};

use super::value::{Budget, Numbers, Value, Variables};
use crate::error::damaged;
use crate::read::archive::{DEFLATE_RATIO, finish};
use crate::read::array::{Array, product};
use crate::read::limits;
use crate::read::number::Number;
use crate::{FormatError, Result, Unsupported};

// The types of element, from MathWorks' "MAT-File Format".
const MATRIX: u32 = 14;
const COMPRESSED: u32 = 15;
const UTF8: u32 = 16;
const UTF16: u32 = 17;

// The classes of variable.
const CELL: u32 = 1;
const STRUCT: u32 = 2;
const CHAR: u32 = 4;
const SPARSE: u32 = 5;
const DOUBLE: u32 = 6;
const UINT64: u32 = 15;
const OPAQUE: u32 = 17;

/// The flag of a variable with an imaginary part.
const COMPLEX: u32 = 0x800;

/// The name of each variable of a file, and the bytes from its start on.
pub(super) struct Level5<'a> {
    names: Vec<String>,
    starts: Vec<&'a [u8]>,
    big_endian: bool,
}

impl<'a> Level5<'a> {
    /// Lists the variables in the bytes that follow the header.
    pub fn open(mut rest: &'a [u8], big_endian: bool) -> Result<Self> {
        let (mut names, mut starts) = (Vec::new(), Vec::new());
        while !rest.is_empty() {
            let start = rest;
            let name = Variable::next(&mut rest, big_endian)?.name;
            // A variable with no name is MATLAB's own record of the file's objects.
            if !name.is_empty() {
                names.push(name);
                starts.push(start);
            }
        }
        Ok(Self { names, starts, big_endian })
    }
}

impl Variables for Level5<'_> {
    fn names(&self) -> &[String] {
        &self.names
    }

    fn value(&self, index: usize) -> Result<Value<'_>> {
        Variable::next(&mut { self.starts[index] }, self.big_endian)?.value(&mut Budget::default(), 0)
    }
}

/// A variable or a cell, read as far as its data.
struct Variable<'a> {
    name: String,
    flags: u32,
    shape: Vec<usize>,
    data: Elements<Box<dyn Read + 'a>>,
}

impl<'a> Variable<'a> {
    /// Takes the next variable off `rest`.
    fn next(rest: &mut &'a [u8], big_endian: bool) -> Result<Self> {
        let held = rest.len() as u64;
        let (kind, claimed) = Elements { source: &mut *rest, big_endian, most: held }.tag()?;
        let body = rest.split_off(..claimed as usize).ok_or(FormatError::CutShort { claimed, held })?;
        let (source, ratio): (Box<dyn Read>, _) = match kind {
            COMPRESSED => (Box::new(flate2::bufread::ZlibDecoder::new(body)), DEFLATE_RATIO),
            _ => (Box::new(body), 1),
        };
        let mut data = Elements { source, big_endian, most: claimed * ratio };
        let kind = if kind == COMPRESSED { data.tag()?.0 } else { kind };
        Self::open(kind, data)
    }

    fn open(kind: u32, mut data: Elements<Box<dyn Read + 'a>>) -> Result<Self> {
        if kind != MATRIX {
            return Err(damaged("an element is not a variable"));
        }
        let flags = data.words()?.first().copied().unwrap_or_default();
        let shape = if flags & 0xff == OPAQUE { Vec::new() } else { data.words()? };
        let shape = shape.into_iter().map(|size| size as usize).collect();
        let name = String::from_utf8_lossy(&data.short()?).into_owned();
        Ok(Self { name, flags, shape, data })
    }

    fn value(self, budget: &mut Budget, depth: usize) -> Result<Value<'a>> {
        Ok(match self.flags & 0xff {
            _ if self.shape.contains(&0) => Value::Empty,
            DOUBLE..=UINT64 if self.flags & COMPLEX == 0 => Value::Numbers(self.numbers()?),
            DOUBLE..=UINT64 => Value::Other(Unsupported::Complex),
            CELL => self.cells(budget, depth)?,
            CHAR => self.text()?,
            STRUCT => Value::Other(Unsupported::Fields),
            SPARSE => Value::Other(Unsupported::Sparse),
            _ => Value::Other(Unsupported::NotNumeric),
        })
    }

    fn numbers(mut self) -> Result<Numbers<'a>> {
        // MATLAB stores numbers in the narrowest type that holds them, whatever their class.
        let (kind, length) = self.data.tag()?;
        let number = number(kind).ok_or_else(|| damaged("its numbers are of no known type"))?;
        let Elements { source, big_endian, most } = self.data;
        let array = Array { shape: self.shape, number, big_endian, column_major: true, orientation: None };
        Ok(Numbers { array, data: source, bytes: length.min(most) })
    }

    fn cells(mut self, budget: &mut Budget, depth: usize) -> Result<Value<'a>> {
        budget.add_cells(product(&self.shape), depth)?;
        let cell = |_| {
            let (kind, length) = self.data.tag()?;
            if length == 0 {
                return Ok(Value::Empty);
            }
            if depth == 0 {
                budget.add_bytes(length as usize)?;
            }
            let source: Box<dyn Read> = Box::new(Cursor::new(self.data.body(length)?));
            let data = Elements { source, big_endian: self.data.big_endian, most: length };
            Self::open(kind, data)?.value(budget, depth + 1)
        };
        let cells = (0..product(&self.shape)).map(cell).collect::<Result<_>>()?;
        finish(self.data.source)?;
        Ok(Value::Cells { shape: self.shape, cells })
    }

    fn text(mut self) -> Result<Value<'a>> {
        let (kind, length) = self.data.tag()?;
        limits::check("bytes of text", length as usize, limits::FRAMES)?;
        let body = self.data.body(length)?;
        let unit = if self.data.big_endian { u16::from_be_bytes } else { u16::from_le_bytes };
        let units: Vec<u16> = match (kind, number(kind)) {
            (UTF8, _) => String::from_utf8_lossy(&body).encode_utf16().collect(),
            (UTF16, _) | (_, Some(Number::U16)) => {
                body.as_chunks().0.iter().map(|&pair| unit(pair)).collect()
            }
            (_, Some(Number::U8 | Number::I8)) => body.into_iter().map(u16::from).collect(),
            _ => return Ok(Value::Other(Unsupported::NotNumeric)),
        };
        finish(self.data.source)?;
        Ok(Value::text(self.shape.first().copied().unwrap_or(1), &units))
    }
}

/// The number that a type of element holds.
fn number(kind: u32) -> Option<Number> {
    Some(match kind {
        1 => Number::I8,
        2 => Number::U8,
        3 => Number::I16,
        4 => Number::U16,
        5 => Number::I32,
        6 => Number::U32,
        7 => Number::F32,
        9 => Number::F64,
        12 => Number::I64,
        13 => Number::U64,
        _ => return None,
    })
}

/// A stream of elements: each a tag, a body, and padding to a multiple of 8 bytes.
struct Elements<R> {
    source: R,
    big_endian: bool,
    /// The most bytes that the source could hold.
    most: u64,
}

impl<R: Read> Elements<R> {
    fn decode(&self, word: [u8; 4]) -> u32 {
        if self.big_endian { u32::from_be_bytes(word) } else { u32::from_le_bytes(word) }
    }

    fn word(&mut self) -> Result<u32> {
        let mut word = [0; 4];
        self.source.read_exact(&mut word).map_err(damaged)?;
        Ok(self.decode(word))
    }

    /// The next element's type and length.
    fn tag(&mut self) -> Result<(u32, u64)> {
        self.padded_tag().map(|(kind, length, _)| (kind, length))
    }

    /// The type, the length, and the length with padding. A small element packs its tag into one word.
    fn padded_tag(&mut self) -> Result<(u32, u64, u64)> {
        let first = self.word()?;
        if first >> 16 != 0 {
            return Ok((first & 0xffff, (first >> 16).into(), 4));
        }
        let length = u64::from(self.word()?);
        Ok((first, length, length.next_multiple_of(8)))
    }

    /// The next `length` bytes. Memory is touched only as they arrive.
    fn body(&mut self, length: u64) -> Result<Vec<u8>> {
        let mut body = Vec::new();
        limits::reserve(&mut body, length.min(self.most) as usize)?;
        let held = self.source.by_ref().take(length).read_to_end(&mut body).map_err(damaged)? as u64;
        if held < length {
            return Err(FormatError::CutShort { claimed: length, held }.into());
        }
        Ok(body)
    }

    /// The body of an element that holds flags, a shape or a name.
    fn short(&mut self) -> Result<Vec<u8>> {
        let (_, length, padded) = self.padded_tag()?;
        if padded > 4096 {
            return Err(damaged(format!("a header claims a name or shape of {length} bytes")));
        }
        let mut body = self.body(padded)?;
        body.truncate(length as usize);
        Ok(body)
    }

    fn words(&mut self) -> Result<Vec<u32>> {
        Ok(self.short()?.as_chunks().0.iter().map(|&word| self.decode(word)).collect())
    }
}
