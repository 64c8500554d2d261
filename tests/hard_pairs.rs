//! Cone angles where a search is easily misled, and at the limit of size.

use conekit::cone::{Comparer, Cone, MAX_GENERATORS};
use conekit::subspace::canonical_angles;
use conekit::validate::{check, oracle};
use conekit::{ErrorKind, Matrix, NumericsError};

/// Synthetic pairs that long runs of the validation suite found.
fn hard_pair(name: &str) -> [Matrix<f64>; 2] {
    let pairs: Vec<serde_json::Value> = serde_json::from_str(include_str!("hard_pairs.json")).unwrap();
    let pair = pairs.iter().find(|pair| pair["name"] == name).unwrap();
    ["a", "b"].map(|side| {
        let rows: Vec<Vec<f64>> = serde_json::from_value(pair[side].clone()).unwrap();
        Matrix::new(rows.concat(), rows[0].len()).unwrap()
    })
}

fn random(count: usize, dimension: usize, seed: u64) -> Matrix<f64> {
    let mut random = fastrand::Rng::with_seed(seed);
    Matrix::new((0..count * dimension).map(|_| random.f64()).collect(), dimension).unwrap()
}

#[test]
fn small_cones_get_the_closest_pair_though_no_generator_leads_to_it() {
    let [a, b] = hard_pair("the closest pair is reached from no generator");
    let exact = oracle::angles(a.rows(), b.rows()).unwrap().cosines;
    assert!((exact[0] - 0.590_163_06).abs() < 1e-8);
    check::close("a cosine", &Comparer::default().angles(&a, &b).unwrap().cosines, &exact, 1e-10).unwrap();
}

#[test]
fn the_search_leaves_a_saddle_and_ends_a_zigzag() {
    for name in ["a start at a saddle", "a zigzag along the edge of a face"] {
        let [a, b] = hard_pair(name);
        let [signed_a, signed_b] = [&a, &b].map(|basis| {
            let entry = |row: usize, column| basis.row(row / 2)[column] * [1.0, -1.0][row % 2];
            Matrix::from_fn(2 * basis.count(), basis.dimension(), entry)
        });
        let found = Comparer::default().angles(&signed_a, &signed_b).unwrap().cosines;
        check::close(name, &found, &canonical_angles(&a, &b).unwrap().cosines, 1e-12).unwrap();
    }
}

#[test]
fn rounding_does_not_add_a_near_copy_to_the_support_of_a_shared_ray() {
    let [mut a, b] = hard_pair("a shared ray beside a near copy");
    let exact = oracle::angles(a.rows(), b.rows()).unwrap().cosines;
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..500 {
        for row in a.rows_mut() {
            let factor = 0.5 + 1.5 * random.f64();
            row.iter_mut().for_each(|value| *value *= factor);
        }
        check::close("a cosine", &Comparer::default().angles(&a, &b).unwrap().cosines, &exact, 1e-6).unwrap();
    }
}

#[test]
fn a_pair_that_rounding_moves_through_cancelling_weights_is_not_held_to_a_tight_bound() {
    let a = [[0.339_813_23, -0.523_498_54, 0.075_866_7], [-0.497_802_73, 0.789_123_54, -0.040_557_86_f32]];
    let b = [[-0.317_291_26, -0.114_898_68, 0.333_923_34], [-0.992_370_6, -0.835_479_74, -0.248_748_78]];
    let exact = oracle::angles((&a).into(), (&b).into()).unwrap();
    assert!(
        check::cosine_tolerance::<f32>(&exact).is_none() && check::cosine_tolerance::<f64>(&exact).is_some()
    );
}

#[test]
fn a_ray_that_is_a_cancelling_sum_of_three_is_not_held_to_a_tight_bound() {
    let (a, b) =
        ([[0.013, 0.23, -0.1_f32]], [[0.56, 0.2527, 0.8776], [-0.6975, -0.234, -0.8714], [1.0, 0.0, 0.0]]);
    let exact = oracle::angles((&a).into(), (&b).into()).unwrap();
    assert!(exact.weight > 100.0 && check::cosine_tolerance::<f32>(&exact).is_none(), "{exact:?}");
}

#[test]
fn too_many_generators_are_refused_by_cone_angles_alone() {
    let (large, small) = (random(20_000, 3, 1), random(2, 3, 2));
    let mut comparer = Comparer::default();
    let errors = [
        comparer.angles(&large, &large).unwrap_err(),
        comparer.similarity(&small, &large).unwrap_err(),
        comparer.pairs(&large, &small).unwrap_err(),
    ];
    let expected = NumericsError::TooManyGenerators { count: 20_000, limit: MAX_GENERATORS };
    for error in errors {
        assert!(matches!(error.kind(), ErrorKind::Numerics(cause) if *cause == expected), "{error}");
    }
    let at_the_limit = comparer.angles(large.rows().slice(0..MAX_GENERATORS), small.rows()).unwrap();
    assert!(at_the_limit.cosines[0] > 1.0 - 1e-9);
    assert!(canonical_angles(&large, &large).unwrap().similarity > 1.0 - 1e-12);
    assert!(Cone::new(&large).unwrap().project(&[1.0; 3]).unwrap().residual < 1e-12);
}

#[test]
fn large_cones_whose_spans_meet_end_and_report_progress() {
    let (a, b, mut steps) = (random(150, 200, 1), random(150, 200, 2), Vec::new());
    let found =
        Comparer::default().angles_with_progress(&a, &b, |found, all| steps.push((found, all))).unwrap();
    assert!(
        steps.len() > 1 && steps.iter().enumerate().all(|(index, &step)| step == (index, 150)),
        "{steps:?}"
    );
    // The spans share 100 dimensions, and a pair that is not a shared ray removes at most two of them.
    let shared = found.cosines.iter().filter(|&&cosine| cosine > 1.0 - 1e-9).count();
    assert!(found.cosines.len() == 150 && shared >= 100 - 2 * steps.len(), "{shared} shared rays");
}
