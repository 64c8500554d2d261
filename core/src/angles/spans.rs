//! The ranks of the two cones, and the last angles: the canonical ones of their spans (eq. 1).

use super::deflate::{Cones, Side};
use crate::nnls::active_set::DEAD;
use crate::nnls::panels::PanelsRef;
use crate::subspace::{orthonormalizer, orthonormalizer_need, squared_cosines, squared_cosines_need};
use crate::{Need, Real, Result, Rows, Scratch};

/// The scratch for cones of at most `count` generators.
pub(super) const fn need(count: usize) -> Need {
    let matrices = Need::new(count.saturating_mul(count).saturating_mul(3), 0);
    matrices.and(orthonormalizer_need(count).or(squared_cosines_need(count)))
}

impl<T: Real, const W: usize> Cones<'_, T, W> {
    pub fn least_rank(&self, mut scratch: Scratch<T>) -> Result<usize> {
        let size = self.block_size();
        let (weights, block) = (scratch.reals(size)?, scratch.reals(size)?);
        let mut least = usize::MAX;
        for side in &self.sides {
            least = least.min(side.basis(weights, block, scratch.reborrow())?.count());
        }
        Ok(least)
    }

    /// Writes cos² of the canonical angles, descending, or just their sum into the first place.
    pub fn canonical_squares(
        &self,
        squares: &mut [T],
        sum_only: bool,
        mut scratch: Scratch<T>,
    ) -> Result<()> {
        let ([a, b], size) = (&self.sides, self.block_size());
        let (weights_a, weights_b, block) =
            (scratch.reals(size)?, scratch.reals(size)?, scratch.reals(size)?);
        let basis_a = a.basis(weights_a, block, scratch.reborrow())?;
        let basis_b = b.basis(weights_b, block, scratch.reborrow())?;
        let (rank_a, rank_b) = (basis_a.count(), basis_b.count());
        if rank_a == 0 || rank_b == 0 {
            return Ok(());
        }
        let (half, cross) =
            (scratch.reborrow().reals(size)?, gather(b.cross.view(), a.flags, b.flags, block));
        T::products(basis_b, cross, half, cross.count());
        let half = Rows::strided(half, rank_b, cross.count(), cross.count());
        let cross = &mut block[..rank_a * rank_b];
        T::products(basis_a, half, cross, rank_b);
        if sum_only {
            squares[0] = T::dot(cross, cross).min(T::from_usize(squares.len()));
        } else {
            let found = squared_cosines(Rows::new(cross, rank_b)?, scratch)?;
            squares.iter_mut().zip(found).for_each(|(square, &found)| *square = found);
        }
        Ok(())
    }

    fn block_size(&self) -> usize {
        self.sides[0].flags.len().max(self.sides[1].flags.len()).pow(2)
    }
}

impl<T: Real, const W: usize> Side<'_, T, W> {
    /// An orthonormal basis of the span, as weights of the live generators.
    fn basis<'w>(&self, weights: &'w mut [T], block: &mut [T], scratch: Scratch<T>) -> Result<Rows<'w, T>> {
        match gather(self.own.view(), self.flags, self.flags, block) {
            gram if gram.count() == 0 => Ok(Rows::strided(weights, 0, 0, 0)),
            gram => orthonormalizer(gram, weights, scratch),
        }
    }
}

/// The entries of `matrix` whose row and column are both live.
fn gather<'o, T: Real, const W: usize>(
    matrix: PanelsRef<T, W>,
    rows: &[u32],
    columns: &[u32],
    out: &'o mut [T],
) -> Rows<'o, T> {
    fn live(flags: &[u32]) -> impl Iterator<Item = usize> {
        flags.iter().enumerate().filter(|(_, flag)| **flag & DEAD == 0).map(|(index, _)| index)
    }
    let width = live(columns).count();
    for (place, row) in live(rows).enumerate() {
        live(columns).zip(&mut out[place * width..]).for_each(|(column, out)| *out = matrix.at(row, column));
    }
    Rows::strided(out, live(rows).count(), width, width)
}
