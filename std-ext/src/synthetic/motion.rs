//! Synthetic recordings of a three-axis accelerometer: gestures, and logs of activity.

use std::f32::consts::{PI, TAU};

use fastrand::Rng;

use super::between;
use crate::read::{Recording, Span};
use crate::{Dataset, Matrix, Set};

/// The rows a second.
const RATE: f32 = 50.0;

/// A class's name, and its acceleration in g at a share of its take, or at a number of strides.
type Motion = (&'static str, fn(f32) -> [f32; 3]);

/// Two pairs differ only in the order of their rows.
const GESTURES: [Motion; 5] = [
    ("clockwise", |time| [(TAU * time).sin(), (TAU * time).cos(), 0.0]),
    ("anticlockwise", |time| [-(TAU * time).sin(), (TAU * time).cos(), 0.0]),
    ("lift", |time| [0.0, 0.0, (TAU * time).sin()]),
    ("drop", |time| [0.0, 0.0, -(TAU * time).sin()]),
    ("shake", |time| [(3.0 * TAU * time).sin(), 0.0, 0.0]),
];

const ACTIVITIES: [Motion; 4] = [
    ("standing", |_| [0.0; 3]),
    ("walking", |time| [0.2 * (PI * time).sin(), 0.1 * (TAU * time).cos(), 0.3 * (TAU * time).sin()]),
    ("lying", |_| [0.9, 0.0, -0.9]),
    ("running", |time| [0.5 * (TAU * time).sin(), 0.2 * (TAU * time).cos(), 0.9 * (2.0 * TAU * time).sin()]),
];

/// Returns what a sensor reads of a motion, with its turn about the vertical, gravity and noise.
fn sensed([x, y, z]: [f32; 3], size: f32, turn: f32, rng: &mut Rng) -> [f32; 3] {
    let (sine, cosine) = turn.sin_cos();
    [size * (cosine * x - sine * y), size * (sine * x + cosine * y), 1.0 + size * z]
        .map(|value| value + between(-0.04, 0.04, rng))
}

/// Five classes of gestures. A take lasts one to two seconds, and has its own size, pace and turn.
///
/// ```
/// let gestures = conekit::synthetic::gestures(4, 1);
/// assert_eq!((gestures.labels().len(), gestures.sets.len()), (5, 20));
/// ```
pub fn gestures(takes_per_class: usize, seed: u64) -> Dataset {
    let mut rng = Rng::with_seed(seed);
    let takes =
        GESTURES.iter().flat_map(|gesture| (1..=takes_per_class).map(move |number| (gesture, number)));
    let take = |(&(label, motion), number): (&Motion, usize)| {
        let (rows, pace) = (rng.u32(50..100), between(0.75, 1.3, &mut rng));
        let (size, turn) = (between(0.6, 1.4, &mut rng), between(-0.5, 0.5, &mut rng));
        let row = |row: u32| {
            let time = (row as f32 / rows as f32).powf(pace);
            sensed(motion(time), size * (PI * time).sin().max(0.0).sqrt(), turn, &mut rng)
        };
        Set::new(label, Vec::from_iter((0..rows).map(row))).named(format!("{label}{number}"))
    };
    takes.map(take).collect()
}

/// Logs at 50 Hz, in each of which a person twice stands, walks, lies and runs, for 6 to 12 seconds at a time.
pub fn activity(logs: usize, seed: u64) -> Dataset {
    let (mut rng, mut data) = (Rng::with_seed(seed), Dataset::default());
    data.schema.rate = Some(RATE.into());
    for number in 1..=logs {
        let (size, turn) = (between(0.85, 1.15, &mut rng), between(-0.15, 0.15, &mut rng));
        let (strides, mut values, mut spans) = (between(1.6, 2.0, &mut rng) / RATE, Vec::new(), Vec::new());
        for &(label, motion) in ACTIVITIES.iter().cycle().take(2 * ACTIVITIES.len()) {
            let rows = values.len()..values.len() + rng.usize(300..600);
            values.extend(rows.clone().map(|row| sensed(motion(strides * row as f32), size, turn, &mut rng)));
            spans.push(Span { rows, label: label.into() });
        }
        let frames = Matrix::from_fn(values.len(), 3, |row, axis| values[row][axis]);
        data.add_log(Recording { name: Some(format!("person{number}")), spans, ..Recording::new(frames) });
    }
    data
}
