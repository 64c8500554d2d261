//! The inner products of two cones' unit generators. After them, nothing depends on the dimension.

use crate::kernels::lower_gram;
use crate::math::slice::Slice;
use crate::nnls::length::Length;
use crate::nnls::same_length;
use crate::{Error, Need, Real, Result, Rows, Scratch};

/// The inner products of two cones' unit generators. One whose own product is zero is ignored.
///
/// ```
/// use conekit_core::angles::{Grams, Search, angles_need, grams_need};
/// use conekit_core::{Need, Rows, Scratch};
///
/// const NEED: Need = grams_need(2, 1).and(angles_need(2, 1));
/// let (mut reals, mut indices) = ([0.0_f32; NEED.reals], [0; NEED.indices]);
/// let mut scratch = Scratch::new(&mut reals, &mut indices);
/// let (quadrant, ray) = ([[1.0, 0.0], [0.0, 1.0]], [[3.0, -4.0]]);
/// let grams = Grams::of(Rows::from(&quadrant), Rows::from(&ray), &mut scratch)?;
/// assert!((grams.similarity(Search::default(), scratch)? - 0.36).abs() < 1e-6);
/// # Ok::<(), conekit_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Grams<'a, T> {
    /// The products aᵢ · aⱼ within cone A.
    pub a: Rows<'a, T>,
    /// The products bᵢ · bⱼ within cone B.
    pub b: Rows<'a, T>,
    /// The products aᵢ · bⱼ, with a row for each generator of A.
    pub cross: Rows<'a, T>,
}

/// Returns the scratch that [`Grams::of`] keeps, for cones of `a` and `b` generators.
pub const fn grams_need(a: usize, b: usize) -> Need {
    let count = a.saturating_add(b);
    let blocks = count.saturating_mul(a).saturating_add(b.saturating_mul(b));
    Need::new(blocks.saturating_add(count.saturating_mul(2)), 0)
}

impl<'a, T: Real> Grams<'a, T> {
    /// Computes the products of raw generators, which may have any length, and may be zero or dependent.
    ///
    /// Fails if the cones are empty, not finite or of unequal dimensions, or the scratch is short.
    pub fn of(a: Rows<T>, b: Rows<T>, scratch: &mut Scratch<'a, T>) -> Result<Self> {
        matching(a, b)?;
        scratch.require(grams_need(a.count(), b.count()))?;
        let (a, own_a) = Measured::new(a, scratch)?;
        let (b, own_b) = Measured::new(b, scratch)?;
        let cross = scratch.reals(a.rows.count() * b.rows.count())?;
        T::products(a.rows, b.rows, cross, b.rows.count());
        for (row, products) in cross.rows_mut(b.rows.count()).enumerate() {
            a.normalize(row, &b, products);
        }
        Ok(Self { a: own_a, b: own_b, cross: Rows::new(cross, b.rows.count())? })
    }

    /// The number of generators in each cone, if the blocks agree on them.
    pub(super) fn counts(self) -> Result<[usize; 2]> {
        let (a, b) = (self.a.count(), self.b.count());
        if a == 0 || b == 0 {
            return Err(Error::Empty);
        }
        same_length(a, self.a.dimension())?;
        same_length(b, self.b.dimension())?;
        same_length(a, self.cross.count())?;
        same_length(b, self.cross.dimension())?;
        Ok([a, b])
    }
}

/// Refuses cones that are empty or of different dimensions.
pub(super) fn matching<T>(a: Rows<T>, b: Rows<T>) -> Result<()> {
    if [a, b].iter().any(|cone| cone.count() == 0 || cone.dimension() == 0) {
        return Err(Error::Empty);
    }
    same_length(a.dimension(), b.dimension())
}

/// Generators, with each one's coarse length and the inverse of its fine one.
struct Measured<'a, T> {
    rows: Rows<'a, T>,
    scales: &'a [[T; 2]],
    /// Whether any product may have overflowed or vanished.
    extreme: bool,
}

impl<'r, T: Real> Measured<'r, T> {
    /// Also returns the cone's own Gram matrix.
    fn new<'s: 'r>(rows: Rows<'r, T>, scratch: &mut Scratch<'s, T>) -> Result<(Self, Rows<'s, T>)> {
        let count = rows.count();
        let (gram, scales) = (scratch.reals(count * count)?, scratch.reals(2 * count)?.as_chunks_mut().0);
        lower_gram(rows, gram);
        for (row, scale) in scales.iter_mut().enumerate() {
            let length = Length::from_square(gram.at(row * count + row), rows.row(row), row)?;
            *scale = [length.coarse, length.inverse()];
        }
        let measured = Self { rows, scales, extreme: scales.iter().any(|scale| scale[0] != T::one()) };
        for row in 0..count {
            measured.normalize(row, &measured, gram.tail_mut(row * count).head_mut(row + 1));
            (0..row).for_each(|column| gram.put(column * count + row, gram.at(row * count + column)));
        }
        Ok((measured, Rows::new(gram, count)?))
    }

    /// Turns one row's raw `products` with the `other` rows into cosines.
    #[inline]
    fn normalize(&self, row: usize, other: &Self, products: &mut [T]) {
        let [coarse, inverse] = self.scales.at_or(row, [T::one(); 2]);
        if self.extreme || other.extreme {
            for ((product, theirs), &[other_coarse, _]) in
                products.iter_mut().zip(other.rows.iter()).zip(other.scales)
            {
                if coarse != T::one() || other_coarse != T::one() {
                    let terms = self.rows.row(row).iter().zip(theirs);
                    *product = terms.fold(T::zero(), |sum, (&x, &y)| sum + (x / coarse) * (y / other_coarse));
                }
            }
        }
        products
            .iter_mut()
            .zip(other.scales)
            .for_each(|(product, other)| *product = *product * inverse * other[1]);
    }
}
