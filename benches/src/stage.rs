//! Streams that are put together from labelled takes, so that it is known where each lies.

use std::f32::consts::TAU;

use conekit::input::{Recording, Span};
use conekit::{Matrix, Set};
use fastrand::Rng;

/// The noise of a sensor at rest, as a share of each channel's deviation in the takes.
const TREMOR: f32 = 0.02;

/// Plays words at gaps of 0.6 to 1.2 s over a `noise` that repeats, each at some `decibels` above its mean power.
pub fn words<'a>(
    words: impl Iterator<Item = &'a Set>,
    noise: &[f32],
    rate: usize,
    decibels: f32,
    random: &mut Rng,
) -> Recording {
    let (mut samples, mut spans) = (Vec::new(), Vec::new());
    let wanted = power(noise) * 10f32.powf(decibels / 10.0);
    for word in words {
        samples.resize(samples.len() + random.usize(rate * 6 / 10..rate * 12 / 10), 0.0);
        let (start, gain) = (samples.len(), (wanted / power(word.frames.values())).sqrt());
        samples.extend(word.frames.values().iter().map(|sample| gain * sample));
        spans.push(Span { rows: start..samples.len(), label: word.label.clone() });
    }
    samples.resize(samples.len() + rate, 0.0);
    let mixed = Matrix::from_fn(samples.len(), 1, |time, _| samples[time] + noise[time % noise.len()]);
    Recording { spans, rate: Some(rate as f64), ..Recording::new(mixed) }
}

/// Joins takes by rests of 0.6 to 1.2 times their mean length, which drift from one's end to the next one's start.
pub fn gestures(sets: &[Set], random: &mut Rng) -> Recording {
    let all: Vec<_> = sets.iter().flat_map(|set| set.frames.rows().iter()).collect();
    let (usual, channels) = (all.len() / sets.len(), all[0].len());
    let tremor = |channel: usize| TREMOR * power(&Vec::from_iter(all.iter().map(|row| row[channel]))).sqrt();
    let tremors: Vec<_> = (0..channels).map(tremor).collect();
    let (mut rows, mut spans) = (vec![all[0].to_vec()], Vec::new());
    for next in sets.iter().map(Some).chain([None]) {
        let (from, length) = (rows[rows.len() - 1].clone(), random.usize(usual * 6 / 10..usual * 12 / 10));
        let to = next.map_or(&from[..], |set| set.frames.row(0));
        for share in (0..length).map(|step| step as f32 / length as f32) {
            let value = |at: usize| from[at] + share * (to[at] - from[at]) + tremors[at] * gaussian(random);
            rows.push((0..channels).map(value).collect());
        }
        if let Some(set) = next {
            spans.push(Span { rows: rows.len()..rows.len() + set.frames.count(), label: set.label.clone() });
            rows.extend(set.frames.rows().iter().map(<[f32]>::to_vec));
        }
    }
    Recording {
        spans,
        ..Recording::new(Matrix::from_fn(rows.len(), channels, |row, channel| rows[row][channel]))
    }
}

/// Returns the variance of some samples.
pub fn power(samples: &[f32]) -> f32 {
    let mean = samples.iter().sum::<f32>() / samples.len() as f32;
    samples.iter().map(|sample| (sample - mean).powi(2)).sum::<f32>() / samples.len() as f32
}

/// Draws from the standard normal distribution.
pub fn gaussian(random: &mut Rng) -> f32 {
    (-2.0 * (1.0 - random.f32()).ln()).sqrt() * (TAU * random.f32()).cos()
}
