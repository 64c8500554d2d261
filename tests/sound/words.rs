//! Classifying whole recordings.

use std::f32::consts::TAU;
use std::{env, fs};

use conekit::input::{ReadOptions, read_matrix};
use conekit::{Dataset, Model, Order, Set, Trainer};
use conekit_core::mel::Mel;
use conekit_core::spec::FrontEnd;
use fastrand::Rng;

use super::{RATE, SMALL, WORDS, silence, takes, with_hiss, word};
use crate::support::{accuracy, agree, shared};

fn has_sound_views(model: &Model) -> bool {
    model.header().views.iter().all(|view| matches!(view.front_end, FrontEnd::Sound(_)))
}

fn tone(hertz: f32, level: f32, length: usize) -> Vec<f32> {
    (0..length).map(|time| level * (TAU * hertz * time as f32 / RATE as f32).sin()).collect()
}

/// Returns silence, hiss, rumble and tones at several levels, as a 16-bit microphone gives them.
fn junk() -> Vec<Vec<f32>> {
    let mut junk = vec![silence(0.5), silence(0.01)];
    for level in [1e-4, 1e-3, 0.03, 1.0] {
        let (hiss, mut low) = (with_hiss(&silence(0.7), level), 0.0);
        let smoothed = |sample: &f32| {
            low += 0.03 * (sample - low);
            5.0 * low
        };
        junk.extend([hiss.iter().map(smoothed).collect(), hiss]);
        junk.extend((0..24).map(|step| tone(50.0 * 1.2f32.powi(step), level, 4000)));
    }
    junk.iter()
        .map(|sound| sound.iter().map(|sample| (sample * 32768.0).round() / 32768.0).collect())
        .collect()
}

#[test]
fn gain_noise_and_any_length_of_quiet_leave_a_word_as_it_is() {
    assert!(has_sound_views(&SMALL) && SMALL.as_bytes().len() <= 16 * 1024);
    for set in takes(4, RATE, 2).sets {
        let (word, plain) = (set.frames.values(), SMALL.classify(&set.frames).unwrap());
        assert_eq!((&plain.label, plain.accepted), (&set.label, true));
        let faint = SMALL.classify(Vec::from_iter(word.iter().map(|sample| sample / 300.0))).unwrap();
        assert!(agree(&plain.scores, &faint.scores, 1e-2));
        for (before, after) in [(0.3, 0.3), (6.0, 0.1), (0.0, 6.0)] {
            let noisy = SMALL
                .classify(with_hiss(&[&silence(before), word, &silence(after)].concat(), 0.015))
                .unwrap();
            assert_eq!((&noisy.label, noisy.accepted), (&set.label, true), "{before} s, {after} s");
        }
    }
}

#[test]
fn junk_and_frames_that_no_sound_gives_are_not_accepted() {
    for (index, sound) in junk().iter().enumerate() {
        assert!(!SMALL.classify(sound).unwrap().accepted, "{index}");
    }
    for value in [-1.0, 1e30] {
        let answer = SMALL.classify(vec![[value; 120]; 30]).unwrap();
        assert!(!answer.accepted && answer.scores.iter().all(|score: &f32| score.is_finite()), "{value}");
    }
}

#[test]
fn frames_of_mel_give_the_answer_that_samples_do() {
    let word = &takes(1, RATE, 3).sets[0].frames;
    let (mut mel, mut recognizer) =
        (Mel::<256>::new(RATE).unwrap(), conekit::Recognizer::new(SMALL.clone()).unwrap());
    for &sample in word.values() {
        if let Some(frame) = mel.push(sample) {
            recognizer.push(frame).unwrap();
        }
    }
    assert_eq!(recognizer.answer().unwrap().scores, SMALL.classify(word).unwrap().scores);
}

#[test]
fn one_take_a_word_is_enough_at_another_rate() {
    let model = Trainer::new().fit(&takes(1, 44_100, 1)).unwrap();
    assert_eq!((model.header().views.len(), accuracy(&model, &takes(2, 44_100, 2))), (3, 1.0));
    assert!(!model.classify(with_hiss(&silence(3.0), 0.1)).unwrap().accepted);
}

#[test]
fn a_new_word_can_be_enrolled() {
    let (mut model, mut random) = (SMALL.clone(), Rng::with_seed(4));
    let mut say = || word([[300.0, 800.0], [400.0, 2400.0]], RATE, &mut random);
    (0..2).for_each(|_| model.enrol("we", say()).unwrap());
    assert_eq!(model.classify(say()).unwrap().label, "we");
    assert_eq!(accuracy(&model, &takes(2, RATE, 2)), 1.0);
}

#[test]
fn classes_that_differ_only_in_loudness_get_the_orderless_view() {
    let data = |seed| {
        let mut random = Rng::with_seed(seed);
        let take = |&(label, gain): &(&str, f32)| {
            Set::new(
                label,
                Vec::from_iter(word(WORDS[0].1, RATE, &mut random).iter().map(|sample| gain * sample)),
            )
        };
        [("soft", 0.03), ("loud", 1.0)].iter().cycle().take(16).map(take).collect::<Dataset>().as_sound(RATE)
    };
    assert_eq!(accuracy(&Trainer::new().max_size(16 * 1024).fit(&data(1)).unwrap(), &data(2)), 1.0);
    assert!(!has_sound_views(&Trainer::new().order(Order::Ignore).fit(&takes(2, RATE, 1)).unwrap()));
}

#[test]
fn tones_may_be_the_classes() {
    let data = |level: f32| {
        let take = |index: usize| {
            let hertz = [440.0, 880.0, 1500.0][index % 3];
            Set::new(
                hertz.to_string(),
                with_hiss(&tone(hertz + index as f32, level, 3000 + 150 * index), 0.003),
            )
        };
        (0..24).map(take).collect::<Dataset>().as_sound(RATE)
    };
    let model = Trainer::new().max_size(16 * 1024).fit(&data(0.3)).unwrap();
    let answers = data(0.25).sets.into_iter().map(|set| (model.classify(&set.frames).unwrap(), set.label));
    assert!(answers.filter(|(answer, label)| answer.accepted && answer.label == *label).count() >= 20);
}

/// `CONEKIT_SAVE_MODELS=1` writes the model anew, which is only right before its format is released.
#[test]
fn the_saved_models_of_sound_give_their_scores() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/sound/words");
    let scores = |model: &Model| -> Vec<f32> {
        takes(1, RATE, 5).sets.iter().flat_map(|set| model.classify(&set.frames).unwrap().scores).collect()
    };
    if env::var_os("CONEKIT_SAVE_MODELS").is_some() {
        SMALL.save(format!("{path}.cone")).unwrap();
        fs::write(format!("{path}.json"), serde_json::to_string(&scores(&SMALL)).unwrap()).unwrap();
    }
    let saved: Vec<f32> = serde_json::from_slice(&fs::read(format!("{path}.json")).unwrap()).unwrap();
    assert!(agree(&scores(&Model::open(format!("{path}.cone")).unwrap()), &saved, 1e-3));
}

#[test]
#[ignore = "needs the shared data"]
fn models_of_spoken_digits_accept_digits_and_no_junk() {
    let [few, test] =
        ["few", "test"].map(|part| Dataset::open(shared(&format!("data/fsdd-wav/{part}"))).unwrap());
    for trainer in [Trainer::new(), Trainer::new().max_size(16 * 1024)] {
        let model = trainer.fit(&few).unwrap();
        assert!(test.sets.iter().filter(|set| model.classify(&set.frames).unwrap().accepted).count() >= 276);
        assert!(junk().iter().all(|sound| !model.classify(sound).unwrap().accepted));
        for name in ["silence", "hiss", "rumble"] {
            let sound =
                read_matrix::<f32>(shared(&format!("inputs/sound/{name}.wav")), &ReadOptions::default());
            assert!(!model.classify(sound.unwrap()).unwrap().accepted, "{name}");
        }
    }
}
