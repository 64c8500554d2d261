//! Changes of rate, for sound and for other signals.

use std::f64::consts::TAU;

use conekit::Matrix;
use conekit::resample::{Resampler, resample};

use super::refused;

const RATES: [(f64, f64); 8] = [
    (96_000.0, 8000.0),
    (44_100.0, 16_000.0),
    (8000.0, 48_000.0),
    (11_025.0, 8000.0),
    (100.0, 50.0),
    (25.0, 62.5),
    (119.0, 104.0),
    (1000.0, 7.0),
];

/// A sine and a cosine, for as long as 400 rows of the lower rate take.
fn tone(hertz: f64, rate: f64, lower: f64) -> Matrix {
    Matrix::from_fn((400.0 * rate / lower).round() as usize, 2, |row, column| {
        (TAU * (hertz * row as f64 / rate + column as f64 / 4.0)).sin() as f32
    })
}

#[test]
fn a_tone_keeps_its_pitch_level_and_time() {
    for (from, to) in RATES {
        let (lower, hertz) = (from.min(to), 0.4 * from.min(to));
        let found = resample(&tone(hertz, from, lower), from, to).unwrap();
        assert_eq!(found.count(), tone(hertz, to, lower).count(), "{from} to {to}");
        for row in found.count() / 4..found.count() * 3 / 4 {
            let [sine, cosine] = [0, 1].map(|column| f64::from(found.row(row)[column]));
            assert!((sine.hypot(cosine) - 1.0).abs() < 1e-3, "{from} to {to}");
            let turns = sine.atan2(cosine) / TAU - hertz * row as f64 / to;
            let rows_early = (turns - turns.round()) * to / hertz;
            assert!(rows_early.abs() < 0.51, "{from} to {to}: {rows_early}");
        }
    }
}

#[test]
fn a_tone_that_the_new_rate_cannot_hold_is_removed() {
    for (from, to) in RATES.into_iter().filter(|(from, to)| to < from) {
        let found = resample(&tone(0.53 * to, from, to), from, to).unwrap();
        assert!(found.values()[200..600].iter().all(|value| value.abs() < 1e-3), "{from} to {to}");
    }
}

#[test]
fn offsets_make_no_step_at_either_end() {
    for (from, to) in RATES {
        let count = (200.0 * from / from.min(to)) as usize;
        let level = |row, column| [101_325.0, if row < count / 2 { 9.8 } else { -3.0 }][column];
        let found = resample(&Matrix::from_fn(count, 2, level), from, to).unwrap();
        assert!(found.rows().iter().all(|row| row[0] == 101_325.0));
        assert!((found.row(0)[1] - 9.8).abs() < 1e-3 && (found.row(found.count() - 1)[1] + 3.0).abs() < 1e-3);
        let single = Matrix::new(vec![7.0], 1).unwrap();
        assert!(resample(&single, from, to).unwrap().values().iter().all(|&value| value == 7.0));
    }
}

#[test]
fn a_stream_in_any_blocks_equals_the_whole() {
    let mut random = fastrand::Rng::with_seed(1);
    let noise = Matrix::from_fn(9000, 3, |_, _| random.f32());
    for (from, to) in RATES {
        let (mut resampler, mut found) = (Resampler::new(from, to, 3).unwrap(), Vec::new());
        let mut rest = noise.values();
        while !rest.is_empty() {
            resampler.push(rest.split_off(..rest.len().min(3 * random.usize(..40))).unwrap(), &mut found);
        }
        resampler.finish(&mut found);
        assert_eq!(found, resample(&noise, from, to).unwrap().values());
    }
    assert_eq!(resample(&noise, 50.0, 50.0).unwrap(), noise);
}

#[test]
fn rates_that_are_far_apart_or_not_rates_are_refused() {
    for (from, to) in [(1.0, 8000.0), (8000.0, 1.0), (0.0, 50.0), (-1.0, -2.0), (f64::NAN, 50.0)] {
        refused(resample(&Matrix::zeros(4, 1), from, to), &["Hz"]);
    }
}
