//! Coordinate descent on G F = P for a non-negative F: Fₖ = max(0, (Pₖ − Σ Gₖⱼ Fⱼ) / Gₖₖ) over j ≠ k.

use conekit_core::kernels::vectorize;

use super::padded::Padded;
use crate::{Matrix, Real, Rows};

/// Columns of F are independent problems. This many are solved side by side, in registers.
pub(super) const BLOCK: usize = 64;

/// Whether a row of a factor with this squared length has not died out.
pub(super) fn alive<T: Real>(square: T) -> bool {
    square > T::epsilon() * T::epsilon()
}

/// Improves blocks of columns of F, for one Gram matrix G.
pub(super) struct Sweeper<T> {
    /// 1 / Gₖₖ, or 0 to clear a row that has no effect.
    scales: Vec<T>,
    /// Gₖⱼ / Gₖₖ, with a zero diagonal.
    couplings: Matrix<T>,
    /// A block of F and one of Pₖ / Gₖₖ, end to end.
    tiles: Padded<T>,
}

impl<T: Real> Sweeper<T> {
    pub fn new(gram: Rows<T>) -> Self {
        let inverse = |square: T| if alive(square) { T::one() / square } else { T::zero() };
        let scales = Vec::from_iter(gram.iter().enumerate().map(|(index, row)| inverse(row[index])));
        let mut couplings = Matrix::from(gram);
        for (index, (row, &scale)) in couplings.rows_mut().zip(&scales).enumerate() {
            row.iter_mut().for_each(|coupling| *coupling *= scale);
            row[index] = T::zero();
        }
        Self { tiles: Padded::zeros(1, 2 * scales.len() * BLOCK), scales, couplings }
    }

    /// Returns a block of F after `sweeps` over its rows, given that block of P as `targets`.
    ///
    /// With no `start`, each column starts from the one entry that does most by itself.
    pub fn solve(&mut self, targets: Rows<T>, start: Option<Rows<T>>, sweeps: usize) -> Rows<'_, T> {
        let rank = self.scales.len();
        let (factor, alone) = self.tiles.strided_mut().0.as_chunks_mut::<BLOCK>().0.split_at_mut(rank);
        vectorize(
            #[inline(always)]
            || {
                for ((alone, targets), &scale) in alone.iter_mut().zip(targets.iter()).zip(&self.scales) {
                    alone
                        .iter_mut()
                        .zip(&targets[..BLOCK])
                        .for_each(|(alone, &target)| *alone = scale * target);
                }
                match start {
                    Some(start) => factor
                        .iter_mut()
                        .zip(start.iter())
                        .for_each(|(row, start)| row.copy_from_slice(start)),
                    None => seed(factor, alone, targets),
                }
                for _ in 0..sweeps {
                    sweep(factor, alone, self.couplings.values());
                }
            },
        );
        Rows::from(&*factor)
    }
}

fn seed<T: Real>(factor: &mut [[T; BLOCK]], alone: &[[T; BLOCK]], targets: Rows<T>) {
    factor.fill([T::zero(); BLOCK]);
    for column in 0..BLOCK {
        let gain = |row: usize| alone[row][column] * targets.row(row)[column];
        if let Some(best) =
            (0..factor.len()).reduce(|best, row| if gain(row) > gain(best) { row } else { best })
        {
            factor[best][column] = alone[best][column];
        }
    }
}

#[inline(always)]
fn sweep<T: Real>(factor: &mut [[T; BLOCK]], alone: &[[T; BLOCK]], couplings: &[T]) {
    let rank = factor.len();
    for index in 0..rank {
        let mut row = alone[index];
        for (other, &coupling) in factor.iter().zip(&couplings[index * rank..][..rank]) {
            row.iter_mut().zip(other).for_each(|(value, &other)| *value -= coupling * other);
        }
        factor[index].iter_mut().zip(row).for_each(|(out, value)| *out = T::zero().max(value));
    }
}
