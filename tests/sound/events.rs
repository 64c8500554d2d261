//! Finding words and gestures in streams.

use std::ops::Range;

use conekit::synthetic::gestures;
use conekit::{Dataset, Detector, Event, Model, Order, Set, Trainer};

use super::{RATE, SMALL, silence, takes, with_hiss};

/// Returns the sets one after another, each after a rest that holds the row before it, and where each lies.
fn joined(sets: &[Set], rest: usize) -> (Vec<Vec<f32>>, Vec<Range<u64>>) {
    let (mut rows, mut places) = (vec![sets[0].frames.row(0).to_vec(); rest], Vec::new());
    for set in sets {
        places.push(rows.len() as u64..(rows.len() + set.frames.count()) as u64);
        rows.extend(set.frames.rows().iter().map(<[f32]>::to_vec));
        rows.resize(rows.len() + rest, rows[rows.len() - 1].clone());
    }
    (rows, places)
}

fn accepted(model: &Model, samples: &[f32]) -> Vec<Event> {
    model.detect(samples).unwrap().into_iter().filter(|event| event.accepted).collect()
}

fn labels(events: &[Event]) -> Vec<&str> {
    events.iter().map(|event| event.label.as_str()).collect()
}

fn truth(data: &Dataset) -> Vec<&str> {
    data.sets.iter().map(|set| set.label.as_str()).collect()
}

#[test]
fn each_word_is_one_event_that_comes_within_300_ms() {
    let (data, near) = (takes(3, RATE, 2), u64::from(RATE) / 10);
    let (rows, places) = joined(&data.sets, RATE as usize * 7 / 10);
    for hiss in [0.0, 0.01] {
        let events = accepted(&SMALL, &with_hiss(&rows.concat(), hiss));
        assert_eq!(labels(&events), truth(&data));
        for (event, place) in events.iter().zip(&places) {
            assert!(
                event.start.abs_diff(place.start) < near && event.end.abs_diff(place.end) < near,
                "{event:?}"
            );
            assert!(event.known <= place.end + 3 * near, "{event:?}");
        }
    }
}

#[test]
fn a_background_that_grows_louder_gives_no_event_and_hides_no_word() {
    let data = takes(1, RATE, 2);
    let words = with_hiss(&joined(&data.sets, 3 * RATE as usize).0.concat(), 0.01);
    let stream = [silence(2.0), with_hiss(&silence(2.0), 0.0005), words].concat();
    assert_eq!(labels(&accepted(&SMALL, &stream)), truth(&data));
}

#[test]
fn a_word_may_open_the_stream_or_close_it() {
    for set in takes(1, RATE, 2).sets {
        let (word, quiet) = (set.frames.values(), &silence(0.1)[..]);
        for stream in [[word, quiet], [quiet, word]] {
            assert_eq!(labels(&accepted(&SMALL, &with_hiss(&stream.concat(), 0.001))), [&set.label]);
        }
    }
}

#[test]
fn blocks_of_any_length_give_the_same_events() {
    let stream = with_hiss(&joined(&takes(1, RATE, 2).sets, RATE as usize).0.concat(), 0.01);
    let expected = SMALL.detect(&stream).unwrap();
    for length in [1, 77, 4096] {
        let mut detector = Detector::new(SMALL.clone()).unwrap();
        let events: Vec<_> =
            stream.chunks(length).flat_map(|block| detector.push_samples(block).unwrap()).collect();
        assert_eq!((events.len(), &events), (3, &expected));
    }
}

#[test]
fn an_orderless_model_of_sound_finds_words_too() {
    let (model, data) =
        (Trainer::new().order(Order::Ignore).fit(&takes(4, RATE, 1)).unwrap(), takes(2, RATE, 2));
    let (rows, places) = joined(&data.sets, RATE as usize);
    let events = model.detect(with_hiss(&rows.concat(), 0.001)).unwrap();
    assert_eq!(events.len(), places.len());
    assert_eq!([&events[2].label, &events[5].label], ["oo", "oo"]);
}

#[test]
fn gestures_are_found_between_rests() {
    let (model, data) = (Trainer::new().fit(&gestures(6, 1)).unwrap(), gestures(3, 2));
    let (rows, places) = joined(&data.sets, data.sets[0].frames.count());
    let events = model.detect(&rows).unwrap();
    assert_eq!(labels(&events), truth(&data));
    for (event, place) in events.iter().zip(places) {
        assert!(event.start < place.end && place.start < event.end, "{event:?}");
    }
}
