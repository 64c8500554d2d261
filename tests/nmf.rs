//! Cones by non-negative matrix factorisation.

use conekit::nmf::{Factors, cone, factorize};
use conekit::{Matrix, Real, Rows};
use fastrand::Rng;

/// Synthetic frames: sparse mixtures of `rank` sparse generators, with some `noise`.
fn mixtures(seed: u64, count: usize, dimension: usize, rank: usize, noise: f64) -> Matrix<f64> {
    let mut rng = Rng::with_seed(seed);
    let [weights, generators] = [(count, rank), (rank, dimension)]
        .map(|(count, dimension)| Matrix::from_fn(count, dimension, |_, _| (rng.f64() - 0.4).max(0.0)));
    let mut frames = Matrix::combine(weights.rows(), generators.rows());
    frames.values_mut().iter_mut().for_each(|value| *value += noise * rng.f64());
    frames
}

/// Factorises, checks all that is promised of the factors, and returns them with their true error.
#[track_caller]
fn checked<T: Real>(frames: &Matrix<T>, rank: usize) -> (Factors<T>, f64) {
    let factors = factorize(frames, rank).unwrap();
    let (generators, weights) = (factors.generators.cast::<f64>(), factors.weights.cast::<f64>());
    let tolerance = 32.0 * T::epsilon().to_f64();
    assert!(generators.count() <= rank);
    assert!(generators.values().iter().chain(weights.values()).all(|&value| value >= 0.0));
    assert!(generators.rows().iter().all(|row| (f64::dot(row, row) - 1.0).abs() < tolerance));
    assert!(factors.errors.is_sorted_by(|earlier, later| later <= earlier), "{:?}", factors.errors);

    let fitted = Matrix::combine(weights.rows(), generators.rows());
    let mut error = 0.0;
    for (frame, fit) in frames.cast::<f64>().rows().iter().zip(fitted.rows().iter()) {
        let length = f64::dot(frame, frame).sqrt().max(f64::MIN_POSITIVE);
        error += frame.iter().zip(fit).map(|(value, fit)| (value / length - fit).powi(2)).sum::<f64>();
    }
    error /= frames.count() as f64;
    assert!((error - factors.errors.last().unwrap()).abs() < tolerance, "{error}: {:?}", factors.errors);
    (factors, error)
}

#[test]
fn factors_are_non_negative_and_the_true_error_never_rises() {
    let mut rng = Rng::with_seed(1);
    for seed in 0..150 {
        let frames =
            mixtures(seed, rng.usize(1..150), rng.usize(1..150), rng.usize(1..12), seed as f64 % 2.0);
        let rank = rng.usize(1..20);
        checked(&frames, rank);
        checked(&frames.cast::<f32>(), rank);
    }
}

#[test]
fn frames_from_a_cone_of_that_rank_are_fitted_closely() {
    for seed in 0..10 {
        let (factors, error) = checked(&mixtures(seed, 300, 70, 6, 0.0), 6);
        assert!(factors.generators.count() == 6 && error < 1e-8, "{error}");
    }
}

#[test]
fn the_unit_of_each_frame_does_not_matter() {
    let frames = mixtures(1, 40, 33, 8, 0.1);
    let scaled = Matrix::from_fn(40, 33, |i, j| frames.row(i)[j] * 2_f64.powi(50 * i as i32 - 1000));
    let (plain, scaled) = (cone(&frames, 4).unwrap(), cone(&scaled, 4).unwrap());
    assert_eq!((plain.count(), scaled.count()), (4, 4));
    assert!(plain.values().iter().zip(scaled.values()).all(|(a, b)| (a - b).abs() < 1e-9));
}

#[test]
fn a_few_distinct_frames_are_their_own_generators() {
    for distinct in 1..=5 {
        let frames = mixtures(2, distinct, 20, 9, 0.1);
        let repeated = Matrix::from_fn(3 * distinct, 20, |i, j| frames.row(i / 3)[j] * (i % 3) as f64);
        for frames in [&frames, &repeated] {
            let (factors, error) = checked(frames, 5);
            assert!(factors.generators.count() == distinct && error < 1e-13, "{distinct}: {error}");
        }
    }
}

#[test]
fn a_cone_may_need_more_generators_than_its_span_has_dimensions() {
    let square = [[1.0, 1.0, 0.0, 0.0], [0.0, 1.0, 1.0, 0.0], [0.0, 0.0, 1.0, 1.0], [1.0, 0.0, 0.0, 1.0_f64]];
    let (factors, error) = checked(&Rows::from(&square).into(), 10);
    assert!(factors.generators.count() == 4 && error < 1e-12, "{error}");
}

#[test]
fn one_odd_frame_among_a_hundred_thousand_gets_a_generator() {
    let frames = Matrix::from_fn(100_000, 3, |i, j| f32::from(j == usize::from(i == 77_777)));
    assert_eq!(checked(&frames, 4).0.generators.values(), [1.0, 0.0, 0.0, 0.0, 1.0, 0.0]);
}

#[test]
fn a_long_generator_with_tiny_weights_is_kept() {
    // A long run of the validation suite found these synthetic frames.
    let frames =
        Matrix::<f64>::new(serde_json::from_str(include_str!("long_generator.json")).unwrap(), 8).unwrap();
    checked(&frames, 6);
}

#[test]
fn a_set_of_zeros_has_no_generators() {
    let cone = cone(&[[0.0_f32; 5]; 3], 2).unwrap();
    assert_eq!((cone.count(), cone.dimension()), (0, 5));
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    let refusal = |frame: &[f32], rank| cone(Rows::single(frame), rank).unwrap_err().to_string();
    assert!(refusal(&[1.0, -0.0, -1e-9], 1).starts_with("row 1, column 3 is negative"));
    assert!(refusal(&[1.0, f32::NAN], 1).contains("column 2 is not a finite number"));
    assert!(refusal(&[], 1).contains("empty"));
    assert!(refusal(&[1.0], 0).contains("rank"));
}
