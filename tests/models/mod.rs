//! Saved models and enrolments, made from synthetic data, that every later release must open.
//!
//! `sets.json` holds some sets, and `NAME.json` what `NAME.cone` says of them, alone and then with
//! `NAME.enrolled`. The files in this folder are of format 1, and never change. Those in `v2/` are of format 2:
//! `CONEKIT_SAVE_MODELS=1 cargo test saved_models` writes them anew, which is only right before its release.

use std::fs;
use std::path::{Path, PathBuf};

use conekit::spec::Precision;
use conekit::{Matrix, Method, Model, Order, Prediction, Trainer};
use conekit_core::Enrolled;
use serde_json::{Value, json};

use crate::support::{MODELS, agree, answer_with, enrol, mixtures};

/// The label, the scores, and whether the set is accepted.
type Answer = (String, Vec<f64>, bool);

fn file(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/models").join(name)
}

fn read(path: &Path) -> Value {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

/// Writes a JSON list, an item a line.
fn write(path: &Path, items: impl Iterator<Item = Value>) {
    fs::write(path, format!("[\n{}\n]\n", Vec::from_iter(items.map(|item| item.to_string())).join(",\n")))
        .unwrap();
}

fn rounded(values: &[f32], scale: f64) -> Vec<f64> {
    values.iter().map(|&value| (f64::from(value) * scale).round() / scale).collect()
}

/// The names and models in one folder.
fn saved(folder: &str) -> impl Iterator<Item = (PathBuf, Model)> {
    let paths = fs::read_dir(file(folder)).unwrap().map(|entry| entry.unwrap().path());
    let open = |path: PathBuf| (path.clone(), Model::open(path).unwrap_or_else(|error| panic!("{error}")));
    paths.filter(|path| path.extension().is_some_and(|extension| extension == "cone")).map(open)
}

/// The models of format 1, by name.
pub fn released() -> impl Iterator<Item = (String, Model)> {
    saved("").map(|(path, model)| (path.file_stem().unwrap().to_str().unwrap().into(), model))
}

/// What a model says of the sets, alone and with the examples that were saved beside `path`.
fn answers(model: &Model, path: &Path) -> Vec<Answer> {
    let enrolled =
        Enrolled::restore(&model.core(), fs::read(path.with_extension("enrolled")).unwrap()).unwrap();
    let sets: Vec<Vec<f32>> = serde_json::from_value(read(&file("sets.json"))).unwrap();
    let both = |values| {
        let frames = Matrix::new(values, model.header().features).unwrap();
        [model.classify(&frames).unwrap(), answer_with(&model.core(), &enrolled, &frames)]
    };
    let answer = |found: Prediction| (found.label, rounded(&found.scores, 1e5), found.accepted);
    sets.into_iter().flat_map(both).map(answer).collect()
}

fn save() {
    fs::create_dir_all(file("v2")).unwrap();
    let mut taught = MODELS[0].1.clone();
    taught.enrol_all(&mixtures(&[0, 1, 0, 0, 2], 14, 4)).unwrap();
    let (timed, classes, normal) =
        (Trainer::new().order(Order::Use).dimensions(6), mixtures(&[3; 3], 14, 1), mixtures(&[4], 14, 1));
    let further = [
        ("auto-enrolled", taught),
        ("auto-timed", timed.fit(&classes).unwrap()),
        ("auto-window", timed.clone().window(conekit::Length::Rows(4)).max_size(4000).fit(&classes).unwrap()),
        ("auto-timed-i8", timed.clone().max_size(4000).fit(&classes).unwrap()),
        ("auto-normal-i8", timed.max_size(8000).fit(&normal).unwrap()),
        ("auto-normal-orderless", Trainer::new().rank(3).fit(&normal).unwrap()),
    ];
    for (name, model) in MODELS.iter().chain(&further) {
        let counts: &[usize] = if model.labels().len() == 1 { &[3] } else { &[1, 0, 0, 2] };
        let (path, examples) = (file(&format!("v2/{name}.cone")), mixtures(counts, 14, 2));
        model.save(&path).unwrap();
        fs::write(path.with_extension("enrolled"), enrol(&model.core(), &examples.sets).as_bytes()).unwrap();
        write(&path.with_extension("json"), answers(model, &path).into_iter().map(|answer| json!(answer)));
    }
}

#[track_caller]
fn assert_saved_answers(model: &Model, path: &Path) {
    let saved: Vec<Answer> = serde_json::from_value(read(&path.with_extension("json"))).unwrap();
    let found = answers(model, path);
    let same = |(a, b): (&Answer, &Answer)| (&a.0, a.2) == (&b.0, b.2) && agree(&a.1, &b.1, 1e-3);
    assert!(found.len() == saved.len() && found.iter().zip(&saved).all(same), "{path:?}: {found:?}");
}

#[test]
fn saved_models_open_and_give_their_saved_answers() {
    if std::env::var_os("CONEKIT_SAVE_MODELS").is_some() {
        save();
    }
    for folder in ["", "v2"] {
        let checked = saved(folder).inspect(|(path, model)| assert_saved_answers(model, path));
        let specs = Vec::from_iter(checked.map(|(_, model)| *model.header()));
        assert!(Method::ALL.iter().all(|&method| specs.iter().any(|spec| spec.method == method)));
        assert!(specs.iter().any(|spec| spec.views[0].front_end.pool() > 1), "{folder}");
        for readout in ["nearest reference", "kernel ridge", "folded ridge"] {
            let is_quantized = |spec: &conekit::ModelSpec| spec.precision == Precision::Quantized;
            assert!(
                specs.iter().any(|spec| is_quantized(spec) && spec.readout.name() == readout),
                "{readout}"
            );
        }
    }
}

#[test]
fn a_model_of_format_1_that_is_written_again_keeps_its_answers_and_its_enrolments() {
    for (path, model) in saved("") {
        let threshold = model.header().decision.threshold().unwrap_or(f32::NEG_INFINITY);
        let rewritten = model.with_threshold(threshold).unwrap();
        assert_eq!((model.as_bytes()[4], rewritten.as_bytes()[4]), (1, 2));
        assert_eq!(rewritten.header(), model.header());
        assert_saved_answers(&rewritten, &path);
    }
}
