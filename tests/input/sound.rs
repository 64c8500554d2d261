//! The mel front end, and WAV files.

use std::f64::consts::{PI, TAU};

use conekit::input::{ReadOptions, parse_wav, read_matrix};
use conekit::{Dataset, Matrix, Preprocessing, Result};
use conekit_core::Error;
use conekit_core::mel::{self, Mel, MelBank};

use super::files::{put, wav};
use crate::support::{conekit, json_lines, shared};

/// Noise that 8 bits hold exactly.
fn noise(length: usize) -> Vec<f32> {
    let mut random = fastrand::Rng::with_seed(2);
    (0..length).map(|_| f32::from(random.i8(-60..100)) / 128.0).collect()
}

fn frames<const N: usize>(mel: &mut Mel<N>, samples: &[f32]) -> Vec<f32> {
    let mut values: Vec<f32> =
        samples.iter().filter_map(|&sample| mel.push(sample).copied()).flatten().collect();
    values.extend(mel.finish().into_iter().flatten());
    values
}

fn read(bytes: &[u8]) -> Result<Matrix> {
    Ok(parse_wav(bytes, &ReadOptions::default())?.0)
}

/// The bands of a recording's first window, by the definition, with a plain Fourier sum.
fn first_bands(samples: &[f32], rate: u32) -> Vec<f64> {
    let (window, length, rate) = (rate as usize / 40, mel::capacity(rate), f64::from(rate));
    let hann = |index: usize| (PI * index as f64 / (window - 1) as f64).sin().powi(2);
    let total = |term: &dyn Fn(usize) -> f64| (0..window).map(|index| hann(index) * term(index)).sum::<f64>();
    let mean = total(&|index| samples[index].into()) / total(&|_| 1.0);
    let magnitude = |bin: usize| {
        let wave = |index: usize, phase: f64| (TAU * (bin * index) as f64 / length as f64 + phase).cos();
        let part = |phase| total(&|index| (f64::from(samples[index]) - mean) * wave(index, phase));
        part(0.0).hypot(part(PI / 2.0))
    };
    let spectrum: Vec<_> =
        (0..length / 2).map(|bin| (bin as f64 * rate / length as f64, magnitude(bin))).collect();
    let edge = |index: usize| 700.0 * ((1.0 + rate / 1400.0).powf(index as f64 / 41.0) - 1.0);
    let band = |index| {
        let [low, peak, high] = [index, index + 1, index + 2].map(edge);
        let weight = |hertz: f64| ((hertz - low) / (peak - low)).min((high - hertz) / (high - peak)).max(0.0);
        let sum: f64 = spectrum.iter().map(|&(hertz, size)| weight(hertz) * size).sum();
        (sum / spectrum.iter().map(|&(hertz, _)| weight(hertz)).sum::<f64>()).cbrt()
    };
    (0..mel::BANDS).map(band).collect()
}

#[test]
fn bands_meet_their_definition_at_every_usual_rate() {
    for rate in [8000, 10_240, 11_025, 16_000, 22_050, 44_100, 48_000, 80_000] {
        let samples = noise(rate as usize / 10);
        let found = frames(&mut Mel::<2048>::new(rate).unwrap(), &samples);
        for (found, expected) in found.iter().zip(first_bands(&samples, rate)) {
            assert!((f64::from(*found) / expected - 1.0).abs() < 1e-3, "{rate} Hz: {found}, not {expected}");
        }
        assert_eq!(found.len(), 6 * mel::DIMENSION);
        assert_eq!(found[40..120], found[120..200]);
    }
}

#[test]
fn a_device_with_the_least_capacity_computes_the_frames_of_the_host() {
    let samples = noise(1000);
    let host = read(&wav(3, 1, 8000, 32, bytemuck::cast_slice(&samples))).unwrap();
    let mut device = Mel::<256>::new(8000).unwrap();
    assert_eq!(frames(&mut device, &samples), host.values());
    assert_eq!(frames(&mut device, &samples), host.values());
    assert!(size_of_val(&device) < 2800);
    assert_eq!(Mel::<256>::new(16_000).unwrap_err(), Error::Capacity { needed: 512, capacity: 256 });
    assert_eq!(Mel::<256>::new(0).unwrap_err(), Error::SampleRate { rate: 0 });
}

#[test]
fn silence_is_zero_and_a_short_recording_has_one_frame() {
    let mut mel = Mel::<256>::new(8000).unwrap();
    assert_eq!(frames(&mut mel, &[0.0; 400]), [0.0; 120]);
    assert!(frames(&mut mel, &[]).is_empty());
    for length in [2, 199, 200, 359, 360] {
        let frame = frames(&mut mel, &noise(length));
        assert!(frame.len() == 120 && frame[0] > 0.0, "{length}");
    }
}

#[test]
fn another_sample_rate_is_resampled() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["b/1.wav", "b/2.WAV"] {
        put(&folder, name, wav(1, 1, 8000, 8, &[0; 400]));
    }
    let preprocessing = Dataset::open(&folder).unwrap().preprocessing;
    assert_eq!(preprocessing, Preprocessing::Audio { sample_rate: 8000 });
    let odd = put(&folder, "a/odd.wav", wav(1, 1, 16_000, 8, &[0; 800]));
    let usual = read(&wav(1, 1, 8000, 8, &[0; 400])).unwrap();
    assert_eq!(read_matrix(odd, &ReadOptions::default().like(preprocessing)).unwrap(), usual);
    let data = Dataset::open(&folder).unwrap();
    assert_eq!((data.preprocessing, &data.sets[0].frames), (preprocessing, &data.sets[1].frames));
    assert!(data.notes[0].to_string().ends_with("odd.wav: resampled from 16000 Hz to 8000 Hz"));
}

#[test]
#[ignore = "needs the shared data"]
fn frames_of_spoken_digits_are_like_the_prepared_ones() {
    let [ours, theirs] =
        ["data/fsdd-wav/few", "data/fsdd/few"].map(|path| Dataset::open(shared(path)).unwrap());
    assert_eq!(ours.sets.len(), 60);
    for (ours, theirs) in ours.sets.iter().zip(&theirs.sets) {
        let frames = conekit::input::read_matrix::<f32>(&ours.name, &Default::default()).unwrap();
        assert_eq!(frames.count(), theirs.frames.count());
        let pairs = frames.values().iter().zip(theirs.frames.values());
        let (error, size) =
            pairs.fold((0.0, 0.0), |(error, size), (a, b)| (error + (a - b).powi(2), size + b * b));
        assert!((error / size).sqrt() < 0.05, "{}: {}", ours.name, (error / size).sqrt());
    }
}

#[test]
#[ignore = "needs the shared data"]
fn six_recordings_a_digit_reach_94_percent() {
    let (few, test) = (shared("data/fsdd-wav/few"), shared("data/fsdd-wav/test"));
    let result = json_lines(&conekit(&[&"eval", &few, &"--test", &test, &"--json"]));
    assert!(result[0]["accuracy"].as_f64().unwrap() >= 0.94, "{result:?}");
}

#[test]
fn a_borrowed_bank_resumes_between_blocks_of_any_length() {
    for rate in [8000, 11_025, 44_100] {
        let samples = noise(rate as usize / 8);
        let expected = frames(&mut Mel::<2048>::new(rate).unwrap(), &samples);
        let mut memory = vec![f32::NAN; MelBank::floats(rate)];
        assert!(MelBank::new(rate, &mut memory[1..]).is_err());
        for length in [1, 7, 80, 1000] {
            MelBank::new(rate, &mut memory).unwrap();
            let mut found = Vec::new();
            for mut block in samples.chunks(length) {
                let mut bank = MelBank::resume(rate, &mut memory).unwrap();
                while let Some(frame) = bank.next_frame(&mut block, |sample| sample) {
                    found.extend_from_slice(frame);
                }
            }
            assert_eq!(found, expected);
        }
    }
}
