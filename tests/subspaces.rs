//! Canonical angles, and the small factorisations behind them.

use std::f64::consts::FRAC_PI_2;

use conekit::subspace::canonical_angles;
use conekit::{Error, Matrix, Real, Rows, Workspace};
use conekit_core::Error as Refusal;
use conekit_core::subspace::{
    eigenvalues, orthonormalizer, orthonormalizer_need, squared_cosines, squared_cosines_need,
};
use fastrand::Rng;

pub fn signed(rng: &mut Rng, count: usize, dimension: usize) -> Matrix<f64> {
    Matrix::from_fn(count, dimension, |_, _| rng.f64() - 0.5)
}

/// An orthogonal matrix: the product of three reflections.
fn rotation(rng: &mut Rng, size: usize) -> Matrix<f64> {
    let reflections = (0..3).map(|_| {
        let mirror = signed(rng, 1, size);
        let v = mirror.values();
        Matrix::from_fn(size, size, |i, j| f64::from(i == j) - 2.0 * v[i] * v[j] / f64::dot(v, v))
    });
    reflections.reduce(|a, b| Matrix::combine(a.rows(), b.rows())).unwrap()
}

/// Orthonormal bases of two spans that meet at `angles`. The second has one dimension more.
fn spans_at(rng: &mut Rng, angles: &[f64], dimension: usize) -> [Matrix<f64>; 2] {
    let (axes, count) = (rotation(rng, dimension), angles.len());
    let turned = Matrix::from_fn(count, dimension, |i, j| {
        angles[i].cos() * axes.row(i)[j] + angles[i].sin() * axes.row(count + 1 + i)[j]
    });
    [turned, axes.rows().slice(0..count + 1).into()].map(|basis| mixed(rng, &basis))
}

fn mixed(rng: &mut Rng, rows: &Matrix<f64>) -> Matrix<f64> {
    Matrix::combine(rotation(rng, rows.count()).rows(), rows.rows())
}

#[track_caller]
pub fn assert_near<T: Real>(found: &[T], expected: &[f64], tolerance: f64) {
    let near =
        found.iter().zip(expected).all(|(found, expected)| (found.to_f64() - expected).abs() <= tolerance);
    assert!(near && found.len() == expected.len(), "{found:?} is not {expected:?}");
}

#[test]
fn eigenvalues_match_a_prescribed_spectrum_in_any_unit() {
    fn check<T: Real>(matrix: &Matrix<f64>, expected: &[f64], unit: f64) {
        let mut values = vec![T::zero(); expected.len()];
        eigenvalues(matrix.cast().values_mut(), &mut values).unwrap();
        assert_near(&values, expected, 64.0 * T::epsilon().to_f64() * unit);
    }
    let mut rng = Rng::with_seed(1);
    for case in 0..2000 {
        let (size, unit) = (1 + case % 23, 10_f64.powi(rng.i32(-30..30)));
        let mut spectrum = Vec::from_iter((0..size).map(|_| match case % 3 {
            0 => unit * (rng.f64() - 0.5),
            1 => unit * f64::from(rng.i8(-1..2)),
            _ => unit * 0.1_f64.powi(rng.i32(0..20)),
        }));
        spectrum.sort_by(|a, b| b.total_cmp(a));
        let axes = rotation(&mut rng, size);
        let scaled = Matrix::from_fn(size, size, |i, j| axes.row(i)[j] * spectrum[j]);
        let matrix = Matrix::products(scaled.rows(), axes.rows());
        check::<f64>(&matrix, &spectrum, unit);
        check::<f32>(&matrix, &spectrum, unit);
    }
}

#[test]
fn the_orthonormalizer_finds_the_rank_among_zero_and_dependent_generators() {
    fn check<T: Real>(generators: &Matrix<T>, rank: usize, tolerance: f64) {
        let gram = Matrix::products(generators.rows(), generators.rows());
        let (mut weights, mut workspace) = (gram.clone(), Workspace::default());
        let scratch = workspace.lend(orthonormalizer_need(gram.count()));
        let weights = orthonormalizer(gram.rows(), weights.values_mut(), scratch).unwrap();
        let basis = Matrix::combine(weights, generators.rows());
        let identity = Matrix::from_fn(rank, rank, |i, j| f64::from(i == j));
        assert_near(Matrix::products(basis.rows(), basis.rows()).values(), identity.values(), tolerance);
    }
    let mut rng = Rng::with_seed(2);
    for rank in 0..12 {
        let units = Vec::from_iter((0..16).map(|row| f64::from(row != 0) * 10_f64.powi(rng.i32(-6..6))));
        let mix = Matrix::from_fn(16, rank + 1, |i, j| f64::from(j < rank) * units[i] * (rng.f64() - 0.5));
        let generators = Matrix::combine(mix.rows(), signed(&mut rng, rank + 1, 40).rows());
        check(&generators, rank, 1e-12);
        check(&generators.cast::<f32>(), rank, 1e-4);
    }
}

#[test]
fn squared_cosines_come_from_either_side_of_a_cross_product() {
    let angles = [0.0, 0.3, 1.0, FRAC_PI_2];
    let [a, b] = spans_at(&mut Rng::with_seed(3), &angles, 11);
    let mut workspace = Workspace::default();
    for cross in [Matrix::products(a.rows(), b.rows()), Matrix::products(b.rows(), a.rows())] {
        let squares = squared_cosines(cross.rows(), workspace.lend(squared_cosines_need(cross.count())));
        assert_near(squares.unwrap(), &angles.map(|angle| angle.cos().powi(2)), 1e-14);
    }
}

#[test]
fn prescribed_angles_come_back_from_generators_of_any_scale() {
    let mut rng = Rng::with_seed(4);
    for case in 0..1000 {
        let mut angles = Vec::from_iter((0..1 + case % 9).map(|_| {
            let tiny = 0.1_f64.powi(rng.i32(4..17));
            [0.0, tiny, FRAC_PI_2 / 2.0 + tiny, FRAC_PI_2 * rng.f64(), FRAC_PI_2 - tiny][rng.usize(..5)]
        }));
        angles.sort_by(f64::total_cmp);
        let dimension = 2 * angles.len() + rng.usize(1..40);
        let [a, b] = spans_at(&mut rng, &angles, dimension).map(|basis| {
            let dependent = Matrix::combine(signed(&mut rng, case % 3, basis.count()).rows(), basis.rows());
            let values = [&vec![0.0; dimension], dependent.values(), basis.values()].concat();
            let mut generators = Matrix::new(values, dimension).unwrap();
            for row in generators.rows_mut() {
                let unit = 10_f64.powi(rng.i32(-290..300));
                row.iter_mut().for_each(|value| *value *= unit);
            }
            generators
        });
        let cosines = Vec::from_iter(angles.iter().map(|angle| angle.cos()));
        for found in [canonical_angles(&a, &b).unwrap(), canonical_angles(&b, &a).unwrap()] {
            assert_near(&found.angles, &angles, 2e-14);
            assert_near(&found.cosines, &cosines, 2e-14);
            assert_near(&[found.similarity], &[f64::dot(&cosines, &cosines) / angles.len() as f64], 2e-14);
        }
    }
}

#[test]
fn single_precision_resolves_angles_that_its_cosines_cannot() {
    let angles = [1e-5, 1e-4, 1.5];
    let [a, b] = spans_at(&mut Rng::with_seed(5), &angles, 101).map(|basis| basis.cast::<f32>());
    assert_near(&canonical_angles(&a, &b).unwrap().angles, &angles, 1e-6);
}

#[test]
fn more_generators_than_dimensions_span_the_whole_space() {
    let mut rng = Rng::with_seed(6);
    let found = canonical_angles(&signed(&mut rng, 10_000, 3), &signed(&mut rng, 7, 3)).unwrap();
    assert_near(&found.angles, &[0.0; 3], 1e-14);
}

#[test]
fn the_origin_makes_no_angles() {
    let found = canonical_angles(&[[0.0, 0.0]], &[[1.0, 2.0]]).unwrap();
    assert_eq!((found.angles, found.similarity), (vec![], 0.0));
}

#[test]
fn empty_mismatched_and_non_finite_generators_are_refused() {
    let refusal = |rows: Rows<f64>| match canonical_angles(&[[1.0, 2.0]], rows).as_ref().map_err(Error::kind)
    {
        Err(conekit::ErrorKind::Core(refusal)) => *refusal,
        other => panic!("{other:?}"),
    };
    assert_eq!(refusal(Rows::single(&[])), Refusal::Empty);
    assert_eq!(refusal(Rows::single(&[1.0; 3])), Refusal::Dimension { expected: 2, found: 3 });
    assert_eq!(refusal(Rows::single(&[1.0, f64::NAN])), Refusal::NotFinite { row: 0, column: 1 });
}
