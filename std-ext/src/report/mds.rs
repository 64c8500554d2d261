//! Multi-dimensional scaling: places in a plane whose distances follow a matrix of similarities.

use crate::linalg::{Eigen, deviations};
use crate::{Matrix, Result};

pub(super) type Place = [f64; 2];

const ROUNDS: usize = 100;

/// A place for each row, near to those of the rows that it is most similar to.
///
/// In many dimensions all cones are about equally far apart, which would draw as an even disc. So the
/// distance between two is how many things lie nearer to either of them.
pub(super) fn places(similarities: &Matrix<f64>) -> Result<Vec<Place>> {
    let count = similarities.count();
    let nearer = |from: usize, to: usize| {
        let row = similarities.row(from);
        row.iter().filter(|&&other| other > row[to]).count()
    };
    let distances = Matrix::from_fn(count, count, |i, j| (nearer(i, j) + nearer(j, i)) as f64);
    Ok((0..ROUNDS).fold(classical(similarities)?, |places, _| relaxed(&places, &distances)))
}

/// A round of stress majorisation (SMACOF), which brings the places' distances closer to those `wanted`.
fn relaxed(places: &[Place], wanted: &Matrix<f64>) -> Vec<Place> {
    let moved = |(&[x, y], wanted): (&Place, &[f64])| {
        let mut sum = [0.0; 2];
        for (other, wanted) in places.iter().zip(wanted) {
            let (dx, dy) = (x - other[0], y - other[1]);
            let stretch = wanted / dx.hypot(dy).max(1e-12);
            sum = [sum[0] + stretch * dx, sum[1] + stretch * dy];
        }
        sum.map(|sum| sum / places.len() as f64)
    };
    places.iter().zip(wanted.rows().iter()).map(moved).collect()
}

/// Classical scaling: things of similarity s, each with 1 to itself, lie about √(2 − 2s) apart.
fn classical(similarities: &Matrix<f64>) -> Result<Vec<Place>> {
    let centred = deviations(deviations(similarities.rows(), &[]).transposed().rows(), &[]);
    let axes = Eigen::of(&centred)?.scaled(2, |value| value.max(0.0).sqrt());
    let place = |index| [0, 1].map(|axis| axes.row(axis).get(index).copied().unwrap_or(0.0));
    Ok((0..similarities.count()).map(place).collect())
}

/// The `places`, turned and perhaps mirrored to lie nearest to the `guides`. Scaling leaves both open.
pub(super) fn aligned(places: &[Place], guides: &[Place]) -> Vec<Place> {
    let sum = |from: usize, to: usize| -> f64 {
        places.iter().zip(guides).map(|(place, guide)| place[from] * guide[to]).sum()
    };
    let turn = |side: f64| (side, sum(0, 0) + side * sum(1, 1), sum(0, 1) - side * sum(1, 0));
    let fit = |(_, along, across): (f64, f64, f64)| along.hypot(across);
    let (side, along, across) = if fit(turn(1.0)) >= fit(turn(-1.0)) { turn(1.0) } else { turn(-1.0) };
    let (sine, cosine) = across.atan2(along).sin_cos();
    places.iter().map(|&[x, y]| [cosine * x - sine * side * y, sine * x + cosine * side * y]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_turned_or_mirrored_copy_is_put_back() {
        let guides = [[1.0, 0.0], [0.0, 2.0], [-1.0, -2.0]];
        for side in [1.0, -1.0] {
            let moved = guides.map(|[x, y]| [0.6 * x - 0.8 * y, side * (0.8 * x + 0.6 * y)]);
            let found = aligned(&moved, &guides);
            assert!(
                found.as_flattened().iter().zip(guides.as_flattened()).all(|(a, b)| (a - b).abs() < 1e-12)
            );
        }
    }

    #[test]
    fn points_of_a_plane_keep_their_distances() {
        let points = [[0.0, 0.0], [0.3, 0.0], [0.0, 0.4], [0.5, 0.9]];
        let apart = |a: Place, b: Place| (a[0] - b[0]).hypot(a[1] - b[1]);
        let similarities = Matrix::from_fn(4, 4, |i, j| 1.0 - apart(points[i], points[j]).powi(2) / 2.0);
        let distances = Matrix::from_fn(4, 4, |i, j| apart(points[i], points[j]));
        let nudged = vec![[0.1, 0.0], [0.3, -0.1], [0.1, 0.5], [0.4, 0.7]];
        let settled = (0..5000).fold(nudged, |places, _| relaxed(&places, &distances));
        for found in [classical(&similarities).unwrap(), settled] {
            for (i, j) in (0..16).map(|pair| (pair / 4, pair % 4)) {
                assert!((apart(found[i], found[j]) - apart(points[i], points[j])).abs() < 1e-6);
            }
        }
    }
}
