//! Models of one class, and normals that are learnt later.

use conekit::{Dataset, Matrix, Method, Model, Recognizer, Set, Trainer};
use conekit_core::{Enrolled, Error};

use crate::signals::{GESTURES, gestures};
use crate::support::{answer_with, changed, feed, mixtures, recognize};

fn accepted(model: &Model, data: &Dataset) -> f64 {
    let accepted = data.sets.iter().filter(|set| model.classify(&set.frames).unwrap().accepted);
    accepted.count() as f64 / data.sets.len() as f64
}

/// Returns synthetic windows of a machine that hums at a `pitch`, on an `offset` such as gravity.
fn hum(pitch: f32, offset: f32, windows: u64, seed: u64) -> Dataset {
    let window = |index: u64| {
        let mut random = fastrand::Rng::with_seed(1000 * seed + index);
        let phase = 6.3 * random.f32();
        let sample = |row: usize, channel: usize| {
            offset + (pitch * row as f32 + phase + channel as f32).sin() + random.f32()
        };
        Set::new("normal", Matrix::from_fn(256, 2, sample))
    };
    (0..windows).map(window).collect()
}

#[test]
fn one_class_accepts_its_own_takes_and_no_others() {
    for (takes, size) in [(1, None), (2, None), (5, None), (30, None), (30, Some(16_384)), (200, Some(5000))]
    {
        let model = Trainer::new().max_size(size).fit(&gestures(&GESTURES[..1], takes, 1)).unwrap();
        assert!(model.as_bytes().len() <= size.unwrap_or(usize::MAX));
        assert!(accepted(&model, &gestures(&GESTURES[..1], 50, 2)) >= 0.8, "{takes} takes in {size:?}");
        assert_eq!(accepted(&model, &gestures(&GESTURES[1..], 10, 2)), 0.0, "{takes} takes in {size:?}");
    }
}

#[test]
fn the_share_that_is_accepted_is_the_one_asked_for() {
    let (train, test) = (hum(0.7, 0.0, 300, 1), hum(0.7, 0.0, 400, 2));
    for share in [0.6, 0.95] {
        let found = accepted(&Trainer::new().acceptance(share).fit(&train).unwrap(), &test);
        assert!((found - share).abs() < 0.1, "{found} for {share}");
    }
}

#[test]
fn confidence_falls_as_a_signal_departs_from_normal() {
    let model = Trainer::new().fit(&hum(0.7, 0.0, 30, 1)).unwrap();
    let confidence = |pitch| model.classify(&hum(pitch, 0.0, 1, 2).sets[0].frames).unwrap().confidence;
    let confidences = [0.7, 0.8, 1.0, 2.0].map(confidence);
    assert!(confidences.is_sorted_by(|a, b| a > b), "{confidences:?}");
}

#[test]
fn a_channel_that_never_moved_is_an_anomaly_when_it_does() {
    let still =
        |data: &Dataset, at: f32| changed(data, |_, channel, value| if channel == 1 { at } else { value });
    let (model, test) =
        (Trainer::new().fit(&still(&hum(0.7, 0.0, 30, 1), 5.0)).unwrap(), hum(0.7, 0.0, 20, 2));
    assert!(accepted(&model, &still(&test, 5.0)) >= 0.8);
    assert_eq!(accepted(&model, &still(&test, 5.1)), 0.0);
}

#[test]
fn wide_frames_have_an_orderless_normal() {
    let class = |sets: &[usize], seed| conekit::synthetic::mixtures(48, sets, 30, seed);
    for size in [None, Some(8192)] {
        let model = Trainer::new().max_size(size).fit(&class(&[30], 1)).unwrap();
        assert!(!model.header().views[0].is_timed() && model.as_bytes().len() <= size.unwrap_or(usize::MAX));
        assert!(accepted(&model, &class(&[50], 2)) >= 0.8);
        assert_eq!(accepted(&model, &class(&[0, 10, 10], 2)), 0.0);
    }
}

#[test]
fn a_board_learns_its_own_normal_and_saves_it() {
    // The installed machine runs at another speed, and its sensor lies another way up.
    let model = Trainer::new().max_size(16_384).fit(&hum(0.7, 0.0, 30, 1)).unwrap();
    let (core, minute) = (model.core(), hum(1.3, 20.0, 24, 2));
    let mut own = Enrolled::new(&core, vec![0; model.header().enrolment_bytes(24, 0)]).unwrap();
    recognize(&core, 24, |recognizer| {
        for window in &minute.sets {
            feed(recognizer, &window.frames);
            recognizer.learn_normal(&mut own).unwrap();
        }
    });
    let restored = Enrolled::restore(&core, own.as_bytes()).unwrap();
    let count = |data: Dataset| {
        data.sets.iter().filter(|set| answer_with(&core, &restored, &set.frames).accepted).count()
    };
    assert!(count(hum(1.3, 20.0, 50, 3)) >= 42);
    assert_eq!([count(hum(1.7, 20.0, 20, 3)), count(hum(0.7, 0.0, 20, 3))], [0, 0]);

    let mut host = Recognizer::new(model.clone()).unwrap();
    for window in &minute.sets {
        host.push_frames(&window.frames).unwrap();
        host.learn_normal().unwrap();
    }
    assert_eq!(host.model(), &model.with_enrolled(own.as_bytes()).unwrap());
}

#[test]
fn enrolling_adds_to_the_trained_normal() {
    let mut model = Trainer::new().fit(&hum(0.7, 0.0, 30, 1)).unwrap();
    model.enrol_all(&hum(1.3, 0.0, 30, 2)).unwrap();
    assert!(accepted(&model, &hum(0.7, 0.0, 30, 3)) >= 0.8 && accepted(&model, &hum(1.3, 0.0, 30, 3)) >= 0.8);
    assert_eq!(accepted(&model, &hum(2.2, 0.0, 10, 3)), 0.0);
}

#[test]
fn one_class_and_several_do_not_mix() {
    let (one, several) = (mixtures(&[4], 10, 1), mixtures(&[4, 4], 10, 1));
    assert!(Trainer::new().method(Method::Msm).fit(&one).is_err());
    for (data, label, error) in
        [(&one, Some("other"), Error::OneClass), (&several, None, Error::SeveralClasses)]
    {
        let model = Trainer::new().fit(data).unwrap();
        let mut enrolled =
            Enrolled::new(&model.core(), vec![0; model.header().enrolment_bytes(1, 5)]).unwrap();
        recognize(&model.core(), 1, |recognizer| {
            feed(recognizer, &data.sets[0].frames);
            let result = match label {
                Some(label) => recognizer.enrol(label, &mut enrolled),
                None => recognizer.learn_normal(&mut enrolled),
            };
            assert_eq!((result, enrolled.examples()), (Err(error), 0));
        });
    }
}
