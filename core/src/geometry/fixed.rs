//! Owners of fixed capacity: projection and angles with no model, no scratch argument and no heap.
//!
//! `N` is the most generators in a cone. `FLOATS` is the owner's memory, which a `const fn` here works out
//! from the largest problem. An owner only lends that memory to the code that the host runs too, so a
//! capacity costs no code. Slices and nalgebra matrices, whose columns are the generators, go in as they are.

use heapless::Vec;

use crate::angles::{Grams, Search, angles_fast_need, angles_need, grams_need};
use crate::nnls::{self, Options, Projection, cone_storage, project_need};
use crate::subspace::{self, canonical_angles, canonical_angles_need};
use crate::{Error, Real, Result, Rows, Scratch};

fn fit(needed: usize, capacity: usize) -> Result<()> {
    if needed <= capacity { Ok(()) } else { Err(Error::Capacity { needed, capacity }) }
}

/// Returns the `FLOATS` of a [`Cone`] of up to `count` generators of up to `dimension` values.
pub const fn cone_floats(count: usize, dimension: usize) -> usize {
    cone_storage(count, dimension).saturating_add(project_need(count, dimension).reals)
}

/// A cone prepared for projections: non-negative least squares (eq. 5-6).
///
/// ```
/// use conekit_core::fixed::{Cone, cone_floats};
///
/// let generators = nalgebra::Matrix3x2::new(2.0, 0.0, 0.0, 1.0, 0.0, 0.0);
/// let mut cone = Cone::<f32, 4, { cone_floats(4, 8) }>::new(&generators)?;
/// let found = cone.project(&[1.0, -3.0, 4.0])?;
/// assert!((found.weights[0] - 0.5).abs() < 1e-6 && (found.residual - 5.0).abs() < 1e-5);
/// # Ok::<(), conekit_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Cone<T, const N: usize, const FLOATS: usize> {
    floats: [T; FLOATS],
    indices: [[u32; N]; 2],
    count: usize,
    dimension: usize,
}

impl<T: Real, const N: usize, const FLOATS: usize> Cone<T, N, FLOATS> {
    /// Prepares the cone of these rows, which may have any length, and may be zero or dependent.
    ///
    /// Fails if they are empty, not finite, or beyond a capacity.
    pub fn new<'a>(generators: impl Into<Rows<'a, T>>) -> Result<Self> {
        let generators = generators.into();
        let (count, dimension) = (generators.count(), generators.dimension());
        fit(count, N).and(fit(cone_floats(count, dimension), FLOATS))?;
        let mut cone = Self { floats: [T::zero(); FLOATS], indices: [[0; N]; 2], count, dimension };
        nnls::Cone::prepare(generators, &mut cone.floats)?;
        Ok(cone)
    }

    /// Finds the point of the cone nearest to `point`. The answer does not depend on earlier calls.
    ///
    /// Fails if the point is not finite or has another dimension.
    pub fn project(&mut self, point: &[T]) -> Result<Projection<T, Vec<T, N>>> {
        self.project_with(point, Options::default())
    }

    /// Projects `point` with sign-free weights or from a warm start, and fails as [`project`](Self::project) does.
    pub fn project_with(&mut self, point: &[T], options: Options<T>) -> Result<Projection<T, Vec<T, N>>> {
        let mut scratch = Scratch::new(&mut self.floats, self.indices.as_flattened_mut());
        let storage = scratch.reals(cone_storage(self.count, self.dimension))?;
        let cone = nnls::Cone::prepared(storage, self.count, self.dimension)?;
        let mut weights = Vec::from_array([T::zero(); N]);
        weights.truncate(self.count);
        Ok(cone.project(point, options, &mut weights, scratch)?.with_weights(()).with_weights(weights))
    }
}

/// Returns the `FLOATS` of [`ConeAngles`] for cones of up to `count` generators, of any dimension.
pub const fn cone_angles_floats(count: usize) -> usize {
    grams_need(count, count).and(angles_fast_need(count, count)).reals
}

/// The angles between two cones (eq. 7-8). The default search is thorough.
///
/// ```
/// use conekit_core::fixed::{ConeAngles, cone_angles_floats};
///
/// let mut angles = ConeAngles::<f32, 4, { cone_angles_floats(4) }>::default();
/// let cosines = angles.cosines(&[[1.0, 0.0], [0.0, 1.0]], &[[3.0, -4.0]])?;
/// assert!((cosines[0] - 0.6).abs() < 1e-6);
/// # Ok::<(), conekit_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct ConeAngles<T, const N: usize, const FLOATS: usize> {
    floats: [T; FLOATS],
    indices: [[u32; N]; 4],
    search: Search,
}

impl<T: Real, const N: usize, const FLOATS: usize> Default for ConeAngles<T, N, FLOATS> {
    fn default() -> Self {
        Self::new(Search::default())
    }
}

impl<T: Real, const N: usize, const FLOATS: usize> ConeAngles<T, N, FLOATS> {
    /// Creates an owner that makes this search.
    pub fn new(search: Search) -> Self {
        Self { floats: [T::zero(); FLOATS], indices: [[0; N]; 4], search }
    }

    /// Computes the mean of cos² (eq. 8), which is quicker than finding each cosine.
    ///
    /// Fails if the cones are empty, not finite, of unequal dimensions, or beyond a capacity.
    pub fn similarity<'a>(&mut self, a: impl Into<Rows<'a, T>>, b: impl Into<Rows<'a, T>>) -> Result<T> {
        let search = self.search;
        let (grams, scratch) = self.grams(a.into(), b.into())?;
        grams.similarity(search, scratch)
    }

    /// Computes the min(rank A, rank B) cosines, in order of discovery.
    ///
    /// Fails as [`similarity`](Self::similarity) does.
    pub fn cosines<'a>(&mut self, a: impl Into<Rows<'a, T>>, b: impl Into<Rows<'a, T>>) -> Result<&[T]> {
        let search = self.search;
        let (grams, scratch) = self.grams(a.into(), b.into())?;
        grams.cosines(search, scratch)
    }

    fn grams(&mut self, a: Rows<T>, b: Rows<T>) -> Result<(Grams<'_, T>, Scratch<'_, T>)> {
        fit(a.count().max(b.count()), N)?;
        fit(grams_need(a.count(), b.count()).and(angles_need(a.count(), b.count())).reals, FLOATS)?;
        let mut scratch = Scratch::new(&mut self.floats, self.indices.as_flattened_mut());
        Ok((Grams::of(a, b, &mut scratch)?, scratch))
    }
}

/// Returns the `FLOATS` of [`CanonicalAngles`] for spans of up to `count` generators of up to `dimension` values.
pub const fn canonical_angles_floats(count: usize, dimension: usize) -> usize {
    canonical_angles_need(count, count, dimension).reals
}

/// The canonical angles between two spans (eq. 1-2).
///
/// ```
/// use conekit_core::fixed::{CanonicalAngles, canonical_angles_floats};
///
/// let mut angles = CanonicalAngles::<f32, { canonical_angles_floats(4, 8) }>::default();
/// let found = angles.between(&[[1.0, 0.0, 0.0], [0.0, 1.0, 0.0]], &[[0.0, 3.0, 4.0]])?;
/// assert!((found.cosines[0] - 0.6).abs() < 1e-6);
/// # Ok::<(), conekit_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct CanonicalAngles<T, const FLOATS: usize> {
    floats: [T; FLOATS],
}

impl<T: Real, const FLOATS: usize> Default for CanonicalAngles<T, FLOATS> {
    fn default() -> Self {
        Self { floats: [T::zero(); FLOATS] }
    }
}

impl<T: Real, const FLOATS: usize> CanonicalAngles<T, FLOATS> {
    /// Computes the min(rank A, rank B) angles between the spans of the rows of `a` and of `b`, ascending.
    ///
    /// Fails if the rows are empty, not finite, of unequal dimensions, or beyond the capacity.
    pub fn between<'a>(
        &mut self,
        a: impl Into<Rows<'a, T>>,
        b: impl Into<Rows<'a, T>>,
    ) -> Result<subspace::CanonicalAngles<'_, T>> {
        let (a, b) = (a.into(), b.into());
        fit(canonical_angles_need(a.count(), b.count(), a.dimension()).reals, FLOATS)?;
        canonical_angles(a, b, Scratch::new(&mut self.floats, &mut []))
    }
}
