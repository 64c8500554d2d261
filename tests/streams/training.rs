//! Cutting takes, logs and sound into windows.

use std::f32::consts::TAU;

use conekit::input::{Recording, Span};
use conekit::synthetic::activity;
use conekit::{Dataset, ErrorKind, Length, Matrix, Method, Order, Set, TrainError, Trainer};

use super::{LOG, MODEL, assert_follows, trainer};

#[test]
fn a_time_is_the_same_window_as_its_rows_in_any_order_of_sets() {
    let mut data = activity(3, 1);
    data.sets.reverse();
    assert_eq!(Trainer::new().window("1.28s".parse::<Length>().unwrap()).fit(&data).unwrap(), *MODEL);
}

#[test]
fn logs_are_held_out_whole_and_a_lone_log_in_parts() {
    assert_eq!(trainer().train(&activity(3, 1)).unwrap().groups, Some(3));
    let lone = trainer().train(&activity(1, 1)).unwrap();
    assert!(lone.groups.is_none() && lone.expected_accuracy > Some(0.8), "{lone}");
}

#[test]
fn overlapping_windows_of_noise_promise_nothing() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut take = |label| Set::new(label, Matrix::from_fn(3000, 3, |_, _| random.f32()));
    let trained = trainer().order(Order::Use).train(&Dataset::from_iter(["a", "b"].map(&mut take))).unwrap();
    assert!(trained.expected_accuracy.unwrap() < 0.65, "{trained}");
}

#[test]
fn long_takes_serve_as_logs_do_within_a_budget() {
    let takes: Dataset = activity(2, 1).sets.into_iter().map(|set| Set::new(set.label, set.frames)).collect();
    let model = trainer().max_size(6000).fit(&takes).unwrap();
    assert!(model.as_bytes().len() <= 6000);
    assert_follows(&model.detect(&LOG.frames).unwrap(), &LOG, 48);
}

#[test]
fn a_window_that_cannot_be_cut_is_refused() {
    let takes: Dataset = [Set::new("a", [[1.0]; 40]), Set::new("b", [[2.0]; 50])].into_iter().collect();
    let refusal = |length| Trainer::new().window(length).fit(&takes).unwrap_err();
    assert!(matches!(refusal(Length::Seconds(1.0)).kind(), ErrorKind::Train(TrainError::NoRate)));
    assert!(matches!(refusal(Length::Rows(0)).kind(), ErrorKind::Train(TrainError::OutOfRange { .. })));
    assert!(matches!(
        refusal(Length::Rows(64)).kind(),
        ErrorKind::Train(TrainError::LongWindow { window: 64, longest: 50 })
    ));
    for text in ["", "0", "-1s", "2.5", "infs", "3 minutes"] {
        assert_eq!(text.parse::<Length>(), Err(TrainError::NotALength), "{text}");
    }
}

/// A synthetic recording at 8 kHz of a machine that hums and whines by turns, for 1.5 s each.
pub fn machine(seed: u64) -> Recording {
    let mut random = fastrand::Rng::with_seed(seed);
    let span = |turn: usize| Span {
        rows: 12_000 * turn..12_000 * (turn + 1),
        label: ["hum", "whine"][turn % 2].into(),
    };
    let sample = |time: usize, _| {
        0.2 * (TAU * [0.02, 0.17][time / 12_000 % 2] * time as f32).sin() + 0.1 * (random.f32() - 0.5)
    };
    Recording { spans: (0..4).map(span).collect(), ..Recording::new(Matrix::from_fn(48_000, 1, sample)) }
}

/// Half a window and a hop, in samples. A method that has seen no mixed window may give one to either class.
pub const MACHINE_SLACK: u64 = 1200 + 640;

pub fn machine_model() -> conekit::Model {
    let mut data = Dataset::default().as_sound(8000);
    (1..3).for_each(|seed| data.add_log(machine(seed)));
    Trainer::new().method(Method::Msm).rank(2).window(Length::Seconds(0.3)).fit(&data).unwrap()
}

#[test]
fn states_of_sound_are_found_in_samples() {
    let log = machine(3);
    assert_follows(&machine_model().detect(&log.frames).unwrap(), &log, MACHINE_SLACK);
}
