//! A sound as the magnitudes of its mel bands, and the changes that can be made to it in that form.
//!
//! Changing the bands costs far less than changing the samples and filtering them again.

use std::array;
use std::ops::Range;

use conekit_core::mel::{BANDS, DIMENSION};

use crate::Rows;

/// The mean magnitude in each band during one step of 10 ms.
pub(super) type Step = [f32; BANDS];

/// The steps of a sound. There is at least one.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Spectrogram(pub(super) Vec<Step>);

impl Spectrogram {
    /// Reads one or more consecutive frames of the mel filter bank.
    pub fn of_frames(frames: Rows<f32>) -> Self {
        /// Larger bands than any recording has, whose sixth power is still finite.
        const LOUDEST: f32 = 1e5;
        let later = frames.iter().skip(1).map(|frame| &frame[DIMENSION - BANDS..]);
        let steps = frames.row(0).chunks(BANDS).chain(later);
        Self(steps.map(|step| array::from_fn(|band| step[band].clamp(0.0, LOUDEST).powi(3))).collect())
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn part(&self, steps: Range<usize>) -> Self {
        Self(self.0[steps].to_vec())
    }

    /// Returns the run of at most `length` steps that has the most sound in it.
    pub fn loudest(&self, length: usize) -> Range<usize> {
        let (length, mut total) = (length.min(self.len()), 0.0);
        let mut totals = vec![0.0];
        totals.extend(self.0.iter().map(|step| {
            total += f64::from(step.iter().sum::<f32>());
            total
        }));
        let sum = |start: &usize| totals[start + length] - totals[*start];
        let start = (0..=self.len() - length).max_by(|a, b| sum(a).total_cmp(&sum(b))).unwrap_or(0);
        start..start + length
    }

    /// Returns the sum of each band's magnitudes.
    pub fn totals(&self) -> Step {
        self.0.iter().fold([0.0; BANDS], |totals, step| array::from_fn(|band| totals[band] + step[band]))
    }

    /// Returns the mean power of a step, given the `widths` of the bands.
    pub fn power(&self, widths: &Step) -> f32 {
        let squares = |sums: Step, step: &Step| array::from_fn(|band| sums[band] + step[band] * step[band]);
        let sums = self.0.iter().fold([0.0; BANDS], squares);
        sums.iter().zip(widths).map(|(sum, width)| sum * width).sum::<f32>() / self.len() as f32
    }

    /// Returns `length` steps, read at the `place` of each. Both places go from 0 at the start to 1 at the end.
    pub fn retimed(&self, length: usize, place: impl Fn(f32) -> f32) -> Self {
        let step = |index: usize| {
            let place = place(index as f32 / (length - 1).max(1) as f32) * (self.len() - 1) as f32;
            let (early, late, share) = neighbours(place, self.len());
            let (early, late) = (&self.0[early], &self.0[late]);
            array::from_fn(|band| early[band] + share * (late[band] - early[band]))
        };
        Self((0..length).map(step).collect())
    }

    /// Reads each band at another `place`, counted in bands.
    pub fn rebanded(mut self, place: impl Fn(usize) -> f32) -> Self {
        let sources: [_; BANDS] = array::from_fn(|band| neighbours(place(band), BANDS));
        for step in &mut self.0 {
            *step = sources.map(|(low, high, share)| step[low] + share * (step[high] - step[low]));
        }
        self
    }

    /// Multiplies each band by its gain.
    pub fn filtered(mut self, gains: &Step) -> Self {
        self.0.iter_mut().for_each(|step| *step = array::from_fn(|band| step[band] * gains[band]));
        self
    }

    /// Multiplies each step by the `gain` for its index.
    pub fn shaped(mut self, gain: impl Fn(usize) -> f32) -> Self {
        for (index, step) in self.0.iter_mut().enumerate() {
            let gain = gain(index);
            step.iter_mut().for_each(|band| *band *= gain);
        }
        self
    }

    /// Adds another sound from the step `start` on. Powers add, give or take a `coherence` for the phases.
    pub fn mixed(mut self, other: &Self, start: usize, mut coherence: impl FnMut() -> Step) -> Self {
        for (step, other) in self.0[start..].iter_mut().zip(&other.0) {
            let coherence = coherence();
            *step = array::from_fn(|band| {
                let (a, b) = (step[band], other[band]);
                (a * a + b * b + coherence[band] * a * b).sqrt()
            });
        }
        self
    }
}

/// Returns the indices on both sides of a place among `count`, and the share of the way between them.
fn neighbours(place: f32, count: usize) -> (usize, usize, f32) {
    let place = place.clamp(0.0, (count - 1) as f32);
    (place as usize, (place as usize + 1).min(count - 1), place.fract())
}
