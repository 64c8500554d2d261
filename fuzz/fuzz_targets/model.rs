//! Any bytes as a model, then classification, enrolment and restoring. Lengths and checksums are repaired,
//! so that the fuzzer gets past them. `fuzz/run` trains a model of each method to start from.
#![no_main]

use conekit::Matrix;
use conekit_core::model::{Comparison, Header, Readout, checksum};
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
    let frames =
        Matrix::from_fn(6, header.features, |row, column| byte(row * header.features + column).into());
    if let Ok(prediction) = conekit::Model::from_bytes(bytes.clone()).unwrap().classify(&frames) {
        assert!(prediction.class < header.classes);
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

// A header states the length that its sizes imply, so a blind change of one size is always refused.
libfuzzer_sys::fuzz_mutator!(|input: &mut [u8], size: usize, most: usize, seed: u32| {
    let random = &mut fastrand::Rng::with_seed(seed.into());
    match Header::decode(&input[..size]) {
        Ok(header) if random.u8(..4) == 0 => {
            input[..Header::BYTES].copy_from_slice(&reshaped(header, random).encode());
            size
        }
        _ => libfuzzer_sys::fuzzer_mutate(input, size, most),
    }
});

fn reshaped(mut header: Header, random: &mut fastrand::Rng) -> Header {
    let size = random.usize(..20);
    match random.u8(..15) {
        0 => header.features = size,
        1 => header.pool = size,
        2 => header.input_rank = size,
        3 => header.projection = size,
        4 => header.classes = size,
        5 => header.label_bytes = size,
        6 => header.references = size,
        7 => header.rank = size,
        8 => header.angles = size,
        9 => header.learning.explained = size,
        10 => header.compact ^= true,
        11 => header.standardised ^= true,
        12 => header.lift = (size % 2) as f32,
        13 => header.comparison = Comparison::ALL[size % Comparison::ALL.len()],
        _ => header.readout = Readout::ALL[size % Readout::ALL.len()],
    }
    header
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
