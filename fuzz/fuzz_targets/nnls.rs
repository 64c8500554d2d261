//! Any numbers as a point and a cone. Only bad input is refused, the search ends, and an answer that is
//! called optimal meets the KKT conditions.
#![no_main]

use conekit::cone::{Cone, Options, Status, solve_gram};
use conekit::validate::check;
use conekit::{Matrix, Real, Rows};
use conekit_fuzz::{Number, rows, values};

libfuzzer_sys::fuzz_target!(|input: (u8, u32, u32, Vec<Number>)| {
    let (dimension, free, start, numbers) = input;
    let dimension = usize::from(dimension % 20) + 1;
    project::<f32>(dimension, free, start, &values(&numbers));
    project::<f64>(dimension, free, start, &values(&numbers));
});

fn project<T: Real>(dimension: usize, free: u32, start: u32, values: &[T]) {
    let Some((point, generators)) = values.split_at_checked(dimension) else { return };
    let cone = rows(generators, dimension, 32);
    let free: Vec<bool> = (0..cone.count()).map(|index| free >> index & 1 == 1).collect();
    let start: Vec<T> = (0..cone.count()).map(|index| T::from_usize(start as usize >> index & 1)).collect();
    let options = Options { free: &free, start: &start };

    let found = Cone::new(cone).and_then(|mut prepared| prepared.project_with(point, options));
    assert_eq!(found.is_ok(), cone.check().and(Rows::single(point).check()).is_ok());
    let Ok(found) = found else { return };
    assert_ne!(found.status, Status::IterationLimit);
    // The check's own sums need room at both ends of the type's range.
    let in_range = |value: &T| value.is_zero() || (1e-30..1e30).contains(&value.abs().to_f64());
    if found.status == Status::Optimal && values.iter().all(in_range) {
        check::kkt(cone, &free, point, &found.weights).unwrap();
    }

    let products = Matrix::products(Rows::single(point), cone);
    if let Ok((weights, _)) = solve_gram(&Matrix::products(cone, cone), products.values(), options) {
        assert!(!weights.iter().zip(free).any(|(&weight, free)| !free && weight < T::zero()));
    }
}
