//! `conekit angles` and `conekit project`.

use std::f64::consts::FRAC_PI_4;

use serde_json::Value;

use super::{Desk, keys};
use crate::support::agree;

#[track_caller]
fn assert_numbers(found: &Value, expected: &[f64]) {
    let numbers = found.as_array().map_or(std::slice::from_ref(found), Vec::as_slice);
    let numbers = Vec::from_iter(numbers.iter().filter_map(Value::as_f64));
    assert!(agree(&numbers, expected, 1e-12), "{found} where {expected:?} is expected");
}

#[test]
fn angles_takes_the_rows_as_generators_or_as_spans() {
    let desk = Desk::new();
    desk.put("a.csv", "2,0,0,0\n0,0,0,0\n0,5,0,0\n4,0,0,0\n");
    desk.put("b.csv", "3,0,4,0\n0,-4,0,3\n");
    for (options, cosines) in [("", [0.6, 0.0]), (" --subspace", [0.8, 0.6f64])] {
        let [found] = &desk.json(&format!("angles a.csv b.csv{options}"))[..] else { panic!("not one line") };
        assert_eq!(keys(found), ["cosines", "angles", "similarity"]);
        assert_numbers(&found["cosines"], &cosines);
        assert_numbers(&found["angles"], &cosines.map(f64::acos));
        assert_numbers(&found["similarity"], &[(cosines[0].powi(2) + cosines[1].powi(2)) / 2.0]);
    }
    assert!(desk.text("angles a.csv b.csv").contains("similarity 0.18"));

    desk.put("b.csv", "0,0,0,0\n");
    assert_eq!(desk.text("angles a.csv b.csv --json"), "{\"cosines\":[],\"angles\":[],\"similarity\":0.0}\n");
}

#[test]
fn project_gives_weights_in_each_rows_own_scale() {
    let desk = Desk::new();
    desk.put("cone.csv", "2,0,0\n0,0,0\n0,0.25,0\n");
    desk.put("points.csv", "3,4,5\n0,0,0\n-1,-2,2\n");
    let found = desk.json("project cone.csv points.csv");
    assert_eq!((found.len(), keys(&found[0])), (3, vec!["weights", "residual", "angle", "line"]));
    for (found, (weights, residual)) in
        found.iter().zip([([1.5, 0.0, 16.0], 5.0), ([0.0; 3], 0.0), ([0.0; 3], 3.0)])
    {
        assert_numbers(&found["weights"], &weights);
        assert_numbers(&found["residual"], &[residual]);
    }
    assert_numbers(&found[0]["angle"], &[FRAC_PI_4]);
    // Eq. 6 divides by the lengths of the point and of its projection.
    assert!(found[1]["angle"].is_null() && found[2]["angle"].is_null());
    assert_eq!(desk.text("project cone.csv points.csv").lines().count(), 4);
}

#[test]
fn angles_refuses_a_cone_past_its_limit_and_names_the_file() {
    let desk = Desk::new();
    desk.put("small.csv", "1,0\n0,1\n");
    desk.put("large.csv", "3,4\n4,3\n".repeat(10_000));
    let refusal = desk.run("angles small.csv large.csv");
    let message = String::from_utf8_lossy(&refusal.stderr);
    assert_eq!(refusal.status.code(), Some(1));
    assert!(
        message.contains("large.csv: this cone has 20000 generators") && message.contains("at most 2048")
    );
    assert!(desk.text("angles small.csv large.csv --subspace").contains("similarity 1.0"));
}
