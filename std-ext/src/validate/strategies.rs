//! Proptest strategies for cones, NNLS problems and subspaces, degenerate ones included.
//!
//! They shrink toward fewer and plainer generators in fewer dimensions. Fresh entries have 16 bits, so
//! that copies, sums and shared rays are exact in every float type.

use std::ops::RangeInclusive;

use fastrand::Rng;
use proptest::collection::vec;
use proptest::prelude::{Just, Strategy, any, prop_oneof};

use super::check::cosine_tolerance;
use super::oracle;
use super::plain::{add, combination, dot, epsilon, reject, stack, unit};
use crate::{Matrix, Real};

/// Two cones in one space.
#[derive(Clone, Debug)]
pub struct ConePair<T> {
    /// The generators of one.
    pub a: Matrix<T>,
    /// The generators of the other.
    pub b: Matrix<T>,
}

/// Two cones that determine their angles, with the answer.
#[derive(Clone, Debug)]
pub struct SeparatedPair<T> {
    /// The two cones.
    pub cones: ConePair<T>,
    /// The exact cosines, in order of discovery.
    pub cosines: Vec<f64>,
    /// The error that rounding in `T` may leave in them.
    pub bound: f64,
}

/// A point to project onto a cone.
#[derive(Clone, Debug)]
pub struct NnlsProblem<T> {
    /// The generators.
    pub cone: Matrix<T>,
    /// For each generator, whether its weight may be negative.
    pub free: Vec<bool>,
    /// The point.
    pub point: Vec<T>,
}

/// Two subspaces whose canonical angles are known.
#[derive(Clone, Debug)]
pub struct SubspacePair<T> {
    /// Independent rows that span one, with a condition number of at most 3.
    pub a: Matrix<T>,
    /// The same for the other.
    pub b: Matrix<T>,
    /// The angles in radians, ascending.
    pub angles: Vec<T>,
}

/// Makes cones whose generators may be sparse, zero, repeated, opposite, dependent or nearly parallel.
pub fn cones<T: Real>(
    generators: RangeInclusive<usize>,
    dimension: RangeInclusive<usize>,
) -> impl Strategy<Value = Matrix<T>> {
    (recipes(generators, 6), dimension, any::<bool>())
        .prop_map(|(recipes, dimension, signed)| stack(&grow(&[], &recipes, dimension, signed)))
}

/// Makes pairs of cones, most of them plain. Some have the faults of [`cones`], or share a ray.
pub fn cone_pairs<T: Real>(
    generators: RangeInclusive<usize>,
    dimension: RangeInclusive<usize>,
) -> impl Strategy<Value = ConePair<T>> {
    let recipes = || recipes(generators.clone(), 60);
    (recipes(), recipes(), dimension, any::<bool>()).prop_map(|(a, b, dimension, signed)| {
        let a = grow(&[], &a, dimension, signed);
        ConePair { b: stack(&grow(&a, &b, dimension, signed)), a: stack(&a) }
    })
}

/// Makes pairs of cones whose optima are well separated in `T`, of up to [`oracle::MAX_GENERATORS`] each.
///
/// They are those of [`cone_pairs`] that have a [`cosine_tolerance`]. The oracle alone decides that.
pub fn separated_pairs<T: Real>(
    generators: RangeInclusive<usize>,
    dimension: RangeInclusive<usize>,
) -> impl Strategy<Value = SeparatedPair<T>> {
    cone_pairs(generators, dimension).prop_filter_map("the pair does not determine its angles", |cones| {
        let exact = oracle::angles(cones.a.rows(), cones.b.rows()).ok()?;
        Some(SeparatedPair { bound: cosine_tolerance::<T>(&exact)?, cosines: exact.cosines, cones })
    })
}

/// Makes [`cones`], with points in general position, on a face, near one, or at zero.
pub fn nnls_problems<T: Real>(
    generators: RangeInclusive<usize>,
    dimension: RangeInclusive<usize>,
) -> impl Strategy<Value = NnlsProblem<T>> {
    (cones(generators, dimension), 0..4, 0..4, seeds()).prop_map(|(cone, place, freedom, seed)| {
        let random = &mut Rng::with_seed(seed);
        let free = (0..cone.count()).map(|_| freedom == 3 && random.u8(..3) == 0).collect();
        let weights: Vec<T> = (0..cone.count()).map(|_| entry::<T>(random).max(T::zero())).collect();
        let mut point = combination(&weights, cone.rows());
        let direction = vector(random, cone.dimension());
        match place {
            0 | 1 => point = direction,
            2 => add(&mut point, tiny(random), &direction),
            _ => {}
        }
        NnlsProblem { cone, free, point }
    })
}

/// Makes pairs of subspaces of the given ranks. Their angles may be zero, tiny, repeated, nearly right or right.
pub fn subspace_pairs<T: Real>(rank: RangeInclusive<usize>) -> impl Strategy<Value = SubspacePair<T>> {
    (rank.clone(), rank, 0..6usize, any::<bool>(), seeds()).prop_map(
        |(rank_a, rank_b, spare, plain, seed)| {
            let random = &mut Rng::with_seed(seed);
            let axes = rotation::<T>(random, rank_a + rank_b + spare);
            let mut b: Vec<_> = axes[rank_a..][..rank_b].to_vec();
            let (mut angles, mut rise, mut run) = (Vec::new(), T::one(), T::one());
            for (b, a) in b.iter_mut().zip(&axes[..rank_a]) {
                (rise, run) = match if plain { 0 } else { random.u8(..7) } {
                    0 | 1 => (T::from_f64(random.f64()), T::from_f64(random.f64())),
                    2 => (tiny(random), T::one()),
                    3 => (T::one(), tiny(random)),
                    4 => (T::zero(), T::one()),
                    5 => (T::one(), T::zero()),
                    _ => (rise, run),
                };
                *b = unit(&b.iter().zip(a).map(|(&b, &a)| rise * b + run * a).collect::<Vec<_>>());
                angles.push(rise.atan2(run));
            }
            angles.sort_by(|a, b| (*a - *b).to_f64().total_cmp(&0.0));
            SubspacePair { a: mixed(random, &axes[..rank_a]), b: mixed(random, &b), angles }
        },
    )
}

/// Seeds for a property's own choices. A smaller seed is no simpler, so they do not shrink.
pub(super) fn seeds() -> impl Strategy<Value = u64> {
    any::<u64>().no_shrink()
}

/// How a generator comes from those before it.
#[derive(Clone, Copy, Debug)]
enum Recipe {
    Fresh,
    Sparse,
    Copy,
    Opposite,
    Sum,
    Near,
    Zero,
}

/// Each odd recipe has weight 1. A generator has a seed of its own, so that shrinking can drop the others.
fn recipes(count: RangeInclusive<usize>, fresh: u32) -> impl Strategy<Value = Vec<(Recipe, u64)>> {
    let recipe = prop_oneof![
        fresh => Just(Recipe::Fresh),
        2 => Just(Recipe::Sparse),
        2 => Just(Recipe::Copy),
        1 => Just(Recipe::Opposite),
        2 => Just(Recipe::Sum),
        2 => Just(Recipe::Near),
        1 => Just(Recipe::Zero),
    ];
    vec((recipe, seeds()), count)
}

fn grow<T: Real>(
    earlier: &[Vec<T>],
    recipes: &[(Recipe, u64)],
    dimension: usize,
    signed: bool,
) -> Vec<Vec<T>> {
    let mut rows = earlier.to_vec();
    for &(recipe, seed) in recipes {
        let random = &mut Rng::with_seed(seed);
        let [first, second] = [(); 2].map(|()| random.choice(&rows));
        let mut row: Vec<T> = vector(random, dimension);
        if !signed {
            row.iter_mut().for_each(|value| *value = value.abs());
        }
        let (gap, old) = (tiny::<T>(random), first.zip(second));
        for (index, value) in row.iter_mut().enumerate() {
            *value = match (recipe, old.map(|(first, second)| (first[index], second[index]))) {
                (Recipe::Zero, _) => T::zero(),
                (Recipe::Sparse, _) => T::from_usize(random.usize(..3) / 2),
                (Recipe::Copy, Some((first, _))) => first + first,
                (Recipe::Opposite, Some((first, _))) => -first,
                (Recipe::Sum, Some((first, second))) => first + second,
                (Recipe::Near, Some((first, _))) => first + gap * *value,
                _ => *value,
            };
        }
        rows.push(row);
    }
    rows.split_off(earlier.len())
}

/// A multiple of 2⁻¹⁵ between -1 and 1.
fn entry<T: Real>(random: &mut Rng) -> T {
    T::from_f64(f64::from(random.i16(..)) / 32768.0)
}

/// A number between ε and 1, with an even spread of exponents.
pub(super) fn tiny<T: Real>(random: &mut Rng) -> T {
    T::from_f64(epsilon::<T>().powf(random.f64()))
}

pub(super) fn vector<T: Real>(random: &mut Rng, dimension: usize) -> Vec<T> {
    (0..dimension).map(|_| entry(random)).collect()
}

/// The rows of an orthogonal matrix.
pub(super) fn rotation<T: Real>(random: &mut Rng, dimension: usize) -> Vec<Vec<T>> {
    let mut axes = Vec::new();
    while axes.len() < dimension {
        let mut axis: Vec<T> = vector(random, dimension);
        reject(&mut axis, &axes);
        if dot(&axis, &axis).to_f64() > 1e-4 {
            axes.push(unit(&axis));
        }
    }
    axes
}

/// Other rows with the same span as an orthonormal basis: U S V times it, with S between 1 and 3.
fn mixed<T: Real>(random: &mut Rng, basis: &[Vec<T>]) -> Matrix<T> {
    let mut rows = stack(basis);
    for stretch in [2.0, 0.0] {
        let mut turned: Vec<_> =
            rotation(random, basis.len()).iter().map(|mix| combination(mix, rows.rows())).collect();
        for row in &mut turned {
            let factor = T::from_f64(1.0 + stretch * random.f64());
            row.iter_mut().for_each(|value| *value *= factor);
        }
        rows = stack(&turned);
    }
    rows
}
