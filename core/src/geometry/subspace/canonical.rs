//! Canonical angles from raw generators (eq. 1), and the similarity of the two spans (eq. 2).
//!
//! A cosine cannot resolve a small angle, nor a sine one near a right angle, so each angle comes from
//! both. With orthonormal bases A and B, the cosines are the singular values of A Bᵀ, and the sines those
//! of A − A Bᵀ B.

use super::basis::{normalize, orthonormalize};
use super::eigenvalues;
use crate::kernels::vectorize;
use crate::math::scratch::smaller;
use crate::math::slice::Slice;
use crate::math::vector::add;
use crate::{Error, Need, Real, Result, Rows, Scratch};

/// A cosine below this gives its sine to within four times its own error.
const TELLING_COSINE: f32 = 0.97;

/// The canonical angles between two spans: one for each dimension of the smaller.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CanonicalAngles<'a, T> {
    /// The cosines, descending.
    pub cosines: &'a [T],
    /// The angles in radians, ascending.
    pub angles: &'a [T],
}

impl<T: Real> CanonicalAngles<'_, T> {
    /// Returns the mean of cos² (eq. 2), or 0 if either span is only the origin.
    pub fn similarity(&self) -> T {
        crate::angles::similarity(self.cosines)
    }
}

/// Returns the scratch of [`canonical_angles`] for `a` and `b` generators of `dimension` values.
pub const fn canonical_angles_need(a: usize, b: usize, dimension: usize) -> Need {
    let ranks = smaller(a, dimension).saturating_add(smaller(b, dimension));
    let rows = a.saturating_add(b).saturating_add(smaller(smaller(a, b), dimension));
    // Beside the rows: the joint matrix, and two lists of its eigenvalues.
    Need::new(rows.saturating_mul(dimension), 0)
        .and(Need::new(ranks.saturating_mul(ranks.saturating_add(2)), 0))
}

/// Computes the canonical angles between the spans of the rows of `a` and of `b`, in the scratch memory.
///
/// Rows may have any length, and may be zero or dependent. A row adds no dimension if it is within
/// 32 ε √dimension radians of the span of the others. The error of an angle, however tiny, is a few ε times
/// the condition number of the rows at unit length.
///
/// Fails if the rows are empty, not finite or of unequal dimensions, or the scratch is short.
///
/// ```
/// use conekit_core::subspace::{canonical_angles, canonical_angles_need};
/// use conekit_core::{Rows, Scratch};
///
/// let plane = [[1.0, 0.0, 0.0], [1.0, 1.0, 0.0]];
/// let line = [[0.0, 1.0, 1e-9_f64]];
/// let mut reals = [0.0; canonical_angles_need(2, 1, 3).reals];
/// let found = canonical_angles(Rows::from(&plane), Rows::from(&line), Scratch::new(&mut reals, &mut []))?;
/// assert!((found.angles[0] - 1e-9).abs() < 1e-15);
/// # Ok::<(), conekit_core::Error>(())
/// ```
pub fn canonical_angles<'s, T: Real>(
    a: Rows<T>,
    b: Rows<T>,
    mut scratch: Scratch<'s, T>,
) -> Result<CanonicalAngles<'s, T>> {
    let dimension = a.check()?.dimension();
    if b.check()?.dimension() != dimension {
        return Err(Error::Dimension { expected: dimension, found: b.dimension() });
    }
    scratch.require(canonical_angles_need(a.count(), b.count(), dimension))?;
    let (a, b) = (basis(a, &mut scratch)?, basis(b, &mut scratch)?);
    let (small, large) = if a.len() <= b.len() { (a, b) } else { (b, a) };
    if small.is_empty() {
        return Ok(CanonicalAngles { cosines: &[], angles: &[] });
    }
    let (count, large) = (small.len() / dimension.max(1), Rows::new(large, dimension)?);
    let spare = scratch.reals(small.len())?;
    let size = count + large.count();
    let (cosines, sines) = (scratch.reals(size)?, scratch.reals(size)?);
    let joint = scratch.reals(size * size)?;

    let cross = joint_products(Rows::new(small, dimension)?, large, joint);
    T::combine(cross, large, spare, dimension);
    eigenvalues(joint, cosines)?;
    let cosines = cosines.head_mut(count);
    cosines.iter_mut().for_each(|cosine| *cosine = T::zero().max(*cosine).min(T::one()));

    if cosines.at(0) < T::from_f32(TELLING_COSINE) {
        for (sine, &cosine) in sines.iter_mut().zip(&*cosines) {
            *sine = ((T::one() - cosine) * (T::one() + cosine)).sqrt();
        }
    } else {
        // What lies outside the larger span keeps its singular values in a basis of its own.
        add(small, -T::one(), spare);
        spare.copy_from(small);
        let rank = orthonormalize(spare, dimension, T::epsilon());
        joint_products(Rows::new(small, dimension)?, Rows::strided(spare, rank, dimension, dimension), joint);
        eigenvalues(joint, sines.head_mut(count + rank))?;
        sines.tail_mut(rank).fill(T::zero());
        sines.head_mut(count).reverse();
    }
    let angles = sines.head_mut(count);
    for (angle, &cosine) in angles.iter_mut().zip(&*cosines) {
        *angle = T::zero().max(*angle).atan2(cosine);
    }
    Ok(CanonicalAngles { cosines, angles })
}

/// Orthonormal rows with the span of `generators`.
fn basis<'s, T: Real>(generators: Rows<T>, scratch: &mut Scratch<'s, T>) -> Result<&'s mut [T]> {
    let dimension = generators.dimension();
    let rows = scratch.reals(generators.count() * dimension)?;
    for (row, generator) in rows.rows_mut(dimension).zip(generators.iter()) {
        vectorize(
            #[inline(always)]
            || row.copy_from(generator),
        );
        normalize(row);
    }
    let tolerance = T::from_f32(32.0) * T::epsilon() * T::from_usize(dimension).sqrt();
    let rank = orthonormalize(rows, dimension, tolerance);
    Ok(rows.head_mut(rank * dimension))
}

/// Fills `joint` with [0 C; Cᵀ 0] for C = A Bᵀ, and returns C.
///
/// Its leading eigenvalues are the singular values of C. Those of C Cᵀ would lose the small ones.
fn joint_products<'j, T: Real>(a: Rows<T>, b: Rows<T>, joint: &'j mut [T]) -> Rows<'j, T> {
    let size = a.count() + b.count();
    joint.fill(T::zero());
    T::products(a, b, joint.tail_mut(a.count()), size);
    for row in 0..a.count() {
        for column in a.count()..size {
            joint.put(column * size + row, joint.at(row * size + column));
        }
    }
    Rows::strided(joint.tail(a.count()), a.count(), b.count(), size)
}
