//! The first generators: the frames that, one after another, explain most of the rest.

use super::padded::Padded;
use crate::{Matrix, Real, Rows};

/// The choice is among this many evenly spaced frames, so that its cost does not grow with the set.
const CANDIDATES: usize = 256;

/// Fills in `generators` from the unit frames at the places `nonzero`. Those that the span does not need stay 0.
pub(super) fn choose<T: Real>(frames: Rows<T>, nonzero: &[usize], generators: &mut Padded<T>) {
    let rank = generators.rows().count();
    let count = nonzero.len().min(CANDIDATES.max(rank));
    let mut candidates = Padded::zeros(count, frames.dimension());
    (0..count)
        .for_each(|index| candidates.set_row(index, frames.row(nonzero[index * nonzero.len() / count])));
    let candidates = candidates.rows();

    // The Gram matrix of what the span so far leaves of the candidates.
    let mut gram = Matrix::products(candidates, candidates);
    for index in 0..rank {
        let Some(chosen) = most_telling(&gram) else { return };
        generators.set_row(index, candidates.row(chosen));
        let along = gram.row(chosen).to_vec();
        for (row, &overlap) in gram.rows_mut().zip(&along) {
            let share = overlap / along[chosen];
            row.iter_mut().zip(&along).for_each(|(value, &along)| *value -= share * along);
        }
    }

    // Frames lie inside the cone that is sought, unless they fit exactly: move away from their mean.
    if most_telling(&gram).is_some() {
        let shares = vec![T::from_f64(0.5 / count as f64); count];
        let half_mean = Matrix::combine(Rows::single(&shares), candidates);
        for generator in generators.rows_mut() {
            for (value, &half_mean) in generator.iter_mut().zip(half_mean.values()) {
                *value = T::zero().max(*value - half_mean);
            }
        }
    }
}

/// The vector along which all of them have the greatest sum of squares, if any has a length.
fn most_telling<T: Real>(gram: &Matrix<T>) -> Option<usize> {
    let floor = T::from_f32(64.0) * T::epsilon();
    let long = gram.rows().iter().enumerate().filter(|&(index, row)| row[index] > floor);
    let gains = long.map(|(index, row)| (index, T::dot(row, row) / row[index]));
    gains.reduce(|best, next| if next.1 > best.1 { next } else { best }).map(|(index, _)| index)
}
