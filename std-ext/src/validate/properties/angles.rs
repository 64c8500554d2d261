//! Cone angles (eq. 7-8) agree with the oracle and with canonical angles, and depend only on the cones.
//!
//! Two claims that sound true are false, and so are not here: that the angles ascend, and that the cones'
//! similarity is at most that of their spans.

use conekit_core::angles::{Grams, angles_need, grams_need};
use fastrand::Rng;
use proptest::prelude::{Strategy, prop_oneof};

use crate::cone::{Comparer, Search};
use crate::subspace::canonical_angles;
use crate::validate::check::{self, close, resolution, to_f64};
use crate::validate::plain::{combination, dot, epsilon, norm, span, stack, units};
use crate::validate::strategies::{
    ConePair, SeparatedPair, SubspacePair, cone_pairs, cones, rotation, seeds, separated_pairs,
    subspace_pairs,
};
use crate::validate::{Measure, Property, Verdict, Violation, all, oracle, within};
use crate::{Matrix, Real, Result, Workspace};

type Applied = std::result::Result<Option<Measure>, Violation>;

/// Pairs that the oracle solves in about a millisecond.
fn small_pairs<T: Real>() -> impl Strategy<Value = ConePair<T>> {
    cone_pairs(1..=5, 2..=24)
}

fn small_separated_pairs<T: Real>() -> impl Strategy<Value = SeparatedPair<T>> {
    separated_pairs(1..=5, 2..=24)
}

/// Cones that are full of degenerate generators, and plainer ones.
fn single_cones<T: Real>() -> impl Strategy<Value = Matrix<T>> {
    prop_oneof![1 => cones(1..=8, 1..=20), 3 => cone_pairs(1..=8, 1..=20).prop_map(|pair| pair.a)]
}

pub(super) fn list<T: Real>() -> Vec<Property> {
    let mut properties = vec![
        Property::new("angles: oracle", small_separated_pairs::<T>(), |pair| {
            close("a cosine less the oracle's", &to_f64(&cosines(&pair.cones)?), &pair.cosines, pair.bound)
        }),
        Property::new("angles: feasible", (small_pairs::<T>(), 0..4usize), |(pair, starts)| {
            feasible(pair, if *starts == 0 { Search::THOROUGH } else { Search::with_starts(*starts) })
        }),
        Property::new("angles: invariances", (small_separated_pairs::<T>(), seeds()), |(pair, seed)| {
            invariant(&pair.cones, pair.bound, &mut Rng::with_seed(*seed))
        }),
        Property::new("angles: a cone with itself", single_cones::<T>(), with_itself),
        Property::new("angles: +/- bases are canonical", subspace_pairs::<T>(1..=5), of_subspaces),
        Property::new("angles: first within the spans'", cone_pairs::<T>(1..=10, 1..=30), within_spans),
    ];
    if epsilon::<T>() < epsilon::<f32>() {
        properties.push(Property::new("angles: against f32", small_separated_pairs(), in_f32::<T>));
    }
    properties
}

fn cosines<T: Real>(pair: &ConePair<T>) -> Result<Vec<T>> {
    Ok(Comparer::default().angles(&pair.a, &pair.b)?.cosines)
}

/// On the least scratch the search runs one number at a time, as on a microcontroller.
fn unpadded<T: Real>(ConePair { a, b }: &ConePair<T>) -> Result<Vec<T>> {
    let (mut kept, mut least) = (Workspace::default(), Workspace::default());
    let grams = Grams::of(a.rows(), b.rows(), &mut kept.lend(grams_need(a.count(), b.count())))?;
    Ok(grams.cosines(Search::default(), least.lend(angles_need(a.count(), b.count())))?.to_vec())
}

/// Whatever the starts, the first cosine is that of two unit vectors in the cones.
fn feasible<T: Real>(ConePair { a, b }: &ConePair<T>, search: Search) -> Verdict {
    let mut comparer = Comparer::new(search);
    let listed = check::feasible_cosines(a.rows(), b.rows(), &comparer.angles(a, b)?.cosines)?;
    let found = comparer.pairs(a, b)?;
    if found.p.count() == 0 {
        return Ok(listed);
    }
    let (p, q, bound) = (found.p.row(0), found.q.row(0), listed.bound);
    // A gap whose square is lost in rounding becomes a shared ray, between the two.
    let beside = if p == q { resolution::<T>().max((2.0 * bound).sqrt()) } else { bound };
    let outside = |cone: &Matrix<T>, point| oracle::distance(cone.rows(), &[], point, T::zero());
    all([
        Ok(listed),
        close("the length of p or q less 1", &[norm(p), norm(q)], &[T::one(); 2], bound),
        close(
            "the first cosine less p . q",
            &found.angles.cosines[..1],
            &[dot(p, q)],
            bound.max(beside * beside),
        ),
        close(
            "the distance of p or q from its cone",
            &[outside(a, p)?, outside(b, q)?],
            &[T::zero(); 2],
            beside,
        ),
    ])
}

/// Each of the changes that leave the cones' angles alone, and each route to the similarity.
fn invariant<T: Real>(pair: &ConePair<T>, bound: f64, random: &mut Rng) -> Verdict {
    let axes = stack(&rotation::<T>(random, pair.a.dimension()));
    let found = Comparer::default().angles(&pair.a, &pair.b)?;
    let mut changed = |what, change: &dyn Fn(&mut Vec<Vec<T>>, &mut Rng)| {
        let [a, b] = [&pair.a, &pair.b].map(|cone| {
            let mut rows = cone.rows().iter().map(<[T]>::to_vec).collect();
            change(&mut rows, random);
            stack(&rows)
        });
        close(what, &cosines(&ConePair { a, b })?, &found.cosines, bound)
    };
    let swapped = cosines(&ConePair { a: pair.b.clone(), b: pair.a.clone() })?;
    let paired = Comparer::default().pairs(&pair.a, &pair.b)?.angles.cosines;
    let similarity = Comparer::default().similarity(&pair.a, &pair.b)?;
    all([
        changed("the change with rotation", &|rows, _| {
            rows.iter_mut().for_each(|row| *row = combination(row, axes.rows()));
        }),
        changed("the change with scale", &|rows, random| {
            for row in rows {
                let factor = T::from_f64(1e25_f64.powf(2.0 * random.f64() - 1.0));
                row.iter_mut().for_each(|value| *value *= factor);
            }
        }),
        changed("the change with order", &|rows, random| random.shuffle(rows)),
        changed("the change with a generator from inside", &|rows, random| {
            let weights: Vec<T> = rows.iter().map(|_| T::from_usize(random.usize(..3))).collect();
            let inside = combination(&weights, stack(&units(stack(rows).rows())).rows());
            // Opposite generators can cancel, and the rounding that is left points anywhere.
            let cancelled = T::dot(&inside, &inside).sqrt() < T::from_usize(8 * rows.len()) * T::epsilon();
            rows.push(if cancelled { vec![T::zero(); inside.len()] } else { inside });
        }),
        close("the change with swapping", &swapped, &found.cosines, bound),
        close("the change without SIMD", &unpadded(pair)?, &found.cosines, bound),
        close("the change when pairs are wanted", &paired, &found.cosines, bound),
        close("the change when only the similarity is wanted", &[similarity], &[found.similarity], bound),
    ])
}

fn in_f32<T: Real>(SeparatedPair { cones: pair, bound, .. }: &SeparatedPair<f32>) -> Verdict {
    let wide = cosines::<T>(&ConePair { a: pair.a.cast(), b: pair.b.cast() })?;
    close("a cosine less that in f32", &to_f64(&wide), &to_f64(&cosines(pair)?), *bound)
}

/// The Gram entries' rounding, magnified by a pivot.
fn rounding<T: Real>(cone: &Matrix<T>, pivot: f64) -> f64 {
    8.0 * ((cone.count() + cone.dimension()) as f64).sqrt() * epsilon::<T>() / (pivot * pivot)
}

/// It applies if a Gram matrix resolves every face.
fn with_itself<T: Real>(cone: &Matrix<T>) -> Applied {
    let pivot = oracle::least_pivot(cone.rows());
    if pivot < resolution::<T>() {
        return Ok(None);
    }
    let rank = span(units(cone.rows()), epsilon::<T>().sqrt()).0.len();
    let found = Comparer::default().angles(cone, cone)?;
    close("a cosine less 1", &found.cosines, &vec![T::one(); rank], rounding(cone, pivot)).map(Some)
}

/// It applies unless an angle is too small to tell from a shared ray. Cosines come from their squares.
fn of_subspaces<T: Real>(pair: &SubspacePair<T>) -> Applied {
    let signed = |basis: &Matrix<T>| {
        Matrix::from_fn(2 * basis.count(), basis.dimension(), |row, column| {
            basis.row(row / 2)[column] * if row % 2 == 0 { T::one() } else { -T::one() }
        })
    };
    let angles = to_f64(&pair.angles);
    let least = angles.iter().copied().filter(|&angle| angle > 0.0).fold(1.0, f64::min);
    if least < resolution::<T>() {
        return Ok(None);
    }
    let squares = |cosines: Vec<T>| cosines.into_iter().map(|cosine| cosine * cosine).collect::<Vec<_>>();
    let found = squares(cosines(&ConePair { a: signed(&pair.a), b: signed(&pair.b) })?);
    let expected = squares(canonical_angles(&pair.a, &pair.b)?.cosines);
    let bound = (16.0 * rounding(&pair.a, least)).min(resolution::<T>());
    close("a squared cosine less the canonical", &found, &expected, bound).map(Some)
}

fn within_spans<T: Real>(pair: &ConePair<T>) -> Verdict {
    let first = |cosines: &[T]| cosines.first().copied().unwrap_or(T::zero());
    let excess = first(&cosines(pair)?) - first(&canonical_angles(&pair.a, &pair.b)?.cosines);
    let pivot = |cone: &Matrix<T>| span(units(cone.rows()), 4.0 * epsilon::<T>()).1.max(resolution::<T>());
    within(
        "the first cosine beyond the spans'",
        excess.to_f64(),
        rounding(&pair.a, pivot(&pair.a).min(pivot(&pair.b))),
    )
}
