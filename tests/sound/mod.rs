//! Models of short sounds, and events in streams, on synthetic words.

mod events;
mod words;

use std::f32::consts::{PI, TAU};
use std::sync::LazyLock;

use conekit::{Dataset, Model, Set, Trainer};
use fastrand::Rng;

const RATE: u32 = 8000;

/// Each word's two formants at its start and at its end, in hertz. The first two are each other backwards.
const WORDS: [(&str, [[f32; 2]; 2]); 3] = [
    ("why", [[750.0, 1100.0], [300.0, 2300.0]]),
    ("yah", [[300.0, 2300.0], [750.0, 1100.0]]),
    ("oo", [[550.0, 1500.0], [320.0, 800.0]]),
];

static SMALL: LazyLock<Model> =
    LazyLock::new(|| Trainer::new().max_size(16 * 1024).fit(&takes(4, RATE, 1)).unwrap());

/// Returns a voice of some pitch and size whose formants glide.
fn word([from, to]: [[f32; 2]; 2], rate: u32, random: &mut Rng) -> Vec<f32> {
    let (pitch, size) = (100.0 + 80.0 * random.f32(), 0.94 + 0.12 * random.f32());
    let length = (rate as f32 * (0.3 + 0.2 * random.f32())) as usize;
    let sample = |time: usize| {
        let share = time as f32 / length as f32;
        let formants = [0, 1].map(|index| size * (from[index] + share * (to[index] - from[index])));
        let partial = |hertz: f32| {
            let strength: f32 =
                formants.iter().map(|formant| 1.0 / (1.0 + ((hertz - formant) / 120.0).powi(2))).sum();
            strength * (TAU * hertz * time as f32 / rate as f32).sin()
        };
        0.05 * (PI * share).sin().sqrt() * (1..20).map(|number| partial(pitch * number as f32)).sum::<f32>()
    };
    (0..length).map(sample).collect()
}

fn takes(count: usize, rate: u32, seed: u64) -> Dataset {
    let (mut random, words) = (Rng::with_seed(seed), WORDS.iter().cycle().take(count * WORDS.len()));
    words
        .map(|&(label, formants)| Set::new(label, word(formants, rate, &mut random)))
        .collect::<Dataset>()
        .as_sound(rate)
}

/// Adds white noise with this peak.
fn with_hiss(samples: &[f32], peak: f32) -> Vec<f32> {
    let mut random = Rng::with_seed(7);
    samples.iter().map(|sample| sample + peak * (2.0 * random.f32() - 1.0)).collect()
}

fn silence(seconds: f32) -> Vec<f32> {
    vec![0.0; (seconds * RATE as f32) as usize]
}
