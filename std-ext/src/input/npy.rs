//! NumPy's `.npy` format: a magic string, a Python dictionary that describes the array, and its bytes.

use std::io::Read;
use std::path::Path;

use super::ReadOptions;
use super::array::{Array, Number};
use crate::{Error, Matrix, Real, Result, Rows};

const MAGIC: &[u8] = b"\x93NUMPY";

/// NumPy itself allows 64.
const MOST_AXES: usize = 64;

/// Reads the bytes of a `.npy` file. An array of one axis is one frame.
pub fn parse_npy<T: Real>(bytes: &[u8], options: &ReadOptions) -> Result<Matrix<T>> {
    read(bytes, bytes.len() as u64, options)
}

/// Reads a file of `length` bytes.
pub(super) fn read<T: Real>(mut source: impl Read, length: u64, options: &ReadOptions) -> Result<Matrix<T>> {
    let (array, header) = read_header(&mut source, options)?;
    array.frames(source, length.saturating_sub(header))
}

/// Writes frames as a `.npy` file of `float32`.
pub fn write_npy(path: impl AsRef<Path>, frames: Rows<f32>) -> Result<()> {
    let shape = (frames.count(), frames.dimension());
    // The padding starts the data at byte 128, as the format asks for a multiple of 64.
    let header = format!("{{'descr': '<f4', 'fortran_order': False, 'shape': {shape:?}, }}");
    let header = format!("{header:117}\n");
    let mut bytes = [MAGIC, &[1, 0], &(header.len() as u16).to_le_bytes(), header.as_bytes()].concat();
    bytes.extend(frames.iter().flatten().flat_map(|value| value.to_le_bytes()));
    std::fs::write(&path, bytes).map_err(|cause| Error::from(cause).in_file(path.as_ref()))
}

/// The array that the header describes, and the header's length.
pub(super) fn read_header(source: &mut impl Read, options: &ReadOptions) -> Result<(Array, u64)> {
    let damaged = || invalid!("this is not a .npy file, or its header is damaged; write it with numpy.save");
    let mut start = [0; 8];
    source.read_exact(&mut start).map_err(|_| damaged())?;
    let width = match start.strip_prefix(MAGIC) {
        Some([1, _]) => 2,
        Some([2 | 3, _]) => 4,
        _ => return Err(damaged()),
    };
    let mut length = [0; 4];
    source.read_exact(&mut length[..width]).map_err(|_| damaged())?;
    let length = u16::try_from(u32::from_le_bytes(length)).map_err(|_| damaged())?;
    let mut header = vec![0; length.into()];
    source.read_exact(&mut header).map_err(|_| damaged())?;
    let header = String::from_utf8_lossy(&header);

    let descr = entry(&header, "descr").ok_or_else(damaged)?;
    let (number, big_endian) = number_type(descr)?;
    let column_major = match entry(&header, "fortran_order") {
        Some(value) if value.starts_with("True") => true,
        Some(value) if value.starts_with("False") => false,
        _ => return Err(damaged()),
    };
    let shape = entry(&header, "shape").and_then(shape).ok_or_else(damaged)?;
    if shape.is_empty() {
        refuse!("it holds a single number; save an array with one frame a row");
    }
    let array = Array { shape, number, big_endian, column_major, orientation: options.orientation };
    Ok((array, (start.len() + width) as u64 + u64::from(length)))
}

/// The header from the value of `key` on.
fn entry<'a>(header: &'a str, key: &str) -> Option<&'a str> {
    let rest = header.split_once(key)?.1.strip_prefix(['\'', '"'])?;
    Some(rest.trim_start().strip_prefix(':')?.trim_start())
}

fn shape(text: &str) -> Option<Vec<usize>> {
    let sizes = text.strip_prefix('(')?.split_once(')')?.0.trim_end().split_terminator(',');
    // Python 2 wrote long integers with an L.
    let shape: Option<Vec<_>> = sizes.map(|size| size.trim().trim_end_matches('L').parse().ok()).collect();
    shape.filter(|shape| shape.len() <= MOST_AXES)
}

/// The type that a `descr` names, and whether it is big-endian.
fn number_type(descr: &str) -> Result<(Number, bool)> {
    let Some(name) = descr.strip_prefix(['\'', '"']).and_then(|rest| rest.split(['\'', '"']).next()) else {
        refuse!("the array has named fields; save a plain array of numbers, with one frame a row");
    };
    let number = match name.trim_start_matches(['<', '>', '|', '=']) {
        "u1" | "b1" => Number::U8,
        "i1" => Number::I8,
        "u2" => Number::U16,
        "i2" => Number::I16,
        "u4" => Number::U32,
        "i4" => Number::I32,
        "u8" => Number::U64,
        "i8" => Number::I64,
        "f2" => Number::F16,
        "f4" => Number::F32,
        "f8" => Number::F64,
        // As in NumPy, `longdouble` means that of the processor which reads it.
        "f16" if cfg!(target_arch = "x86_64") => Number::F80,
        "O" => refuse!("the array holds Python objects; save each set as its own array of numbers"),
        code if code.starts_with('c') => refuse!("the array is complex; save its magnitudes, numpy.abs(x)"),
        _ => refuse!("the array's type, {name:?}, is not a real number; save x.astype(\"float32\")"),
    };
    Ok((number, name.starts_with('>')))
}
