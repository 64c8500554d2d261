//! The two halves of a round: non-negative least squares for H and for W, one row at a time.

use conekit_core::kernels::vectorize;

use super::padded::Padded;
use crate::{Matrix, Real, Rows};

/// Columns of a factor are independent problems. This many are solved side by side, in registers.
const BLOCK: usize = 64;
/// Sweeps cost far less than the products that set them up, so each half of a round makes several.
const WEIGHT_SWEEPS: usize = 8;
const GENERATOR_SWEEPS: usize = 4;

/// A pair of factors, and what one pass over the frames learnt of them. Rows end in zeros to fill a block.
pub(super) struct Fit<T> {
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
    /// One block's share of H X.
    block_sums: Padded<T>,
    /// The squared length of each frame.
    squares: Vec<T>,
}

impl<T: Real> Fit<T> {
    pub fn new(rank: usize, frames: Rows<T>) -> Self {
        let factor = |length: usize| Padded::zeros(rank, length.next_multiple_of(BLOCK));
        Self {
            generators: factor(frames.dimension()),
            weights: factor(frames.count()),
            error: f64::INFINITY,
            worst: (0, 0.0),
            sums: factor(frames.dimension()),
            usage: Padded::zeros(rank, rank),
            block_sums: factor(frames.dimension()),
            squares: frames.iter().map(|frame| T::dot(frame, frame)).collect(),
        }
    }

    /// Whether any frame gives weight to a generator.
    pub fn uses(&self, index: usize) -> bool {
        self.usage.rows().row(index)[index] > negligible()
    }

    /// Fits H to the generators, starting from that of `earlier`.
    ///
    /// A block of frames is finished with while it is in cache, so they are read from memory once.
    pub fn fit_weights(&mut self, frames: Rows<T>, earlier: &Self) {
        let generators = self.generators.rows().columns(0..frames.dimension());
        let rank = generators.count();
        let gram = Matrix::products(generators, generators);
        let equations = Equations::new(gram.rows());
        let (mut targets, mut fitted) = (Padded::zeros(rank, BLOCK), Padded::zeros(rank, BLOCK));
        let mut block_usage = Padded::zeros(rank, rank);
        self.weights.copy_from(&earlier.weights);
        (self.error, self.worst) = (0.0, (0, 0.0));

        for first in (0..frames.count()).step_by(BLOCK) {
            let block = frames.slice(first..first + BLOCK);
            if block.count() < BLOCK {
                targets.rows_mut().for_each(|row| row[block.count()..].fill(T::zero()));
            }
            fill(&mut targets, |out, stride| T::products(generators, block, out, stride));
            if earlier.error.is_infinite() {
                equations.seed(targets.rows(), self.weights.strided_mut(first));
            }
            equations.solve(targets.rows(), self.weights.strided_mut(first), WEIGHT_SWEEPS);
            let weights = self.weights.rows().columns(first..first + BLOCK);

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
        better.copy_from(&self.generators);
        let (equations, sums) = (Equations::new(self.usage.rows()), self.sums.rows());
        for first in (0..sums.dimension()).step_by(BLOCK) {
            equations.solve(sums.columns(first..first + BLOCK), better.strided_mut(first), GENERATOR_SWEEPS);
        }
    }
}

fn fill<T: Real>(matrix: &mut Padded<T>, kernel: impl FnOnce(&mut [T], usize)) {
    let (out, stride) = matrix.strided_mut(0);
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

/// The squared length of a row of a factor that has died out.
fn negligible<T: Real>() -> T {
    T::epsilon() * T::epsilon()
}

/// The equations G F = P, each rearranged to give its row of F: Fₖ = (Pₖ − Σ Gₖⱼ Fⱼ) / Gₖₖ over j ≠ k.
struct Equations<T> {
    /// 1 / Gₖₖ, or 0 to clear a row that has no effect.
    scales: Vec<T>,
    /// Gₖⱼ / Gₖₖ, with a zero diagonal.
    couplings: Matrix<T>,
}

impl<T: Real> Equations<T> {
    fn new(gram: Rows<T>) -> Self {
        let inverse = |square: T| if square > negligible() { T::one() / square } else { T::zero() };
        let scales = Vec::from_iter(gram.iter().enumerate().map(|(index, row)| inverse(row[index])));
        let mut couplings = Matrix::from(gram);
        for (index, (row, &scale)) in couplings.rows_mut().zip(&scales).enumerate() {
            row.iter_mut().for_each(|coupling| *coupling *= scale);
            row[index] = T::zero();
        }
        Self { scales, couplings }
    }

    /// Gives each column of a block of zeros the one entry that does most by itself.
    fn seed(&self, targets: Rows<T>, (factor, stride): (&mut [T], usize)) {
        for column in 0..BLOCK.min(factor.len()) {
            let (mut place, mut value, mut gain) = (column, T::zero(), T::zero());
            for (index, (targets, &scale)) in targets.iter().zip(&self.scales).enumerate() {
                let alone = scale * targets[column];
                if alone * targets[column] > gain {
                    (place, value, gain) = (index * stride + column, alone, alone * targets[column]);
                }
            }
            factor[place] = value;
        }
    }

    /// Sweeps over the rows of one block of F, and keeps them non-negative.
    fn solve(&self, targets: Rows<T>, (factor, stride): (&mut [T], usize), sweeps: usize) {
        vectorize(
            #[inline(always)]
            || {
                for _ in 0..sweeps {
                    for (index, &scale) in self.scales.iter().enumerate() {
                        let mut row = [T::zero(); BLOCK];
                        for (value, &target) in row.iter_mut().zip(&targets.row(index)[..BLOCK]) {
                            *value = scale * target;
                        }
                        for (other, &coupling) in self.couplings.row(index).iter().enumerate() {
                            for (value, &other) in row.iter_mut().zip(&factor[other * stride..][..BLOCK]) {
                                *value -= coupling * other;
                            }
                        }
                        for (out, &value) in factor[index * stride..][..BLOCK].iter_mut().zip(&row) {
                            *out = T::zero().max(value);
                        }
                    }
                }
            },
        );
    }
}
