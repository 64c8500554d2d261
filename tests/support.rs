//! What the tests share.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::LazyLock;

use conekit::{Dataset, Matrix, Method, Model, Prediction, Real, Set, Trainer};
use conekit_core::{Enrolled, Recognizer};
use serde_json::Value;

/// A path in the folder of real data and cases, which lies beside the checkout.
pub fn shared(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared").join(path)
}

/// Runs the binary to its end.
pub fn conekit(arguments: &[&dyn AsRef<OsStr>]) -> Output {
    Command::new(env!("CARGO_BIN_EXE_conekit")).args(arguments).output().unwrap()
}

/// The JSON lines of a run that must have succeeded.
pub fn json_lines(output: &Output) -> Vec<Value> {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    str::from_utf8(&output.stdout).unwrap().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// The values in a frame of [`mixtures`].
pub const FEATURES: usize = 24;

/// Synthetic sets of `frames` frames, `sets[c]` of them for class c. The classes are labelled a, b, c, …
pub fn mixtures(sets: &[usize], frames: usize, seed: u64) -> Dataset {
    conekit::synthetic::mixtures(FEATURES, sets, frames, seed)
}

/// The data with each value replaced by `change(row, column, value)`.
pub fn changed(data: &Dataset, change: impl Fn(usize, usize, f32) -> f32) -> Dataset {
    let mut data = data.clone();
    for Set { frames, .. } in &mut data.sets {
        let value = |row, column| change(row, column, frames.row(row)[column]);
        *frames = Matrix::from_fn(frames.count(), frames.dimension(), value);
    }
    data
}

/// A trainer for each method, with its name.
pub fn trainers() -> impl Iterator<Item = (&'static str, Trainer)> {
    Method::ALL.iter().map(|&method| (method.name(), Trainer::new().method(method)))
}

/// The share of the sets that get their own label. Every score must be finite.
pub fn accuracy(model: &Model, data: &Dataset) -> f64 {
    let right = |set: &&Set| {
        let found = model.classify(&set.frames).unwrap();
        assert!(found.scores.iter().all(|score| score.is_finite()), "{found:?} by {:?}", model.header());
        found.label == set.label
    };
    data.sets.iter().filter(right).count() as f64 / data.sets.len() as f64
}

/// Whether two lists of numbers agree to within `tolerance`.
pub fn agree<A: Real, B: Real>(a: &[A], b: &[B], tolerance: f64) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| (a.to_f64() - b.to_f64()).abs() <= tolerance)
}

/// Starts a new set in a recognizer, and pushes its frames.
pub fn feed(recognizer: &mut Recognizer<f32>, frames: &Matrix) {
    recognizer.reset();
    recognizer.push_rows(frames.rows()).unwrap();
}

/// Small models of three classes of [`mixtures`]: one of each method, and one of each way to save bytes.
pub static MODELS: LazyLock<Vec<(&str, Model)>> = LazyLock::new(|| {
    let data = mixtures(&[7; 3], 14, 1);
    let plain = trainers().map(|(name, trainer)| (name, trainer.rank(3).dimensions(8)));
    let small = [
        ("auto-i8", Trainer::new().rank(3).max_size(2200)),
        ("auto-folded", Trainer::new().rank(8).max_size(900)),
        ("auto-pooled", Trainer::new().max_size(580)),
        ("dgk-i8", Trainer::new().method(Method::Dgk).rank(3).max_size(1600)),
        ("fast-wcmcm-i8", Trainer::new().method(Method::FastWcmcm).rank(3).max_size(1600)),
    ];
    plain.chain(small).map(|(name, trainer)| (name, trainer.fit(&data).unwrap())).collect()
});

/// Runs `work` with a recognizer that has exactly the scratch for `enrolled` examples.
pub fn recognize<R>(
    model: &conekit_core::Model,
    enrolled: usize,
    work: impl FnOnce(&mut Recognizer<f32>) -> R,
) -> R {
    work(&mut Recognizer::new(model, &mut vec![0xff; model.header().scratch_bytes::<f32>(enrolled)]).unwrap())
}

/// The sets, enrolled under their labels in a buffer of the size that the header asks for.
pub fn enrol(model: &conekit_core::Model, sets: &[Set]) -> Enrolled<Vec<u8>> {
    let length = model.header().enrolment_bytes(sets.len(), sets.iter().map(|set| set.label.len()).sum());
    let mut enrolled = Enrolled::new(model, vec![0xff; length]).unwrap();
    recognize(model, sets.len(), |recognizer| {
        for set in sets {
            feed(recognizer, &set.frames);
            recognizer.enrol(&set.label, &mut enrolled).unwrap();
        }
    });
    enrolled
}

/// What a model and its enrolled examples say of a set.
pub fn answer_with(
    model: &conekit_core::Model,
    enrolled: &Enrolled<impl AsRef<[u8]>>,
    frames: &Matrix,
) -> Prediction {
    recognize(model, enrolled.examples(), |recognizer| {
        feed(recognizer, frames);
        recognizer.answer_with(enrolled).unwrap().into()
    })
}
