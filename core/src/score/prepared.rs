//! A cone made ready for comparison: unit generators, their Gram matrix, and the mixing of its span.
//!
//! With masses m and Gram matrix G, the *mixing* is A = W √m, where W (√m G √m + εI) Wᵀ = I. For ε = 0 its
//! rows weigh the generators into an orthonormal basis. For ε > 0 they give a factor of the soft span
//! C (C + εI)⁻¹, where C = Σ mᵢgᵢgᵢᵀ. Either way two spans overlap by ‖A X Bᵀ‖², for cross Gram X.

use core::cell::Cell;

use crate::format::weights::Table;
use crate::kernels::{self, vectorize};
use crate::math::padding::padded;
use crate::math::slice::Slice;
use crate::spec::{Comparison, SoftSpan};
use crate::subspace::{normalize, orthonormalizer, orthonormalizer_need};
use crate::{Error, Need, Real, Result, Rows, Scratch, WeightedCone};

/// The most rows of a soft span that are worked out at a time: one tile of the kernels.
const BAND: usize = 4;

impl SoftSpan {
    /// Replaces each cosine c by (1 − bend) c + bend / (1 + sharpness (1 − c))².
    ///
    /// That is itself a kernel, in whose feature space nearby generators stay distinct. So a span still
    /// tells sets apart when they have more generators than dimensions.
    pub(crate) fn bend_cosines<T: Real>(&self, cosines: &mut [T]) {
        if self.bend == 0.0 {
            return;
        }
        let (bend, sharpness) = (T::from_f32(self.bend), T::from_f32(self.sharpness));
        vectorize(
            #[inline(always)]
            || {
                for cosine in cosines {
                    let spread = T::one() + sharpness * (T::one() - *cosine);
                    *cosine = (T::one() - bend) * *cosine + bend / (spread * spread);
                }
            },
        );
    }
}

/// A cone made ready for comparison, on borrowed memory.
#[derive(Debug)]
pub struct PreparedCone<'a, T> {
    dimensions: usize,
    count: usize,
    rank: usize,
    generators: &'a mut [T],
    masses: &'a mut [T],
    /// The Gram matrix, and then the mixing, with half of the room each.
    matrices: &'a mut [T],
}

impl<'a, T: Real> PreparedCone<'a, T> {
    /// Returns the memory that holds up to `capacity` generators.
    pub const fn need(capacity: usize, dimensions: usize) -> Need {
        let row = padded(dimensions).saturating_add(capacity.saturating_mul(2)).saturating_add(1);
        Need::new(padded(capacity.saturating_mul(row)), 0)
    }

    /// Returns the scratch that loading a cone of `capacity` generators takes for a moment.
    pub const fn loading_need(capacity: usize) -> Need {
        orthonormalizer_need(capacity)
    }

    /// Creates an empty cone off the front of `scratch`. It fails if a size is 0 or the scratch is short.
    pub fn new(capacity: usize, dimensions: usize, scratch: &mut Scratch<'a, T>) -> Result<Self> {
        if capacity == 0 || dimensions == 0 {
            return Err(Error::Empty);
        }
        let mut memory = Scratch::new(scratch.reals(Self::need(capacity, dimensions).reals)?, &mut []);
        Ok(Self {
            dimensions,
            count: 0,
            rank: 0,
            generators: memory.reals(capacity * padded(dimensions))?,
            masses: memory.reals(capacity)?,
            matrices: memory.reals(2 * capacity * capacity)?,
        })
    }

    /// Takes a cone that lies in the space of comparison already.
    pub fn load(&mut self, cone: WeightedCone<T>, comparison: Comparison, scratch: Scratch<T>) -> Result<()> {
        self.take(cone, None, comparison, scratch)
    }

    /// Takes a cone, through a projection if there is one.
    ///
    /// It is inlined with all its steps, so that a model named in its type drops the ones that it does not take.
    #[inline(always)]
    pub(crate) fn take(
        &mut self,
        cone: WeightedCone<T>,
        projection: Option<Table>,
        comparison: Comparison,
        scratch: Scratch<T>,
    ) -> Result<()> {
        let stride = padded(self.dimensions);
        self.admit(cone, projection.map_or(self.dimensions, Table::dimension))?;
        match projection {
            Some(projection) => projection.products(cone.generators, self.generators, stride),
            None => self
                .generators
                .rows_mut(stride)
                .zip(cone.generators.iter())
                .for_each(|(to, from)| to.copy_from(from)),
        }
        self.measure();
        self.mix(comparison, scratch)
    }

    /// Takes stored generators, whose lengths are their masses. It has no mixing until [`mix`](Self::mix).
    pub(crate) fn read(&mut self, stored: Table) {
        self.count = stored.count().min(self.masses.len());
        stored.read(self.generators, padded(self.dimensions));
        for (row, mass) in
            self.generators.rows_mut(padded(self.dimensions)).zip(self.masses.head_mut(self.count))
        {
            let generator = row.head(self.dimensions);
            *mass = T::dot(generator, generator).sqrt();
        }
        self.measure();
    }

    /// Returns the unit generators. One that has no direction is a row of zeros.
    pub fn generators(&self) -> Rows<'_, T> {
        Rows::strided(self.generators, self.count, self.dimensions, padded(self.dimensions))
    }

    /// Returns the generators' masses, which sum to 1.
    pub fn masses(&self) -> &[T] {
        self.masses.head(self.count)
    }

    /// Returns the mixing: a row for each dimension of the span, a column for each generator.
    pub fn mixing(&self) -> Rows<'_, T> {
        Rows::strided(self.matrices.tail(self.matrices.len() / 2), self.rank, self.count, self.count)
    }

    /// The generators' cosines. Only a comparison of cones keeps them.
    pub(crate) fn gram(&self) -> Rows<'_, T> {
        Rows::strided(self.matrices, self.count, self.count, self.count)
    }

    #[inline(always)]
    fn admit(&mut self, cone: WeightedCone<T>, dimensions: usize) -> Result<()> {
        let (count, found) = (cone.generators.count(), cone.generators.dimension());
        if found != dimensions {
            return Err(Error::Dimension { expected: dimensions, found });
        }
        let capacity = self.masses.len();
        let masses = self.masses.get_mut(..count).ok_or(Error::Capacity { needed: count, capacity })?;
        match cone.masses.len() {
            0 => masses.fill(T::one()),
            found if found == count => masses.copy_from(cone.masses),
            found => return Err(Error::Dimension { expected: count, found }),
        }
        self.count = count;
        Ok(())
    }

    /// Brings the generators to unit length, and takes their Gram matrix.
    #[inline(always)]
    fn measure(&mut self) {
        for (row, mass) in
            self.generators.rows_mut(padded(self.dimensions)).zip(self.masses.head_mut(self.count))
        {
            if !normalize(row.head_mut(self.dimensions)) {
                *mass = T::zero();
            }
        }
        let generators =
            Rows::strided(&*self.generators, self.count, self.dimensions, padded(self.dimensions));
        kernels::gram(generators, self.matrices);
        self.rank = 0;
    }

    /// Finds the mixing of the span.
    #[inline(always)]
    pub(crate) fn mix(&mut self, comparison: Comparison, scratch: Scratch<T>) -> Result<()> {
        let count = self.count;
        let masses = self.masses.head_mut(count);
        let total = masses.iter().fold(T::zero(), |total, &mass| total + mass);
        if total == T::zero() {
            return Ok(());
        }
        masses.iter_mut().for_each(|mass| *mass /= total);
        if let Comparison::SoftSpans(kernel) = comparison {
            return self.soften(&kernel, scratch);
        }
        let (gram, mixing) = halves(self.matrices);
        self.rank = orthonormalizer(Rows::strided(gram, count, count, count), mixing, scratch)?.count();
        Ok(())
    }

    /// Finds the mixing of the soft span, scaled so that the span's overlap with itself is 1.
    #[inline(always)]
    fn soften(&mut self, kernel: &SoftSpan, mut scratch: Scratch<T>) -> Result<()> {
        let (count, softness) = (self.count, T::from_f32(kernel.softness));
        let (gram, mixing) = halves(self.matrices);
        let (gram, masses) = (gram.head_mut(count * count), self.masses.head(count));
        kernel.bend_cosines(gram);
        let roots = square_roots(masses, scratch.reborrow())?;
        for (index, (row, &root)) in gram.rows_mut(count).zip(roots).enumerate() {
            row.iter_mut().zip(roots).for_each(|(entry, &other)| *entry *= root * other);
            row.update(index, |entry| *entry += softness);
        }
        let weights = orthonormalizer(Rows::strided(gram, count, count, count), mixing, scratch.reborrow())?;
        self.rank = weights.count();

        // In the basis W the soft span is I − εWWᵀ.
        let span = gram.head_mut(self.rank * self.rank);
        kernels::gram(weights, span);
        span.iter_mut().for_each(|entry| *entry *= softness);
        (0..self.rank).for_each(|axis| span.update(axis * (self.rank + 1), |entry| *entry -= T::one()));
        let scale = T::one() / T::dot(span, span).sqrt().sqrt();
        let roots = square_roots(masses, scratch)?;
        for row in mixing.rows_mut(count).take(self.rank) {
            row.iter_mut().zip(roots).for_each(|(entry, &root)| *entry *= scale * root);
        }
        Ok(())
    }

    /// The scratch of [`fold`](Self::fold), for one row at a time.
    pub(crate) const fn folding_need(capacity: usize, dimensions: usize) -> Need {
        Need::new(dimensions.saturating_add(capacity), 0)
    }

    /// Visits the upper triangle of the soft span, a few rows at a time, with the place where those start.
    ///
    /// Entries off the diagonal are times √2, so that two triangles' inner product is the kernel.
    #[inline(always)]
    pub(crate) fn fold(mut self, mut scratch: Scratch<T>, mut visit: impl FnMut(usize, &[T])) -> Result<()> {
        self.factorise();
        let (rank, dimensions) = (self.rank, self.dimensions);
        let factor = Rows::strided(&*self.generators, rank, dimensions, padded(dimensions));
        // The matrices are spent. They hold a band of rows, unless the cone has few generators.
        let (capacity, spare) = (self.masses.len(), self.matrices.len());
        let (band, room) = match (spare / (capacity + dimensions).max(1)).min(BAND) {
            0 => (1, scratch.reals(capacity + dimensions)?),
            band => (band, self.matrices),
        };
        let (columns, entries) = room.cut_mut(band * capacity);
        let (root_two, mut start) = (T::from_f32(core::f32::consts::SQRT_2), 0);
        for top in (0..dimensions.div_ceil(band)).map(|index| index * band) {
            let (factor, width) = (factor.columns(top..dimensions), dimensions - top);
            let height = band.min(width);
            for (index, column) in columns.rows_mut(capacity).take(height).enumerate() {
                let rows = self.generators.rows(padded(dimensions));
                column.iter_mut().zip(rows).for_each(|(to, row)| *to = root_two * row.at(top + index));
            }
            T::combine(Rows::strided(columns, height, rank, capacity), factor, entries, width);
            let triangle = close_up(entries.head_mut(height * width), width, root_two);
            visit(start, triangle);
            start += triangle.len();
        }
        Ok(())
    }

    /// Replaces the generators G by A G, for the mixing A. The soft span is that matrix's transpose times itself.
    #[inline(always)]
    fn factorise(&mut self) {
        let (stride, step) = (padded(self.dimensions), self.masses.len().max(1));
        let (block, mixing) = halves(self.matrices);
        let mixing = Rows::strided(&*mixing, self.rank, self.count, self.count);
        for left in (0..self.dimensions.div_ceil(step)).map(|index| index * step) {
            let width = step.min(self.dimensions - left);
            let columns = Rows::strided(self.generators.tail(left), self.count, width, stride);
            T::combine(mixing, columns, block, step);
            for (to, from) in self.generators.rows_mut(stride).zip(block.rows(step)).take(self.rank) {
                to.tail_mut(left).copy_from(from.head(width));
            }
        }
    }
}

/// Drops the entries left of the diagonal from some `rows` of `width`, and divides those on it by `divisor`.
#[inline(always)]
fn close_up<T: Real>(rows: &mut [T], width: usize, divisor: T) -> &[T] {
    let (cells, mut length) = (Cell::from_mut(rows).as_slice_of_cells(), 0);
    for (index, row) in cells.chunks(width.max(1)).enumerate() {
        let Some(kept @ [diagonal, ..]) = row.get(index..) else { break };
        diagonal.set(diagonal.get() / divisor);
        cells.tail(length).iter().zip(kept).for_each(|(to, from)| to.set(from.get()));
        length += kept.len();
    }
    rows.head(length)
}

#[inline(always)]
fn halves<T>(values: &mut [T]) -> (&mut [T], &mut [T]) {
    values.cut_mut(values.len() / 2)
}

fn square_roots<'s, T: Real>(masses: &[T], mut scratch: Scratch<'s, T>) -> Result<&'s [T]> {
    let roots = scratch.reals(masses.len())?;
    roots.iter_mut().zip(masses).for_each(|(root, mass)| *root = mass.sqrt());
    Ok(roots)
}

#[cfg(test)]
mod tests {
    use super::*;

    const MOST_DIMENSIONS: usize = 70;

    /// Compares the folded triangle with the soft span's entries, summed from its mixing and generators.
    fn check_fold(capacity: usize, count: usize, dimensions: usize) {
        let values: [f64; 13 * MOST_DIMENSIONS] = core::array::from_fn(|at| (at * at % 23) as f64 - 7.5);
        let (mut reals, mut span) = ([f64::NAN; 2000], [0.0; MOST_DIMENSIONS * MOST_DIMENSIONS]);
        let mut scratch = Scratch::new(&mut reals, &mut []);
        let mut cone = PreparedCone::new(capacity, dimensions, &mut scratch).unwrap();
        let comparison = Comparison::SoftSpans(SoftSpan { softness: 0.01, ..SoftSpan::default() });
        let generators = Rows::strided(&values, count, dimensions, dimensions);
        cone.load(generators.into(), comparison, scratch.reborrow()).unwrap();

        let triangle = (0..dimensions).flat_map(|row| (row..dimensions).map(move |column| (row, column)));
        for weights in cone.mixing().iter() {
            let along =
                |axis| weights.iter().zip(cone.generators().iter()).map(|(w, g)| w * g[axis]).sum::<f64>();
            for (entry, (row, column)) in span.iter_mut().zip(triangle.clone()) {
                *entry +=
                    along(row) * along(column) * if row == column { 1.0 } else { core::f64::consts::SQRT_2 };
            }
        }
        let mut next = 0;
        let scratch = scratch.split(PreparedCone::<f64>::folding_need(capacity, dimensions)).unwrap();
        cone.fold(scratch, |start, entries| {
            let agree = entries.iter().zip(&span[start..]).all(|(found, entry)| (found - entry).abs() < 1e-7);
            assert!(start == next && agree, "{count} of {capacity} generators in {dimensions} dimensions");
            next += entries.len();
        })
        .unwrap();
        assert_eq!(next, triangle.count());
    }

    #[test]
    fn a_fold_visits_the_whole_soft_span_at_any_size() {
        for capacity in [1, 2, 5, 8, 13] {
            for dimensions in [1, 3, 4, 9, 16, 41, MOST_DIMENSIONS] {
                for count in [0, capacity / 2, capacity] {
                    check_fold(capacity, count, dimensions);
                }
            }
        }
    }
}
