//! Means of a stream of frames over equal stretches of time, in fixed memory.
//!
//! Each bucket holds the mean of 2ᵏ frames. When all are full, neighbours merge in pairs and k grows by one. At
//! the end the buckets are resampled to a fixed number of generators, each with the same share of the take. So
//! the order of the frames matters, and their speed does not.

use crate::math::slice::Slice;
use crate::math::vector;
use crate::{Need, Real, Result, Scratch};

/// The most frames that are summed before they join a bucket. Two short sums stay exact where one long `f32`
/// sum would stall.
const RUN: u32 = 4096;

/// The most doublings of a bucket. Past that, buckets still merge, so the oldest frames count for less.
const MOST_DOUBLINGS: u32 = 31;

/// The buckets of a timed cone, on borrowed memory.
#[derive(Debug)]
pub struct Buckets<'a, T> {
    /// The sum of the frames that have yet to join the open bucket.
    run: &'a mut [T],
    means: &'a mut [T],
    capacity: usize,
    /// The full buckets, k, and the frames in the open bucket.
    counts: &'a mut [u32; 3],
}

impl<'a, T: Real> Buckets<'a, T> {
    /// Returns the memory for `capacity` buckets of frames with `dimension` values.
    pub const fn need(capacity: usize, dimension: usize) -> Need {
        Need::new(capacity.saturating_add(1).saturating_mul(dimension), 3)
    }

    /// Takes the buckets as they were left off the front of `memory`. Indices of zero mean no frames.
    ///
    /// `capacity` is even. Fails if `memory` is shorter than [`need`](Self::need).
    #[inline(always)]
    pub fn resume(capacity: usize, dimension: usize, memory: &mut Scratch<'a, T>) -> Result<Self> {
        let (run, means) = (memory.reals(dimension)?, memory.reals(capacity.saturating_mul(dimension))?);
        Ok(Self { run, means, capacity, counts: memory.counters()? })
    }

    /// Returns whether no frame has been added.
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        matches!(self.counts, [0, _, 0])
    }

    /// Appends a frame, whose values `add_to` adds to the sums that it is lent.
    #[inline(always)]
    pub fn add(&mut self, add_to: impl FnOnce(&mut [T])) {
        if self.is_empty() {
            self.run.fill(T::zero());
            self.means.fill(T::zero());
        }
        add_to(self.run);
        let [_, doublings, frames] = self.counts;
        *frames = frames.wrapping_add(1);
        if frames.is_multiple_of(RUN) || *frames == width(*doublings) {
            self.end_run();
        }
    }

    #[inline(never)]
    fn end_run(&mut self) {
        let (dimension, [mut full, mut doublings, mut frames]) = (self.run.len(), *self.counts);
        if full as usize >= self.capacity {
            self.merge();
            (full, doublings) = (full / 2, MOST_DOUBLINGS.min(doublings + 1));
        }
        let open = self.means.tail_mut(full as usize * dimension);
        vector::add(open, T::from_f32(1.0 / width(doublings) as f32), self.run);
        self.run.fill(T::zero());
        if frames == width(doublings) {
            (full, frames) = (full + 1, 0);
        }
        *self.counts = [full, doublings, frames];
    }

    /// Averages the buckets in pairs, and empties the second half.
    fn merge(&mut self) {
        let (dimension, half) = (self.run.len(), T::from_f32(0.5));
        for bucket in 0..self.capacity / 2 {
            let (before, odd) = self.means.cut_mut((2 * bucket + 1) * dimension);
            let (before, even) = before.cut_mut(2 * bucket * dimension);
            even.iter_mut().zip(&*odd).for_each(|(even, &odd)| *even = half * (*even + odd));
            before.tail_mut(bucket * dimension).copy_from(even);
        }
        self.means.tail_mut(self.capacity / 2 * dimension).fill(T::zero());
    }

    /// Forgets the oldest `frames` frames, which fill whole buckets, and are not all that there are.
    pub(crate) fn drop_oldest(&mut self, frames: usize) {
        let [full, doublings, _] = self.counts;
        let dropped = (frames as u32).wrapping_shr(*doublings).min(*full);
        let shift = dropped as usize * self.run.len();
        let kept = self.means.len().saturating_sub(shift);
        (0..kept).for_each(|to| self.means.put(to, self.means.at(to + shift)));
        self.means.tail_mut(kept).fill(T::zero());
        *full -= dropped;
    }

    /// Writes the means of `count` equal stretches of the take to `out`, a row each. No frames give zeros.
    pub fn resample(&self, count: usize, out: &mut [T]) {
        let (dimension, [full, doublings, frames]) = (self.run.len(), *self.counts);
        let width = width(doublings);
        // Places are measured in buckets.
        let open = frames as f32 / width as f32;
        let step = (full as f32 + open) / count as f32;
        for (index, row) in out.rows_mut(dimension).take(count).enumerate() {
            let (start, end) = (index as f32 * step, (index + 1) as f32 * step);
            row.fill(T::zero());
            for bucket in (start as u32)..full.min(end as u32).saturating_add(1) {
                let length = if bucket < full { 1.0 } else { open };
                let overlap = Real::min(end, bucket as f32 + length) - Real::max(start, bucket as f32);
                if overlap > 0.0 {
                    let share = overlap / (step * length);
                    vector::add(row, T::from_f32(share), self.means.tail(bucket as usize * dimension));
                    if bucket == full {
                        vector::add(row, T::from_f32(share / width as f32), self.run);
                    }
                }
            }
        }
    }
}

#[inline(always)]
fn width(doublings: u32) -> u32 {
    1u32.wrapping_shl(doublings)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns the means of the four quarters of a take of one channel.
    fn quarters(length: u32, sample: impl Fn(u32) -> f32) -> [f32; 4] {
        let (mut reals, mut indices, mut out) = ([f32::NAN; 9], [0; 3], [f32::NAN; 4]);
        let mut buckets = Buckets::resume(8, 1, &mut Scratch::new(&mut reals, &mut indices)).unwrap();

        (0..length).for_each(|time| buckets.add(|sums| sums[0] += sample(time)));
        buckets.resample(4, &mut out);
        out
    }

    #[test]
    fn whole_buckets_give_exact_means() {
        assert_eq!(quarters(0, |_| 1.0), [0.0; 4]);
        assert_eq!(quarters(1, |_| 3.0), [3.0; 4]);
        assert_eq!(quarters(2, |time| time as f32), [0.0, 0.0, 1.0, 1.0]);
        assert_eq!(quarters(64, |time| time as f32), [7.5, 23.5, 39.5, 55.5]);
    }

    #[test]
    fn every_frame_counts_once_at_any_length() {
        for length in (1..200).chain([4095, 4097, 40_000, 70_001]) {
            let sample = |time| (time % 7 + time * 10 / length) as f32;
            let mean = (0..length).map(sample).sum::<f32>() / length as f32;
            assert!((quarters(length, sample).iter().sum::<f32>() / 4.0 - mean).abs() < 1e-4, "{length}");
        }
    }

    #[test]
    fn sums_do_not_stall_over_a_hundred_million_frames() {
        assert!(quarters(100_000_000, |_| 0.7).iter().all(|mean| (mean - 0.7).abs() < 1e-4));
    }
}
