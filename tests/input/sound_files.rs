//! Files and streams of sound, as recorders write them.

use std::io::{self, Read};

use conekit::input::{ReadOptions, SoundReader, parse_wav};
use conekit::{Preprocessing, Result};

use super::files::wav;
use super::refused;

/// Where [`wav`] states the length of its samples.
const LENGTH: std::ops::Range<usize> = 52..56;

/// Noise that 8 bits hold exactly.
fn noise(length: usize) -> Vec<f32> {
    let mut random = fastrand::Rng::with_seed(2);
    (0..length).map(|_| f32::from(random.i8(-60..100)) / 128.0).collect()
}

/// The top `bytes` of each sample as a 32-bit integer.
fn integers(samples: &[f32], bytes: usize) -> Vec<u8> {
    samples
        .iter()
        .flat_map(|sample| ((sample * 2f32.powi(31)) as i32).to_le_bytes()[4 - bytes..].to_vec())
        .collect()
}

/// A source that gives a few bytes at a time, as a pipe may.
struct Trickle<'a>(&'a [u8]);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = buffer.len().min(1 + self.0.len() % 7);
        self.0.read(&mut buffer[..count])
    }
}

fn whole(sound: Result<SoundReader>) -> Result<Vec<f32>> {
    Ok(sound?.read_to_end()?.frames.values().into())
}

/// The samples of a file, which must be the same when it trickles in.
fn read(bytes: &[u8]) -> Result<Vec<f32>> {
    let samples = whole(SoundReader::wav(bytes))?;
    assert_eq!(whole(SoundReader::wav(Trickle(bytes))).unwrap(), samples);
    Ok(samples)
}

#[test]
fn every_encoding_gives_the_same_samples() {
    let samples = noise(600);
    let each =
        |encode: &dyn Fn(f32) -> Vec<u8>| samples.iter().flat_map(|&it| encode(it)).collect::<Vec<_>>();
    for (format, channels, bits, data) in [
        (3, 1, 32, each(&|sample| sample.to_le_bytes().into())),
        (3, 1, 64, each(&|sample| f64::from(sample).to_le_bytes().into())),
        (1, 1, 8, each(&|sample| vec![(sample * 128.0 + 128.0) as u8])),
        (1, 1, 16, integers(&samples, 2)),
        (1, 1, 24, integers(&samples, 3)),
        (1, 1, 32, integers(&samples, 4)),
        (1, 2, 16, each(&|sample| integers(&[sample + 0.125, sample - 0.125], 2))),
        (1, 3, 24, each(&|sample| integers(&[sample + 0.125, sample, sample - 0.125], 3))),
    ] {
        assert_eq!(read(&wav(format, channels, 8000, bits, &data)).unwrap(), samples, "{channels} × {bits}");
    }
    // The extremes and the zero of G.711.
    assert_eq!(read(&wav(7, 1, 8000, 8, &[0, 0xff])).unwrap(), [-32124.0 / 32768.0, 0.0]);
    assert_eq!(read(&wav(6, 1, 8000, 8, &[0xaa, 0xd5])).unwrap(), [32256.0 / 32768.0, 8.0 / 32768.0]);
}

#[test]
fn samples_of_24_bits_may_be_padded_at_either_end() {
    // A long quiet start looks alike under both.
    let samples = [[0.001_953_125, -0.001_953_125].repeat(20_000), noise(100)].concat();
    for pad in [|top: i32| top, |top| top >> 8, |top| top >> 8 & 0xff_ffff] {
        let data: Vec<_> =
            samples.iter().flat_map(|it| pad((it * 2f32.powi(31)) as i32).to_le_bytes()).collect();
        let mut bytes = wav(1, 1, 8000, 32, &data);
        bytes[34] = 24;
        assert!(read(&bytes).unwrap() == samples);
    }
}

#[test]
fn a_header_that_was_never_finished_loses_no_samples() {
    let samples = noise(1600);
    let mut bytes = wav(1, 1, 8000, 16, &integers(&samples, 2));
    for stated in [0, 800, 801, 3256, 0x7fff_f000, 0x8000_0000, u32::MAX] {
        bytes[LENGTH].copy_from_slice(&stated.to_le_bytes());
        assert_eq!(read(&bytes).unwrap(), samples, "{stated}");
        assert_eq!(read(&bytes[..bytes.len() - 1]).unwrap(), samples[..1599], "{stated}");
    }
}

#[test]
fn what_follows_the_samples_is_not_sound() {
    let samples = noise(101);
    let bytes = wav(1, 1, 8000, 24, &integers(&samples, 3));
    for trailer in
        [&b"LIST\x04\0\0\0INFO"[..], b"id3 \x02\0\0\0ab", b"ID3\x04\0\0\0\0\0\x01x", b"TAGa title", b"\n"]
    {
        for padding in [&[][..], &[0]] {
            assert_eq!(read(&[&bytes, padding, trailer].concat()).unwrap(), samples);
        }
    }
    let next = |rate| [&bytes[..], &[0], &wav(1, 1, rate, 16, &integers(&samples, 2))].concat();
    assert_eq!(read(&next(8000)).unwrap(), samples.repeat(2));
    refused(read(&next(16_000)), &["rate changes"]);
}

#[test]
fn rf64_states_its_length_in_a_chunk_of_its_own() {
    let samples = noise(50);
    let mut plain = wav(1, 1, 8000, 16, &integers(&samples, 2));
    plain[LENGTH].fill(0xff);
    let sizes = [0, 100_u64, 50].map(u64::to_le_bytes).concat();
    let bytes =
        [b"RF64\xff\xff\xff\xffWAVEds64\x1c\0\0\0", &sizes[..], &[0; 4], &plain[12..], b"LIST\0\0\0\0"];
    assert_eq!(read(&bytes.concat()).unwrap(), samples);
}

#[test]
fn a_stream_gives_what_has_come_without_waiting_for_more() {
    struct Stalled;
    impl Read for Stalled {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::ErrorKind::TimedOut.into())
        }
    }
    let mut bytes = wav(1, 1, 8000, 16, &integers(&noise(10), 2));
    bytes[LENGTH].fill(0xff);
    let mut sound = SoundReader::wav(bytes.as_slice().chain(Stalled)).unwrap();
    assert_eq!((sound.rate(), sound.next_block().unwrap().unwrap()), (8000, &noise(10)[..]));
    assert!(sound.next_block().is_err());
}

#[test]
#[ignore = "streams 4 GiB"]
fn a_stream_runs_on_past_the_longest_length_that_a_header_can_state() {
    let mut header = wav(3, 8, 8000, 64, &[]);
    header[LENGTH].fill(0xff);
    let bytes = (1 << 32) + (1 << 20);
    let mut sound = SoundReader::wav(header.as_slice().chain(io::repeat(0).take(bytes))).unwrap();
    let mut count = 0;
    while let Some(block) = sound.next_block().unwrap() {
        assert!(block.len() < 2048);
        count += block.len() as u64;
    }
    assert_eq!(count, bytes / 64);
}

#[test]
fn sound_outside_the_rates_of_the_front_end_is_brought_within_them() {
    for (rate, sample_rate) in [(96_000, 48_000), (2000, 8000)] {
        let bytes = wav(1, 1, rate, 16, &integers(&noise(rate as usize / 10), 2));
        let (frames, preprocessing) = parse_wav::<f32>(&bytes, &ReadOptions::default()).unwrap();
        assert_eq!((frames.count(), preprocessing), (6, Preprocessing::Audio { sample_rate }));
    }
}

#[test]
fn bad_recordings_are_refused() {
    refused(read(&wav(1, 1, 8000, 16, &[])), &["no samples"]);
    refused(read(&wav(0x11, 1, 8000, 8, &[0])), &["format 17", "PCM"]);
    refused(read(b"fLaC and so on"), &["not a RIFF"]);
    refused(read(&wav(3, 1, 8000, 32, bytemuck::cast_slice(&[0.0, f32::NAN]))), &["sample 2 is NaN"]);
    let whole = wav(1, 2, 8000, 16, &[0; 4]);
    assert!((0..whole.len()).all(|length| read(&whole[..length]).is_err()));
}

/// FFmpeg made the files, from 2,000 samples of a 400 Hz sine at 8 kHz and half of full scale.
///
/// A lossless file must give that sine, and a lossy one what FFmpeg decodes from it. Both were rounded to 16
/// bits, so one step of 16 bits is the bound.
#[test]
#[cfg(feature = "codecs")]
fn compressed_files_give_the_samples_that_they_hold() {
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let folder = root.join("fuzz/seeds/codecs");
    let sine =
        Vec::from_iter((0..2000).map(|it| 0.5 * (std::f32::consts::TAU * (it % 20) as f32 / 20.0).sin()));
    let decoded =
        |name| whole(SoundReader::open(root.join(format!("tests/input/decoded/{name}.wav")))).unwrap();
    // Symphonia applies no edit list, so AAC keeps its encoder's delay in front and fills its last block.
    for (name, expected, start, length) in [
        ("tone.flac", sine.clone(), 0, 2000),
        ("lossless.m4a", sine, 0, 2000),
        ("tone.ogg", decoded("tone.ogg"), 0, 2000),
        ("tone.mp3", decoded("tone.mp3"), 0, 2000),
        ("tone.m4a", decoded("tone.m4a"), 1024, 3072),
    ] {
        let sound = SoundReader::open(folder.join(name)).unwrap();
        assert_eq!(sound.rate(), 8000);
        let samples = whole(Ok(sound)).unwrap();
        assert_eq!((samples.len(), expected.len()), (length, 2000), "{name}");
        for (index, (sample, expected)) in samples[start..].iter().zip(expected).enumerate() {
            assert!((sample - expected).abs() <= 1.0 / 32768.0, "{name}, {index}: {sample} for {expected}");
        }
        assert!(conekit::input::read_matrix::<f32>(folder.join(name), &ReadOptions::default()).is_ok());
    }
    refused(whole(SoundReader::open(folder.join("opus.ogg"))), &["opus.ogg", "is not read"]);
}
