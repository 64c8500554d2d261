//! The multiple angles between two convex cones, and their similarity (eq. 7-8).
//!
//! The first angle is that of the closest unit vectors p and q, one in each cone. Both cones are then
//! projected off span{p, q}, and the search repeats. There are min(rank A, rank B) angles, in order of
//! discovery. A cosine that is not positive counts as 0, and so do all after it.
//!
//! All of it runs on the [`Grams`] of the unit generators. For owners that need no scratch, see
//! [`fixed`](crate::fixed).

mod alternate;
mod deflate;
mod exhaustive;
mod face;
mod grams;
mod limit;
mod pairs;
mod spans;
mod starts;

pub use exhaustive::EXACT_GENERATORS;
pub use grams::{Grams, grams_need};
pub use pairs::{Pairs, cone_pairs, cone_pairs_need};

use crate::kernels::{BLOCK, Job, Lanes, OneLane, with_blocks};
use crate::math::scratch::larger;
use crate::math::slice::Slice;
use crate::nnls::panels::padded;
use crate::nnls::tableau::tableau_need;
use crate::{Need, Real, Result, Scratch};
use deflate::Cones;

/// A thorough search starts from at most this many generators of a cone. More would take minutes.
const MANY_GENERATORS: usize = 64;
/// Its starts where the product of the two counts is past the square of that.
const FEW_STARTS: usize = 4;

/// How hard to look, and for how many angles. Nothing is random.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Search {
    /// The most starts for each angle, of which there is always one. The problem is not convex, so more
    /// find the closest pair more surely. With more than cone B has generators, the search is
    /// [thorough](Self::THOROUGH).
    pub starts: usize,
    /// The most angles to find. The similarity is the mean over those found.
    pub angles: usize,
}

impl Search {
    /// The default search: for every angle, from every generator of both cones.
    ///
    /// It is exact for cones of up to [`EXACT_GENERATORS`] in all. A cone of more than 64 gives 64 starts,
    /// and where the product of the two counts is past 64², the search makes the 4 most promising.
    pub const THOROUGH: Self = Self::with_starts(usize::MAX);

    /// Returns a search for every angle, from the most promising `starts`.
    pub const fn with_starts(starts: usize) -> Self {
        Self { starts, angles: usize::MAX }
    }

    /// Limits this search to the first `angles`.
    pub const fn first(self, angles: usize) -> Self {
        Self { angles, ..self }
    }
}

impl Default for Search {
    fn default() -> Self {
        Self::THOROUGH
    }
}

/// Returns the least scratch of [`Grams::similarity`] and [`Grams::cosines`] for cones of `a` and `b` generators.
///
/// It is the same on every processor, and never falls as either count grows.
pub const fn angles_need(a: usize, b: usize) -> Need {
    need(a, b, 1)
}

/// Returns the scratch with which the search for angles pads its rows for SIMD, and runs several times as fast.
///
/// On a microcontroller it equals [`angles_need`]. Padded rows round differently, and cones that are
/// narrow or nearly share a ray magnify that.
pub const fn angles_fast_need(a: usize, b: usize) -> Need {
    need(a, b, BLOCK)
}

const fn need(a: usize, b: usize, width: usize) -> Need {
    let (count, columns) = (a.saturating_add(b), padded(a, width).saturating_add(padded(b, width)));
    let most = larger(a, b);
    let cones = Need::new(count.saturating_add(1).saturating_mul(columns), count);
    let tableaus = tableau_need(a, a, width).and(tableau_need(b, b, width));
    let squares = most.saturating_mul(padded(most, width)).saturating_mul(2);
    let search = tableaus.and(Need::new(squares, 0)).and(Need::new(columns.saturating_mul(3), 0));
    cones.and(search.or(spans::need(most, width))).and(Need::new(padded(most, width), 0))
}

/// Returns the mean of cos² (eq. 8), or 0 if there are no angles.
pub fn similarity<T: Real>(cosines: &[T]) -> T {
    T::dot(cosines, cosines) / T::from_usize(cosines.len().max(1))
}

/// The weights of p and q on the unit generators, and whether the two are one ray.
type OnPair<'a, T> = &'a mut dyn FnMut([&[T]; 2], bool);

/// The number of angles found so far, and the number that there are.
type OnAngle<'a> = &'a mut dyn FnMut(usize, usize);

/// What a caller needs. The less, the sooner the search can stop.
enum Wanted<'a, T> {
    /// Only the sum of the squared cosines has to be right.
    Sum,
    /// Each squared cosine, with a call before the search for it.
    Squares(OnAngle<'a>),
    Pairs(OnPair<'a, T>),
}

impl<T: Real> Grams<'_, T> {
    /// Computes the mean of cos² over the angles (eq. 8), or 0 if either cone is only the origin.
    ///
    /// Fails if the blocks are empty, not finite or of unequal sizes, or the scratch is short.
    pub fn similarity(self, search: Search, scratch: Scratch<T>) -> Result<T> {
        let squares = self.squares(search, Wanted::Sum, scratch)?;
        let sum = squares.iter().fold(T::zero(), |sum, &square| sum + square);
        Ok((sum / T::from_usize(squares.len().max(1))).min(T::one()))
    }

    /// Computes the cosines in order of discovery, in the scratch memory.
    ///
    /// Fails as [`similarity`](Self::similarity) does.
    pub fn cosines<'s>(self, search: Search, scratch: Scratch<'s, T>) -> Result<&'s [T]> {
        self.cosines_with_progress(search, scratch, |_, _| {})
    }

    /// Computes the cosines, telling `progress` how many have been found and how many there are.
    ///
    /// Fails as [`similarity`](Self::similarity) does.
    pub fn cosines_with_progress<'s>(
        self,
        search: Search,
        scratch: Scratch<'s, T>,
        mut progress: impl FnMut(usize, usize),
    ) -> Result<&'s [T]> {
        Ok(roots(self.squares(search, Wanted::Squares(&mut progress), scratch)?))
    }

    fn squares<'s>(self, search: Search, wanted: Wanted<T>, scratch: Scratch<'s, T>) -> Result<&'s mut [T]> {
        let [a, b] = self.counts()?;
        let too_large =
            search.starts == Search::THOROUGH.starts && a.saturating_mul(b) > MANY_GENERATORS.pow(2);
        let search = if too_large { Search { starts: FEW_STARTS, ..search } } else { search };
        scratch.require(angles_need(a, b))?;
        let roomy = scratch.require(angles_fast_need(a, b)).is_ok();
        let job = SquaredCosines { grams: self, search, wanted, scratch };
        if roomy { with_blocks(job) } else { job.run(OneLane) }
    }
}

fn roots<T: Real>(squares: &mut [T]) -> &[T] {
    squares.iter_mut().for_each(|square| *square = square.sqrt());
    squares
}

struct SquaredCosines<'g, 'w, 's, T> {
    grams: Grams<'g, T>,
    search: Search,
    wanted: Wanted<'w, T>,
    scratch: Scratch<'s, T>,
}

impl<'s, T: Real> Job<T> for SquaredCosines<'_, '_, 's, T> {
    type Output = Result<&'s mut [T]>;

    fn run<L: Lanes<T>>(self, lanes: L) -> Self::Output {
        let Self { grams, search, mut wanted, mut scratch } = self;
        let squares = scratch.reals(padded(grams.a.count().max(grams.b.count()), L::WIDTH))?;
        let mut cones = Cones::new(lanes, grams, &mut scratch)?;
        let rank = cones.least_rank(scratch.reborrow())?;
        let squares = squares.head_mut(rank.min(search.angles));
        squares.fill(T::zero());
        for found in 0..squares.len() {
            if let Wanted::Squares(progress) = &mut wanted {
                progress(found, squares.len());
            }
            if cones.are_spans() && !matches!(wanted, Wanted::Pairs(_)) {
                let sum_only = matches!(wanted, Wanted::Sum) && squares.len() == rank;
                cones.canonical_squares(squares.tail_mut(found), sum_only, scratch)?;
                break;
            }
            let square = cones.closest_pair(search.starts, scratch.reborrow())?;
            squares.put(found, square);
            if square == T::zero() {
                break;
            }
            let shared = cones.deflate(scratch.reborrow())?;
            if let Wanted::Pairs(on_pair) = &mut wanted {
                on_pair(cones.sides.each_ref().map(|side| &*side.pair), shared);
            }
        }
        Ok(squares)
    }
}
