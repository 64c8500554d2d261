//! The validation suite passes, is repeatable, and can fail.

use conekit::cone::Search;
use conekit::validate::strategies::{cones, nnls_problems};
use conekit::validate::{Outcome, Property, Suite, Violation, check, oracle, within};
use conekit::{Matrix, Rows};

use crate::support::shared;

const SUITE: Suite = Suite { cases: 1000, seed: 7 };

fn assert_clean(outcomes: Vec<Outcome>) {
    for outcome in outcomes {
        if let Some(failure) = outcome.failure {
            panic!("{}, {failure}", outcome.property);
        }
        assert!(5 * outcome.discarded <= outcome.cases, "{} discards over a fifth", outcome.property);
    }
}

#[test]
fn every_property_holds_in_f32() {
    assert_clean(SUITE.run::<f32>());
}

#[test]
fn every_property_holds_in_f64() {
    assert_clean(SUITE.run::<f64>());
}

#[test]
fn every_property_of_models_holds() {
    assert_clean(Property::of_models().iter().map(|property| property.run(SUITE)).collect());
}

#[test]
fn outcomes_depend_on_the_seed_and_not_on_the_threads() {
    let run = |threads, seed| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| Suite { cases: 40, seed }.run::<f32>())
    };
    assert_eq!(run(1, 0), run(5, 0));
    assert_ne!(run(1, 0), run(1, 1));
}

#[test]
fn more_starts_miss_less_often() {
    let searches = [Search::with_starts(1), Search::with_starts(3), Search::default()];
    let [one, three, all] = SUITE.misses(4, searches).unwrap();
    assert!(2 * all.pairs > SUITE.cases);
    assert!(one.any > three.any && one.any > one.first && one.first > 0, "{one:?} {three:?}");
    assert_eq!(all.any, 0);
}

#[test]
fn cases_that_long_runs_found_hold() {
    for (seed, case) in [(892_226, 32_505), (525_883, 20_147), (189_452, 40_462), (251_951, 1902)] {
        let of_nnls = Property::of_algorithms::<f32>()
            .into_iter()
            .chain(Property::of_algorithms::<f64>())
            .filter(|it| it.name.starts_with("NNLS"));
        of_nnls.for_each(|property| assert_eq!(property.run_cases(seed, case..case + 1).failure, None));
    }
}

#[test]
fn a_failing_case_can_be_tried_alone() {
    let few_rows = Property::new("few rows", cones::<f64>(1..=9, 1..=9), |cone| {
        within("the count", cone.count() as f64, 8.0)
    });
    let failure = few_rows.run(SUITE).failure.unwrap();
    let alone = few_rows.run_cases(SUITE.seed, failure.index..failure.index + 1);
    assert_eq!((alone.cases, alone.failure), (1, Some(failure)));
}

#[test]
fn no_bound_on_a_cosine_exceeds_the_resolution() {
    let pair =
        |gap| oracle::ExactAngles { cosines: vec![], lead: 1.0, margin: 1.0, detail: 0.1, gap, weight: 2.0 };
    assert!(check::cosine_tolerance::<f32>(&pair(0.2)).is_some_and(|bound| bound < 0.01));
    assert_eq!(check::cosine_tolerance::<f32>(&pair(0.1)), None);
}

#[test]
fn a_failing_case_is_shrunk() {
    let outcome = Property::new("few rows", cones::<f64>(1..=9, 1..=9), |cone| {
        within("the count", cone.count() as f64, 2.0)
    })
    .run(SUITE);
    let failure = outcome.failure.unwrap();
    assert!(0 < outcome.failed && outcome.failed < outcome.cases);
    assert_eq!(failure.violation.to_string(), "the count is 3.000e0, but may be at most 2.000e0");
    assert!(failure.input.ends_with("dimension: 1 }"), "{}", failure.input);
}

#[test]
fn nan_and_panics_are_violations() {
    assert!(within("an error", f64::NAN, 1.0).is_err());
    let outcome = Property::new("index", 5..6usize, |&index| within("x", [0.0][index], 1.0))
        .run(Suite { cases: 1, seed: 0 });
    assert_eq!(outcome.failure.unwrap().violation, Violation::Broken("it panicked".into()));
}

#[test]
fn clipping_each_weight_alone_is_caught() {
    let outcome = Property::new("clipped", nnls_problems::<f64>(2..=4, 2..=4), |problem| {
        let products = Matrix::products(Rows::single(&problem.point), problem.cone.rows());
        let weights: Vec<f64> = products.values().iter().map(|product| product.max(0.0)).collect();
        check::kkt(problem.cone.rows(), &problem.free, &problem.point, &weights)
    })
    .run(SUITE);
    assert!(2 * outcome.failed > outcome.cases);
}

#[test]
fn the_oracle_sees_a_tie_and_refuses_a_large_cone() {
    let cross = Rows::from(&[[1.0, 0.1, 0.0], [-1.0, 0.1, 0.0]]);
    let either = Rows::from(&[[1.0, -1.0, 1.0], [-1.0, -1.0, 1.0]]);
    assert!(oracle::angles(cross, either).unwrap().lead < 1e-12);
    assert!(oracle::angles(Matrix::<f64>::zeros(oracle::MAX_GENERATORS + 1, 3).rows(), either).is_err());
}

#[test]
#[ignore = "needs the shared data"]
fn the_oracle_matches_the_known_cone_angles() {
    let text = std::fs::read_to_string(shared("cases/cone-angles.json")).unwrap();
    for case in serde_json::from_str::<Vec<serde_json::Value>>(&text).unwrap() {
        let [a, b] = ["a", "b"].map(|key| {
            let columns: Vec<Vec<f64>> = serde_json::from_value(case[key].clone()).unwrap();
            Matrix::new(columns.concat(), columns[0].len()).unwrap().transposed()
        });
        let expected: Vec<f64> = serde_json::from_value(case["cosines"].clone()).unwrap();
        check::close("a cosine", &oracle::angles(a.rows(), b.rows()).unwrap().cosines, &expected, 1e-9)
            .unwrap();
    }
}
