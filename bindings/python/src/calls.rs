//! Calls into the library, without the GIL, with each error and panic as an exception.

use std::panic::{AssertUnwindSafe, catch_unwind};

use conekit::{Error, ErrorKind, NumericsError};
use conekit_core::Error as Core;
use pyo3::exceptions::{PyKeyboardInterrupt, PyOSError};
use pyo3::import_exception;
use pyo3::prelude::*;

import_exception!(conekit._errors, InputError);
import_exception!(conekit._errors, InternalError);
import_exception!(conekit._errors, ModelError);
import_exception!(conekit._errors, SolverError);
import_exception!(conekit._errors, TrainError);

/// Stops, from another thread, the call that it was given to.
#[pyclass(frozen, module = "conekit._native")]
#[derive(Default)]
pub struct Interrupt(conekit::Interrupt);

#[pymethods]
impl Interrupt {
    #[new]
    fn new() -> Self {
        Self::default()
    }

    fn stop(&self) {
        self.0.stop();
    }
}

/// Runs `work` without the GIL.
pub fn call<R: Send>(py: Python, work: impl FnOnce() -> conekit::Result<R> + Send) -> PyResult<R> {
    match py.detach(|| catch_unwind(AssertUnwindSafe(work))) {
        Ok(outcome) => outcome.map_err(exception),
        Err(panic) => {
            let text = panic.downcast_ref::<String>().map(String::as_str);
            let text = text.or(panic.downcast_ref().copied()).unwrap_or("a panic");
            Err(InternalError::new_err(format!("this is a bug in conekit: {text}")))
        }
    }
}

/// Runs `work` without the GIL, until it ends or is interrupted.
pub fn long_call<R: Send>(
    py: Python,
    interrupt: Option<&Interrupt>,
    work: impl FnOnce() -> conekit::Result<R> + Send,
) -> PyResult<R> {
    call(py, || match interrupt {
        Some(interrupt) => interrupt.0.run(work),
        None => work(),
    })
}

/// Returns the exception that stands for an error.
pub fn exception(error: Error) -> PyErr {
    let message = error.to_string();
    match error.kind() {
        ErrorKind::Interrupted => PyKeyboardInterrupt::new_err(()),
        // Given the system's number, Python picks the subclass, such as `FileNotFoundError`.
        ErrorKind::Io(cause) => {
            let path = error.path().map(|path| path.as_os_str().to_owned());
            PyOSError::new_err((cause.raw_os_error(), cause.to_string(), path))
        }
        ErrorKind::Core(
            Core::NotAModel | Core::NewerVersion { .. } | Core::Length { .. } | Core::Damaged,
        ) => ModelError::new_err(message),
        ErrorKind::Numerics(NumericsError::Unsolved { .. }) => SolverError::new_err(message),
        ErrorKind::Train(_) => TrainError::new_err(message),
        _ => InputError::new_err(message),
    }
}
