//! Learning on the device: new classes, more examples of known ones, and their saved form.

use conekit::{Dataset, Matrix, Trainer};
use conekit_core::{Enrolled, Error, Model};

use crate::support::{FEATURES, MODELS, answer_with, enrol, feed, mixtures, recognize, trainers};

fn misses(model: &Model, enrolled: &Enrolled<Vec<u8>>, data: &Dataset) -> usize {
    data.sets.iter().filter(|set| answer_with(model, enrolled, &set.frames).label != set.label).count()
}

/// A model of three classes by each method, and a compact one.
fn learners() -> impl Iterator<Item = (&'static str, conekit::Model)> {
    let named = trainers().map(|(name, trainer)| (name, trainer.rank((name != "auto").then_some(3))));
    let all = named.chain([("a budget", Trainer::new().max_size(3000))]);
    all.map(|(name, trainer)| (name, trainer.fit(&mixtures(&[7; 3], 14, 1)).unwrap()))
}

#[test]
fn enrolled_classes_compete_with_trained_ones_and_are_accepted() {
    let (new, test) = (mixtures(&[0, 0, 0, 6, 6], 14, 2), mixtures(&[8; 5], 14, 3));
    for (name, model) in learners() {
        let (model, enrolled) = (model.core(), enrol(&model.core(), &new.sets));
        assert_eq!((Vec::from_iter(enrolled.labels()), enrolled.examples()), (vec!["d", "e"], 12));
        assert_eq!(misses(&model, &enrolled, &test), 0, "{name}");
        let accepted =
            test.sets[24..].iter().filter(|set| answer_with(&model, &enrolled, &set.frames).accepted);
        assert!(accepted.clone().count() >= 8, "{name} accepts {} of 16", accepted.count());
    }
}

#[test]
fn enrolled_classes_compete_with_references_of_a_higher_rank() {
    let model = Trainer::new().method(conekit::Method::Msm).rank(12).input_rank(5);
    let model = model.fit(&mixtures(&[7; 3], 14, 1)).unwrap();
    let enrolled = enrol(&model.core(), &mixtures(&[0, 0, 0, 6, 6], 14, 2).sets);
    assert!(model.header().learning.enrolled_gain > 1.1);
    assert_eq!(misses(&model.core(), &enrolled, &mixtures(&[8; 5], 14, 3)), 0);
}

#[test]
fn a_known_class_learns_a_new_look() {
    let (mut new, mut test) = (mixtures(&[0, 0, 0, 4, 4], 14, 2), mixtures(&[4; 5], 14, 3));
    for set in new.sets.iter_mut().chain(&mut test.sets) {
        set.label = set.label.replace('d', "a").replace('e', "c");
    }
    for (name, model) in learners() {
        let (model, enrolled) = (model.core(), enrol(&model.core(), &new.sets));
        assert!(misses(&model, &enrol(&model, &[]), &test) > 0, "{name} had nothing to learn");
        assert_eq!((misses(&model, &enrolled, &test), enrolled.labels().count()), (0, 0), "{name}");
    }
}

#[test]
fn saved_examples_are_restored_at_any_alignment_and_can_grow() {
    let (new, probe) =
        (mixtures(&[1, 0, 0, 2, 1], 14, 2).sets, mixtures(&[0, 0, 0, 1], 14, 3).sets.remove(0));
    for (name, model) in &*MODELS {
        let model = model.core();
        let (all, most) = (enrol(&model, &new), enrol(&model, &new[..3]));
        for offset in 0..4 {
            let flash = [&vec![0; offset], all.as_bytes()].concat();
            let restored = Enrolled::restore(&model, &flash[offset..]).unwrap();
            assert_eq!(
                answer_with(&model, &restored, &probe.frames),
                answer_with(&model, &all, &probe.frames)
            );
        }
        let mut grown = Enrolled::restore(&model, [most.as_bytes(), &[0xff; 1000]].concat()).unwrap();
        recognize(&model, 4, |recognizer| {
            feed(recognizer, &new[3].frames);
            recognizer.enrol(&new[3].label, &mut grown).unwrap();
        });
        assert_eq!(grown.as_bytes(), all.as_bytes(), "{name}");
    }
}

#[test]
fn scores_stay_near_0_and_1_under_a_kernel_that_is_not_positive_definite() {
    let (new, test) = (mixtures(&[3; 6], 14, 2), mixtures(&[2; 7], 14, 3));
    for (name, model) in MODELS.iter().filter(|(name, _)| name.starts_with("dgk")) {
        let enrolled = enrol(&model.core(), &new.sets);
        let scores =
            test.sets.iter().flat_map(|set| answer_with(&model.core(), &enrolled, &set.frames).scores);
        let largest = scores.map(f32::abs).fold(0.0, f32::max);
        assert!(largest < 3.0, "{name}: {largest}");
    }
}

#[test]
fn no_examples_change_no_answer() {
    let frames = mixtures(&[1], 14, 2).sets.remove(0).frames;
    for (name, model) in &*MODELS {
        let found = answer_with(&model.core(), &enrol(&model.core(), &[]), &frames);
        recognize(&model.core(), 0, |recognizer| {
            feed(recognizer, &frames);
            assert_eq!(found, recognizer.answer().unwrap().into(), "{name}");
        });
    }
}

#[test]
fn examples_belong_to_one_model() {
    let (new, [own, other]) = (mixtures(&[1], 14, 2).sets, [6, 7].map(|index| MODELS[index].1.core()));
    let mut enrolled = enrol(&own, &new);
    assert_eq!(Enrolled::restore(&other, enrolled.as_bytes()).unwrap_err(), Error::OtherModel);
    recognize(&other, 2, |recognizer| {
        feed(recognizer, &new[0].frames);
        assert_eq!(recognizer.answer_with(&enrolled), Err(Error::OtherModel));
        assert_eq!(recognizer.enrol("z", &mut enrolled), Err(Error::OtherModel));
    });
}

#[test]
fn a_refused_example_states_its_need_and_changes_nothing() {
    let new = mixtures(&[0, 0, 0, 1], 14, 2).sets;
    for (name, model) in &*MODELS {
        let (model, header) = (model.core(), model.header());
        let needed = enrol(&model, &new).as_bytes().len();
        let mut enrolled = Enrolled::new(&model, vec![0; needed - 1]).unwrap();
        let mut refusal = |examples, frames: &Matrix| {
            recognize(&model, examples, |recognizer| {
                feed(recognizer, frames);
                recognizer.enrol("d", &mut enrolled).unwrap_err()
            })
        };
        assert_eq!(refusal(1, &new[0].frames), Error::Capacity { needed, capacity: needed - 1 }, "{name}");
        assert_eq!(refusal(1, &Matrix::zeros(0, FEATURES)), Error::Empty, "{name}");
        let [given, needed] = [0, 1].map(|examples| header.scratch_bytes::<f32>(examples));
        assert_eq!(refusal(0, &new[0].frames), Error::Scratch { needed, given }, "{name}");
        assert_eq!(enrolled.as_bytes(), enrol(&model, &[]).as_bytes(), "{name}");
    }
}
