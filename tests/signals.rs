//! Raw signals: timed views in training, in the core, and under budgets.

use std::f32::consts::TAU;

use conekit::spec::Precision;
use conekit::{Dataset, ErrorKind, Matrix, Method, Model, Order, Set, TrainError, Trainer};

use crate::support::{accuracy, agree, answer_with, changed, enrol, recognize};

/// The synthetic gestures. The first two are each other backwards.
pub const GESTURES: [&str; 4] = ["clockwise", "anticlockwise", "shake", "flick"];

/// Returns a synthetic take of three channels, with its own size, tempo and noise.
pub fn gesture(label: &str, rows: usize, seed: u64) -> Matrix {
    let mut random = fastrand::Rng::with_seed(seed);
    let (size, rush) = (0.8 + 0.4 * random.f32(), 0.4 * random.f32() - 0.2);
    Matrix::from_fn(rows, 3, |row, channel| {
        let time = (row as f32 + 0.5) / rows as f32;
        let time = time + rush * time * (1.0 - time);
        let circle = |turn: f32| [(TAU * turn).cos(), (TAU * turn).sin(), 0.2 * (TAU * turn).cos()];
        let point = match label {
            "clockwise" => circle(time),
            "anticlockwise" => circle(1.0 - time),
            "shake" => [(3.0 * TAU * time).sin(), 0.0, 0.3 * (3.0 * TAU * time).cos()],
            _ => [0.0, 0.5 * (TAU * time).sin(), 2.0 * (-40.0 * (time - 0.4).powi(2)).exp()],
        };
        size * point[channel] + 0.2 * (random.f32() - 0.5)
    })
}

/// Returns some takes of each of the gestures, from 60 to 100 rows long.
pub fn gestures(labels: &[&str], takes: u64, seed: u64) -> Dataset {
    let take = |(label, index): (&&str, u64)| {
        let seed = 1000 * seed + 10 * index + label.len() as u64;
        Set::new(*label, gesture(label, 60 + (seed * 7 % 41) as usize, seed))
    };
    labels.iter().flat_map(|label| (0..takes).map(move |index| (label, index))).map(take).collect()
}

fn is_timed(model: &Model) -> bool {
    model.header().views.iter().all(|view| view.is_timed())
}

fn trained() -> Model {
    Trainer::new().fit(&gestures(&GESTURES, 6, 1)).unwrap()
}

#[test]
fn a_take_played_backwards_is_another_take() {
    let (train, test) = (gestures(&GESTURES[..2], 8, 1), gestures(&GESTURES[..2], 20, 2));
    let model = Trainer::new().fit(&train).unwrap();
    assert!(is_timed(&model) && accuracy(&model, &test) == 1.0);
    let frames = &test.sets[0].frames;
    let backwards =
        Matrix::from_fn(frames.count(), 3, |row, channel| frames.row(frames.count() - 1 - row)[channel]);
    assert_eq!(model.classify(&backwards).unwrap().label, "anticlockwise");
    assert!(!is_timed(&Trainer::new().order(Order::Ignore).fit(&train).unwrap()));
}

#[test]
fn one_take_a_class_is_enough() {
    let model = Trainer::new().fit(&gestures(&GESTURES, 1, 1)).unwrap();
    assert_eq!(accuracy(&model, &gestures(&GESTURES, 5, 2)), 1.0);
}

#[test]
fn speed_does_not_matter_from_a_few_rows_to_a_million() {
    let model = trained();
    for (label, rows) in GESTURES.iter().flat_map(|label| [20, 45, 400, 5000].map(|rows| (label, rows))) {
        assert_eq!(&model.classify(gesture(label, rows, 9)).unwrap().label, label, "{rows} rows");
    }
    assert_eq!(model.classify(gesture("clockwise", 1_000_000, 9)).unwrap().label, "clockwise");
}

#[test]
fn takes_of_any_short_length_train_and_classify() {
    for rows in [1, 2, 3, 7, 9] {
        let take = |index: u64| {
            let level = (index % 2) as f32;
            let noise = gesture("shake", rows, index);
            Set::new(
                format!("{level}"),
                Matrix::from_fn(rows, 3, |row, channel| 9.0 * level + noise.row(row)[channel]),
            )
        };
        let model = Trainer::new().order(Order::Use).fit(&(0..12).map(take).collect()).unwrap();
        assert_eq!(accuracy(&model, &(12..20).map(take).collect()), 1.0, "{rows} rows");
    }
}

#[test]
fn vibration_is_told_apart_by_its_spectrum() {
    let take = |index: u64| {
        let (mut random, pitch) = (fastrand::Rng::with_seed(index), 0.9 + 0.3 * (index % 3) as f32);
        let phase = TAU * random.f32();
        let sample = |row: usize, _| (pitch * row as f32 + phase).sin() + 3.0 * (random.f32() - 0.5);
        Set::new(format!("{pitch}"), Matrix::from_fn(1000, 1, sample))
    };
    let model = Trainer::new().fit(&(0..12).map(take).collect()).unwrap();
    assert_eq!(model.header().views[0].front_end.name(), "spectrum");
    assert_eq!(accuracy(&model, &(12..42).map(take).collect()), 1.0);
}

#[test]
fn frames_in_no_order_stay_orderless() {
    let data = conekit::synthetic::mixtures(8, &[6; 3], 40, 1);
    assert!(!is_timed(&Trainer::new().fit(&data).unwrap()));
    assert!(is_timed(&Trainer::new().order(Order::Use).fit(&data).unwrap()));
}

#[test]
fn no_unit_or_offset_of_a_channel_matters() {
    let convert =
        |_, channel: usize, value: f32| value * [1e-4, 9.81, 3e4][channel] + [0.0, 100.0, -5e4][channel];
    let (train, test) = (gestures(&GESTURES, 6, 1), gestures(&GESTURES, 2, 2));
    let [plain, converted] =
        [&train, &changed(&train, convert)].map(|data| Trainer::new().fit(data).unwrap());
    for (a, b) in test.sets.iter().zip(&changed(&test, convert).sets) {
        let (a, b) = (plain.classify(&a.frames).unwrap(), converted.classify(&b.frames).unwrap());
        assert!(agree(&a.scores, &b.scores, 0.01), "{a:?} against {b:?}");
    }
}

#[test]
fn a_glitch_spoils_neither_training_nor_its_take() {
    let (mut train, test) = (gestures(&GESTURES, 6, 1), gestures(&GESTURES, 5, 2));
    train.sets[3].frames.values_mut()[40] = 3e38;
    let model = Trainer::new().fit(&train).unwrap();
    assert_eq!(accuracy(&model, &test), 1.0);
    let glitched =
        changed(&test, |row, channel, value| if (row, channel) == (30, 1) { -3e38 } else { value });
    assert_eq!(accuracy(&model, &glitched), 1.0);
}

#[test]
fn a_small_class_holds_its_own() {
    let sets = [gestures(&GESTURES[..1], 2, 1).sets, gestures(&GESTURES[1..], 40, 1).sets].concat();
    assert_eq!(
        accuracy(&Trainer::new().fit(&Dataset::from_iter(sets)).unwrap(), &gestures(&GESTURES, 10, 2)),
        1.0
    );
}

#[test]
fn strangers_stillness_and_noise_are_not_accepted() {
    let model = Trainer::new().fit(&gestures(&GESTURES[..3], 10, 1)).unwrap();
    let accepted =
        |data: Dataset| data.sets.iter().filter(|set| model.classify(&set.frames).unwrap().accepted).count();
    assert!(accepted(gestures(&GESTURES[..3], 20, 2)) >= 50);
    assert_eq!(accepted(gestures(&GESTURES[3..], 20, 2)), 0);
    assert_eq!(accepted(changed(&gestures(&GESTURES[..1], 1, 2), |_, _, _| 0.0)), 0);
    assert_eq!(accepted(changed(&gestures(&GESTURES[..1], 5, 2), |_, _, value| (1e4 * value).sin())), 0);
}

#[test]
fn a_take_far_out_of_range_is_not_accepted_however_few_the_takes() {
    let loud = changed(&gestures(&GESTURES, 2, 2), |_, _, value| 1000.0 * value);
    for takes in [1, 3, 10] {
        let model = Trainer::new().fit(&gestures(&GESTURES, takes, 1)).unwrap();
        assert!(loud.sets.iter().all(|set| !model.classify(&set.frames).unwrap().accepted), "{takes} takes");
    }
}

#[test]
fn single_samples_in_exact_scratch_give_the_hosts_scores() {
    let (model, take) = (trained(), gesture("shake", 333, 5));
    let whole = model.classify(&take).unwrap();
    recognize(&model.core(), 0, |recognizer| {
        // Neither an earlier take, nor an answer along the way, nor a refused sample leaves a trace.
        recognizer.push_rows(gesture("flick", 77, 5).rows()).unwrap();
        recognizer.reset();
        for sample in take.rows().iter() {
            recognizer.push(sample).unwrap();
            assert!(recognizer.push(&[1.0, f32::NAN, 1.0]).is_err() && recognizer.answer().is_ok());
        }
        assert_eq!(recognizer.answer().unwrap().scores, whole.scores);
    });
    let (core, mut scratch) = (model.core(), vec![0; model.header().scratch_bytes::<f64>(0)]);
    let mut precise = conekit_core::Recognizer::<f64>::new(&core, &mut scratch).unwrap();
    precise.push_rows(take.cast::<f64>().rows()).unwrap();
    assert!(agree(precise.answer().unwrap().scores, &whole.scores, 1e-3));
}

#[test]
fn a_gesture_can_be_enrolled() {
    let test = gestures(&GESTURES, 10, 2);
    for trainer in [Trainer::new(), Trainer::new().max_size(4096)] {
        let model = trainer.fit(&gestures(&GESTURES[1..], 8, 1)).unwrap();
        let enrolled = enrol(&model.core(), &gestures(&GESTURES[..1], 3, 3).sets);
        let answers =
            Vec::from_iter(test.sets.iter().map(|set| answer_with(&model.core(), &enrolled, &set.frames)));
        assert!(answers.iter().zip(&test.sets).all(|(answer, set)| answer.label == set.label));
        assert!(answers[..10].iter().filter(|answer| answer.accepted).count() >= 7, "{answers:?}");
    }
}

#[test]
fn budgets_hold_and_a_refusal_names_one_that_works() {
    let (train, test) = (gestures(&GESTURES, 6, 1), gestures(&GESTURES, 10, 2));
    for (size, scratch) in [(16_384, 99_999), (3000, 99_999), (1200, 99_999), (99_999, 4000)] {
        let model = Trainer::new().max_size(size).max_scratch(scratch).fit(&train).unwrap();
        assert!(model.as_bytes().len() <= size && model.header().scratch_bytes::<f32>(0) <= scratch);
        assert!(is_timed(&model) && model.header().precision == Precision::Quantized);
        assert_eq!(accuracy(&model, &test), 1.0, "{size}, {scratch}");
    }
    let timed = Trainer::new().order(Order::Use);
    let error = timed.clone().max_size(100).fit(&train).unwrap_err();
    let &ErrorKind::Train(TrainError::Size { least, .. }) = error.kind() else { panic!("{error}") };
    assert!(
        timed.clone().max_size(least).fit(&train).is_ok() && timed.max_size(least - 1).fit(&train).is_err()
    );
}

#[test]
fn order_is_refused_where_it_cannot_count() {
    assert!(Trainer::new().order(Order::Use).method(Method::Msm).check().is_err());
    assert!(Trainer::new().order(Order::Use).rank(3).check().is_err());
    let error =
        Trainer::new().order(Order::Use).fit(&conekit::synthetic::mixtures(300, &[2; 2], 5, 1)).unwrap_err();
    assert!(matches!(error.kind(), ErrorKind::Train(TrainError::TooManyChannels { channels: 300 })));
}
