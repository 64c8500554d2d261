//! A cone from frames by non-negative matrix factorisation (eq. 4).
//!
//! The unit frames X are fitted by Hᵀ W, where the rows of W are the generators and H holds their weights.
//! Each round improves H and then W by hierarchical alternating least squares, and carries W on in the
//! direction that it moved. A round that raises the error is undone.

mod hals;
mod padded;
mod start;
mod sweep;

use conekit_core::subspace::normalize;

use self::hals::Iterate;
use self::padded::Padded;
use crate::interrupt::checkpoint;
use crate::{Matrix, NumericsError, Real, Result, Rows};

pub(crate) const MOST_ROUNDS: usize = 45;
/// The search ends when `PATIENCE` rounds take less than `LEAST_GAIN` of the error away.
const PATIENCE: usize = 5;
const LEAST_GAIN: f64 = 1e-4;

/// A factorisation: each frame, at unit length, is close to its `weights` times the `generators`.
#[derive(Clone, Debug, PartialEq)]
pub struct Factors<T> {
    /// Non-negative unit rows, no more than the rank. There are none if every frame is zero.
    pub generators: Matrix<T>,
    /// A non-negative row for each frame, with a value for each generator.
    pub weights: Matrix<T>,
    /// After each round, the mean squared distance from a frame to its fit, to within a few ε.
    pub errors: Vec<f64>,
}

/// Finds up to `rank` non-negative unit generators of a cone that lies close to the `frames`.
///
/// These are the generators of [`factorize`], which says how it fails.
///
/// ```
/// let frames = [[3.0, 0.0, 0.0], [0.0, 0.0, 5.0], [6.0, 0.0, 0.0_f32]];
/// let cone = conekit::nmf::cone(&frames, 10)?;
/// assert_eq!(cone.values(), [1.0, 0.0, 0.0, 0.0, 0.0, 1.0]);
/// # Ok::<(), conekit::Error>(())
/// ```
pub fn cone<'a, T: Real>(frames: impl Into<Rows<'a, T>>, rank: usize) -> Result<Matrix<T>> {
    Ok(factorize(frames, rank)?.generators)
}

/// Factorises non-negative `frames`, each scaled to unit length, with up to `rank` generators.
///
/// Nothing is random, one thread does the work, and time grows linearly with the frames. The problem is
/// not convex, so the result is a local optimum at best.
///
/// Fails if the rank is 0, or the frames are empty, not finite or negative.
pub fn factorize<'a, T: Real>(frames: impl Into<Rows<'a, T>>, rank: usize) -> Result<Factors<T>> {
    factorize_within(frames.into(), rank, MOST_ROUNDS)
}

pub(crate) fn factorize_within<T: Real>(frames: Rows<T>, rank: usize, rounds: usize) -> Result<Factors<T>> {
    if rank == 0 {
        return Err(NumericsError::ZeroRank.into());
    }
    let (frames, nonzero) = unit_frames(frames)?;
    let frames = frames.rows();
    // The frames themselves fit exactly, and so do the axes.
    let rank = rank.min(nonzero.len()).min(frames.dimension());
    let rounding = 8.0 * T::epsilon().to_f64();

    let mut best = Iterate::new(rank, frames);
    let mut trial = Iterate::new(rank, frames);
    start::choose(frames, &nonzero, &mut trial.generators);
    // Where the last accepted round led, before momentum.
    let mut plain = trial.generators.clone();
    let mut momentum = Momentum { share: 0.5, ceiling: 1.0 };
    let mut errors = Vec::new();
    while errors.len() < rounds {
        checkpoint();
        trial.fit_weights(frames, &best);
        if trial.error < best.error {
            std::mem::swap(&mut best, &mut trial);
            best.improve_generators(&mut trial.generators);
            momentum.carry(&mut trial.generators, &mut plain);
        } else {
            trial.generators.copy_from(&plain);
            momentum.back_off();
        }
        errors.push(best.error);

        // An unused generator starts again as the frame that is fitted worst.
        let (worst, miss) = best.worst;
        if let Some(idle) = (0..rank).find(|&index| !best.uses(index) && miss > 8.0 * rounding) {
            trial.generators.set_row(idle, frames.row(worst));
            plain.set_row(idle, frames.row(worst));
            continue;
        }
        let earlier = errors.iter().nth_back(PATIENCE).unwrap_or(&f64::INFINITY);
        if best.error <= rounding || earlier - best.error <= LEAST_GAIN * best.error {
            break;
        }
    }
    Ok(unit_factors(&best, frames, errors))
}

/// The frames at unit length, and the places of those that are not zero.
fn unit_frames<T: Real>(frames: Rows<T>) -> Result<(Padded<T>, Vec<usize>)> {
    let mut units = Padded::zeros(frames.check()?.count(), frames.dimension());
    let mut nonzero = Vec::new();
    for (row, (unit, frame)) in units.rows_mut().zip(frames.iter()).enumerate() {
        // Counting is vectorised, and searching is not.
        if frame.iter().filter(|&&value| value < T::zero()).count() > 0 {
            let column = frame.iter().take_while(|&&value| value >= T::zero()).count();
            return Err(NumericsError::Negative { row, column }.into());
        }
        unit.copy_from_slice(frame);
        if normalize(unit) {
            nonzero.push(row);
        }
    }
    Ok((units, nonzero))
}

/// Drops the unused generators, and moves the length of the others into their weights.
fn unit_factors<T: Real>(fit: &Iterate<T>, frames: Rows<T>, errors: Vec<f64>) -> Factors<T> {
    let (generators, weights) = (fit.generators.rows(), fit.weights.rows());
    let used = generators.iter().zip(weights.iter()).enumerate().filter(|&(index, _)| fit.uses(index));
    let used = Vec::from_iter(used.map(|(_, (row, weights))| (row, T::dot(row, row).sqrt(), weights)));
    let mut generators = Matrix::zeros(used.len(), frames.dimension());
    for (unit, &(row, length, _)) in generators.rows_mut().zip(&used) {
        unit.iter_mut().zip(row).for_each(|(unit, &value)| *unit = value / length);
    }
    let weights = Matrix::from_fn(frames.count(), used.len(), |i, j| used[j].2[i] * used[j].1);
    Factors { generators, weights, errors }
}

/// The share of its last move that W repeats. It grows while rounds succeed, as in Ang and Gillis's scheme.
struct Momentum {
    share: f64,
    ceiling: f64,
}

impl Momentum {
    /// Carries `next` on, away from `last`, which takes its old value.
    fn carry<T: Real>(&mut self, next: &mut Padded<T>, last: &mut Padded<T>) {
        let share = T::from_f64(self.share);
        next.zip_with(last, |next, last| {
            (*next, *last) = (T::zero().max(*next + share * (*next - *last)), *next);
        });
        self.share = (self.share * 1.05).min(self.ceiling);
        self.ceiling = (self.ceiling * 1.01).min(1.0);
    }

    fn back_off(&mut self) {
        self.ceiling = self.share;
        self.share /= 1.5;
    }
}
