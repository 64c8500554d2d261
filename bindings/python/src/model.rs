//! A trained model, and a detector that runs one.

use std::path::PathBuf;

use conekit::{CHeader, Preprocessing};
use numpy::PyReadonlyArray2;
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::arrays::rows;
use crate::calls::{Interrupt, call, exception, long_call};
use crate::data::Dataset;

/// The best class, the confidence, whether the take is accepted, and the scores.
type Prediction = (usize, f32, bool, Vec<f32>);
/// The first row, the row after the last, the class, the confidence, and whether the event is accepted.
type Event = (u64, u64, usize, f32, bool);

#[pyclass(frozen, module = "conekit._native")]
pub struct Model(pub conekit::Model);

#[pymethods]
impl Model {
    #[new]
    fn new(py: Python, bytes: &[u8]) -> PyResult<Self> {
        call(py, || conekit::Model::from_bytes(bytes.into())).map(Self)
    }

    fn __getnewargs__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyBytes>,) {
        (PyBytes::new(py, self.0.as_bytes()),)
    }

    #[staticmethod]
    fn open(py: Python, path: PathBuf) -> PyResult<Self> {
        call(py, || conekit::Model::open(path)).map(Self)
    }

    fn save(&self, py: Python, path: PathBuf) -> PyResult<()> {
        call(py, || self.0.save(path))
    }

    fn export(&self, py: Python, path: PathBuf, name: &str, examples: Option<usize>) -> PyResult<()> {
        call(py, || CHeader::new(&self.0, name).examples(examples).save(path))
    }

    #[getter]
    fn labels(&self) -> Vec<&str> {
        self.0.labels()
    }

    #[getter]
    fn summary(&self) -> String {
        self.0.summary()
    }

    #[getter]
    fn channels(&self) -> usize {
        self.0.header().sample_length()
    }

    #[getter]
    fn rate(&self) -> PyResult<Option<f64>> {
        Ok(self.0.schema().map_err(exception)?.rate)
    }

    #[getter]
    fn sound_rate(&self) -> Option<u32> {
        match self.0.header().preprocessing {
            Preprocessing::Audio { sample_rate } => Some(sample_rate),
            _ => None,
        }
    }

    /// Classifies takes. An error names one by its place in X, where the first of these is number `first`.
    fn classify(
        &self,
        py: Python,
        takes: Vec<PyReadonlyArray2<f32>>,
        first: usize,
    ) -> PyResult<Vec<Prediction>> {
        let takes = takes.iter().map(rows).collect::<PyResult<Vec<_>>>()?;
        let classify = |(take, index)| {
            let found = self.0.classify(take).map_err(|error| error.in_file(format!("X[{index}]")))?;
            Ok((found.class, found.confidence, found.accepted, found.scores))
        };
        call(py, || takes.into_iter().zip(first..).map(classify).collect())
    }

    /// Returns the model with these takes as further examples.
    fn enrolled(&self, py: Python, data: &Dataset, interrupt: Option<&Interrupt>) -> PyResult<Self> {
        let mut model = self.0.clone();
        long_call(py, interrupt, || model.enrol_all(&data.0))?;
        Ok(Self(model))
    }
}

#[pyclass(module = "conekit._native")]
pub struct Detector(conekit::Detector);

#[pymethods]
impl Detector {
    #[new]
    fn new(py: Python, model: &Model) -> PyResult<Self> {
        call(py, || conekit::Detector::new(model.0.clone())).map(Self)
    }

    fn push(&mut self, py: Python, samples: PyReadonlyArray2<f32>) -> PyResult<Vec<Event>> {
        let samples = rows(&samples)?;
        Ok(call(py, || self.0.push(samples))?.into_iter().map(event).collect())
    }

    fn finish(&mut self, py: Python) -> PyResult<Vec<Event>> {
        Ok(call(py, || self.0.finish())?.into_iter().map(event).collect())
    }
}

fn event(event: conekit::Event) -> Event {
    (event.start, event.end, event.class, event.confidence, event.accepted)
}
