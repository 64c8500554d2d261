//! Times NNLS, a cone pair and a classification on synthetic data: `cargo bench -p conekit-benches`.

use std::hint::black_box;

use conekit::cone::{Comparer, Cone, Search};
use conekit::synthetic::lit_shapes;
use conekit::{Matrix, Method, Trainer};
use criterion::Criterion;
use fastrand::Rng;

/// Non-negative rows, about half of whose values are zero.
fn sparse(rng: &mut Rng, count: usize, dimension: usize) -> Matrix<f64> {
    Matrix::from_fn(count, dimension, |_, _| (rng.f64() - 0.5).max(0.0))
}

fn nnls(criterion: &mut Criterion) {
    let mut rng = Rng::with_seed(1);
    for (dimension, count) in [(20, 10), (64, 32), (1024, 20)] {
        let (generators, points) = (sparse(&mut rng, count, dimension), sparse(&mut rng, 64, dimension));
        // One point alone would be learnt by the branch predictor.
        let mut points = points.rows().iter().cycle();
        let mut prepared = Cone::new(&generators).unwrap();
        let mut group = criterion.benchmark_group(format!("nnls {dimension}x{count}"));
        group.bench_function("raw", |bencher| {
            bencher
                .iter(|| Cone::new(black_box(&generators)).unwrap().project(points.next().unwrap()).unwrap());
        });
        group.bench_function("prepared", |bencher| {
            bencher.iter(|| prepared.project(points.next().unwrap()).unwrap());
        });
    }
}

fn cone_pair(criterion: &mut Criterion) {
    let mut rng = Rng::with_seed(2);
    let [a, b] = [(); 2].map(|()| sparse(&mut rng, 10, 1024));
    let (single_a, single_b) = (a.cast::<f32>(), b.cast::<f32>());
    let mut group = criterion.benchmark_group("cone pair 1024x10");
    for (name, search) in [("one start", Search::with_starts(1)), ("thorough", Search::THOROUGH)] {
        let (mut single, mut double) = (Comparer::new(search), Comparer::new(search));
        group.bench_function(format!("f32 similarity, {name}"), |bencher| {
            bencher.iter(|| single.similarity(black_box(&single_a), &single_b).unwrap());
        });
        group.bench_function(format!("f64 angles, {name}"), |bencher| {
            bencher.iter(|| double.angles(black_box(&a), &b).unwrap());
        });
    }
}

fn classification(criterion: &mut Criterion) {
    let (training, unseen) = (lit_shapes(5, 1), lit_shapes(5, 2));
    let mut sets = unseen.sets.iter().cycle();
    let mut group = criterion.benchmark_group("classify");
    for (name, method) in [("default", Method::Auto), ("fast-wcmcm", Method::FastWcmcm)] {
        let model = Trainer::new().method(method).fit(&training).unwrap();
        group.bench_function(name, |bencher| {
            bencher.iter(|| model.classify(&sets.next().unwrap().frames).unwrap())
        });
    }
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    nnls(&mut criterion);
    cone_pair(&mut criterion);
    classification(&mut criterion);
    criterion.final_summary();
}
