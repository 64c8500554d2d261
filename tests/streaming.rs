//! The recognizer as a device uses it: model bytes in place, exact scratch, a frame at a time.

use conekit::{InputCone, Matrix, Method, Prediction, Trainer};
use conekit_core::{Error, Model, Recognizer, Sample, scratch_bytes};

use crate::support::{FEATURES, MODELS, agree, changed, feed, mixtures, recognize};

fn set(seed: u64) -> Matrix {
    mixtures(&[0, 1], 14, seed).sets.remove(0).frames
}

fn answer(recognizer: &mut Recognizer<f32>) -> Prediction {
    recognizer.answer().unwrap().into()
}

/// The answer of a new recognizer that is given these frames and nothing else.
fn fresh(model: &conekit::Model, frames: &Matrix) -> Prediction {
    recognize(&model.core(), 0, |recognizer| {
        feed(recognizer, frames);
        answer(recognizer)
    })
}

#[test]
fn the_answer_is_the_same_at_any_alignment_of_model_and_scratch() {
    let frames = set(2);
    for (name, model) in &*MODELS {
        let expected = fresh(model, &frames);
        for offset in 0..64 {
            let flash = [&vec![0; offset], model.as_bytes()].concat();
            let mut ram = vec![0xff; offset + scratch_bytes::<f32>(&flash[offset..])];
            let model = Model::from_bytes(&flash[offset..]).unwrap();
            let mut recognizer = Recognizer::new(&model, &mut ram[offset..]).unwrap();
            feed(&mut recognizer, &frames);
            assert_eq!(answer(&mut recognizer), expected, "{name} at {offset}");
        }
    }
}

#[test]
fn scratch_that_is_one_byte_short_is_refused_with_the_need() {
    for (name, model) in &*MODELS {
        let (model, needed) = (model.core(), scratch_bytes::<f32>(model.as_bytes()));
        let mut ram = vec![0; needed + 64];
        for (offset, given) in (0..64).map(|offset| (offset, needed - 1)).chain([(0, 0)]) {
            let refusal = Recognizer::<f32>::new(&model, &mut ram[offset..][..given]).unwrap_err();
            assert_eq!(refusal, Error::Scratch { needed, given }, "{name}");
            assert!(refusal.to_string().contains(&format!("needs {needed} bytes")));
        }
    }
}

#[test]
fn the_scratch_can_be_sized_at_compile_time() {
    const BYTES: &[u8] = include_bytes!("models/auto.cone");
    let (model, mut ram) = (Model::from_bytes(BYTES).unwrap(), [0; scratch_bytes::<f32>(BYTES)]);
    let mut recognizer = Recognizer::new(&model, &mut ram).unwrap();
    feed(&mut recognizer, &set(2));
    assert_eq!(answer(&mut recognizer).label, "b");
}

#[test]
fn a_sensors_integers_give_the_answer_of_the_same_floats() {
    fn streamed<S: Sample<f32>>(model: &Model, frames: &Matrix, cast: fn(f32) -> S) -> Prediction {
        recognize(model, 0, |recognizer| {
            let samples = Vec::from_iter(frames.values().iter().copied().map(cast));
            samples.chunks(FEATURES).for_each(|frame| recognizer.push(frame).unwrap());
            answer(recognizer)
        })
    }
    let one = mixtures(&[1], 14, 2);
    let bytes = &changed(&one, |_, _, value| (200.0 * value).round().min(255.0)).sets[0].frames;
    let words = &changed(&one, |_, _, value| (9000.0 * (value - 0.2)).round()).sets[0].frames;
    for (name, model) in &*MODELS {
        assert_eq!(streamed(&model.core(), bytes, |value| value as u8), fresh(model, bytes), "{name}");
        assert_eq!(streamed(&model.core(), words, |value| value as i16), fresh(model, words), "{name}");
    }
}

#[test]
fn a_recognizer_in_f32_agrees_with_the_host_and_with_one_in_f64() {
    let frames = set(2);
    for (name, model) in &*MODELS {
        let (core, mut ram) = (model.core(), vec![0xff; scratch_bytes::<f64>(model.as_bytes())]);
        let mut recognizer = Recognizer::<f64>::new(&core, &mut ram).unwrap();
        frames.cast::<f64>().rows().iter().for_each(|frame| recognizer.push(frame).unwrap());
        let (wide, narrow) = (recognizer.answer().unwrap().scores, fresh(model, &frames).scores);
        assert!(agree(wide, &narrow, 2e-3), "{name}: {wide:?} and {narrow:?}");
        assert!(agree(&model.classify(&frames).unwrap().scores, &narrow, 1e-3), "{name}");
    }
}

#[test]
fn an_answer_at_any_time_is_that_of_the_frames_so_far() {
    let frames = set(2);
    for (name, model) in &*MODELS {
        recognize(&model.core(), 0, |recognizer| {
            for (index, frame) in frames.rows().iter().enumerate() {
                recognizer.push(frame).unwrap();
                let expected = fresh(model, &frames.rows().slice(0..index + 1).into());
                assert_eq!([answer(recognizer), answer(recognizer)], [expected.clone(), expected], "{name}");
            }
        });
    }
}

#[test]
fn nothing_leaks_from_one_set_to_the_next() {
    let sets = [set(2), Matrix::zeros(2, FEATURES), set(3).rows().slice(0..2).into(), set(4)];
    for (name, model) in &*MODELS {
        recognize(&model.core(), 0, |recognizer| {
            for frames in &sets {
                feed(recognizer, frames);
                assert_eq!(answer(recognizer), fresh(model, frames), "{name}");
            }
            recognizer.reset();
            assert_eq!(recognizer.answer(), Err(Error::Empty), "{name}");
        });
    }
}

#[test]
fn a_refused_frame_changes_nothing() {
    let frames = set(2);
    for (name, model) in &*MODELS {
        recognize(&model.core(), 0, |recognizer| {
            for (column, frame) in frames.rows().iter().enumerate() {
                let mut bad = frame.to_vec();
                bad[column] = [f32::NAN, f32::INFINITY][column % 2];
                assert_eq!(recognizer.push(&bad), Err(Error::NotFinite { row: 0, column }));
                assert_eq!(
                    recognizer.push(&frame[..5]),
                    Err(Error::Dimension { expected: FEATURES, found: 5 })
                );
                recognizer.push(frame).unwrap();
            }
            assert_eq!(answer(recognizer), fresh(model, &frames), "{name}");
        });
    }
}

#[test]
fn a_model_of_finished_cones_takes_those_and_not_frames() {
    let trainer = Trainer::new().method(Method::FastWcmcm).rank(3).input_cone(InputCone::Nmf);
    let (model, frames) = (trainer.fit(&mixtures(&[2; 3], 14, 1)).unwrap(), set(2));
    recognize(&model.core(), 0, |recognizer| {
        assert_eq!(recognizer.push(frames.row(0)), Err(Error::NeedsCone));
        assert_eq!(recognizer.answer_cone(frames.rows()), Err(Error::Capacity { needed: 14, capacity: 3 }));
        let found = recognizer.answer_cone(conekit::nmf::cone(&frames, 3).unwrap().rows()).unwrap();
        assert!(found.label == "b" && agree(found.scores, &model.classify(&frames).unwrap().scores, 1e-5));
    });
}
