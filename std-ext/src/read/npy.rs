//! NumPy's `.npy` format: a magic string, a Python dictionary that describes the array, and its bytes.

use std::io::Read;
use std::path::Path;

use super::array::Array;
use super::number::Number;
use super::options::ReadOptions;
use crate::{Error, Matrix, Real, Result, Rows, Unsupported};

const MAGIC: &[u8] = b"\x93NUMPY";

/// NumPy itself allows 64.
const MOST_AXES: usize = 64;

/// Reads the bytes of a `.npy` file. An array of one axis is one frame.
///
/// It fails if the file is cut short or past a limit, or holds anything but finite real numbers.
pub fn parse_npy<T: Real>(bytes: &[u8], options: &ReadOptions) -> Result<Matrix<T>> {
    read(bytes, bytes.len() as u64, options)
}

/// Reads a file of `length` bytes.
pub(super) fn read<T: Real>(mut source: impl Read, length: u64, options: &ReadOptions) -> Result<Matrix<T>> {
    let (array, header) = read_header(&mut source, options)?;
    array.frames(source, length.saturating_sub(header))
}

/// Writes frames as a `.npy` file of `float32`. It fails if the file cannot be written.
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
    let not_npy = || Error::from(Unsupported::NotNpy);
    let mut start = [0; 8];
    source.read_exact(&mut start).map_err(|_| not_npy())?;
    let width = match start.strip_prefix(MAGIC) {
        Some([1, _]) => 2,
        Some([2 | 3, _]) => 4,
        _ => return Err(not_npy()),
    };
    let mut length = [0; 4];
    source.read_exact(&mut length[..width]).map_err(|_| not_npy())?;
    let length = u16::try_from(u32::from_le_bytes(length)).map_err(|_| not_npy())?;
    let mut header = vec![0; length.into()];
    source.read_exact(&mut header).map_err(|_| not_npy())?;
    let header = String::from_utf8_lossy(&header);

    let descr = entry(&header, "descr").ok_or_else(not_npy)?;
    let (number, big_endian) = number_type(descr)?;
    let column_major = match entry(&header, "fortran_order") {
        Some(value) if value.starts_with("True") => true,
        Some(value) if value.starts_with("False") => false,
        _ => return Err(not_npy()),
    };
    let shape = entry(&header, "shape").and_then(shape).ok_or_else(not_npy)?;
    if shape.is_empty() {
        return Err(Unsupported::Scalar.into());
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

/// The type that a `descr` names, by its size, its C type or its full name, and whether it is big-endian.
fn number_type(descr: &str) -> Result<(Number, bool)> {
    let name = descr.strip_prefix(['\'', '"']).and_then(|rest| rest.split(['\'', '"']).next());
    let name = name.ok_or(Unsupported::Fields)?;
    // As in NumPy, `long` and `longdouble` mean those of the processor which reads them.
    let is_long_short = size_of::<std::ffi::c_long>() == 4;
    let number = match name.trim_start_matches(['<', '>', '|', '=']) {
        "u1" | "B" | "uint8" | "b1" | "?" | "bool" => Number::U8,
        "i1" | "b" | "int8" => Number::I8,
        "u2" | "H" | "uint16" => Number::U16,
        "i2" | "h" | "int16" => Number::I16,
        "u4" | "I" | "uint32" => Number::U32,
        "i4" | "i" | "int32" => Number::I32,
        "L" if is_long_short => Number::U32,
        "l" if is_long_short => Number::I32,
        "u8" | "Q" | "L" | "uint64" => Number::U64,
        "i8" | "q" | "l" | "int64" => Number::I64,
        "f2" | "e" | "float16" | "half" => Number::F16,
        "f4" | "f" | "float32" | "single" => Number::F32,
        "f8" | "d" | "float64" | "double" | "float" => Number::F64,
        "f16" | "g" if cfg!(target_arch = "x86_64") => Number::F80,
        "O" => return Err(Unsupported::Objects.into()),
        code if code.starts_with(['c', 'F', 'D', 'G']) => return Err(Unsupported::Complex.into()),
        _ => return Err(Unsupported::NumberType(name.into()).into()),
    };
    Ok((number, name.starts_with('>')))
}
