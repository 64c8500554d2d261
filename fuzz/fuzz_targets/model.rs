//! Any bytes as a model, then classification, enrolment and restoring. Lengths and checksums are repaired,
//! so that the fuzzer gets past them. `fuzz/run` trains a model of each method to start from.
#![no_main]

use conekit::Matrix;
use conekit_core::internal::{checksum, write};
use conekit_core::spec::{Comparison, Cone, FrontEnd, InputCone, ModelSpec, Precision, Readout, Space};
use conekit_core::{Answer, Enrolled, Error, Model, Recognizer};

/// Larger models are sound, but would make each run slow.
const MOST_SCRATCH: usize = 1 << 18;
const MOST_FEATURES: usize = 1 << 10;
const LABELS: [&str; 3] = ["new", "a", "new"];

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let _ = Model::from_bytes(input);
    let (bytes, edits) = repaired(input);
    let Ok(model) = Model::from_bytes(&bytes) else { return };
    let header = model.header();
    if header.scratch_bytes::<f32>(LABELS.len()) > MOST_SCRATCH || header.features > MOST_FEATURES {
        return;
    }
    let byte = |index: usize| input[input.len() - 1 - index % input.len()];
    let frames: Matrix =
        Matrix::from_fn(6, header.features, |row, column| byte(row * header.features + column).into());
    if let Ok(prediction) = conekit::Model::from_bytes(bytes.clone()).unwrap().classify(&frames) {
        assert!(prediction.class < model.labels().count());
    }

    // The stated sizes of the scratch and of the enrolment buffer must be enough.
    let mut scratch = vec![0xff; header.scratch_bytes::<f32>(LABELS.len())];
    let mut recognizer = Recognizer::<f32>::new(&model, &mut scratch).unwrap();
    let mut enrolled = Enrolled::new(&model, vec![0; header.enrolment_bytes(LABELS.len(), 4)]).unwrap();
    for (label, frame) in LABELS.into_iter().zip(frames.rows().iter()) {
        ignore_refusal(recognizer.push(frame));
        ignore_refusal(recognizer.answer_with(&enrolled).map(assert_whole));
        ignore_refusal(recognizer.enrol(label, &mut enrolled));
    }
    let mut saved = enrolled.as_bytes().to_vec();
    assert_eq!(Enrolled::restore(&model, &saved).unwrap().examples(), enrolled.examples());

    for &[low, high, value] in edits.as_chunks().0 {
        let place = usize::from(u16::from_le_bytes([low, high])) % saved.len();
        saved[place] = value;
    }
    seal(&mut saved);
    saved.resize(2 * saved.len(), 0);
    if let Ok(mut restored) = Enrolled::restore(&model, saved) {
        let _ = recognizer.answer_with(&restored).map(assert_whole);
        let _ = recognizer.enrol("later", &mut restored);
    }
});

// Each table must have the length that the settings imply, so a blind change of one size is always refused.
libfuzzer_sys::fuzz_mutator!(|input: &mut [u8], size: usize, most: usize, seed: u32| {
    let (random, mut bytes) = (&mut fastrand::Rng::with_seed(seed.into()), Vec::new());
    if let Ok(model) = Model::without_checksum(&input[..size])
        && let spec = reshaped(*model.header(), random)
        && random.u8(..4) == 0
        && spec.file_bytes() <= most.min(input.len())
    {
        write(&spec, model.identity(), model.tables(), |part| bytes.extend_from_slice(part));
        input[..bytes.len()].copy_from_slice(&bytes);
        return spec.file_bytes();
    }
    libfuzzer_sys::fuzzer_mutate(input, size, most)
});

fn reshaped(mut spec: ModelSpec, random: &mut fastrand::Rng) -> ModelSpec {
    let (size, index) = (random.usize(..20), random.usize(..spec.views.len()));
    let (mut view, limit) = (spec.views[index], (size > 0).then_some(size));
    match random.u8(..15) {
        0 => view.front_end = FrontEnd::AsGiven { features: spec.features, pool: size },
        1 => view.cone = Cone::Orderless { way: InputCone::Stream, rank: size },
        2 => view.space = limit.map_or(Space::Own, |dimensions| Space::Projected { dimensions }),
        3 => view.reference_rank = size,
        4 => view.normalisation.standardised ^= true,
        5 => view.normalisation.lift = limit.map(|_| 1.0),
        6 => view.comparison = Comparison::Spans { angles: limit },
        7 => view.comparison = Comparison::Cones { angles: None, shortlist: limit, starts: 1 },
        8 => spec.learning.explained = size,
        9 => spec.precision = [Precision::Float, Precision::Quantized][size % 2],
        10 => spec.readout = Readout::Nearest { references: size },
        11 => spec.readout = Readout::Ridge { references: size },
        12 => spec.readout = Readout::Folded,
        13 => spec.biased ^= true,
        _ => _ = spec.views.push(view),
    }
    spec.views.as_mut_slice()[index] = view;
    spec
}

/// A model of the length that the header states, and the bytes that are left over.
fn repaired(input: &[u8]) -> (Vec<u8>, &[u8]) {
    let stated = input.get(8..12).map_or(0, |word| u32::from_le_bytes(word.try_into().unwrap()) as usize);
    let mut bytes = input.to_vec();
    bytes.resize(stated.min(MOST_SCRATCH), 0);
    seal(&mut bytes);
    (bytes, input.get(stated..).unwrap_or_default())
}

fn seal(bytes: &mut [u8]) {
    if let Some((body, sum)) = bytes.split_last_chunk_mut() {
        *sum = checksum(body).to_le_bytes();
    }
}

fn assert_whole(answer: Answer<f32>) {
    assert!(answer.class < answer.scores.len());
}

fn ignore_refusal(result: Result<(), Error>) {
    assert!(!matches!(result, Err(Error::Scratch { .. } | Error::Capacity { .. })), "{result:?}");
}
