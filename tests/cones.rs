//! Projection onto cones and the angles between them.

use conekit::Matrix;
use conekit::cone::{Comparer, Cone, Status};
use serde_json::Value;

use crate::support::shared;

fn cases(name: &str) -> Vec<Value> {
    serde_json::from_slice(&std::fs::read(shared(name)).unwrap()).unwrap()
}

fn numbers(list: &Value) -> Vec<f64> {
    serde_json::from_value(list.clone()).unwrap()
}

fn columns(matrix: &Value) -> Matrix<f64> {
    let rows: Vec<Vec<f64>> = serde_json::from_value(matrix.clone()).unwrap();
    Matrix::new(rows.concat(), rows[0].len()).unwrap().transposed()
}

fn length(vector: &[f64]) -> f64 {
    vector.iter().fold(0.0, |length, &value| length.hypot(value))
}

#[test]
#[ignore = "needs the shared data"]
fn hard_projections_reach_the_known_residual() {
    for case in cases("cases/nnls.json") {
        let (generators, point) = (columns(&case["a"]), numbers(&case["b"]));
        let found = Cone::new(&generators).unwrap().project(&point).unwrap();
        let error = (found.residual - case["residual"].as_f64().unwrap()).abs();
        assert!(error <= 1e-12 * length(&point), "{}: {error:e}", case["name"]);
        assert_eq!(found.status, Status::Optimal, "{}", case["name"]);
    }
}

#[test]
#[ignore = "needs the shared data"]
fn angles_match_the_known_cosines() {
    for case in cases("cases/cone-angles.json") {
        let found = Comparer::default().angles(&columns(&case["a"]), &columns(&case["b"])).unwrap();
        let expected = numbers(&case["cosines"]);
        let close =
            found.cosines.iter().zip(&expected).all(|(found, expected)| (found - expected).abs() < 1e-7);
        assert!(close && found.cosines.len() == expected.len(), "{}: {found:?} {expected:?}", case["name"]);
    }
}
