//! Eigenvalues of a small symmetric matrix: reflections to tridiagonal form, then root-free QL steps.

use super::{front, rescale};
use crate::kernels::vectorize;
use crate::math::vector::{add, scale};
use crate::{Real, Result, Rows};

/// Convergence is cubic, and an eigenvalue takes two or three steps.
const MOST_STEPS: usize = 64;

/// Fills `values` with the eigenvalues, descending, of a symmetric matrix of that many rows.
///
/// It overwrites `matrix`, and needs no other memory. The error is a few roundings of the largest value.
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
            let coupled = couplings[first..].iter().take_while(|&&square| square > negligible()).count();
            if coupled == 0 {
                break;
            }
            ql_step(&mut values[first..=first + coupled], &mut couplings[first..=first + coupled]);
        }
        let mut at = first;
        while at > 0 && values[at] > values[at - 1] {
            values.swap(at, at - 1);
            at -= 1;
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
        let (block, row) = matrix.split_at_mut(last * size);
        let square = T::dot(&row[..last], &row[..last]);
        diagonal[last] = core::mem::replace(&mut row[last], square);
        if last < 2 || square <= negligible() {
            continue;
        }

        // Reflect the block above in a mirror that leaves this row one entry beside the diagonal.
        let (mirror, image) = (&mut row[..last], &mut diagonal[..last]);
        let length = if mirror[last - 1] < T::zero() { -square.sqrt() } else { square.sqrt() };
        mirror[last - 1] += length;
        let weight = T::one() / (length * mirror[last - 1]);
        T::products(Rows::single(mirror), Rows::strided(block, last, last, size), image, last);
        scale(image, weight);
        add(image, -T::dot(mirror, image) * weight * T::from_f32(0.5), mirror);
        vectorize(
            #[inline(always)]
            || {
                for (row, (&m, &i)) in block.chunks_exact_mut(size).zip(mirror.iter().zip(&*image)) {
                    for (value, (&mirror, &image)) in row.iter_mut().zip(mirror.iter().zip(&*image)) {
                        *value -= m * image + i * mirror;
                    }
                }
            },
        );
    }
    for row in 1..size {
        matrix[row - 1] = matrix[row * size + row];
    }
    matrix[size - 1] = T::zero();
    &mut matrix[..size]
}

/// One QL step with Wilkinson's shift, in the form of Pal, Walker and Kahan: on squares throughout.
fn ql_step<T: Real>(diagonal: &mut [T], couplings: &mut [T]) {
    let last = diagonal.len() - 1;
    let gap = (diagonal[1] - diagonal[0]) * T::from_f32(0.5);
    let radius = (gap * gap + couplings[0]).sqrt();
    let shift = diagonal[0] - couplings[0] / if gap < T::zero() { gap - radius } else { gap + radius };

    let (mut cos2, mut sin2) = (T::one(), T::zero());
    let mut gamma = diagonal[last] - shift;
    let mut pivot2 = gamma * gamma;
    for at in (0..last).rev() {
        let (coupling, old_cos2, old_gamma) = (couplings[at], cos2, gamma);
        let length2 = pivot2 + coupling;
        couplings[at + 1] = sin2 * length2;
        let stretch = length2 / pivot2;
        (cos2, sin2) = (pivot2 / length2, coupling / length2);
        gamma = cos2 * (diagonal[at] - shift) - sin2 * old_gamma;
        diagonal[at + 1] = old_gamma + (diagonal[at] - gamma);
        pivot2 = if cos2 > negligible() { gamma * gamma * stretch } else { old_cos2 * coupling };
    }
    couplings[0] = sin2 * pivot2;
    diagonal[0] = shift + gamma;
}
