//! MATLAB's v7.3 `.mat` format: an HDF5 file with a data set for each variable, its axes reversed.
//!
//! A cell array is a data set of references, and an attribute names each variable's class.

use std::io::Cursor;

use hdf5_pure::{DType, Dataset, Datatype, DatatypeByteOrder, File, Object};

use super::value::{Budget, Numbers, Value, Variables};
use crate::read::archive::DEFLATE_RATIO;
use crate::read::array::{Array, product};
use crate::read::limits;
use crate::read::number::Number;
use crate::{FormatError, Result, Unsupported};

/// A file, and the names at its root.
pub(super) struct Hdf5 {
    file: File,
    names: Vec<String>,
}

impl Hdf5 {
    pub fn open(bytes: &[u8]) -> Result<Self> {
        let mut copy = Vec::new();
        limits::reserve(&mut copy, bytes.len())?;
        copy.extend_from_slice(bytes);
        let file = File::from_bytes(copy).map_err(unread)?;
        let mut names =
            [file.root().datasets().map_err(unread)?, file.root().groups().map_err(unread)?].concat();
        // MATLAB keeps the contents of cells and objects in `#refs#` and `#subsystem#`.
        names.retain(|name| !name.starts_with('#'));
        Ok(Self { file, names })
    }

    fn object(&self, object: Object, budget: &mut Budget, depth: usize) -> Result<Value<'static>> {
        match object {
            Object::Dataset(dataset) => self.dataset(&dataset, budget, depth),
            Object::Group(group) if group.attrs().map_err(unread)?.contains_key("MATLAB_sparse") => {
                Ok(Value::Other(Unsupported::Sparse))
            }
            _ => Ok(Value::Other(Unsupported::Fields)),
        }
    }

    fn dataset(&self, dataset: &Dataset, budget: &mut Budget, depth: usize) -> Result<Value<'static>> {
        let attributes = dataset.attrs().map_err(unread)?;
        let shape: Vec<usize> =
            dataset.shape().map_err(unread)?.iter().rev().map(|&size| size as usize).collect();
        if attributes.contains_key("MATLAB_empty") || shape.contains(&0) {
            return Ok(Value::Empty);
        }
        let bytes = product(&shape).saturating_mul(dataset.element_size().map_err(unread)? as usize);
        let (claimed, held) = (bytes as u64, self.file.as_bytes().len() as u64);
        if claimed > held * DEFLATE_RATIO {
            return Err(FormatError::CutShort { claimed, held }.into());
        }
        budget.add_bytes(bytes)?;
        // The library would abort where memory is short, so the room is tried first.
        limits::reserve(std::hint::black_box(&mut Vec::<u8>::new()), bytes)?;
        let number = match dataset.dtype().map_err(unread)? {
            _ if attributes.contains_key("MATLAB_object_decode") => None,
            DType::ObjectReference => {
                budget.add_cells(product(&shape), depth)?;
                let cells = dataset.dereference().map_err(unread)?.into_iter();
                let cells = cells.map(|cell| self.object(cell, budget, depth + 1)).collect::<Result<_>>()?;
                return Ok(Value::Cells { shape, cells });
            }
            DType::Compound(_) => return Ok(Value::Other(Unsupported::Complex)),
            other => number(&other),
        };
        let Some(number) = number else { return Ok(Value::Other(Unsupported::NotNumeric)) };
        if attributes.get("MATLAB_class").and_then(|class| class.as_str()) == Some("char") {
            return Ok(Value::text(
                shape.first().copied().unwrap_or(1),
                &dataset.read_u16().map_err(unread)?,
            ));
        }
        let big_endian = match dataset.datatype().map_err(unread)? {
            Datatype::FixedPoint(kind) => kind.byte_order() == DatatypeByteOrder::BigEndian,
            Datatype::FloatingPoint(kind) => kind.byte_order() == DatatypeByteOrder::BigEndian,
            _ => false,
        };
        let array = Array { shape, number, big_endian, column_major: true, orientation: None };
        let data = dataset.read_raw().map_err(unread)?;
        Ok(Value::Numbers(Numbers { array, bytes: data.len() as u64, data: Box::new(Cursor::new(data)) }))
    }
}

impl Variables for Hdf5 {
    fn names(&self) -> &[String] {
        &self.names
    }

    fn value(&self, index: usize) -> Result<Value<'_>> {
        let (root, name) = (self.file.root(), &self.names[index]);
        let dataset = root.dataset(name).map(|dataset| Object::Dataset(dataset.into()));
        let object = dataset.or_else(|cause| root.group(name).map(Object::Group).map_err(|_| cause));
        self.object(object.map_err(unread)?, &mut Budget::default(), 0)
    }
}

fn number(kind: &DType) -> Option<Number> {
    Some(match kind {
        DType::I8 => Number::I8,
        DType::U8 => Number::U8,
        DType::I16 => Number::I16,
        DType::U16 => Number::U16,
        DType::I32 => Number::I32,
        DType::U32 => Number::U32,
        DType::I64 => Number::I64,
        DType::U64 => Number::U64,
        DType::F32 => Number::F32,
        DType::F64 => Number::F64,
        _ => return None,
    })
}

/// The library's errors do not tell damage from the parts of HDF5 that it lacks, so neither is claimed.
fn unread(cause: hdf5_pure::Error) -> FormatError {
    Unsupported::Hdf5(cause.to_string()).into()
}
