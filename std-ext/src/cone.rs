//! Projection onto a cone (eq. 5-6) and the angles between two (eq. 7-8), on the heap.

use std::sync::Arc;

use conekit_core::angles::{self, Grams, angles_fast_need, cone_pairs_need, grams_need};
use conekit_core::nnls::{self, cone_storage, project_need, solve_gram_need};
use conekit_core::{Real, Rows};

pub use conekit_core::angles::Search;
pub use conekit_core::nnls::{GramSolution, Options, Status};

use crate::interrupt::checkpoint;
use crate::workspace::{line_length, line_start};
use crate::{Matrix, NumericsError, Result, Workspace};

/// The most generators that a cone may have for [`Comparer`].
///
/// Memory grows as the square of the count, to about 350 MB in `f64` here, and time as its cube or faster.
pub const MAX_GENERATORS: usize = 2048;

/// The nearest point of a cone: its weights, the residual, the angle and the status.
pub type Projection<T> = nnls::Projection<T, Vec<T>>;

/// A cone prepared for many projections. Clone it for each thread: the clones share the generators.
///
/// ```
/// use conekit::cone::Cone;
///
/// let mut cone = Cone::new(&[[2.0, 0.0, 0.0], [0.0, 1.0, 0.0]])?;
/// let found = cone.project(&[1.0, -3.0, 4.0_f64])?;
/// assert!((found.weights[0] - 0.5).abs() < 1e-15 && (found.residual - 5.0).abs() < 1e-14);
/// # Ok::<(), conekit::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Cone<T> {
    storage: Arc<Vec<T>>,
    start: usize,
    count: usize,
    dimension: usize,
    workspace: Workspace<T>,
}

impl<T: Real> Cone<T> {
    /// Prepares the cone of these rows, which may have any length, and may be zero or dependent.
    ///
    /// Fails if they are empty or not finite.
    pub fn new<'a>(generators: impl Into<Rows<'a, T>>) -> Result<Self> {
        let generators = generators.into();
        let (count, dimension) = (generators.count(), generators.dimension());
        let mut storage = vec![T::zero(); cone_storage(count, dimension) + line_length::<T>()];
        let start = line_start(&storage);
        nnls::Cone::prepare(generators, &mut storage[start..])?;
        Ok(Self { storage: storage.into(), start, count, dimension, workspace: Workspace::default() })
    }

    /// Returns the number of generators.
    pub fn count(&self) -> usize {
        self.count
    }

    /// Returns the length of a generator or a point.
    pub fn dimension(&self) -> usize {
        self.dimension
    }

    /// Finds the point of the cone nearest to `point`. The answer does not depend on earlier calls.
    ///
    /// Fails if the point is not finite or has another dimension.
    pub fn project(&mut self, point: &[T]) -> Result<Projection<T>> {
        self.project_with(point, Options::default())
    }

    /// Projects `point` with sign-free weights or from a warm start, and fails as [`project`](Self::project) does.
    pub fn project_with(&mut self, point: &[T], options: Options<T>) -> Result<Projection<T>> {
        let cone = nnls::Cone::prepared(&self.storage[self.start..], self.count, self.dimension)?;
        let scratch = self.workspace.lend(project_need(self.count, self.dimension));
        let mut weights = vec![T::zero(); self.count];
        Ok(cone.project(point, options, &mut weights, scratch)?.with_weights(()).with_weights(weights))
    }
}

/// Finds the x ≥ 0 that minimises xᵀG x − 2 cᵀx, for a positive semidefinite `gram` G and `products` c.
///
/// It fails as [`nnls::solve_gram`] does, which can also reuse a [`Workspace`].
pub fn solve_gram<'a, T: Real>(
    gram: impl Into<Rows<'a, T>>,
    products: &[T],
    options: Options<T>,
) -> Result<(Vec<T>, GramSolution<T>)> {
    let gram = gram.into();
    let (mut weights, mut workspace) = (vec![T::zero(); gram.count()], Workspace::default());
    let scratch = workspace.lend(solve_gram_need(gram.count().min(gram.dimension())));
    let solution = nnls::solve_gram(gram, products, options, &mut weights, scratch)?;
    Ok((weights, solution))
}

/// The angles between two cones: min(rank A, rank B) of them, in order of discovery.
#[derive(Clone, Debug, PartialEq)]
pub struct ConeAngles<T> {
    /// The cosines, from 0 to 1.
    pub cosines: Vec<T>,
    /// The angles in radians.
    pub angles: Vec<T>,
    /// The mean of cos² (eq. 8), or 0 if either cone is only the origin.
    pub similarity: T,
}

impl<T: Real> ConeAngles<T> {
    fn from_cosines(cosines: &[T]) -> Self {
        let angle = |&cos: &T| ((T::one() - cos) * (T::one() + cos)).sqrt().atan2(cos);
        let angles = cosines.iter().map(angle).collect();
        Self { cosines: cosines.to_vec(), angles, similarity: angles::similarity(cosines) }
    }
}

/// The angles between two cones, with a pair of unit vectors for each positive cosine.
///
/// Each pair is orthogonal to the earlier ones. The gap between the cones is p − q, which is exactly
/// zero where they share a ray.
#[derive(Clone, Debug, PartialEq)]
pub struct ConePairs<T> {
    /// The angles.
    pub angles: ConeAngles<T>,
    /// The vectors on the side of cone A.
    pub p: Matrix<T>,
    /// The vectors on the side of cone B.
    pub q: Matrix<T>,
}

/// Compares cones by their angles, reusing its memory. The default search is thorough.
///
/// The rows are generators. They may have any length, and may be zero or dependent. Each comparison fails
/// if a cone is empty or not finite, has more than [`MAX_GENERATORS`], or differs in dimension from the other.
///
/// ```
/// use conekit::cone::Comparer;
///
/// let found = Comparer::default().angles(&[[1.0, 0.0], [0.0, 1.0]], &[[3.0, -4.0_f64]])?;
/// assert!((found.cosines[0] - 0.6).abs() < 1e-15);
/// # Ok::<(), conekit::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Comparer<T> {
    search: Search,
    workspace: Workspace<T>,
}

impl<T: Real> Default for Comparer<T> {
    fn default() -> Self {
        Self::new(Search::default())
    }
}

impl<T: Real> Comparer<T> {
    /// Creates a comparer that makes this search.
    pub fn new(search: Search) -> Self {
        Self { search, workspace: Workspace::default() }
    }

    /// Computes the mean of cos² (eq. 8), which is quicker than finding each angle.
    pub fn similarity<'a>(&mut self, a: impl Into<Rows<'a, T>>, b: impl Into<Rows<'a, T>>) -> Result<T> {
        let (grams, scratch) = grams(a.into(), b.into(), &mut self.workspace)?;
        Ok(grams.similarity(self.search, scratch)?)
    }

    /// Computes the cosines, the angles and the similarity.
    pub fn angles<'a>(
        &mut self,
        a: impl Into<Rows<'a, T>>,
        b: impl Into<Rows<'a, T>>,
    ) -> Result<ConeAngles<T>> {
        self.angles_with_progress(a, b, |_, _| checkpoint())
    }

    /// Computes the angles, telling `progress` how many have been found and how many there are.
    pub fn angles_with_progress<'a>(
        &mut self,
        a: impl Into<Rows<'a, T>>,
        b: impl Into<Rows<'a, T>>,
        progress: impl FnMut(usize, usize),
    ) -> Result<ConeAngles<T>> {
        let (grams, scratch) = grams(a.into(), b.into(), &mut self.workspace)?;
        Ok(ConeAngles::from_cosines(grams.cosines_with_progress(self.search, scratch, progress)?))
    }

    /// Computes the angles, and the vectors that make them.
    pub fn pairs<'a>(
        &mut self,
        a: impl Into<Rows<'a, T>>,
        b: impl Into<Rows<'a, T>>,
    ) -> Result<ConePairs<T>> {
        let (a, b) = (a.into(), b.into());
        check_sizes(a, b)?;
        let scratch = self.workspace.lend(cone_pairs_need(a.count(), b.count(), a.dimension()));
        let found = angles::cone_pairs(a, b, self.search, scratch)?;
        Ok(ConePairs {
            angles: ConeAngles::from_cosines(found.cosines),
            p: found.p.into(),
            q: found.q.into(),
        })
    }
}

/// Refuses cones before they claim memory.
fn check_sizes<T>(a: Rows<T>, b: Rows<T>) -> Result<()> {
    match a.count().max(b.count()) {
        count if count > MAX_GENERATORS => {
            Err(NumericsError::TooManyGenerators { count, limit: MAX_GENERATORS }.into())
        }
        _ => Ok(()),
    }
}

fn grams<'w, T: Real>(
    a: Rows<T>,
    b: Rows<T>,
    workspace: &'w mut Workspace<T>,
) -> Result<(Grams<'w, T>, conekit_core::Scratch<'w, T>)> {
    check_sizes(a, b)?;
    let mut scratch =
        workspace.lend(grams_need(a.count(), b.count()).and(angles_fast_need(a.count(), b.count())));
    Ok((Grams::of(a, b, &mut scratch)?, scratch))
}
