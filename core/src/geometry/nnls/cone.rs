//! Projection of points onto a cone of raw generators (eq. 5-6).
//!
//! The tableau is quick, but squares the condition number. So its answer stands only if it meets the
//! optimality conditions: on the Gram matrix where nothing cancels, or else on the generators themselves.
//! Failing that, QR takes over from its support.

use super::active_set::{ActiveSet, Run};
use super::fit::Fit;
use super::gram::{drift, gram_slopes, is_stationary, refine, solve_tableau};
use super::length::Length;
use super::orthogonal::{Orthogonal, orthogonal_need};
use super::panels::{Panels, padded};
use super::tableau::{Resolution, Tableau, tableau_need};
use super::{Options, Status, same_length};
use crate::kernels::{BLOCK, Job, Lanes, with_blocks};
use crate::math::scratch::smaller;
use crate::math::slice::Slice;
use crate::math::vector::magnitude;
use crate::{Error, Need, Real, Result, Rows, Scratch};

/// Generators prepared for many projections, in memory that the caller lends.
///
/// ```
/// use conekit_core::nnls::{Cone, Options, cone_storage, project_need};
/// use conekit_core::{Need, Rows, Scratch};
///
/// let mut storage = [0.0; cone_storage(2, 3)];
/// let cone = Cone::prepare(Rows::from(&[[2.0, 0.0, 0.0], [0.0, 1.0, 0.0]]), &mut storage)?;
///
/// const NEED: Need = project_need(2, 3);
/// let (mut reals, mut indices, mut weights) = ([0.0; NEED.reals], [0; NEED.indices], [0.0_f64; 2]);
/// let scratch = Scratch::new(&mut reals, &mut indices);
/// let found = cone.project(&[1.0, -3.0, 4.0], Options::default(), &mut weights, scratch)?;
/// assert!((found.weights[0] - 0.5).abs() < 1e-15 && (found.residual - 5.0).abs() < 1e-14);
/// # Ok::<(), conekit_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Cone<'a, T> {
    units: Rows<'a, T>,
    gram: &'a [T],
    lengths: &'a [[T; 2]],
}

/// The nearest point of a cone. `Weights` is the container that holds its weights.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Projection<T, Weights> {
    /// One for each generator, in that generator's own scale.
    pub weights: Weights,
    /// The length of the point less the weighted generators.
    pub residual: T,
    /// The angle in radians between the point and its projection, unless either is zero.
    pub angle: Option<T>,
    /// How the search ended.
    pub status: Status,
    /// The number of times that a generator entered or left the support.
    pub iterations: usize,
}

impl<T, Weights> Projection<T, Weights> {
    /// Returns this projection with its weights in another container.
    pub fn with_weights<Other>(self, weights: Other) -> Projection<T, Other> {
        let Self { residual, angle, status, iterations, .. } = self;
        Projection { weights, residual, angle, status, iterations }
    }
}

/// A tableau that two steps of refinement do not mend is too ill-conditioned.
const MOST_REFINEMENTS: usize = 2;

/// The most generators whose Gram matrix is worth its time and memory.
const fn gram_limit(dimension: usize) -> usize {
    dimension.saturating_mul(4).saturating_add(16)
}

/// Returns the floats that [`Cone::prepare`] needs for `count` generators of `dimension` values.
pub const fn cone_storage(count: usize, dimension: usize) -> usize {
    let tabled = smaller(count, gram_limit(dimension));
    let gram = tabled.saturating_mul(padded(tabled, BLOCK));
    count.saturating_mul(dimension.saturating_add(2)).saturating_add(gram)
}

/// Returns the scratch of [`Cone::project`] for `count` generators of `dimension` values.
pub const fn project_need(count: usize, dimension: usize) -> Need {
    let (rank, tabled) = (smaller(count, dimension), smaller(count, gram_limit(dimension)));
    let quick = tableau_need(tabled, rank, BLOCK).and(Need::new(padded(tabled, BLOCK), 0));
    let vectors = Need::new(padded(dimension, BLOCK).saturating_mul(2), count);
    vectors.and(quick.or(orthogonal_need(count, dimension, rank)))
}

impl<'a, T: Real> Cone<'a, T> {
    /// Writes what projections need into `storage`, of at least [`cone_storage`] floats.
    ///
    /// The generators may have any length, and may be zero or dependent. Fails if they are empty or not
    /// finite, or the storage is short.
    pub fn prepare(generators: Rows<T>, storage: &'a mut [T]) -> Result<Self> {
        let (count, dimension) = (generators.count(), generators.dimension());
        let size = Self::checked_size(storage, count, dimension)?;
        let (units, rest) = storage.head_mut(size).cut_mut(count * dimension);
        let (gram, lengths) = rest.cut_mut(rest.len() - 2 * count);
        for (row, stored) in lengths.as_chunks_mut().0.iter_mut().enumerate() {
            let length = Length::of(generators.row(row), row)?;
            length.unit(generators.row(row), units.tail_mut(row * dimension));
            *stored = [length.coarse, length.fine];
        }
        if count <= gram_limit(dimension) {
            with_blocks(Tabulate { units: Rows::new(units, dimension)?, gram });
        }
        Self::prepared(storage, count, dimension)
    }

    /// Views the cone that [`prepare`](Self::prepare) left in `storage`, or fails if that is too short.
    #[inline]
    pub fn prepared(storage: &'a [T], count: usize, dimension: usize) -> Result<Self> {
        let size = Self::checked_size(storage, count, dimension)?;
        let (units, rest) = storage.head(size).cut(count * dimension);
        let (gram, lengths) = rest.cut(rest.len() - 2 * count);
        let units = Rows::strided(units, count, dimension, dimension);
        Ok(Self { units, gram, lengths: lengths.as_chunks().0 })
    }

    #[inline]
    fn checked_size(storage: &[T], count: usize, dimension: usize) -> Result<usize> {
        match cone_storage(count, dimension) {
            _ if count == 0 || dimension == 0 => Err(Error::Empty),
            needed if needed > storage.len() => Err(Error::Capacity { needed, capacity: storage.len() }),
            size => Ok(size),
        }
    }

    /// Finds the point of the cone nearest to `point`. `weights` has one place for each generator.
    ///
    /// Fails if the point is not finite, a length is wrong, or the scratch is short.
    pub fn project<'w>(
        &self,
        point: &[T],
        options: Options<T>,
        weights: &'w mut [T],
        mut scratch: Scratch<T>,
    ) -> Result<Projection<T, &'w [T]>> {
        let (count, dimension) = (self.units.count(), self.units.dimension());
        same_length(dimension, point.len())?;
        same_length(count, weights.len())?;
        scratch.require(project_need(count, dimension))?;
        let length = Length::of(point, 0)?;
        let residual = scratch.reals(padded(dimension, BLOCK))?.head_mut(dimension);
        let spare = scratch.reals(padded(dimension, BLOCK))?.head_mut(dimension);
        let flags = scratch.indices(count)?;
        options.begin(weights, flags)?;

        let mut fit = Fit { units: self.units, point, length, residual, spare, distance: T::zero() };
        let mut run = Run { changes: 0, finished: false };
        if count <= gram_limit(dimension) {
            run = with_blocks(Quick {
                gram: self.gram,
                fit: &mut fit,
                weights,
                flags,
                scratch: scratch.reborrow(),
            })?;
        }
        if !run.finished {
            let support = Orthogonal::new(self.units, fit.restart(), scratch.reborrow())?;
            let accurate = ActiveSet::new(support, weights, flags).solve();
            run = Run { changes: run.changes + accurate.changes, ..accurate };
            fit.subtract(weights);
        }

        let angle = weights.iter().any(|weight| !weight.is_zero()).then(|| fit.angle(weights));
        let (mut total, mut lost) = (T::zero(), T::zero());
        for (weight, &[coarse, fine]) in weights.iter_mut().zip(self.lengths) {
            let (unit_weight, own) = (*weight, Length { coarse, fine });
            total += unit_weight.abs();
            *weight = length.rescale(unit_weight, own);
            if !weight.is_finite() || *weight * T::epsilon() == T::zero() {
                lost += (own.rescale(*weight, length) - unit_weight).abs();
            }
        }
        let accurate = total * T::epsilon() + lost < T::epsilon().sqrt() / T::from_f32(16.0);
        Ok(Projection {
            weights,
            residual: fit.distance * length.fine * length.coarse,
            angle,
            status: run.status(accurate),
            iterations: run.changes,
        })
    }
}

struct Tabulate<'a, T> {
    units: Rows<'a, T>,
    gram: &'a mut [T],
}

impl<T: Real> Job<T> for Tabulate<'_, T> {
    type Output = ();

    fn run<L: Lanes<T>>(self, lanes: L) {
        Panels::over(lanes, self.gram, self.units.count()).gram_of(self.units);
    }
}

/// A solve on the Gram matrix. Its run counts as finished only if the generators confirm the answer.
struct Quick<'a, 'f, T> {
    gram: &'a [T],
    fit: &'a mut Fit<'f, T>,
    weights: &'a mut [T],
    flags: &'a mut [u32],
    scratch: Scratch<'a, T>,
}

impl<T: Real> Job<T> for Quick<'_, '_, T> {
    type Output = Result<Run>;

    #[inline(always)]
    fn run<L: Lanes<T>>(self, lanes: L) -> Result<Run> {
        let Self { gram, fit, weights, flags, mut scratch } = self;
        let units = fit.units;
        let (count, dimension) = (units.count(), units.dimension());
        let gram = Panels::over(lanes, gram, count);
        let slopes = scratch.reals(padded(count, L::WIDTH))?;
        let tableau = Tableau::new(gram, count.min(dimension), Resolution::new(), &mut scratch.reborrow())?;
        fit.products(tableau.target);
        let (mut set, run) = solve_tableau(tableau, T::one(), weights, flags);
        let tolerance = T::from_f32(128.0) * T::epsilon();

        gram_slopes(&set, slopes);
        let explained = set.weights.iter().zip(set.support.target.iter().zip(&*slopes));
        let square =
            explained.fold(T::one(), |left, (&weight, (&product, &slope))| left - weight * (product + slope));
        // The rounding of those sums grows with the weights, and must be small beside the distance.
        let size = T::one() + magnitude(set.weights);
        if size * size <= T::from_f32(256.0) * square {
            fit.distance = square.sqrt();
            let noise = T::from_f32(4.0) * T::epsilon() * size + drift(set.weights, slopes);
            if is_stationary(set.weights, set.flags, slopes, -noise, tolerance * fit.distance) {
                return Ok(run);
            }
        }

        fit.restart();
        fit.subtract(set.weights);
        for refined in 0.. {
            if fit.distance <= tolerance {
                return Ok(run);
            }
            T::products(Rows::single(fit.residual), units, slopes, 0);
            // A generator close to the span of the support can do much on a slight slope.
            let ceiling = T::from_f32(8.0) * T::epsilon() * fit.distance - drift(set.weights, slopes);
            if is_stationary(set.weights, set.flags, slopes, ceiling, tolerance * fit.distance) {
                return Ok(run);
            }
            if refined == MOST_REFINEMENTS {
                break;
            }
            // Updating the residual, rather than working it out again, keeps its error relative to itself.
            refine(&mut set, slopes);
            fit.subtract(slopes.head(count));
        }
        // A tableau that broke down must not leave its weights as a start.
        weights.iter_mut().filter(|weight| !weight.is_finite()).for_each(|weight| *weight = T::zero());
        Ok(Run { finished: false, ..run })
    }
}
