//! Each fault that fuzzing found, in the plainest form that shows it.

use conekit::{Method, Trainer};

use crate::support::{answer_with, enrol, mixtures};

/// Examples have the input's rank, so comparing with them takes more indices as well as more floats.
#[test]
fn examples_larger_than_the_references_fit_the_stated_scratch() {
    let trainer = Trainer::new().method(Method::Mcm).rank(2).input_rank(8);
    let model = trainer.fit(&mixtures(&[3; 3], 14, 1)).unwrap();
    let new = mixtures(&[0, 0, 0, 2], 14, 2).sets;
    let enrolled = enrol(&model.core(), &new);
    assert_eq!(answer_with(&model.core(), &enrolled, &new[0].frames).label, new[0].label);
}

/// The runtime loops for ever on a varint of over ten bytes, and allocates any length that a field claims.
#[test]
#[cfg(feature = "onnx")]
fn a_network_that_is_no_sound_protocol_buffer_is_refused() {
    // Version 8 of the format, and an empty graph.
    let start = [1 << 3, 8, 7 << 3 | 2, 0];
    let overlong = [0xaa; 12];
    let terabyte_name = [2 << 3 | 2, 0x80, 0x80, 0x80, 0x80, 0x80, 0x20];
    let overlong_in_a_graph = [&[7 << 3 | 2, 12][..], &overlong].concat();
    for rest in [&overlong[..], &terabyte_name, &overlong_in_a_graph] {
        let refusal = conekit::Network::from_bytes("net.onnx", [&start, rest].concat()).unwrap_err();
        assert!(refusal.to_string().contains("not an ONNX file"), "{refusal}");
    }
}

/// Symphonia adds up the counts in an M4A's table of times, and panics where overflow is checked.
#[test]
#[cfg(all(feature = "codecs", debug_assertions))]
fn a_decoder_that_panics_gives_an_error() {
    use conekit::input::SoundReader;

    let mut file = include_bytes!("../fuzz/seeds/codecs/tone.m4a").to_vec();
    let table = file.windows(4).position(|name| name == b"stts").unwrap();
    // The count of the second entry.
    file[table + 20..][..4].fill(0xff);
    let refusal = SoundReader::compressed(&file).and_then(SoundReader::read_to_end::<f32>).unwrap_err();
    assert!(refusal.to_string().contains("damaged (attempt to add with overflow)"), "{refusal}");
}

/// The network pads both sides of its image by 2⁴⁰ pixels, and the runtime panics where overflow is checked.
#[test]
#[cfg(all(feature = "onnx", debug_assertions))]
fn a_runtime_that_panics_gives_an_error() {
    let network = conekit::Network::from_bytes("net.onnx", include_bytes!("input/overflow.onnx").into());
    let refusal = network.unwrap().features(&[vec![0.0; 4]], (2, 2)).unwrap_err();
    assert!(refusal.to_string().contains("cannot be used: attempt to multiply"), "{refusal}");
}
