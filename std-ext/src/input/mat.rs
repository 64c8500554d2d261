//! MATLAB's level 5 `.mat` format, which `save -v6`, `save -v7` and `scipy.io.savemat` write.
//!
//! After 128 bytes of header comes one tagged element for each variable, which may be compressed. Only
//! the chosen variable is unpacked, and only once its shape has passed the limits.

use std::io::Read;

use super::ReadOptions;
use super::archive::{DEFLATE_RATIO, damaged, read_chosen, unpack};
use super::array::{Array, Number};
use crate::{Matrix, Real, Result};

// The types of element.
const MATRIX: u32 = 14;
const COMPRESSED: u32 = 15;

// The classes of variable.
const CELL: u32 = 1;
const STRUCT: u32 = 2;
const SPARSE: u32 = 5;
const DOUBLE: u32 = 6;
const UINT64: u32 = 15;
const OPAQUE: u32 = 17;

/// The flag of a variable with an imaginary part.
const COMPLEX: u32 = 0x800;

/// Reads one variable from the bytes of a `.mat` file.
pub fn parse_mat<T: Real>(bytes: &[u8], options: &ReadOptions) -> Result<Matrix<T>> {
    let big_endian = match bytes.get(124..128) {
        Some(b"\x00\x01IM") => false,
        Some(b"\x01\x00MI") => true,
        Some(b"\x00\x02IM" | b"\x02\x00MI") => {
            refuse!("MATLAB v7.3 files are not read; load it and save it again with save(FILE, '-v7')")
        }
        _ => refuse!("this is not a MATLAB v6 or v7 file; save it again with save(FILE, '-v7')"),
    };
    let (mut names, mut starts) = (Vec::new(), Vec::new());
    let mut rest = &bytes[128..];
    while !rest.is_empty() {
        let start = rest;
        let name = Variable::open(&mut rest, big_endian)?.name;
        // A variable with no name is MATLAB's own record of the file's objects.
        if !name.is_empty() {
            names.push(name);
            starts.push(start);
        }
    }
    read_chosen(&names, options, |index| Variable::open(&mut starts[index], big_endian)?.frames(options))
}

/// A variable, read as far as its data.
struct Variable<'a> {
    name: String,
    flags: u32,
    shape: Vec<usize>,
    data: Elements<Box<dyn Read + 'a>>,
    /// The most bytes that its element could unpack to.
    most: u64,
}

impl<'a> Variable<'a> {
    /// Takes the next variable off `rest`.
    fn open(rest: &mut &'a [u8], big_endian: bool) -> Result<Self> {
        let (kind, length) = Elements { source: &mut *rest, big_endian }.tag()?;
        let body = rest.split_off(..length as usize);
        let body =
            body.ok_or_else(|| damaged(format!("a header claims {length} bytes, more than it holds")))?;
        let (source, ratio): (Box<dyn Read>, _) = match kind {
            MATRIX => (Box::new(body), 1),
            COMPRESSED => (Box::new(flate2::bufread::ZlibDecoder::new(body)), DEFLATE_RATIO),
            _ => return Err(damaged("an element is not a variable")),
        };
        let mut data = Elements { source, big_endian };
        if kind == COMPRESSED && data.tag()?.0 != MATRIX {
            return Err(damaged("an element is not a variable"));
        }
        let flags = data.words()?.first().copied().unwrap_or_default();
        let shape = if flags & 0xff == OPAQUE { Vec::new() } else { data.words()? };
        let shape = shape.into_iter().map(|size| size as usize).collect();
        let name = String::from_utf8_lossy(&data.short()?).into_owned();
        Ok(Self { name, flags, shape, data, most: u64::from(length) * ratio })
    }

    fn frames<T: Real>(mut self, options: &ReadOptions) -> Result<Matrix<T>> {
        match self.flags & 0xff {
            DOUBLE..=UINT64 if self.flags & COMPLEX == 0 => {}
            DOUBLE..=UINT64 => refuse!("it is complex; save its magnitudes, abs(X)"),
            CELL | STRUCT => refuse!("it is a cell array or a struct; save each set in it to its own file"),
            SPARSE => refuse!("it is sparse; save full(X)"),
            _ => refuse!("it is not a numeric matrix; save one with a frame in each row"),
        }
        if let ([first, _, .., last], None) = (self.shape.as_slice(), options.orientation) {
            refuse!(
                "its shape is {:?}, so it could hold {first} frames or {last}; \
                 give --frames rows for the first axis, or --frames columns for the last",
                self.shape
            );
        }
        // MATLAB stores numbers in the narrowest type that holds them, whatever their class.
        let (kind, length) = self.data.tag()?;
        let number = match kind {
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
            _ => return Err(damaged("its numbers are of no known type")),
        };
        let (big_endian, orientation) = (self.data.big_endian, options.orientation);
        let array = Array { shape: self.shape, number, big_endian, column_major: true, orientation };
        unpack(&array, self.data.source, length.into(), self.most)
    }
}

/// A stream of elements: each a tag, a body, and padding to a multiple of 8 bytes.
struct Elements<R> {
    source: R,
    big_endian: bool,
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
    fn tag(&mut self) -> Result<(u32, u32)> {
        self.padded_tag().map(|(kind, length, _)| (kind, length))
    }

    /// The type, the length, and the length with padding. A small element packs its tag into one word.
    fn padded_tag(&mut self) -> Result<(u32, u32, u64)> {
        let first = self.word()?;
        if first >> 16 != 0 {
            return Ok((first & 0xffff, first >> 16, 4));
        }
        let length = self.word()?;
        Ok((first, length, u64::from(length).next_multiple_of(8)))
    }

    /// The body of an element that holds flags, a shape or a name.
    fn short(&mut self) -> Result<Vec<u8>> {
        let (_, length, padded) = self.padded_tag()?;
        if padded > 4096 {
            return Err(damaged(format!("a header claims a name or shape of {length} bytes")));
        }
        let mut body = vec![0; padded as usize];
        self.source.read_exact(&mut body).map_err(damaged)?;
        body.truncate(length as usize);
        Ok(body)
    }

    fn words(&mut self) -> Result<Vec<u32>> {
        Ok(self.short()?.as_chunks().0.iter().map(|&word| self.decode(word)).collect())
    }
}
