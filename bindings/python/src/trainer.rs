//! Training and evaluation.

use conekit::report::Report;
use conekit::{Cones, InputCone, Method, Order, Split};
use pyo3::prelude::*;

use crate::calls::{Interrupt, TrainError, exception, long_call};
use crate::data::Dataset;
use crate::model::Model;

/// The parameters of `Classifier` that are the trainer's options.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Options {
    method: String,
    order: Option<String>,
    window: Option<String>,
    rank: Option<usize>,
    input_rank: Option<usize>,
    input_cone: Option<String>,
    angles: Option<usize>,
    dimensions: Option<usize>,
    shortlist: Option<usize>,
    cones: Option<String>,
    search: bool,
    max_size: Option<usize>,
    max_scratch: Option<usize>,
    acceptance: Option<f64>,
}

#[pyclass(frozen, module = "conekit._native")]
pub struct Trainer(conekit::Trainer);

#[pymethods]
impl Trainer {
    #[new]
    fn new(options: &Bound<PyAny>) -> PyResult<Self> {
        let py = options.py();
        let options: Options = options.extract().map_err(|error: PyErr| {
            TrainError::new_err(format!(
                "{}: {}",
                error.value(py),
                error.cause(py).unwrap_or(error.clone_ref(py))
            ))
        })?;
        let methods = Vec::from_iter(Method::ALL.iter().map(|&method| (method.name(), method)));
        let ways = Vec::from_iter(InputCone::ALL.iter().map(|&way| (way.name(), way)));
        let window = options.window.map(|text| text.parse::<conekit::Length>()).transpose();
        let trainer = conekit::Trainer::new()
            .method(one_of("method", Some(options.method), &methods)?.unwrap_or_default())
            .order(one_of("order", options.order, &[("use", Order::Use), ("ignore", Order::Ignore)])?)
            .window(window.map_err(|error| TrainError::new_err(format!("window: {error}")))?)
            .rank(options.rank)
            .input_rank(options.input_rank)
            .input_cone(one_of("input_cone", options.input_cone, &ways)?)
            .angles(options.angles)
            .dimensions(options.dimensions)
            .shortlist(options.shortlist)
            .cones(one_of("cones", options.cones, &[("class", Cones::Class), ("set", Cones::Set)])?)
            .search(options.search)
            .max_size(options.max_size)
            .max_scratch(options.max_scratch)
            .acceptance(options.acceptance);
        trainer.check().map_err(exception)?;
        Ok(Self(trainer))
    }

    /// Returns the model, what training has to say of it, its expected accuracy, and any warnings.
    fn train(
        &self,
        py: Python,
        data: &Dataset,
        interrupt: Option<&Interrupt>,
    ) -> PyResult<(Model, String, Option<f64>, Vec<String>)> {
        let trained = long_call(py, interrupt, || self.0.train(&data.0))?;
        let (summary, glitches) =
            (trained.to_string(), trained.glitches.iter().map(ToString::to_string).collect());
        Ok((Model(trained.model), summary, trained.expected_accuracy, glitches))
    }

    /// Returns the page and the accuracy of an evaluation: on `test`, or else on held-out parts of `data`.
    fn report(
        &self,
        py: Python,
        data: &Dataset,
        test: Option<&Dataset>,
        interrupt: Option<&Interrupt>,
    ) -> PyResult<(String, f64)> {
        long_call(py, interrupt, || {
            let splits = match test {
                Some(test) => vec![Split::new(&data.0, &test.0)],
                None => Split::folds(&data.0)?,
            };
            let report = Report::run(&self.0, &splits, || {})?;
            Ok((report.html()?, report.evaluation().accuracy()))
        })
    }
}

/// Returns the value that a word stands for.
fn one_of<T: Copy>(option: &str, word: Option<String>, choices: &[(&str, T)]) -> PyResult<Option<T>> {
    let Some(word) = word else { return Ok(None) };
    let words = Vec::from_iter(choices.iter().map(|choice| choice.0));
    let unknown = || TrainError::new_err(format!("{option} must be one of {words:?}, not {word:?}"));
    choices.iter().find(|choice| choice.0 == word).map(|choice| Some(choice.1)).ok_or_else(unknown)
}
