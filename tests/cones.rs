//! Projection onto cones and the angles between them.

use conekit::cone::{Comparer, Cone, Options, Projection, Search, Status, solve_gram};
use conekit::subspace::canonical_angles;
use conekit::{Error, Matrix, Real, Rows, Workspace};
use conekit_core::Error as Refusal;
use conekit_core::angles::{Grams, angles_need, grams_need};
use conekit_core::fixed::{self, canonical_angles_floats, cone_angles_floats, cone_floats};
use fastrand::Rng;

use crate::subspaces::{assert_near, signed};

pub fn length(vector: &[f64]) -> f64 {
    vector.iter().fold(0.0, |length, &value| length.hypot(value))
}

fn remainder(cone: &Matrix<f64>, weights: &[f64], point: &[f64]) -> Vec<f64> {
    let fit = Matrix::combine(Rows::single(weights), cone.rows());
    point.iter().zip(fit.values()).map(|(point, fit)| point - fit).collect()
}

pub fn residual(cone: &Matrix<f64>, weights: &[f64], point: &[f64]) -> f64 {
    length(&remainder(cone, weights, point))
}

fn positive(rng: &mut Rng, count: usize, dimension: usize, unit: f64) -> Matrix<f64> {
    Matrix::from_fn(count, dimension, |_, _| rng.f64().powi(3) * unit)
}

/// The rows, followed by the opposites of the first `count`.
fn with_opposites(cone: &Matrix<f64>, count: usize) -> Matrix<f64> {
    let opposites = cone.values()[..count * cone.dimension()].iter().map(|value| -value);
    Matrix::new(cone.values().iter().copied().chain(opposites).collect(), cone.dimension()).unwrap()
}

/// Projects a point, and checks the Karush–Kuhn–Tucker conditions and the reported residual.
#[track_caller]
fn optimum(cone: &Matrix<f64>, point: &[f64]) -> Projection<f64> {
    let found = Cone::new(cone).unwrap().project(point).unwrap();
    let (left, tolerance) = (remainder(cone, &found.weights, point), 1e-11 * length(point));
    assert_eq!(found.status, Status::Optimal);
    assert_near(&[found.residual], &[length(&left)], tolerance);
    for (generator, &weight) in cone.rows().iter().zip(&found.weights) {
        let slope = f64::dot(generator, &left) / length(generator);
        assert!(weight >= 0.0 && slope <= tolerance && (weight == 0.0 || slope >= -tolerance));
    }
    found
}

#[track_caller]
fn refusal<T: std::fmt::Debug>(result: conekit::Result<T>) -> Refusal {
    match result.as_ref().map_err(Error::kind) {
        Err(conekit::ErrorKind::Core(refusal)) => *refusal,
        other => panic!("{other:?}"),
    }
}

#[test]
fn projections_are_optimal_at_every_small_shape() {
    let mut rng = Rng::with_seed(1);
    for count in [1, 2, 7, 16, 17, 33, 70] {
        for dimension in [1, 2, 3, 8, 15, 16, 41] {
            optimum(&signed(&mut rng, count, dimension), signed(&mut rng, 1, dimension).values());
            optimum(
                &positive(&mut rng, count, dimension, 1.0),
                positive(&mut rng, 1, dimension, 1.0).values(),
            );
        }
    }
}

#[test]
fn wide_problems_are_solved_in_any_unit() {
    let mut rng = Rng::with_seed(2);
    optimum(&signed(&mut rng, 465, 384), signed(&mut rng, 1, 384).values());
    let (cone, point) = (positive(&mut rng, 1257, 1074, 1e-21), positive(&mut rng, 1, 1074, 1e-21));
    let best = optimum(&cone, point.values()).residual;
    let single = Cone::new(&cone.cast::<f32>()).unwrap().project(point.cast().values()).unwrap();
    assert_eq!(single.status, Status::Optimal);
    assert_near(&[single.residual], &[best], 1e-5 * best);
}

#[test]
fn a_point_inside_an_ill_conditioned_cone_leaves_no_residual() {
    let hilbert = Matrix::from_fn(12, 12, |i, j| 1.0 / (1 + i + j) as f64);
    let bells = Matrix::from_fn(32, 64, |i, j| (-((2.0 * i as f64 - j as f64) / 15.0).powi(2)).exp());
    for cone in [hilbert, bells] {
        let weights = positive(&mut Rng::with_seed(3), 1, cone.count(), 1.0);
        let point = Matrix::combine(weights.rows(), cone.rows());
        assert!(optimum(&cone, point.values()).residual < 1e-12 * length(point.values()));
    }
}

#[test]
fn weights_are_in_the_scale_of_each_row() {
    let found = optimum(&Matrix::new(vec![1e-200, 0.0, 0.0, 0.0, 1e200, 0.0], 3).unwrap(), &[3.0, 4.0, 5.0]);
    assert_near(&[found.weights[0] * 1e-200, found.weights[1] * 1e200], &[3.0, 4.0], 1e-14);
    assert_near(&[found.residual, found.angle.unwrap().to_degrees()], &[5.0, 45.0], 1e-13);
}

#[test]
fn weights_out_of_range_are_reported_as_inexact() {
    for (generator, point) in [(1e-30_f32, 1e30), (1e30, 1e-30)] {
        assert_eq!(Cone::new(&[[generator]]).unwrap().project(&[point]).unwrap().status, Status::Inexact);
    }
}

#[test]
fn zero_rows_get_no_weight_and_a_zero_projection_has_no_angle() {
    let mut cone = Cone::new(&[[0.0, 0.0], [2.0, 0.0]]).unwrap();
    assert_eq!(cone.project(&[1.0, 0.0]).unwrap().weights, [0.0, 0.5]);
    for (point, residual) in [([0.0, 0.0], 0.0), ([-3.0, 4.0], 5.0)] {
        let found = cone.project(&point).unwrap();
        assert_near(&[found.residual], &[residual], 1e-14);
        assert_eq!((found.weights, found.angle, found.status), (vec![0.0; 2], None, Status::Optimal));
    }
}

#[test]
fn a_sign_free_weight_acts_as_a_pair_of_opposite_generators() {
    let mut rng = Rng::with_seed(4);
    for (count, dimension) in [(6, 9), (20, 30), (40, 4)] {
        let (cone, point) = (positive(&mut rng, count, dimension, 1.0), signed(&mut rng, 1, dimension));
        let free = Vec::from_iter((0..count).map(|index| index < 3));
        let options = Options { free: &free, ..Options::default() };
        let found = Cone::new(&cone).unwrap().project_with(point.values(), options).unwrap();
        let best = optimum(&with_opposites(&cone, 3), point.values()).residual;
        assert_near(&[found.residual, residual(&cone, &found.weights, point.values())], &[best; 2], 1e-12);
        assert!(found.weights[3..].iter().all(|&weight| weight >= 0.0));
    }
}

#[test]
fn a_free_near_copy_is_not_passed_over() {
    // The second generator's slope is only 100 ε, yet with it the cone reaches the point.
    let cone = Matrix::new(vec![1.0, 0.0, 1.0, 100.0 * f64::EPSILON], 2).unwrap();
    let options = Options { free: &[true, true], ..Options::default() };
    let found = Cone::new(&cone).unwrap().project_with(&[1.0, 1.0], options).unwrap();
    assert!(found.residual < 0.1 && found.status == Status::Inexact, "{found:?}");
}

#[test]
fn a_warm_start_saves_steps_and_a_bad_one_does_no_harm() {
    let mut rng = Rng::with_seed(5);
    let (generators, point) = (signed(&mut rng, 20, 30), signed(&mut rng, 1, 30));
    let (cold, mut cone) = (optimum(&generators, point.values()), Cone::new(&generators).unwrap());
    let mut from =
        |start| cone.project_with(point.values(), Options { start, ..Options::default() }).unwrap();
    let (warm, misled) = (from(&cold.weights), from(&[1.0; 20]));
    assert!(warm.iterations == 0 && cold.iterations > 0);
    assert_near(&warm.weights, &cold.weights, 1e-13);
    assert_near(&misled.weights, &cold.weights, 1e-13);
}

#[test]
fn inner_products_alone_give_the_same_weights() {
    let mut rng = Rng::with_seed(6);
    let (cone, point) = (signed(&mut rng, 19, 30), signed(&mut rng, 1, 30));
    let [gram, products] = [&cone, &point].map(|rows| Matrix::products(rows.rows(), cone.rows()));
    let (weights, solution) = solve_gram(&gram, products.values(), Options::default()).unwrap();
    let best = optimum(&cone, point.values());
    assert_eq!(solution.status, Status::Optimal);
    assert_near(&weights, &best.weights, 1e-12);
    assert_near(&[solution.explained + best.residual.powi(2)], &[length(point.values()).powi(2)], 1e-12);
}

#[test]
fn cones_of_opposite_pairs_give_the_canonical_angles() {
    let mut rng = Rng::with_seed(7);
    let (a, b) = (signed(&mut rng, 9, 40), signed(&mut rng, 11, 40));
    let found = Comparer::default().angles(&with_opposites(&a, 9), &with_opposites(&b, 11)).unwrap();
    assert_near(&found.cosines, &canonical_angles(&a, &b).unwrap().cosines, 1e-9);
}

#[test]
fn a_cone_matches_itself_and_misses_its_opposite() {
    let cone = positive(&mut Rng::with_seed(8), 18, 50, 1.0);
    let both = with_opposites(&cone, 18);
    let mut comparer = Comparer::default();
    assert_near(&comparer.angles(&cone, &cone).unwrap().cosines, &[1.0; 18], 1e-12);
    assert_eq!(comparer.angles(cone.rows(), both.rows().slice(18..36)).unwrap().cosines, [0.0; 18]);
}

#[test]
fn a_ray_shared_with_a_narrow_cone_does_not_blur_the_next_angle() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..2000 {
        let [ray, aside, other] = [(); 3].map(|()| positive(&mut rng, 1, 22, 1.0));
        let near = Matrix::from_fn(2, 22, |row, column| {
            ray.row(0)[column] + 0.008 * row as f64 * aside.row(0)[column]
        });
        let wide = Matrix::from_fn(2, 22, |row, column| [&other, &ray][row].row(0)[column]);
        // Without the shared ray, each cone is the ray of what is left of its other generator.
        let dot = |a: &Matrix<f64>, b: &Matrix<f64>| f64::dot(a.values(), b.values());
        let left = |a, b| dot(a, b) - dot(a, &ray) * dot(b, &ray) / dot(&ray, &ray);
        let expected = (left(&aside, &other) / (left(&aside, &aside) * left(&other, &other)).sqrt()).max(0.0);
        let found = Comparer::default().angles(&near, &wide).unwrap().cosines[1];
        assert!((found - expected).abs() < 1e-9, "{found} against {expected}");
    }
}

#[test]
fn zero_rows_and_units_do_not_change_the_angles() {
    let mut comparer = Comparer::default();
    let found = comparer.angles(&[[0.0, 0.0], [1e-200, 0.0]], &[[3e200, 4e200], [0.0, 0.0]]).unwrap();
    assert_near(&found.cosines, &[0.6], 1e-15);
    let none = comparer.angles(&[[0.0, 0.0]], &[[3.0, 4.0]]).unwrap();
    assert_eq!((none.cosines.len(), none.similarity), (0, 0.0));
}

#[test]
fn the_first_angles_and_the_pairs_agree_with_the_full_list() {
    let mut rng = Rng::with_seed(9);
    let [a, b] = [7, 6].map(|count| positive(&mut rng, count, 30, 1.0));
    let all = Comparer::default().angles(&a, &b).unwrap().cosines;
    for count in 1..=6 {
        let mut comparer = Comparer::new(Search::THOROUGH.first(count));
        let first = comparer.angles(&a, &b).unwrap();
        assert_near(&first.cosines, &all[..count], 1e-12);
        assert_near(&[comparer.similarity(&a, &b).unwrap()], &[first.similarity], 1e-12);
    }
    let pairs = Comparer::default().pairs(&a, &b).unwrap();
    let diagonal = Matrix::from_fn(6, 6, |i, j| if i == j { all[i] } else { 0.0 });
    assert_near(Matrix::products(pairs.p.rows(), pairs.q.rows()).values(), diagonal.values(), 1e-7);
}

#[test]
fn the_least_scratch_gives_the_same_angles() {
    let mut rng = Rng::with_seed(10);
    for (a, b) in [(1, 9), (9, 1), (5, 17), (18, 16)] {
        let mut workspace = Workspace::default();
        let mut scratch = workspace.lend(grams_need(a, b).and(angles_need(a, b)));
        let [a, b] = [a, b].map(|count| positive(&mut rng, count, 60, 1.0));
        let grams = Grams::of(a.rows(), b.rows(), &mut scratch).unwrap();
        let expected = Comparer::default().angles(&a, &b).unwrap().cosines;
        assert_near(grams.cosines(Search::THOROUGH, scratch).unwrap(), &expected, 1e-7);
    }
}

#[test]
fn fixed_owners_take_nalgebra_columns_and_agree_with_the_heap() {
    let mut rng = Rng::with_seed(11);
    let mut cone_angles = fixed::ConeAngles::<f64, 6, { cone_angles_floats(6) }>::default();
    let mut span_angles = fixed::CanonicalAngles::<f64, { canonical_angles_floats(6, 12) }>::default();
    let [a, b, point] = [6, 4, 1].map(|count| positive(&mut rng, count, 12, 1.0));
    let columns_a = nalgebra::SMatrix::<f64, 12, 6>::from_column_slice(a.values());
    let columns_b = nalgebra::SMatrix::<f64, 12, 4>::from_column_slice(b.values());

    let mut cone = fixed::Cone::<f64, 6, { cone_floats(6, 12) }>::new(&columns_a).unwrap();
    assert_eq!(*cone.project(point.values()).unwrap().weights, optimum(&a, point.values()).weights[..]);
    let heap = Comparer::default().angles(&a, &b).unwrap();
    assert_eq!(cone_angles.cosines(&columns_a, &columns_b).unwrap(), heap.cosines);
    assert_near(&[cone_angles.similarity(&columns_a, &columns_b).unwrap()], &[heap.similarity], 1e-12);
    let heap = canonical_angles(&a, &b).unwrap();
    assert_eq!(span_angles.between(&columns_a, &columns_b).unwrap().angles, heap.angles);
}

#[test]
fn fixed_owners_refuse_more_than_their_capacity() {
    type Small = fixed::Cone<f32, 2, { cone_floats(2, 3) }>;
    let (many, long) = ([[1.0; 3]; 3], [[1.0; 99]; 2]);
    assert_eq!(Small::new(&many).unwrap_err(), Refusal::Capacity { needed: 3, capacity: 2 });
    assert!(matches!(Small::new(&long), Err(Refusal::Capacity { .. })));
    let mut cones = fixed::ConeAngles::<f32, 2, { cone_angles_floats(2) }>::default();
    assert_eq!(cones.similarity(&many, &many), Err(Refusal::Capacity { needed: 3, capacity: 2 }));
    let mut spans = fixed::CanonicalAngles::<f32, { canonical_angles_floats(2, 3) }>::default();
    assert!(matches!(spans.between(&long, &long), Err(Refusal::Capacity { .. })));
}

#[test]
fn empty_mismatched_and_non_finite_input_is_refused() {
    let plane = Rows::from(&[[1.0, 0.0], [0.0, 1.0]]);
    let (mut cone, mut comparer) = (Cone::new(plane).unwrap(), Comparer::default());
    let too_long = Refusal::Dimension { expected: 2, found: 3 };
    let not_finite = Refusal::NotFinite { row: 0, column: 1 };
    for (row, expected) in
        [(&[1.0; 3][..], too_long), (&[1.0, f64::NAN], not_finite), (&[1.0, f64::INFINITY], not_finite)]
    {
        assert_eq!(refusal(cone.project(row)), expected);
        assert_eq!(refusal(cone.project_with(&[1.0; 2], Options { start: row, free: &[] })), expected);
        assert_eq!(refusal(solve_gram(plane, row, Options::default())), expected);
        assert_eq!(refusal(comparer.angles(plane, Rows::single(row))), expected);
        assert_eq!(refusal(comparer.pairs(plane, Rows::single(row))), expected);
    }
    assert_eq!(refusal(cone.project_with(&[1.0; 2], Options { start: &[], free: &[true; 3] })), too_long);
    assert_eq!(refusal(Cone::new(&[[1.0, f64::NAN]])), not_finite);
    assert_eq!(refusal(Cone::<f64>::new(Rows::single(&[]))), Refusal::Empty);
    assert_eq!(refusal(comparer.similarity(plane, plane.slice(0..0))), Refusal::Empty);

    let grams = Grams { a: plane, b: plane, cross: plane };
    let starved = grams.similarity(Search::THOROUGH, Workspace::default().lend(angles_need(1, 1)));
    assert!(matches!(starved, Err(Refusal::Scratch { .. })));
}
