//! Least squares, angles and NMF, which need no model.

use conekit::cone::{Comparer, Cone, Status};
use conekit::subspace::canonical_angles;
use conekit::{NumericsError, Real};
use numpy::{Element, PyArray1, PyReadonlyArray1, PyReadonlyArray2};
use pyo3::prelude::*;

use crate::arrays::{Columns, array, rows};
use crate::calls::{Interrupt, long_call};

type Vector<'py> = Bound<'py, PyArray1<f64>>;

/// Returns the weights, the residual, and whether the weights are the best to rounding.
#[pyfunction]
pub fn nnls<'py>(
    py: Python<'py>,
    a: PyReadonlyArray2<f64>,
    b: PyReadonlyArray1<f64>,
    interrupt: Option<&Interrupt>,
) -> PyResult<(Vector<'py>, f64, bool)> {
    let (a, b) = (Columns::of(&a)?, b.as_slice()?);
    let found = long_call(py, interrupt, || match Cone::new(a.rows())?.project(b)? {
        found if found.status == Status::IterationLimit => Err(NumericsError::Unsolved { row: 0 }.into()),
        found => Ok(found),
    })?;
    Ok((PyArray1::from_slice(py, &found.weights), found.residual, found.status == Status::Optimal))
}

/// Returns the canonical angles, ascending.
#[pyfunction]
pub fn subspace_angles<'py>(
    py: Python<'py>,
    a: PyReadonlyArray2<f64>,
    b: PyReadonlyArray2<f64>,
    interrupt: Option<&Interrupt>,
) -> PyResult<Vector<'py>> {
    let (a, b) = (Columns::of(&a)?, Columns::of(&b)?);
    Ok(PyArray1::from_vec(py, long_call(py, interrupt, || canonical_angles(a.rows(), b.rows()))?.angles))
}

/// Returns the cone angles, in order of discovery.
#[pyfunction]
pub fn cone_angles<'py>(
    py: Python<'py>,
    a: PyReadonlyArray2<f64>,
    b: PyReadonlyArray2<f64>,
    interrupt: Option<&Interrupt>,
) -> PyResult<Vector<'py>> {
    let (a, b) = (Columns::of(&a)?, Columns::of(&b)?);
    let found = long_call(py, interrupt, || Comparer::default().angles(a.rows(), b.rows()))?;
    Ok(PyArray1::from_vec(py, found.angles))
}

/// An array of either float type.
#[derive(FromPyObject)]
pub enum Floats<'py> {
    Single(PyReadonlyArray2<'py, f32>),
    Double(PyReadonlyArray2<'py, f64>),
}

/// Returns the weights of the unit frames, and the generators.
#[pyfunction]
pub fn nmf<'py>(
    frames: Floats<'py>,
    rank: usize,
    interrupt: Option<&Interrupt>,
) -> PyResult<Bound<'py, PyAny>> {
    match frames {
        Floats::Single(frames) => factorize(&frames, rank, interrupt),
        Floats::Double(frames) => factorize(&frames, rank, interrupt),
    }
}

fn factorize<'py, T: Real + Element>(
    frames: &PyReadonlyArray2<'py, T>,
    rank: usize,
    interrupt: Option<&Interrupt>,
) -> PyResult<Bound<'py, PyAny>> {
    let (py, frames) = (frames.py(), rows(frames)?);
    let found = long_call(py, interrupt, || conekit::nmf::factorize(frames, rank))?;
    Ok((array(py, &found.weights)?, array(py, &found.generators)?).into_pyobject(py)?.into_any())
}
