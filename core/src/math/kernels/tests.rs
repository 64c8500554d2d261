//! Checks that need only this crate, so that they are quick to build for an emulated processor.
//!
//! The values are small whole numbers, whose sums are exact in any order.

use crate::fixed::{Cone, ConeAngles, cone_angles_floats, cone_floats};
use crate::{Element, Real, Rows};

const LONGEST: usize = 70;
const ROWS: usize = 7;
const VALUES: usize = ROWS * (LONGEST + 1);

fn values<E>(seed: usize, convert: fn(i8) -> E) -> [E; VALUES] {
    core::array::from_fn(|index| convert(((index * index + seed) % 23) as i8 - 11))
}

fn check_kernels<T: Real, E: Element<T>>(stored: fn(i8) -> E) {
    let (a, b, floats) = (values(1, Element::<T>::value), values(2, stored), values(3, Element::<T>::value));
    for (length, count) in (1..=LONGEST).flat_map(|length| (1..=ROWS).map(move |count| (length, count))) {
        let (a, b) = (Rows::strided(&a, count, length, length), Rows::strided(&b[1..], ROWS, length, length));
        let (weights, floats) = (a.columns(0..ROWS), Rows::strided(&floats[1..], ROWS, length, length));
        let (mut products, mut sums) = ([T::zero(); VALUES], [T::zero(); VALUES]);
        T::products(a, b, &mut products, ROWS);
        T::combine(weights, floats, &mut sums, length);
        for row in 0..count {
            for (column, b) in b.iter().enumerate() {
                let sum = a.row(row).iter().zip(b).fold(T::zero(), |sum, (&a, b)| sum + a * b.value());
                assert_eq!(
                    [products[row * ROWS + column], T::dot(a.row(row), b)],
                    [sum; 2],
                    "{count} × {length}"
                );
            }
            for column in 0..length {
                let terms = weights.row(row).iter().zip(floats.iter());
                let sum = terms.fold(T::zero(), |sum, (&weight, floats)| sum + weight * floats[column]);
                assert_eq!(sums[row * length + column], sum, "{count} × {length}");
            }
        }
    }
}

#[test]
fn the_kernels_give_exact_sums_at_every_length() {
    check_kernels::<f32, f32>(f32::from);
    check_kernels::<f64, f64>(f64::from);
    check_kernels::<f32, i8>(|value| value);
    check_kernels::<f32, [u8; 4]>(|value| f32::from(value).to_le_bytes());
}

#[test]
fn the_solvers_find_known_answers_on_whole_vectors() {
    const COUNT: usize = 10;
    // Generator i is `own` on axis i and `beside` on axis i + 10.
    let cone = |own: f32, beside: f32| -> [[f32; 2 * COUNT]; COUNT] {
        let entry = |row, axis| if axis % COUNT == row { [own, beside][axis / COUNT] } else { 0.0 };
        core::array::from_fn(|row| core::array::from_fn(|axis| entry(row, axis)))
    };
    let (upright, leaning) = (cone(2.0, 0.0), cone(3.0, 4.0));
    let mut angles = ConeAngles::<f32, COUNT, { cone_angles_floats(COUNT) }>::default();
    let cosines = angles.cosines(&upright, &leaning).unwrap();
    assert!(
        cosines.len() == COUNT && cosines.iter().all(|cosine| (cosine - 0.6).abs() < 1e-5),
        "{cosines:?}"
    );

    let point: [f32; 2 * COUNT] = core::array::from_fn(|axis| axis as f32 - 4.0);
    let found = Cone::<f32, COUNT, { cone_floats(COUNT, 2 * COUNT) }>::new(&upright).unwrap().project(&point);
    for (weight, value) in found.unwrap().weights.iter().zip(point) {
        assert!((weight - value.max(0.0) / 2.0).abs() < 1e-5, "{weight} for {value}");
    }
}

#[test]
#[cfg(all(target_arch = "aarch64", feature = "std"))]
fn arm_runs_on_neon() {
    assert!(matches!(pulp::Arch::new(), pulp::Arch::Neon(_)));
}
