//! The two halves of a round: non-negative least squares for H and for W, a block of columns at a time.

use super::padded::Padded;
use super::sweep::{BLOCK, Sweeper, alive};
use crate::{Matrix, Real, Rows};

/// Sweeps cost far less than the products that set them up, so each half of a round makes several.
const WEIGHT_SWEEPS: usize = 8;
const GENERATOR_SWEEPS: usize = 4;

/// A pair of factors, and what one pass over the frames learnt of them. Rows end in zeros to fill a block.
pub(super) struct Iterate<T> {
    /// W, with a row for each generator.
    pub generators: Padded<T>,
    /// H, with a row for each generator.
    pub weights: Padded<T>,
    /// The mean squared distance from a frame to its fit.
    pub error: f64,
    /// The frame that is farthest from its fit, and the squared distance.
    pub worst: (usize, f64),
    /// H X.
    sums: Padded<T>,
    /// H Hᵀ.
    usage: Padded<T>,
    /// The squared length of each generator.
    lengths: Vec<T>,
    /// One block's share of H X.
    block_sums: Padded<T>,
    /// The squared length of each frame.
    squares: Vec<T>,
}

impl<T: Real> Iterate<T> {
    pub fn new(rank: usize, frames: Rows<T>) -> Self {
        let factor = |length: usize| Padded::zeros(rank, length.next_multiple_of(BLOCK));
        Self {
            generators: factor(frames.dimension()),
            weights: factor(frames.count()),
            error: f64::INFINITY,
            worst: (0, 0.0),
            sums: factor(frames.dimension()),
            usage: Padded::zeros(rank, rank),
            lengths: vec![T::zero(); rank],
            block_sums: factor(frames.dimension()),
            squares: frames.iter().map(|frame| T::dot(frame, frame)).collect(),
        }
    }

    /// Whether a generator adds to the fit of any frame. A long one may do so with tiny weights.
    pub fn uses(&self, index: usize) -> bool {
        alive(self.usage.rows().row(index)[index] * self.lengths[index])
    }

    /// Fits H to the generators, starting from that of `earlier`.
    ///
    /// A block of frames is finished with while it is in cache, so they are read from memory once.
    pub fn fit_weights(&mut self, frames: Rows<T>, earlier: &Self) {
        let generators = self.generators.rows().columns(0..frames.dimension());
        let rank = generators.count();
        let gram = Matrix::products(generators, generators);
        self.lengths.iter_mut().enumerate().for_each(|(index, square)| *square = gram.row(index)[index]);
        let mut sweeper = Sweeper::new(gram.rows());
        let (mut targets, mut fitted) = (Padded::zeros(rank, BLOCK), Padded::zeros(rank, BLOCK));
        let mut block_usage = Padded::zeros(rank, rank);
        (self.error, self.worst) = (0.0, (0, 0.0));

        for first in (0..frames.count()).step_by(BLOCK) {
            let block = frames.slice(first..first + BLOCK);
            if block.count() < BLOCK {
                targets.rows_mut().for_each(|row| row[block.count()..].fill(T::zero()));
            }
            fill(&mut targets, |out, stride| T::products(generators, block, out, stride));
            let start =
                earlier.error.is_finite().then(|| earlier.weights.rows().columns(first..first + BLOCK));
            let weights = sweeper.solve(targets.rows(), start, WEIGHT_SWEEPS);
            self.weights.set_block(first, weights);

            // |x − Wᵀh|² = |x|² + h · (W Wᵀ h − 2 W x)
            fill(&mut fitted, |out, stride| T::combine(gram.rows(), weights, out, stride));
            let mut misses = self.squares[first..][..block.count()].to_vec();
            for ((weights, fitted), targets) in
                weights.iter().zip(fitted.rows().iter()).zip(targets.rows().iter())
            {
                for (((miss, &weight), &fitted), &target) in
                    misses.iter_mut().zip(weights).zip(fitted).zip(targets)
                {
                    *miss += weight * (fitted - target - target);
                }
            }
            for (frame, miss) in (first..).zip(misses.into_iter().map(T::to_f64)) {
                self.error += miss;
                if miss > self.worst.1 {
                    self.worst = (frame, miss);
                }
            }

            let weights = weights.columns(0..block.count());
            accumulate(first, &mut self.sums, &mut self.block_sums, |out, stride| {
                T::combine(weights, block, out, stride);
            });
            accumulate(first, &mut self.usage, &mut block_usage, |out, stride| {
                T::products(weights, weights, out, stride);
            });
        }
        self.error = (self.error / frames.count() as f64).max(0.0);
    }

    /// Writes generators that fit these weights better.
    pub fn improve_generators(&self, better: &mut Padded<T>) {
        let mut sweeper = Sweeper::new(self.usage.rows());
        for first in (0..self.sums.rows().dimension()).step_by(BLOCK) {
            let [sums, start] =
                [&self.sums, &self.generators].map(|all| all.rows().columns(first..first + BLOCK));
            better.set_block(first, sweeper.solve(sums, Some(start), GENERATOR_SWEEPS));
        }
    }
}

fn fill<T: Real>(matrix: &mut Padded<T>, kernel: impl FnOnce(&mut [T], usize)) {
    let (out, stride) = matrix.strided_mut();
    kernel(out, stride);
}

/// Adds the share of the block of frames from `first` to a `total`, which the first block replaces.
fn accumulate<T: Real>(
    first: usize,
    total: &mut Padded<T>,
    share: &mut Padded<T>,
    kernel: impl FnOnce(&mut [T], usize),
) {
    if first == 0 {
        return fill(total, kernel);
    }
    fill(share, kernel);
    total.zip_with(share, |total, share| *total += *share);
}
