//! Saved models and enrolments, made from synthetic data, that every later release must open.
//!
//! `sets.json` holds some sets, and `NAME.json` what `NAME.cone` says of them, alone and then with
//! `NAME.enrolled`. `CONEKIT_SAVE_MODELS=1 cargo test saved_models` writes them all anew, which is only
//! right while their format version is unreleased.

use std::fs;
use std::path::{Path, PathBuf};

use conekit::{Matrix, Method, Model, Prediction};
use conekit_core::Enrolled;
use serde_json::{Value, json};

use crate::support::{MODELS, agree, answer_with, changed, enrol, mixtures};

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

fn answers(path: &Path) -> Vec<Answer> {
    let model = Model::open(path).unwrap_or_else(|error| panic!("{error}; see the top of {}", file!()));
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
    // Cone angles jump where two cones share a ray, so a ripple keeps the sets well clear of the references.
    let ripple = |row, column, value| value + 0.02 * ((row * row + 1) * column % 7) as f32;
    let sets = changed(&mixtures(&[1; 4], 6, 3), ripple).sets;
    write(&file("sets.json"), sets.iter().map(|set| json!(rounded(set.frames.values(), 100.0))));
    for (name, model) in &*MODELS {
        let (path, examples) = (file(&format!("{name}.cone")), mixtures(&[1, 0, 0, 2], 14, 2));
        model.save(&path).unwrap();
        fs::write(path.with_extension("enrolled"), enrol(&model.core(), &examples.sets).as_bytes()).unwrap();
        write(&path.with_extension("json"), answers(&path).into_iter().map(|answer| json!(answer)));
    }
}

#[test]
fn saved_models_open_and_give_their_saved_answers() {
    if std::env::var_os("CONEKIT_SAVE_MODELS").is_some() {
        save();
    }
    let paths = fs::read_dir(file("")).unwrap().map(|entry| entry.unwrap().path());
    let mut headers = Vec::new();
    for path in paths.filter(|path| path.extension().is_some_and(|extension| extension == "cone")) {
        let saved: Vec<Answer> = serde_json::from_value(read(&path.with_extension("json"))).unwrap();
        let found = answers(&path);
        let same = |(a, b): (&Answer, &Answer)| (&a.0, a.2) == (&b.0, b.2) && agree(&a.1, &b.1, 1e-3);
        assert!(found.len() == saved.len() && found.iter().zip(&saved).all(same), "{path:?}: {found:?}");
        headers.push(*Model::open(&path).unwrap().header());
    }
    assert!(Method::ALL.iter().all(|&method| headers.iter().any(|header| header.method == method)));
    assert!(headers.iter().any(|header| header.pool > 1));
    for &readout in conekit_core::model::Readout::ALL {
        assert!(headers.iter().any(|header| header.compact && header.readout == readout), "{readout:?}");
    }
}
