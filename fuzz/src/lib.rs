//! What the fuzz targets share.

use arbitrary::Arbitrary;
use conekit::input::{Decimal, Orientation, ReadOptions};
use conekit::{Matrix, Real, Rows};

/// The default options, and others that the file's length picks. An input is then an ordinary file.
pub fn read_options(file: &[u8]) -> [ReadOptions; 2] {
    let bit = |index: u32| file.len() >> index & 1 == 1;
    let mut other = ReadOptions {
        orientation: Some(if bit(0) { Orientation::Columns } else { Orientation::Rows }),
        header: bit(1).then_some(bit(2)),
        decimal: bit(3).then_some(if bit(2) { Decimal::Comma } else { Decimal::Point }),
        array: bit(1).then(|| "a".into()),
        ignored_columns: if bit(4) { vec!["1".into()] } else { vec![] },
        take_per_row: file.len().is_multiple_of(7),
        ..ReadOptions::default()
    };
    if bit(5) {
        (other.schema.channels, other.dimension) = (vec!["x".into(), "y (g)".into()], Some(2));
    }
    [ReadOptions::default(), other]
}

/// Lets a reader turn a library's panic into an error. One that reaches the target is still a crash.
pub fn let_panics_unwind() {
    drop(std::panic::take_hook());
}

/// Whatever a parser accepts is a matrix with at least one value, and only finite numbers.
pub fn assert_usable(frames: &Matrix) {
    assert!(!frames.values().is_empty());
    frames.rows().check().unwrap();
    assert_eq!(frames.values().len(), frames.count() * frames.dimension());
}

/// A number that is cheap for the fuzzer to make: a small integer, a repeat of an earlier number, a
/// neighbour of one, or any bits at all.
#[derive(Arbitrary, Clone, Copy, Debug)]
pub enum Number {
    Small(i8),
    Repeat { back: u8, negated: bool },
    Near { back: u8, exponent: u8 },
    Single(f32),
    Double(f64),
}

/// The values of some numbers.
pub fn values<T: Real>(numbers: &[Number]) -> Vec<T> {
    let mut values: Vec<f64> = Vec::new();
    for &number in numbers {
        let earlier = |back: u8| values.iter().nth_back(back.into()).copied().unwrap_or(0.0);
        values.push(match number {
            Number::Small(value) => value.into(),
            Number::Repeat { back, negated } => earlier(back) * if negated { -1.0 } else { 1.0 },
            Number::Near { back, exponent } => earlier(back) + 0.5_f64.powi((exponent % 64).into()),
            Number::Single(value) => value.into(),
            Number::Double(value) => value,
        });
    }
    values.into_iter().map(T::from_f64).collect()
}

/// As many whole rows as there are, up to `most`.
pub fn rows<T>(values: &[T], dimension: usize, most: usize) -> Rows<'_, T> {
    Rows::strided(values, most, dimension, dimension)
}
