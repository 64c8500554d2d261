//! Generators that each hold a short stretch of a take's course.
//!
//! The take is resampled, centred, scaled to unit RMS and smoothed. A generator is its value at a few moments
//! around the generator's own, so two generators are close only where the takes also move alike.
//!
//! Every constant here was chosen by cross-validation on the training takes of twelve data sets.

use crate::cone::timed::Buckets;
use crate::math::slice::Slice;
use crate::math::vector;
use crate::{Need, Real, Result, Scratch};

pub(super) const GENERATORS: usize = 16;
/// The moments in a generator.
pub(super) const CONTEXT: usize = 4;
/// The gap between those moments, as a share of the take.
const GAP: f32 = 0.08;
/// The steps that a take is resampled to.
const STEPS: usize = 32;
/// Added to a take's variance, so that scaling does not blow up one that hardly moves.
const STILL: f32 = 0.01;
/// From this share of the clamp on, a louder take is scaled down less, so that one that saturates stands out.
const LOUD: f32 = 1.0 / 3.0;

/// How a course becomes generators.
#[derive(Clone, Copy)]
pub(super) struct Style {
    /// The share of the clock that runs by distance travelled, and not by time.
    travel: f32,
    /// The share of a generator's own mean that it loses.
    local: f32,
    /// The share of the take's mean that it keeps.
    offset: f32,
}

pub(super) const SHAPE: Style = Style { travel: 0.0, local: 0.6, offset: 0.0 };
pub(super) const PATH: Style = Style { travel: 0.5, local: 0.0, offset: 0.5 };

pub(super) const fn need(channels: usize) -> Need {
    Need::new((STEPS + 1) * channels + STEPS, 0)
}

/// Writes the features of each generator: every channel at its first moment, then at its second, and so on.
#[inline(never)]
pub(super) fn describe<T: Real>(
    buckets: &Buckets<T>,
    channels: usize,
    limit: f32,
    style: Style,
    out: &mut [T],
    mut scratch: Scratch<T>,
) -> Result<()> {
    let (course, mean) = (scratch.reals(STEPS * channels)?, scratch.reals(channels)?);
    let clock = scratch.reals(STEPS)?;
    buckets.resample(STEPS, course);
    normalize(course, mean, limit);
    smooth(course, channels);
    set_clock(course, channels, style.travel, clock);

    let (local, offset) = (T::from_f32(style.local / CONTEXT as f32), T::from_f32(style.offset));
    let mut steps = [0; CONTEXT];
    for (index, generator) in out.rows_mut(CONTEXT * channels).enumerate() {
        let mut shares = [T::zero(); CONTEXT];
        for (moment, (step, share)) in steps.iter_mut().zip(&mut shares).enumerate() {
            let shift = GAP * (moment as f32 - (CONTEXT - 1) as f32 / 2.0);
            let time =
                T::from_f32((index as f32 + 0.5) / GENERATORS as f32 + shift).max(T::zero()).min(T::one());
            while *step < STEPS - 2 && clock.at(*step + 1) < time {
                *step += 1;
            }
            *share = (time - clock.at(*step)) / (clock.at(*step + 1) - clock.at(*step));
        }
        for (channel, &mean) in mean.iter().enumerate() {
            let mut values = shares;
            for (value, step) in values.iter_mut().zip(steps) {
                let from = course.at(step * channels + channel);
                *value = from + *value * (course.at((step + 1) * channels + channel) - from);
            }
            let shift = offset * mean - local * values.iter().fold(T::zero(), |sum, &value| sum + value);
            for (moment, value) in values.into_iter().enumerate() {
                generator.put(moment * channels + channel, value + shift);
            }
        }
    }
    Ok(())
}

/// Takes each channel's mean out of the course and into `mean`, and scales all channels together.
fn normalize<T: Real>(course: &mut [T], mean: &mut [T], limit: f32) {
    let (channels, loud) = (mean.len(), T::from_f32(LOUD * limit * LOUD * limit));
    for (channel, mean) in mean.iter_mut().enumerate() {
        let places = (0..STEPS).map(|step| step * channels + channel);
        *mean = places.clone().fold(T::zero(), |sum, place| sum + course.at(place)) / T::from_usize(STEPS);
        places.for_each(|place| course.update(place, |value| *value -= *mean));
    }
    let variance = T::dot(course, course) / T::from_usize(course.len());
    vector::scale(course, T::one() / (variance.min(loud * loud / variance) + T::from_f32(STILL)).sqrt());
}

/// Filters each channel by ¼, ½, ¼: each step is averaged with the next, and then with the one before.
fn smooth<T: Real>(course: &mut [T], channels: usize) {
    let (pairs, half) = (0..course.len().saturating_sub(channels), T::from_f32(0.5));
    for at in pairs.clone() {
        course.put(at, half * (course.at(at) + course.at(at + channels)));
    }
    for at in pairs.rev() {
        course.put(at + channels, half * (course.at(at) + course.at(at + channels)));
    }
}

/// Writes each step's place from 0 to 1: a blend of its shares of the time and of the distance travelled.
fn set_clock<T: Real>(course: &[T], channels: usize, travel: f32, clock: &mut [T]) {
    // A still take travels a little at each step, so that its clock runs evenly.
    let (least, mut distance) = (T::from_f32(1e-4), T::zero());
    clock.put(0, T::zero());
    let moves = course.rows(channels).zip(course.rows(channels).skip(1));
    for (place, (from, to)) in clock.tail_mut(1).iter_mut().zip(moves) {
        distance += vector::squared_distance(from, to).sqrt() + least;
        *place = distance;
    }
    for (step, place) in clock.iter_mut().enumerate() {
        let time = T::from_f32((1.0 - travel) * step as f32 / (STEPS - 1) as f32);
        *place = time + T::from_f32(travel) * *place / distance;
    }
}
