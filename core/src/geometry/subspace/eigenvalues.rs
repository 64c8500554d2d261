//! Eigenvalues of a small symmetric matrix: reflections to tridiagonal form, then root-free QL steps.

use super::{front, rescale};
use crate::kernels::vectorize;
use crate::math::slice::Slice;
use crate::math::vector::{add, scale};
use crate::{Real, Result, Rows};

/// Convergence is cubic, and an eigenvalue takes two or three steps.
const MOST_STEPS: usize = 64;

/// Fills `values` with the eigenvalues, descending, of a symmetric matrix of that many rows.
///
/// It overwrites `matrix`, and needs no other memory. The error is a few roundings of the largest value.
/// Fails if the matrix is too short or not finite.
///
/// ```
/// let mut values = [0.0_f32; 2];
/// conekit_core::subspace::eigenvalues(&mut [2.0, 1.0, 1.0, 2.0], &mut values)?;
/// assert!((values[0] - 3.0).abs() < 1e-6 && (values[1] - 1.0).abs() < 1e-6);
/// # Ok::<(), conekit_core::Error>(())
/// ```
pub fn eigenvalues<T: Real>(matrix: &mut [T], values: &mut [T]) -> Result<()> {
    let size = values.len();
    if size == 0 {
        return Ok(());
    }
    let matrix = front(matrix, size.saturating_mul(size))?;
    Rows::strided(matrix, size, size, size).check()?;
    let unit = rescale(matrix);
    let couplings = tridiagonalize(matrix, values);
    for first in 0..size {
        for _ in 0..MOST_STEPS {
            let coupled = couplings.tail(first).iter().take_while(|&&square| square > negligible()).count();
            if coupled == 0 {
                break;
            }
            ql_step(values.tail_mut(first).head_mut(coupled + 1), couplings.tail_mut(first));
        }
        let mut sorted = values.head_mut(first + 1);
        while let [.., before, last] = sorted
            && last > before
        {
            core::mem::swap(before, last);
            sorted = sorted.head_mut(sorted.len() - 1);
        }
    }
    scale(values, unit);
    Ok(())
}

/// A square that is lost beside entries of size 1.
#[inline]
fn negligible<T: Real>() -> T {
    T::epsilon() * T::epsilon()
}

/// Fills in the diagonal, and returns the squares of the entries beside it, followed by a zero.
fn tridiagonalize<'a, T: Real>(matrix: &'a mut [T], diagonal: &mut [T]) -> &'a mut [T] {
    let size = diagonal.len();
    for last in (0..size).rev() {
        let (block, row) = matrix.cut_mut(last * size);
        let square = T::dot(row.head(last), row);
        diagonal.put(last, row.at(last));
        row.put(last, square);
        if last < 2 || square <= negligible() {
            continue;
        }

        // Reflect the block above in a mirror that leaves this row one entry beside the diagonal.
        let (mirror, image) = (row.head_mut(last), diagonal.head_mut(last));
        let Some(beside) = mirror.last_mut() else { continue };
        let length = if *beside < T::zero() { -square.sqrt() } else { square.sqrt() };
        *beside += length;
        let weight = T::one() / (length * *beside);
        T::products(Rows::single(mirror), Rows::strided(block, last, last, size), image, last);
        scale(image, weight);
        add(image, -T::dot(mirror, image) * weight * T::from_f32(0.5), mirror);
        vectorize(
            #[inline(always)]
            || {
                for (row, (&m, &i)) in block.rows_mut(size).zip(mirror.iter().zip(&*image)) {
                    for (value, (&mirror, &image)) in row.iter_mut().zip(mirror.iter().zip(&*image)) {
                        *value -= m * image + i * mirror;
                    }
                }
            },
        );
    }
    for row in 1..size {
        matrix.put(row - 1, matrix.at(row * size + row));
    }
    matrix.put(size - 1, T::zero());
    matrix.head_mut(size)
}

/// One QL step with Wilkinson's shift, in the form of Pal, Walker and Kahan: on squares throughout.
fn ql_step<T: Real>(diagonal: &mut [T], couplings: &mut [T]) {
    let (&[first, second, ..], &[coupling, ..]) = (&*diagonal, &*couplings) else { return };
    let last = diagonal.len() - 1;
    let gap = (second - first) * T::from_f32(0.5);
    let radius = (gap * gap + coupling).sqrt();
    let shift = first - coupling / if gap < T::zero() { gap - radius } else { gap + radius };

    let (mut cos2, mut sin2) = (T::one(), T::zero());
    let mut gamma = diagonal.at(last) - shift;
    let mut pivot2 = gamma * gamma;
    for at in (0..last).rev() {
        let (coupling, old_cos2, old_gamma) = (couplings.at(at), cos2, gamma);
        let length2 = pivot2 + coupling;
        couplings.put(at + 1, sin2 * length2);
        let stretch = length2 / pivot2;
        (cos2, sin2) = (pivot2 / length2, coupling / length2);
        gamma = cos2 * (diagonal.at(at) - shift) - sin2 * old_gamma;
        diagonal.put(at + 1, old_gamma + (diagonal.at(at) - gamma));
        pivot2 = if cos2 > negligible() { gamma * gamma * stretch } else { old_cos2 * coupling };
    }
    couplings.put(0, sin2 * pivot2);
    diagonal.put(0, shift + gamma);
}
