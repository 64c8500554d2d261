//! Textbook vector arithmetic for the checks. It calls no kernel and no solver of the core.

use crate::{Matrix, Real, Rows};

pub(super) fn epsilon<T: Real>() -> f64 {
    T::epsilon().to_f64()
}

pub(super) fn dot<T: Real>(a: &[T], b: &[T]) -> T {
    a.iter().zip(b).fold(T::zero(), |sum, (&a, &b)| sum + a * b)
}

/// The length, at any scale that the type can hold.
pub(super) fn norm<T: Real>(a: &[T]) -> T {
    let peak = a.iter().fold(T::zero(), |peak, value| value.abs().max(peak));
    if peak == T::zero() {
        return peak;
    }
    peak * a.iter().fold(T::zero(), |sum, &value| sum + (value / peak) * (value / peak)).sqrt()
}

/// The direction of `a`, or zero.
pub(super) fn unit<T: Real>(a: &[T]) -> Vec<T> {
    let length = norm(a);
    a.iter().map(|&value| if length == T::zero() { value } else { value / length }).collect()
}

/// `sum += factor * a`.
pub(super) fn add<T: Real>(sum: &mut [T], factor: T, a: &[T]) {
    sum.iter_mut().zip(a).for_each(|(sum, &a)| *sum += factor * a);
}

pub(super) fn difference<T: Real>(a: &[T], b: &[T]) -> Vec<T> {
    a.iter().zip(b).map(|(&a, &b)| a - b).collect()
}

pub(super) fn distance<T: Real>(a: &[T], b: &[T]) -> f64 {
    norm(&difference(a, b)).to_f64()
}

/// Σ weightsᵢ rowsᵢ.
pub(super) fn combination<T: Real>(weights: &[T], rows: Rows<T>) -> Vec<T> {
    let mut sum = vec![T::zero(); rows.dimension()];
    weights.iter().zip(rows.iter()).for_each(|(&weight, row)| add(&mut sum, weight, row));
    sum
}

/// Takes from `a` its parts along an orthonormal basis, and returns their sizes.
pub(super) fn reject<T: Real>(a: &mut [T], basis: &[Vec<T>]) -> Vec<T> {
    let mut parts = vec![T::zero(); basis.len()];
    // The second pass removes what rounding left in the first.
    for _ in 0..2 {
        for (part, direction) in parts.iter_mut().zip(basis) {
            let along = dot(a, direction);
            add(a, -along, direction);
            *part += along;
        }
    }
    parts
}

/// An orthonormal basis of the span of unit vectors by pivoted Gram-Schmidt, and the last pivot above `zero`.
pub(super) fn span<T: Real>(mut units: Vec<Vec<T>>, zero: f64) -> (Vec<Vec<T>>, f64) {
    let (mut basis, mut pivot) = (Vec::new(), 1.0);
    loop {
        let lengths = units.iter().map(|row| dot(row, row).to_f64().sqrt()).enumerate();
        match lengths.max_by(|a, b| a.1.total_cmp(&b.1)) {
            Some((index, length)) if length > zero => {
                let mut next = units.swap_remove(index);
                reject(&mut next, &basis);
                let next = unit(&next);
                for row in &mut units {
                    let along = dot(row, &next);
                    add(row, -along, &next);
                }
                basis.push(next);
                pivot = length;
            }
            _ => return (basis, pivot),
        }
    }
}

pub(super) fn units<T: Real>(rows: Rows<T>) -> Vec<Vec<T>> {
    rows.iter().map(unit).collect()
}

/// Rows of one length, as a matrix.
pub(super) fn stack<T: Real>(rows: &[Vec<T>]) -> Matrix<T> {
    Matrix::from_fn(rows.len(), rows.first().map_or(0, Vec::len), |row, column| rows[row][column])
}
