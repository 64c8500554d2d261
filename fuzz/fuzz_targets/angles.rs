//! Any numbers as two cones. Only bad input is refused, and cosines and similarities lie from 0 to 1.
#![no_main]

use conekit::Real;
use conekit::cone::{Comparer, Search};
use conekit::subspace::canonical_angles;
use conekit_fuzz::{Number, rows, values};

libfuzzer_sys::fuzz_target!(|input: ([u8; 4], Vec<Number>)| {
    let (shape, numbers) = input;
    let [dimension, count, starts, angles] = shape.map(|byte| usize::from(byte % 20));
    let search = Search::with_starts(starts).first(angles);
    compare::<f32>(dimension + 1, count, search, &values(&numbers));
    compare::<f64>(dimension + 1, count, search, &values(&numbers));
});

fn compare<T: Real>(dimension: usize, count: usize, search: Search, values: &[T]) {
    let both = rows(values, dimension, count + 18);
    let (a, b) = (both.slice(0..count), both.slice(count..usize::MAX));
    let mut comparer = Comparer::new(search);
    let found = comparer.angles(a, b);
    assert_eq!(found.is_ok(), a.check().and(b.check()).is_ok());
    let Ok(found) = found else { return };

    let (pairs, spans) = (comparer.pairs(a, b).unwrap(), canonical_angles(a, b).unwrap());
    let similarities = vec![found.similarity, comparer.similarity(a, b).unwrap(), spans.similarity];
    for list in [&found.cosines, &pairs.angles.cosines, &spans.cosines, &similarities] {
        assert!(list.iter().all(|value| (T::zero()..=T::one()).contains(value)), "{list:?}");
    }
    assert!(found.cosines.len() <= a.count().min(b.count()).min(search.angles));
    assert!([pairs.p.values(), pairs.q.values(), &spans.angles].concat().into_iter().all(T::is_finite));
}
