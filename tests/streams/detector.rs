//! The detector of the core, and the one that owns its memory.

use conekit::synthetic::activity;
use conekit::{Dataset, Detector, Length, Matrix, Model, Order, Rows, Trainer};
use conekit_core::{Enrolled, Error};

use super::{LOG, MODEL, assert_follows, trainer};
use crate::support::{enrol, feed, recognize};

type Core<'a> = conekit_core::Detector<'a, f32>;

fn scratch(model: &Model, enrolled: usize) -> Vec<u8> {
    vec![0xff; model.header().detector_bytes::<f32>(enrolled)]
}

#[test]
fn spans_tile_a_log_and_match_its_labels() {
    let events = MODEL.detect(&LOG.frames).unwrap();
    assert_follows(&events, &LOG, 24);
    assert!(events.iter().all(|event| event.known - event.end <= 128));
}

#[test]
fn rows_give_the_same_events_singly_in_blocks_and_when_resumed() {
    let (model, mut scratch, mut found) = (MODEL.core(), scratch(&MODEL, 0), Vec::new());
    let summary = |event: conekit_core::Event<f32>| (event.start, event.end, event.class, event.confidence);
    Core::new(&model, &mut scratch).unwrap();
    for row in LOG.frames.rows().iter() {
        let mut detector = Core::resume(&model, &mut scratch).unwrap();
        assert_eq!(detector.push(&[0.0, f32::NAN, 0.0]), Err(Error::NotFinite { row: 0, column: 1 }));
        assert_eq!(detector.push(&[0.0f32; 6]), Err(Error::Dimension { expected: 3, found: 6 }));
        found.extend(detector.push(row).unwrap().map(summary));
    }
    found.extend(Core::resume(&model, &mut scratch).unwrap().finish().unwrap().map(summary));
    let whole = MODEL.detect(&LOG.frames).unwrap();
    assert_eq!(found, Vec::from_iter(whole.iter().map(|it| (it.start, it.end, it.class, it.confidence))));

    // The detector has started a new stream.
    let (mut detector, mut rest) = (Core::resume(&model, &mut scratch).unwrap(), LOG.frames.values());
    assert_eq!(detector.next_event(&mut rest).unwrap().map(summary), Some(found[0]));
    assert!(matches!(Core::new(&model, &mut scratch[1..]), Err(Error::Scratch { .. })));
}

#[test]
fn a_window_of_a_stream_is_classified_as_its_rows_alone_are() {
    // Every view then has its turn: the one-class model keeps all four.
    let walking: Dataset = activity(1, 1).sets.into_iter().filter(|set| set.label == "walking").collect();
    let stretch = LOG.frames.rows().slice(LOG.spans[1].rows.clone());
    let cases = [16, 50, 100, 179].map(|length| (length, Order::Use));
    for (length, order) in cases.into_iter().chain([(50, Order::Ignore)]) {
        let model = Trainer::new().window(Length::Rows(length)).order(order).fit(&walking).unwrap();
        // With nothing rejected, the stream is one span, whose confidence is the mean over its windows.
        let model = model.with_threshold(f32::NEG_INFINITY).unwrap();
        let [event] = &model.detect(stretch).unwrap()[..] else { panic!() };
        let alone = model.classify(stretch).unwrap().confidence;
        assert!((event.confidence - alone).abs() < 1e-4, "{length} {order:?}: {event:?}, {alone}");
    }
}

#[test]
fn a_stream_shorter_than_a_window_is_one_span_and_an_empty_one_is_none() {
    let mut detector = Detector::new(MODEL.clone()).unwrap();
    assert_eq!(detector.finish().unwrap(), None);
    assert_eq!(detector.push(LOG.frames.rows().slice(0..40)).unwrap(), []);
    assert_eq!(detector.current(), None);
    let event = detector.finish().unwrap().unwrap();
    assert_eq!((event.start, event.end, &*event.label), (0, 40, "standing"));
}

#[test]
fn an_enrolled_state_is_found() {
    let mut data = activity(3, 1);
    let running: Vec<_> = data.sets.extract_if(.., |set| set.label == "running").collect();
    let model = trainer().fit(&data).unwrap();
    let before = model.detect(&LOG.frames).unwrap();
    let middle = LOG.spans[3].rows.start as u64 + 150;
    assert!(!before.iter().find(|event| event.end > middle).unwrap().accepted, "{before:?}");

    let mut taught = model.clone();
    taught.enrol_all(&Dataset::from_iter(running.clone())).unwrap();
    assert_follows(&taught.detect(&LOG.frames).unwrap(), &LOG, 48);

    let window = |set: &conekit::Set| conekit::Set::new("running", set.frames.rows().slice(100..164));
    let (core, mut found) = (model.core(), Vec::new());
    let enrolled = enrol(&core, &Vec::from_iter(running.iter().map(window)));
    let (mut short, mut room) = (scratch(&model, 5), scratch(&model, 6));
    let refusal = Core::new(&core, &mut short).unwrap().push_with(LOG.frames.row(0), &enrolled).unwrap_err();
    assert_eq!(refusal, Error::Scratch { needed: room.len(), given: short.len() });
    let (mut detector, mut rest) = (Core::new(&core, &mut room).unwrap(), LOG.frames.values());
    while let Some(event) = detector.next_event_with(&mut rest, &enrolled).unwrap() {
        found.push(event.label.to_owned());
    }
    found.push(detector.finish_with(&enrolled).unwrap().unwrap().label.into());
    assert_eq!(found, Vec::from_iter(LOG.spans.iter().map(|span| &*span.label)));
}

/// Synthetic vibration with a period in rows, which is twice as quick during `fault`.
fn vibration(rows: usize, period: f32, fault: std::ops::Range<usize>, seed: u64) -> Matrix {
    let mut random = fastrand::Rng::with_seed(seed);
    Matrix::from_fn(rows, 1, |row, _| {
        (std::f32::consts::TAU * row as f32 / period * if fault.contains(&row) { 2.0 } else { 1.0 }).sin()
            + 0.3 * random.f32()
    })
}

/// Checks that the fault in rows 1000..1300 is the one long span that is not accepted.
fn assert_alarm(spans: impl Iterator<Item = (u64, u64, bool)>) {
    let alarms: Vec<_> = spans.filter(|span| !span.2).collect();
    assert!(
        alarms.iter().any(|&(start, end, _)| start.abs_diff(1000) <= 64 && end.abs_diff(1300) <= 64),
        "{alarms:?}"
    );
    assert!(alarms.iter().map(|(start, end, _)| end - start).sum::<u64>() <= 600, "{alarms:?}");
}

#[test]
fn one_class_gives_anomalies_and_a_board_can_learn_its_own_normal() {
    let model = trainer()
        .fit(&Dataset::from_iter([conekit::Set::new("normal", vibration(4000, 11.3, 0..0, 1))]))
        .unwrap();
    let events = model.detect(vibration(3000, 11.3, 1000..1300, 2)).unwrap();
    assert_alarm(events.iter().map(|event| (event.start, event.end, event.accepted)));

    // Another machine is all anomaly, until its own normal has been learnt.
    let (own, faulty) = (vibration(32 * 64, 17.1, 0..0, 3), vibration(3000, 17.1, 1000..1300, 4));
    assert!(model.detect(&faulty).unwrap().iter().all(|event| !event.accepted));
    let core = model.core();
    let mut enrolled = Enrolled::new(&core, vec![0; model.header().enrolment_bytes(32, 0)]).unwrap();
    recognize(&core, 32, |recognizer| {
        for window in own.values().chunks(64) {
            feed(recognizer, &Rows::new(window, 1).unwrap().into());
            recognizer.learn_normal(&mut enrolled).unwrap();
        }
    });
    let (mut scratch, mut rest, mut spans) = (scratch(&model, 32), faulty.values(), Vec::new());
    let mut detector = Core::new(&core, &mut scratch).unwrap();
    while let Some(event) = detector.next_event_with(&mut rest, &enrolled).unwrap() {
        spans.push((event.start, event.end, event.accepted));
    }
    assert!(detector.current_with(&enrolled).unwrap().accepted);
    assert_alarm(spans.into_iter());
}

#[test]
#[ignore = "takes minutes"]
fn a_hundred_million_rows_leave_nothing_stalled() {
    // Whole hops of each state, so that every round of the stream is the same to the detector.
    let [still, moving] =
        [0, 1].map(|span| LOG.frames.rows().slice(LOG.spans[span].rows.clone()).slice(0..288));
    // The counters are the same whatever the model, and a small one gets through the rows far sooner.
    let model = super::trainer().max_size(2048).fit(&conekit::synthetic::activity(3, 1)).unwrap();
    let mut detector = Detector::new(model).unwrap();
    let mut round = |rests: u64| {
        let mut events = Vec::new();
        (0..rests).for_each(|_| events.extend(detector.push(still).unwrap()));
        events.extend([moving, moving].iter().flat_map(|rows| detector.push(rows).unwrap()));
        events
    };
    let rests = 100_000_000 / 288 + 1;
    let [_, early, long, late] = [100, 100, rests, 100].map(&mut round);
    let shift = 288 * (rests + 2 + 102);
    assert_eq!(
        (long.len(), long[1].end - long[1].start - 288 * (rests - 100)),
        (2, early[1].end - early[1].start)
    );
    assert!((long[1].confidence - early[1].confidence).abs() < 0.01, "{long:?}");
    let (early, late) = (&early[1], &late[1]);
    assert_eq!(
        (late.start, late.end, late.confidence),
        (early.start + shift, early.end + shift, early.confidence)
    );
}
