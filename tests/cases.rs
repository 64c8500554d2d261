//! The shared problems with known answers, through the library and the binary.

use std::path::PathBuf;

use conekit::cone::{Comparer, Cone, Status};
use conekit::subspace::canonical_angles;
use conekit::{Matrix, Real};
use serde_json::Value;
use tempfile::TempDir;

use crate::cones::{length, residual};
use crate::subspaces::assert_near;
use crate::support::{conekit, json_lines, shared};

fn cases(name: &str) -> impl Iterator<Item = Value> {
    let text = std::fs::read(shared("cases").join(name)).unwrap();
    let cases: Vec<Value> = serde_json::from_slice(&text).unwrap();
    assert!(!cases.is_empty());
    // The output of a failed test then ends with the name of its case.
    cases.into_iter().inspect(|case| println!("{}", case["name"]))
}

fn numbers(list: &Value) -> Vec<f64> {
    serde_json::from_value(list.clone()).unwrap()
}

/// In these files the generators are columns.
fn generators(matrix: &Value) -> Matrix<f64> {
    let rows: Vec<Vec<f64>> = serde_json::from_value(matrix.clone()).unwrap();
    Matrix::new(rows.concat(), rows[0].len()).unwrap().transposed()
}

/// What a command prints for two matrices, given to it as CSV files.
fn printed(command: &[&str], matrices: [&Matrix<f64>; 2]) -> Value {
    let folder = TempDir::new().unwrap();
    let files: [PathBuf; 2] = ["a.csv", "b.csv"].map(|name| folder.path().join(name));
    for (file, matrix) in files.iter().zip(matrices) {
        let line =
            |row: &[f64]| Vec::from_iter(row.iter().map(|value| format!("{value:e}"))).join(",") + "\n";
        std::fs::write(file, String::from_iter(matrix.rows().iter().map(line))).unwrap();
    }
    let mut arguments = Vec::from_iter(command.iter().map(|word| word as _));
    arguments.extend([&files[0] as &dyn AsRef<_>, &files[1], &"--json"]);
    let [line] = json_lines(&conekit(&arguments)).try_into().unwrap();
    line
}

#[test]
#[ignore = "needs the shared data"]
fn hard_projections_reach_the_known_residual() {
    for case in cases("nnls.json") {
        let (cone, point) = (generators(&case["a"]), numbers(&case["b"]));
        let found = Cone::new(&cone).unwrap().project(&point).unwrap();
        assert_eq!(found.status, Status::Optimal);
        let line = printed(&["project"], [&cone, &Matrix::new(point.clone(), point.len()).unwrap()]);
        let answers = [
            (found.weights, found.residual),
            (numbers(&line["weights"]), line["residual"].as_f64().unwrap()),
        ];
        for (weights, reported) in answers {
            assert!(weights.iter().all(|&weight| weight >= 0.0));
            let best = case["residual"].as_f64().unwrap();
            assert_near(&[reported, residual(&cone, &weights, &point)], &[best; 2], 1e-11 * length(&point));
        }
    }
}

#[test]
#[ignore = "needs the shared data"]
fn hard_projections_in_single_precision_are_sound_or_say_so() {
    for case in cases("nnls.json") {
        let (cone, point) = (generators(&case["a"]), numbers(&case["b"]));
        let single = Vec::from_iter(point.iter().map(|value| value.to_f32()));
        let found = Cone::new(&cone.cast()).unwrap().project(&single).unwrap();
        assert!(found.weights.iter().all(|&weight| weight >= 0.0));
        if found.status != Status::Inexact {
            let weights = Vec::from_iter(found.weights.iter().map(|&weight| f64::from(weight)));
            let residuals = [found.residual.into(), residual(&cone, &weights, &point)];
            assert_near(&residuals, &[case["residual"].as_f64().unwrap(); 2], 1e-4 * length(&point));
        }
    }
}

#[test]
#[ignore = "needs the shared data"]
fn cone_angles_match_the_known_cosines() {
    for case in cases("cone-angles.json") {
        let (a, b) = (generators(&case["a"]), generators(&case["b"]));
        let (found, line) = (Comparer::default().angles(&a, &b).unwrap(), printed(&["angles"], [&a, &b]));
        for cosines in [found.cosines, numbers(&line["cosines"])] {
            assert_near(&cosines, &numbers(&case["cosines"]), 1e-7);
        }
        let alone = Comparer::default().similarity(&a, &b).unwrap();
        let similarities = [found.similarity, alone, line["similarity"].as_f64().unwrap()];
        assert_near(&similarities, &[case["similarity"].as_f64().unwrap(); 3], 1e-7);
    }
}

#[test]
#[ignore = "needs the shared data"]
fn canonical_angles_are_within_1e_13_radians() {
    for case in cases("subspace-angles.json") {
        let (a, b) = (generators(&case["a"]), generators(&case["b"]));
        let line = printed(&["angles", "--subspace"], [&a, &b]);
        for angles in [canonical_angles(&a, &b).unwrap().angles, numbers(&line["angles"])] {
            assert_near(&angles, &numbers(&case["angles"]), 1e-13);
        }
    }
}
