//! Cone angles (eq. 7) from every pair of faces, in the ambient space.
//!
//! A closest pair of two cones lies inside two faces, and so is the first canonical pair of their spans.

use std::array;

use conekit_core::Result;

use super::faces::Face;
use super::{MAX_GENERATORS, small};
use crate::validate::plain::{add, difference, distance, dot, epsilon, norm, reject, span, unit, units};
use crate::{Matrix, Real, Rows};

/// A length, weight or slope below this is taken for an exact zero.
const ZERO: f64 = 1e-10;
/// Unit vectors nearer than this are one ray.
const SAME_RAY: f64 = 1e-7;

/// The angles between two cones, and how well the input determines them.
#[derive(Clone, Debug, PartialEq)]
pub struct ExactAngles {
    /// The cosines, in order of discovery.
    pub cosines: Vec<f64>,
    /// The least lead of a winning cosine over another local optimum, or over the next canonical cosine
    /// of its faces. At 0 there is more than one right answer.
    pub lead: f64,
    /// The least weight, slope or cosine whose sign decides a later angle. The answer jumps at 0.
    pub margin: f64,
    /// The shortest length that has to be told from zero, where the generators start with length 1: what
    /// deflation leaves of a generator, its distance from the span of others, or what is left of a cancelling sum.
    pub detail: f64,
    /// The least gap between the vectors of a pair that is deflated, apart from shared rays, on that scale. Where the
    /// pair's weights cancel, it is no more than 2 over their sum.
    pub gap: f64,
    /// The most that the weights on unit generators sum to, in any locally closest first pair.
    pub weight: f64,
}

/// Computes the exact angles between two cones, in `f64`.
///
/// Fails if a cone is empty, not finite, of another dimension, or past [`MAX_GENERATORS`].
///
/// ```
/// use conekit::{Rows, validate::oracle};
///
/// let quadrant = Rows::from(&[[1.0, 0.0, 0.0], [0.0, 1.0, 0.0]]);
/// let exact = oracle::angles(quadrant, Rows::from(&[[3.0, -4.0, 0.0]]))?;
/// assert!((exact.cosines[0] - 0.6).abs() < 1e-15);
/// # Ok::<(), conekit::Error>(())
/// ```
pub fn angles<T: Real>(a: Rows<T>, b: Rows<T>) -> Result<ExactAngles> {
    let cone = |rows| Ok(Cone::new(units(Matrix::from(small(rows, a.dimension())?).cast().rows())));
    let mut cones = [cone(a)?, cone(b)?];
    let [(basis_a, pivot_a), (basis_b, pivot_b)] =
        cones.each_ref().map(|cone| span(cone.units.clone(), ZERO));
    let count = basis_a.len().min(basis_b.len());
    let detail = pivot_a.min(pivot_b).min(hidden_gap(a, b));
    let mut exact = ExactAngles { cosines: vec![], lead: 1.0, margin: 1.0, detail, gap: 1.0, weight: 2.0 };
    while exact.cosines.len() < count {
        let Some(Pair { cosine, points: [p, q], total_weight, .. }) = closest(&cones, &mut exact) else {
            break;
        };
        exact.cosines.push(cosine.min(1.0));
        if exact.cosines.len() == count {
            break;
        }
        let mut gap = difference(&q, &p);
        let mut plane = vec![p];
        reject(&mut gap, &plane);
        if norm(&gap) > SAME_RAY {
            // Weights that cancel make the gap as much shorter beside the terms that it is summed from.
            let length = norm(&gap).min(2.0 / total_weight);
            exact.gap = exact.gap.min(length * cones[0].shortest().min(cones[1].shortest()));
            plane.push(unit(&gap));
        }
        cones = cones.map(|cone| cone.deflated(&plane));
    }
    exact.cosines.resize(count, 0.0);
    Ok(exact)
}

/// The least gap between generators that `T` tells apart and that this oracle may take for one line.
fn hidden_gap<T: Real>(a: Rows<T>, b: Rows<T>) -> f64 {
    let all = [units(a), units(b)].concat();
    let pairs = (0..all.len()).flat_map(|i| (0..i).map(move |j| (i, j)));
    let gaps = pairs.map(|(i, j)| span(vec![all[i].clone(), all[j].clone()], 4.0 * epsilon::<T>()).1);
    gaps.filter(|&gap| gap < SAME_RAY).fold(1.0, f64::min)
}

/// What deflation has left of a cone: unit generators, and the lengths that they had shrunk to.
struct Cone {
    units: Vec<Vec<f64>>,
    lengths: Vec<f64>,
}

impl Cone {
    fn new(mut units: Vec<Vec<f64>>) -> Self {
        units.retain(|generator| norm(generator) > 0.0);
        Self { lengths: vec![1.0; units.len()], units }
    }

    fn shortest(&self) -> f64 {
        self.lengths.iter().copied().fold(1.0, f64::min)
    }

    fn deflated(self, plane: &[Vec<f64>]) -> Self {
        let left = self.units.into_iter().zip(self.lengths).filter_map(|(mut generator, length)| {
            reject(&mut generator, plane);
            let length = length * norm(&generator);
            (length > ZERO).then(|| (unit(&generator), length))
        });
        let (units, lengths) = left.unzip();
        Self { units, lengths }
    }
}

/// The closest unit vectors of two faces' spans, which lie in the faces.
struct Pair {
    cosine: f64,
    points: [Vec<f64>; 2],
    least_weight: f64,
    total_weight: f64,
    pivots: [f64; 2],
}

/// The closest pair, if its cosine is positive. Notes in `exact` how clear the choice was.
fn closest(cones: &[Cone; 2], exact: &mut ExactAngles) -> Option<Pair> {
    let [faces_a, faces_b] = cones.each_ref().map(|cone| Face::all(&cone.units, SAME_RAY));
    let face_pairs = faces_a[1..].iter().flat_map(|a| faces_b[1..].iter().map(move |b| [a, b]));
    let mut pairs: Vec<Pair> = face_pairs.filter_map(pair_within).collect();
    pairs.sort_by(|a, b| b.cosine.total_cmp(&a.cosine));
    // The best pair counts even if it has a slope, which then leads into a face too thin to try.
    let top = pairs.first().map(|pair| pair.cosine);
    pairs.retain(|pair| Some(pair.cosine) == top || is_local_optimum(cones, pair));
    exact.detail = exact.detail.min(cones[0].shortest()).min(cones[1].shortest());

    let Some(best) = pairs.first() else {
        let cosines = cones[0].units.iter().flat_map(|a| cones[1].units.iter().map(move |b| dot(a, b)));
        exact.margin = exact.margin.min(least_nonzero(cosines));
        return None;
    };
    for pair in &pairs {
        if exact.cosines.is_empty() {
            exact.weight = exact.weight.max(pair.total_weight);
        }
        // Opposite pairs deflate alike.
        let sign = dot(&pair.points[0], &best.points[0]).signum();
        let same = |side: usize| {
            let turned: Vec<f64> = pair.points[side].iter().map(|value| sign * value).collect();
            distance(&turned, &best.points[side]) < SAME_RAY
        };
        if same(0) && same(1) {
            exact.margin = exact.margin.min(pair.least_weight);
            for (pivot, cone) in pair.pivots.iter().zip(cones) {
                // Several pivots that are each fair can still make the weights cancel.
                exact.detail = exact.detail.min(pivot.min(2.0 / pair.total_weight) * cone.shortest());
            }
        } else {
            exact.lead = exact.lead.min(best.cosine - pair.cosine);
        }
    }

    // The pair is free to move along generators with no slope, so it must be alone at the top of their spans.
    let [level_a, level_b] = [0, 1].map(|side| {
        let slopes = slopes(&cones[side], best, side);
        exact.margin = exact.margin.min(least_nonzero(slopes.iter().copied()));
        let level = cones[side].units.iter().zip(slopes).filter(|(_, slope)| slope.abs() <= ZERO);
        span(level.map(|(generator, _)| generator.clone()).collect(), SAME_RAY).0
    });
    exact.lead = exact.lead.min(best.cosine - Canonical::of(&level_a, &level_b).second).max(0.0);
    exact.margin = exact.margin.min(best.cosine);
    pairs.into_iter().next()
}

fn least_nonzero(values: impl Iterator<Item = f64>) -> f64 {
    values.map(f64::abs).filter(|&size| size > ZERO).fold(1.0, f64::min)
}

/// How fast the cosine grows as one point of the pair moves toward each generator of its cone.
fn slopes(cone: &Cone, pair: &Pair, side: usize) -> Vec<f64> {
    let (own, other) = (&pair.points[side], &pair.points[1 - side]);
    cone.units.iter().map(|generator| dot(generator, other) - pair.cosine * dot(generator, own)).collect()
}

fn is_local_optimum(cones: &[Cone; 2], pair: &Pair) -> bool {
    (0..2).all(|side| slopes(&cones[side], pair, side).iter().all(|&slope| slope <= ZERO))
}

fn pair_within(faces: [&Face<f64>; 2]) -> Option<Pair> {
    let Canonical { first: cosine, coordinates, .. } = Canonical::of(&faces[0].basis, &faces[1].basis);
    if cosine <= ZERO {
        return None;
    }
    let mut weights = coordinates;
    faces.iter().zip(&mut weights).for_each(|(face, weights)| face.solve(weights));
    let weights = weights.as_flattened();
    let sign = [1.0, -1.0].into_iter().find(|sign| weights.iter().all(|weight| sign * weight >= -ZERO))?;
    let points = array::from_fn(|side| {
        let mut point = vec![0.0; faces[side].basis[0].len()];
        faces[side]
            .basis
            .iter()
            .zip(coordinates[side])
            .for_each(|(axis, size)| add(&mut point, sign * size, axis));
        point
    });
    let least_weight = least_nonzero(weights.iter().copied());
    let total_weight = sign * weights.iter().sum::<f64>();
    Some(Pair { cosine, points, least_weight, total_weight, pivots: faces.map(|face| face.pivot) })
}

type Coordinates = [f64; MAX_GENERATORS];

/// The first two canonical cosines of two orthonormal bases, and the first pair in those bases.
struct Canonical {
    first: f64,
    second: f64,
    coordinates: [Coordinates; 2],
}

impl Canonical {
    /// One-sided Jacobi: turns the rows of A Bᵀ until they are orthogonal. Their lengths are the cosines.
    fn of(a: &[Vec<f64>], b: &[Vec<f64>]) -> Self {
        const SWEEPS: usize = 30;
        let mut cross = [[0.0; MAX_GENERATORS]; MAX_GENERATORS];
        for (row, a) in cross.iter_mut().zip(a) {
            row.iter_mut().zip(b).for_each(|(entry, b)| *entry = dot(a, b));
        }
        let inner = |x: &Coordinates, y: &Coordinates| dot(&x[..b.len()], y);
        let mut rows = cross;
        let noise = f64::EPSILON * rows[..a.len()].iter().map(|row| inner(row, row)).sum::<f64>();
        for _ in 0..SWEEPS {
            let mut settled = true;
            for (i, j) in (0..a.len()).flat_map(|i| (0..i).map(move |j| (i, j))) {
                let (x, y) = (rows[i], rows[j]);
                let overlap = inner(&x, &y);
                if overlap.abs() > noise {
                    let ratio = (inner(&y, &y) - inner(&x, &x)) / (2.0 * overlap);
                    let tangent = ratio.signum() / (ratio.abs() + (1.0 + ratio * ratio).sqrt());
                    let cosine = 1.0 / (1.0 + tangent * tangent).sqrt();
                    rows[i] = array::from_fn(|k| cosine * (x[k] - tangent * y[k]));
                    rows[j] = array::from_fn(|k| cosine * (y[k] + tangent * x[k]));
                    settled = false;
                }
            }
            if settled {
                break;
            }
        }
        let mut order: [(f64, usize); MAX_GENERATORS] = array::from_fn(|i| (inner(&rows[i], &rows[i]), i));
        order.sort_by(|x, y| y.0.total_cmp(&x.0));
        let [first, second] = [order[0].0.sqrt(), order[1].0.sqrt()];
        let in_b = rows[order[0].1].map(|value| value / first);
        Self { first, second, coordinates: [cross.map(|row| inner(&row, &in_b) / first), in_b] }
    }
}
