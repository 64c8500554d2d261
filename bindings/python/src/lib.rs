//! The native part of the Python package. It converts and calls; `python/conekit/_native.pyi` states its types.

mod arrays;
mod calls;
mod data;
mod geometry;
mod model;
mod trainer;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::calls::Interrupt;
    #[pymodule_export]
    use crate::data::{Dataset, channels};
    #[pymodule_export]
    use crate::geometry::{cone_angles, nmf, nnls, subspace_angles};
    #[pymodule_export]
    use crate::model::{Detector, Model};
    #[pymodule_export]
    use crate::trainer::Trainer;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// Runs the `conekit` command, and returns its exit status.
    #[pyfunction]
    fn command(py: Python, arguments: Vec<OsString>) -> PyResult<u8> {
        crate::calls::call(py, || Ok(conekit::cli::run(arguments)))
    }
}
