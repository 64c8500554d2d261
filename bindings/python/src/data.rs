//! Labelled takes and logs, and the columns of data frames.

use conekit::input::{ReadOptions, Recording, Span};
use conekit::{Frames, Set};
use numpy::{PyArray2, PyReadonlyArray2};
use pyo3::prelude::*;

use crate::arrays::{array, rows};
use crate::calls::call;
use crate::model::Model;

/// Takes to train on, test on or enrol.
#[pyclass(module = "conekit._native")]
pub struct Dataset(pub conekit::Dataset);

#[pymethods]
impl Dataset {
    #[new]
    fn new() -> Self {
        Self(conekit::Dataset::default())
    }

    fn add_take(
        &mut self,
        name: String,
        take: PyReadonlyArray2<f32>,
        label: String,
        group: Option<String>,
    ) -> PyResult<()> {
        self.0.sets.push(Set { name, group, ..Set::new(label, rows(&take)?) });
        Ok(())
    }

    /// Adds a log, with the first row, the row after the last and the label of each span.
    fn add_log(
        &mut self,
        name: String,
        log: PyReadonlyArray2<f32>,
        spans: Vec<(usize, usize, String)>,
        group: Option<String>,
    ) -> PyResult<()> {
        let spans = spans.into_iter().map(|(start, end, label)| Span { rows: start..end, label }).collect();
        self.0.add_log(Recording {
            name: Some(name),
            group,
            spans,
            ..Recording::new(rows(&log)?.to_matrix())
        });
        Ok(())
    }

    fn add_background(&mut self, recording: PyReadonlyArray2<f32>) -> PyResult<()> {
        self.0
            .background
            .push(Recording { rate: self.0.rate(), ..Recording::new(rows(&recording)?.to_matrix()) });
        Ok(())
    }

    fn describe(&mut self, channels: Vec<String>, rate: Option<f64>, sound_rate: Option<u32>) {
        (self.0.schema.channels, self.0.schema.rate) = (channels, rate);
        if let Some(rate) = sound_rate {
            self.0 = std::mem::take(&mut self.0).as_sound(rate);
        }
    }
}

/// The channels of a data frame, their names, and its rate.
type Channels<'py> = (Bound<'py, PyArray2<f32>>, Vec<String>, Option<f64>);

/// Returns the channels of a data frame: those of `model`, or else any that are `wanted`, or else its own.
#[pyfunction]
pub fn channels<'py>(
    py: Python<'py>,
    names: Vec<String>,
    table: PyReadonlyArray2<f64>,
    model: Option<&Model>,
    wanted: Vec<String>,
) -> PyResult<Channels<'py>> {
    let table = rows(&table)?;
    let found = call(py, || {
        let mut options = ReadOptions::default();
        options.schema.channels = wanted;
        if let Some(model) = model {
            options = options.for_model(&model.0)?;
        }
        Recording::from_columns(&names, table, &options)
    })?;
    Ok((array(py, &found.frames)?, found.channels.to_vec(), found.rate))
}
