//! NumPy's arrays as the library's rows, and back.

use conekit::{Matrix, Real, Rows};
use numpy::prelude::*;
use numpy::{Element, PyArray1, PyArray2, PyReadonlyArray2};
use pyo3::prelude::*;

use crate::calls::InputError;

/// Views the rows of an array, which must be in C's order.
pub fn rows<'a, T: Element>(array: &'a PyReadonlyArray2<T>) -> PyResult<Rows<'a, T>> {
    if !array.is_c_contiguous() {
        return Err(InputError::new_err("the array is not contiguous"));
    }
    let (count, dimension) = (array.shape()[0], array.shape()[1]);
    Ok(Rows::strided(array.as_slice()?, count, dimension, dimension))
}

/// The columns of a contiguous array, which are rows already if it is in Fortran's order.
pub enum Columns<'a> {
    Borrowed(Rows<'a, f64>),
    Transposed(Matrix<f64>),
}

impl<'a> Columns<'a> {
    pub fn of(array: &'a PyReadonlyArray2<f64>) -> PyResult<Self> {
        let (values, height, width) = (array.as_slice()?, array.shape()[0], array.shape()[1]);
        Ok(if array.is_fortran_contiguous() {
            Self::Borrowed(Rows::strided(values, width, height, height))
        } else {
            Self::Transposed(Matrix::from_fn(width, height, |column, row| values[row * width + column]))
        })
    }

    pub fn rows(&self) -> Rows<'_, f64> {
        match self {
            Self::Borrowed(rows) => *rows,
            Self::Transposed(matrix) => matrix.rows(),
        }
    }
}

/// Copies a matrix to an array.
pub fn array<'py, T: Real + Element>(
    py: Python<'py>,
    matrix: &Matrix<T>,
) -> PyResult<Bound<'py, PyArray2<T>>> {
    PyArray1::from_slice(py, matrix.values()).reshape([matrix.count(), matrix.dimension()])
}
