//! Damaged models and enrolments are refused, and those whose checksum hides the damage cannot panic.

use conekit::Set;
use conekit_core::internal::checksum;
use conekit_core::{Enrolled, Error, Model, VERSION};
use fastrand::Rng;

use crate::models::released;
use crate::support::{MODELS, enrol, mixtures, recognize};

/// Words that are at the edge of something, as integers or as floats.
const EDGES: [u32; 14] =
    [0, 1, 2, 3, 4, 17, 256, 1 << 16, 0x7f7f_ffff, 0x7f80_0000, 0x7fc0_0000, 1 << 31, 0xbf80_0000, u32::MAX];

fn examples() -> Vec<Set> {
    mixtures(&[1, 0, 0, 2], 5, 2).sets
}

fn assert_any_damage_is_refused(bytes: &[u8], opens: impl Fn(&[u8]) -> bool) {
    let mut bytes = bytes.to_vec();
    assert!(opens(&bytes));
    for place in 0..bytes.len() {
        assert!(!opens(&bytes[..place]), "cut at {place}");
        for bit in 0..8 {
            bytes[place] ^= 1 << bit;
            assert!(!opens(&bytes), "bit {bit} of byte {place}");
            bytes[place] ^= 1 << bit;
        }
    }
}

/// The bytes with a word overwritten, and their checksum repaired.
fn forged(bytes: &[u8], place: usize, word: u32) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    bytes[place..place + 4].copy_from_slice(&word.to_le_bytes());
    let (body, sum) = bytes.split_last_chunk_mut().unwrap();
    *sum = checksum(body).to_le_bytes();
    bytes
}

/// Classifies and enrols. Any call may refuse, but an answer must be whole.
fn exercise(model: &Model, saved: &[u8], set: &Set) -> Result<(), Error> {
    let mut enrolled = Enrolled::restore(model, [saved, &[0; 2000]].concat())?;
    recognize(model, enrolled.examples() + 1, |recognizer| {
        set.frames.rows().iter().try_for_each(|frame| recognizer.push(frame))?;
        assert_eq!(recognizer.answer()?.scores.len(), model.labels().count());
        recognizer.enrol("new", &mut enrolled)?;
        assert_eq!(
            recognizer.answer_with(&enrolled)?.scores.len(),
            model.labels().chain(enrolled.labels()).count()
        );
        Ok(())
    })
}

#[test]
fn any_flipped_bit_or_truncation_is_refused() {
    for (_, model) in &*MODELS {
        let (core, bytes) = (model.core(), model.as_bytes());
        assert_any_damage_is_refused(bytes, |bytes| Model::from_bytes(bytes).is_ok());
        let saved = enrol(&core, &examples());
        assert_any_damage_is_refused(saved.as_bytes(), |bytes| Enrolled::restore(&core, bytes).is_ok());
    }
}

#[test]
fn each_refusal_says_what_is_wrong() {
    let model = &MODELS[0].1;
    let (bytes, length) = (model.as_bytes(), model.as_bytes().len());
    let refusal = |bytes: &[u8]| Model::from_bytes(bytes).unwrap_err();
    assert_eq!([refusal(b""), refusal(b"set,label,x\n")], [Error::NotAModel; 2]);
    assert_eq!(refusal(&bytes[..length - 1]), Error::Length { expected: length, found: length - 1 });
    assert_eq!(refusal(&[bytes, b"\n"].concat()), Error::Length { expected: length, found: length + 1 });
    assert_eq!(refusal(&[&bytes[..length - 1], &[!bytes[length - 1]]].concat()), Error::Damaged);

    // A later format may have any length and any checksum.
    let newer = Error::NewerVersion { version: VERSION + 1 };
    assert_eq!(refusal(&forged(bytes, 4, VERSION + 1)[..8]), newer);
    let saved = forged(enrol(&model.core(), &[]).as_bytes(), 4, VERSION + 1);
    assert_eq!(Enrolled::restore(&model.core(), &saved[..8]).unwrap_err(), newer);
    assert!(newer.to_string().contains("newer"));
}

/// Returns the place of the first word of a section of format 2.
fn section(bytes: &[u8], tag: &[u8; 4]) -> usize {
    bytes.windows(4).position(|window| window == tag).unwrap() + 8
}

#[test]
fn a_setting_of_format_1_outside_its_range_is_refused() {
    let [nan, half, infinity] = [f32::NAN, 0.5, f32::INFINITY].map(f32::to_bits);
    let models: std::collections::HashMap<_, _> = released().collect();
    let forgeries = [
        ("auto", 92, nan),
        ("msm", 92, half),
        ("mcm", 92, half),
        ("auto-folded", 92, half),
        ("auto", 36, 7),
        ("auto", 32, 6),
        ("auto", 72, 257),
        ("auto", 76, 1),
        ("auto", 80, 0),
        ("auto", 84, infinity),
        ("auto", 88, nan),
        ("auto", 96, nan),
        ("auto", 100, nan),
        ("auto", 108, nan),
        ("auto", 112, nan),
        ("auto", 116, nan),
        ("auto", 4, 0),
        // The last label ends short of the text.
        ("auto", 128, 2),
    ];
    for (name, place, word) in forgeries {
        let bytes = forged(models[name].as_bytes(), place, word);
        assert_eq!(Model::from_bytes(&bytes).err(), Some(Error::Damaged), "{name}: {word:#x} at {place}");
    }
}

#[test]
fn a_setting_of_format_2_outside_its_range_is_refused() {
    let (bytes, nan) = (MODELS[0].1.as_bytes(), f32::NAN.to_bits());
    let words = [
        (b"SOFT", 0..3),
        (b"VIEW", 0..2),
        (b"NORM", 0..2),
        (b"RANG", 0..1),
        (b"LERN", 0..4),
        (b"DECI", 0..2),
    ];
    for (tag, word) in words.into_iter().flat_map(|(tag, words)| words.map(move |word| (tag, word))) {
        let forged = forged(bytes, section(bytes, tag) + 4 * word, nan);
        assert_eq!(Model::from_bytes(&forged).err(), Some(Error::Damaged), "word {word} of {tag:?}");
    }
    let unknown_tag = forged(bytes, section(bytes, b"LERN") - 8, u32::from_le_bytes(*b"WHAT"));
    assert_eq!(Model::from_bytes(&unknown_tag).err(), Some(Error::Damaged));
}

#[test]
fn a_forged_model_is_refused_or_works_without_a_panic() {
    let (mut rng, set) = (Rng::with_seed(1), &examples()[0]);
    let current = MODELS.iter().map(|(name, model)| (name.to_string(), model.clone()));
    for (name, model) in current.chain(released()) {
        let (bytes, mut worked) = (model.as_bytes(), 0);
        // Every word of the settings and the lists after them, then places among the weights.
        let places = (0..220).step_by(4).chain((0..40).map(|_| rng.usize(220..bytes.len() - 7)));
        for (place, word) in places.flat_map(|place| EDGES.map(|word| (place, word))) {
            let bytes = forged(bytes, place, word);
            let work = |model| exercise(&model, enrol(&model, &[]).as_bytes(), set);
            worked += usize::from(Model::from_bytes(&bytes).and_then(work).is_ok());
        }
        assert!(worked > 100, "{name}: only {worked} forgeries reached the classifier");
    }
}

#[test]
fn a_forged_enrolment_is_refused_or_works_without_a_panic() {
    let examples = examples();
    for (name, model) in &*MODELS {
        let (model, saved) = (model.core(), enrol(&model.core(), &examples));
        let places = (0..saved.as_bytes().len() - 7).zip(EDGES.into_iter().cycle());
        let worked = places.filter(|&(place, word)| {
            exercise(&model, &forged(saved.as_bytes(), place, word), &examples[0]).is_ok()
        });
        assert!(worked.count() > 50, "{name}: few forgeries reached the classifier");
    }
}
