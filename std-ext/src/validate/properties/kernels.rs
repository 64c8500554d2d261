//! The SIMD kernels agree with the portable ones, and both with a plain sum, at any length and alignment.

use conekit_core::Element;
use conekit_core::kernels::portable;
use fastrand::Rng;
use proptest::prelude::Strategy;

use crate::validate::plain::epsilon;
use crate::validate::strategies::seeds;
use crate::validate::{Property, Verdict, all, within};
use crate::{Real, Rows};

/// Past two of the widest blocks (4 vectors of 16 lanes), so that every loop and tail runs.
const LONGEST: usize = 150;
/// The lanes in the widest vector.
const LANES: usize = 16;
/// What the output holds where a kernel must not write.
const UNTOUCHED: f64 = 77.0;

/// Writes its output with the given stride.
type Kernel<'a, T> = &'a dyn Fn(&mut [T], usize);

#[derive(Clone, Copy, Debug)]
struct Shape {
    length: usize,
    counts: [usize; 2],
    offsets: [usize; 2],
    padding: usize,
    seed: u64,
}

pub(super) fn list<T: Real>() -> Vec<Property> {
    let shapes = || {
        (0..=LONGEST, [1..=7usize, 1..=7], [0..LANES, 0..LANES], 0..3usize, seeds()).prop_map(
            |(length, counts, offsets, padding, seed)| Shape { length, counts, offsets, padding, seed },
        )
    };
    vec![
        Property::new("kernels: float products", shapes(), |&shape| products::<T, T>(shape, float)),
        Property::new("kernels: i8 products", shapes(), |&shape| {
            products::<T, i8>(shape, |random| random.i8(..))
        }),
        Property::new("kernels: byte products", shapes(), |&shape| {
            products::<T, [u8; 4]>(shape, |random| float::<f32>(random).to_le_bytes())
        }),
        Property::new("kernels: weighted sums", shapes(), |&shape| combine::<T>(shape)),
    ]
}

fn float<T: Real>(random: &mut Rng) -> T {
    T::from_f64(random.f64() - 0.5) / T::from_f64(0.3)
}

impl Shape {
    /// Values for one operand. Those around its rows are random too, so that a stray read shows.
    fn values<E>(self, side: usize, length: usize, draw: impl Fn(&mut Rng) -> E) -> Vec<E> {
        let random = &mut Rng::with_seed(self.seed ^ side as u64).fork();
        (0..LANES + self.counts[side] * (length + self.padding)).map(|_| draw(random)).collect()
    }

    fn rows<E>(self, side: usize, length: usize, values: &[E]) -> Rows<'_, E> {
        Rows::strided(&values[self.offsets[side]..], self.counts[side], length, length + self.padding)
    }

    /// Runs both kernels into a strided output, and compares each entry with the sum of its terms.
    fn compare<T: Real, I: Iterator<Item = T>>(
        self,
        width: usize,
        kernels: [Kernel<T>; 2],
        terms: impl Fn(usize, usize) -> I,
    ) -> Verdict {
        let stride = width + self.padding + 1;
        let [fast, slow] = kernels.map(|kernel| {
            let mut out = vec![T::from_f64(UNTOUCHED); LANES + (self.counts[0] + 1) * stride];
            kernel(&mut out[self.offsets[1]..], stride);
            out.split_off(self.offsets[1])
        });
        all(fast.iter().zip(slow).enumerate().map(|(index, (&fast, slow))| {
            let (row, column) = (index / stride, index % stride);
            if row < self.counts[0] && column < width {
                return agree(fast, slow, terms(row, column));
            }
            let change = (fast.to_f64() - UNTOUCHED).abs() + (slow.to_f64() - UNTOUCHED).abs();
            within("a change outside the output", change, 0.0)
        }))
    }
}

/// A sum of n products, in any order, is within nε/2 of the truth, relative to the sum of their sizes.
fn agree<T: Real>(fast: T, slow: T, terms: impl Iterator<Item = T>) -> Verdict {
    let (count, sum, size) = terms.fold((0.0, T::zero(), f64::MIN_POSITIVE), |(count, sum, size), term| {
        (count + 1.0, sum + term, size + term.abs().to_f64())
    });
    let bound = count * epsilon::<T>();
    let simd = within("SIMD less portable", (fast - slow).abs().to_f64() / size, bound)?;
    Ok(simd.or_worse(within("portable less a plain sum", (slow - sum).abs().to_f64() / size, bound)?))
}

fn products<T: Real, E: Element<T>>(shape: Shape, draw: impl Fn(&mut Rng) -> E) -> Verdict {
    let (a, b) = (shape.values(0, shape.length, float::<T>), shape.values(1, shape.length, draw));
    let (a, b) = (shape.rows(0, shape.length, &a), shape.rows(1, shape.length, &b));
    let terms = |row, column| a.row(row).iter().zip(b.row(column)).map(|(&a, b)| a * b.value());
    let fast = |out: &mut [T], stride| T::products(a, b, out, stride);
    let slow = |out: &mut [T], stride| portable::products(a, b, out, stride);
    all([
        agree(T::dot(a.row(0), b.row(0)), portable::dot(a.row(0), b.row(0)), terms(0, 0)),
        shape.compare(b.count(), [&fast, &slow], terms),
    ])
}

fn combine<T: Real>(shape: Shape) -> Verdict {
    let (weights, b) =
        (shape.values(0, shape.counts[1], float::<T>), shape.values(1, shape.length, float::<T>));
    let (weights, b) = (shape.rows(0, shape.counts[1], &weights), shape.rows(1, shape.length, &b));
    let terms = |row, column: usize| {
        weights.row(row).iter().zip(b.iter()).map(move |(&weight, b)| weight * b[column])
    };
    let fast = |out: &mut [T], stride| T::combine(weights, b, out, stride);
    let slow = |out: &mut [T], stride| portable::combine(weights, b, out, stride);
    shape.compare(shape.length, [&fast, &slow], terms)
}

#[test]
fn the_kernels_agree_at_every_length_and_alignment() {
    for (length, offset) in (0..=LONGEST).flat_map(|length| (0..LANES).map(move |offset| (length, offset))) {
        let shape =
            Shape { length, counts: [5, 5], offsets: [offset, LANES - 1 - offset], padding: 1, seed: 0 };
        let floats = [products::<f32, f32>(shape, float), products::<f64, f64>(shape, float)];
        all(floats.into_iter().chain([combine::<f32>(shape), combine::<f64>(shape)])).unwrap();
    }
}
