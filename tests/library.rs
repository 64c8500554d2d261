//! The host library on ordinary types: sets, enrolment into a model, and the owning recognizer.

use conekit::{Dataset, ErrorKind, Model, Recognizer, Set, Trainer};
use conekit_core::{Enrolled, Error};

use crate::support::{MODELS, agree, answer_with, conekit, enrol, json_lines, mixtures};

#[test]
fn every_container_of_the_same_numbers_gives_the_same_answer() {
    let take = |x: i16, y: i16| vec![[x, y, 1], [2 * x, 2 * y, 3], [3 * x, y, 2]];
    let data: Dataset = [("x", take(9, 1)), ("y", take(1, 9))]
        .into_iter()
        .map(|(label, take)| Set::new(label, take))
        .collect();
    let (model, probe) = (Trainer::new().fit(&data).unwrap(), take(8, 2));
    let expected = model.classify(&probe).unwrap();
    let floats = Vec::from_iter(probe.iter().map(|row| row.map(f32::from)));
    let nested = Vec::from_iter(probe.iter().map(|row| row.map(f64::from).to_vec()));
    let found = [
        model.classify(&floats),
        model.classify(&floats[..]),
        model.classify(&nested),
        model.classify(Vec::from_iter(nested.iter().map(Vec::as_slice))),
        model.classify(Vec::from_iter(probe.iter().map(|row| row.map(i32::from)))),
        model.classify(nalgebra::Matrix3::from_column_slice(&nested.concat())),
    ];
    assert_eq!(expected.label, "x");
    found.into_iter().for_each(|found| assert_eq!(found.unwrap(), expected));
}

#[test]
fn frames_of_different_lengths_are_refused_by_their_place() {
    let ragged = vec![vec![1.0, 2.0], vec![3.0, 4.0], vec![5.0]];
    let data = Dataset::from_iter([Set::new("a", [[1.0, 0.0]]), Set::new("b", &ragged)]);
    let refusal = Trainer::new().fit(&data).unwrap_err();
    assert_eq!(refusal.to_string(), "set 2: frame 3 has 1 values, but the first has 2");
    let refusal = MODELS[0].1.classify(&ragged).unwrap_err();
    assert!(matches!(refusal.kind(), ErrorKind::Ragged { frame: 2, found: 1, expected: 2 }));
}

#[test]
fn examples_enrolled_on_a_host_are_those_of_a_device_and_are_saved_with_the_model() {
    let (new, probe) =
        (mixtures(&[1, 0, 0, 2, 1], 14, 2), mixtures(&[0, 0, 0, 1], 14, 3).sets.remove(0).frames);
    for (name, model) in &*MODELS {
        let on_device = enrol(&model.core(), &new.sets);
        let mut taught = model.clone();
        new.sets.iter().for_each(|set| taught.enrol(&set.label, &set.frames).unwrap());
        let reopened = Model::from_bytes(taught.as_bytes().into()).unwrap();
        let expected = answer_with(&model.core(), &on_device, &probe);
        assert_eq!(reopened.labels(), ["a", "b", "c", "d", "e"], "{name}");
        assert!(agree(&reopened.classify(&probe).unwrap().scores, &expected.scores, 1e-3), "{name}");
        assert_eq!(model.with_enrolled(on_device.as_bytes()).unwrap().labels(), reopened.labels());

        // A device goes on from the model's own examples, and refuses a store that lacks them.
        let mut partly = model.clone();
        partly.enrol_all(&new.sets[..2].iter().cloned().collect()).unwrap();
        let rest = enrol(&partly.core(), &new.sets[2..]);
        assert_eq!((rest.examples(), Vec::from_iter(rest.labels())), (2, vec!["e"]));
        assert!(agree(&answer_with(&partly.core(), &rest, &probe).scores, &expected.scores, 1e-3), "{name}");
        let empty = enrol(&model.core(), &[]);
        assert_eq!(Enrolled::restore(&partly.core(), empty.as_bytes()).unwrap_err(), Error::OtherModel);
    }
}

#[test]
fn a_refused_example_leaves_the_model_as_it_was() {
    let (mut model, mut data) = (MODELS[0].1.clone(), mixtures(&[0, 0, 0, 2], 14, 2));
    data.sets[1].frames.values_mut()[30] = f32::NAN;
    assert_eq!(model.enrol_all(&data).unwrap_err().to_string(), "d1: row 2, column 7 is not a finite number");
    assert!(model == MODELS[0].1);
}

#[test]
fn a_new_threshold_keeps_a_models_enrolments() {
    let data = mixtures(&[7; 3], 14, 1);
    let [usual, strict] = [0.95, 0.5].map(|share| Trainer::new().acceptance(share).fit(&data).unwrap());
    let saved = enrol(&usual.core(), &mixtures(&[0, 0, 0, 2], 14, 2).sets);
    for other in [strict, usual.with_threshold(0.9).unwrap()] {
        assert_ne!(other.header().decision, usual.header().decision);
        assert_eq!(Enrolled::restore(&other.core(), saved.as_bytes()).unwrap().examples(), 2);
    }
}

#[test]
fn an_owning_recognizer_answers_and_learns_on_another_thread() {
    let sets = mixtures(&[0, 1, 0, 4], 14, 2).sets;
    let expected = MODELS[0].1.classify(&sets[0].frames).unwrap();
    let mut recognizer = Recognizer::new(MODELS[0].1.clone()).unwrap();
    let work = move || {
        sets[0].frames.rows().iter().for_each(|frame| recognizer.push(frame).unwrap());
        assert_eq!(recognizer.answer().unwrap(), expected);
        recognizer.reset();
        for set in &sets[1..4] {
            recognizer.push_frames(&set.frames).unwrap();
            recognizer.enrol("d").unwrap();
        }
        recognizer.push_frames(&sets[4].frames).unwrap();
        recognizer.answer().unwrap().label
    };
    assert_eq!(std::thread::spawn(work).join().unwrap(), "d");
}

#[test]
fn the_command_line_enrols_into_the_models_own_file() {
    let folder = tempfile::tempdir().unwrap();
    let (model, class) = (folder.path().join("model.cone"), folder.path().join("new/d"));
    std::fs::create_dir_all(&class).unwrap();
    MODELS[0].1.save(&model).unwrap();
    let (sets, probe) = (mixtures(&[0, 0, 0, 4], 14, 2).sets, folder.path().join("probe.npy"));
    conekit::input::write_npy(&probe, sets[0].frames.rows()).unwrap();
    sets[1..].iter().for_each(|set| {
        conekit::input::write_npy(class.join(&set.name).with_extension("npy"), set.frames.rows()).unwrap()
    });
    assert!(conekit(&[&"enrol", &model, &folder.path().join("new"), &"-o", &model]).status.success());
    assert_eq!(json_lines(&conekit(&[&"classify", &model, &probe, &"--json"]))[0]["label"], "d");
}

#[test]
fn a_model_knows_when_a_set_is_far_shorter_than_its_takes() {
    let model = &MODELS[0].1;
    assert_eq!([3, 7, 14].map(|frames| model.is_far_shorter(frames)), [true, false, false]);
}
