//! k-means by Lloyd's algorithm, from a start that is spread evenly over the points.

use std::hint::select_unpredictable;

use conekit_core::kernels::vectorize;

use crate::linalg::stack;
use crate::{Matrix, Real, Rows};

/// The points that are compared with every centre at a time.
const BLOCK: usize = 32;

/// Returns `count` centres after some `rounds`, or the points themselves if there are no more than that.
pub(crate) fn centres(points: Rows<f32>, count: usize, rounds: usize) -> Matrix {
    if points.count() <= count {
        return points.into();
    }
    let mut centres = stack(scattered(points.count(), count).map(|index| Rows::single(points.row(index))));
    for _ in 0..rounds {
        let (mut sums, mut members) = (Matrix::<f32>::zeros(count, points.dimension()), vec![0.0; count]);
        for (point, centre) in points.iter().zip(nearest(points, centres.rows())) {
            members[centre] += 1.0;
            let sum = &mut sums.values_mut()[centre * point.len()..];
            sum.iter_mut().zip(point).for_each(|(sum, value)| *sum += value);
        }
        let means = sums.rows().iter().zip(members);
        for (centre, (sum, members)) in
            centres.rows_mut().zip(means).filter(|(_, (_, members))| *members > 0.0)
        {
            centre.iter_mut().zip(sum).for_each(|(value, sum)| *value = sum / members);
        }
    }
    centres
}

/// Returns one index from each of `count` equal runs of `total`.
///
/// The place in each run steps by the golden ratio, so that no period in the points lines up with the runs.
pub(crate) fn scattered(total: usize, count: usize) -> impl Iterator<Item = usize> {
    const GOLDEN: f64 = 0.618_033_988_749_895;
    let count = count.min(total);
    (0..count).map(move |run| {
        let (start, end) = (run * total / count, (run + 1) * total / count);
        start + ((run as f64 * GOLDEN).fract() * (end - start) as f64) as usize
    })
}

/// Returns the index of each point's nearest centre.
fn nearest(points: Rows<f32>, centres: Rows<f32>) -> Vec<usize> {
    let halves: Vec<f32> = centres.iter().map(|centre| f32::dot(centre, centre) / 2.0).collect();
    let (mut nearest, mut products) =
        (Vec::with_capacity(points.count()), vec![0.0; centres.count() * BLOCK]);
    for start in (0..points.count()).step_by(BLOCK) {
        let block = Matrix::from(points.slice(start..start + BLOCK)).transposed();
        f32::combine(centres, block.rows(), &mut products, BLOCK);
        let (mut best, mut most) = ([0u32; BLOCK], [f32::MIN; BLOCK]);
        vectorize(
            #[inline(always)]
            || {
                for ((centre, products), half) in (0..).zip(products.as_chunks::<BLOCK>().0).zip(&halves) {
                    for point in 0..BLOCK {
                        let closeness = products[point] - half;
                        best[point] = select_unpredictable(closeness > most[point], centre, best[point]);
                        most[point] = Real::max(most[point], closeness);
                    }
                }
            },
        );
        nearest.extend(best[..block.dimension()].iter().map(|&centre| centre as usize));
    }
    nearest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn centres_are_the_means_of_clear_clusters() {
        let points = Matrix::from_fn(150, 2, |row, column| (row / 50 * 10 * (column + 1) + row % 5) as f32);
        assert_eq!(centres(points.rows(), 3, 2).values(), [2.0, 2.0, 12.0, 22.0, 22.0, 42.0]);
        assert_eq!(centres(points.rows(), 150, 2), points);
    }
}
