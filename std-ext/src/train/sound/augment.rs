//! Synthetic sounds for training: copies of a take as it might have been recorded, and junk that is no class.
//!
//! The ranges were chosen on spoken digits by holding out takes and speakers. Accuracy was flat around each.

use std::array;
use std::f32::consts::{PI, TAU};

use conekit_core::mel::{BANDS, DIMENSION};
use fastrand::Rng;
use rayon::prelude::*;

use super::spectrogram::{Spectrogram, Step};
use crate::Result;
use crate::frontend::sound::mel_frames;
use crate::read::Recording;

/// The deviations of the logarithms of a copy's length, its frequencies, and the gain of its slowest ripple.
const SPEED: f32 = 0.2;
const PITCH: f32 = 0.04;
const COLOUR: f32 = 0.4;
/// The most of a take that a copy loses at each end, and the most that it runs ahead or behind in between.
const CROP: f32 = 0.07;
const WARP: f32 = 0.1;
/// The share of copies that have no noise, and the range of the others' ratio of signal to noise in decibels.
const CLEAN: f32 = 0.3;
const DECIBELS: (f32, f32) = (5.0, 30.0);
/// The most steps of noise on each side of a copy.
const PADDING: usize = 35;
/// The share of noise that comes from recordings of the background, where there are any.
const RECORDED: f32 = 0.6;
/// The steps of white noise that all synthetic noise is cut from.
const WHITE_STEPS: usize = 600;

/// What sounds are made from.
pub(crate) struct Studio {
    sample_rate: u32,
    /// The centre of each band, and its width, in hertz.
    centres: Step,
    widths: Step,
    white: Spectrogram,
    background: Vec<Spectrogram>,
}

impl Studio {
    /// Fails if the mel filter bank cannot work at the rate, or a recording of the `background` is empty or not finite.
    pub fn new(sample_rate: u32, background: &[Recording]) -> Result<Self> {
        let heard = |it: &Recording| match it.frames.whole()?.check()? {
            frames if frames.dimension() == DIMENSION => Ok(Spectrogram::of_frames(frames)),
            _ => Ok(Spectrogram::of_frames(mel_frames(it.frames.values(), sample_rate)?.rows())),
        };
        let background = background.par_iter().map(heard).collect::<Result<_>>()?;
        let mut random = Rng::with_seed(0);
        let white = record(sample_rate, WHITE_STEPS, |_| between(&mut random, -1.0, 1.0))?;
        let centres = centres(sample_rate);
        Ok(Self {
            sample_rate,
            centres,
            widths: centres.map(|hertz| 1.0 + hertz / MEL_KNEE),
            white,
            background,
        })
    }

    /// Returns the take at another speed and pitch, through another microphone, and mostly in noise.
    pub(super) fn copy(&self, take: &Spectrogram, random: &mut Rng) -> Spectrogram {
        let [head, tail] = [(); 2].map(|()| CROP * random.f32().powi(2));
        let length = take.len() as f32 * (1.0 - head - tail) * (SPEED * normal(random)).exp();
        let [slow, quick] = [WARP, WARP / 2.0].map(|most| between(random, -most, most));
        let place =
            |at: f32| head + (1.0 - head - tail) * (at + slow * (PI * at).sin() + quick * (TAU * at).sin());
        let copy = self.transposed(take.retimed((length as usize).max(3), place), PITCH * normal(random));
        self.in_noise(copy.filtered(&ripple(COLOUR, random)), random)
    }

    /// Returns a sound that is no class. Consecutive values of `kind` give each kind in turn.
    ///
    /// Some are made from the `take`: a model that has met only noise and its own words accepts any other word.
    pub(super) fn junk(&self, kind: usize, take: &Spectrogram, random: &mut Rng) -> Result<Spectrogram> {
        let length = random.usize(10..130);
        let mut is_padded = random.bool();
        let junk = match kind % 9 {
            0 | 8 => {
                is_padded &= random.bool();
                self.noise(length, random)
            }
            1 | 2 => self.tone(length, random)?,
            3 => self.rumble(length, random)?,
            4 => self.knock(length, random),
            5 => return Ok(self.copy(&take.retimed(take.len(), |at| 1.0 - at), random)),
            6 => {
                let shift = between(random, 0.3, 0.6) * if random.bool() { 1.0 } else { -1.0 };
                return Ok(self.copy(&self.transposed(take.clone(), shift), random));
            }
            _ => {
                return Ok(
                    self.copy(&take.part(take.loudest(5)).retimed(random.usize(8..40), |at| at), random)
                );
            }
        };
        Ok(if is_padded { self.in_noise(junk, random) } else { junk })
    }

    /// Divides every frequency by e to the power of `shift`.
    fn transposed(&self, sound: Spectrogram, shift: f32) -> Spectrogram {
        let spacing = (self.centres[0] / MEL_KNEE).ln_1p();
        sound.rebanded(|band| (self.centres[band] * shift.exp() / MEL_KNEE).ln_1p() / spacing - 1.0)
    }

    /// Returns the sound as it is, or with noise under it and on both sides.
    fn in_noise(&self, sound: Spectrogram, random: &mut Rng) -> Spectrogram {
        if random.f32() < CLEAN {
            return sound;
        }
        let (before, after) = (random.usize(..PADDING), random.usize(..PADDING));
        let noise = self.noise(before + sound.len() + after, random);
        let ratio = sound.power(&self.widths) / noise.power(&self.widths);
        let gain = ratio.sqrt() * 10f32.powf(-between(random, DECIBELS.0, DECIBELS.1) / 20.0);
        let gain = if gain.is_finite() { gain } else { 0.0 };
        noise.shaped(|_| gain).mixed(&sound, before, || array::from_fn(|_| f32::from(random.i8(..)) / 128.0))
    }

    /// Returns a cut of the background, or synthetic noise of some colour.
    fn noise(&self, length: usize, random: &mut Rng) -> Spectrogram {
        if !self.background.is_empty() && random.f32() < RECORDED {
            return cut(&self.background[random.usize(..self.background.len())], length, random);
        }
        let (slope, ripple) = (between(random, -0.6, 3.0), ripple(0.6, random));
        let gains = array::from_fn(|band| ripple[band] * (-slope * band as f32 / BANDS as f32).exp());
        cut(&self.white, length, random).filtered(&gains)
    }

    /// Returns the loudest of a few cuts of the background, or else a burst of noise that dies away.
    fn knock(&self, length: usize, random: &mut Rng) -> Spectrogram {
        if !self.background.is_empty() && random.f32() < RECORDED {
            let long = cut(&self.background[random.usize(..self.background.len())], 4 * length, random);
            return long.part(long.loudest(length));
        }
        let decay = between(random, -3.0, 0.5).exp();
        self.noise(length, random).shaped(|step| (-decay * step as f32).exp())
    }

    /// Returns a sine wave over hiss, with silence on both sides or without. A faint one is rounded to a few levels.
    fn tone(&self, length: usize, random: &mut Rng) -> Result<Spectrogram> {
        let rate = self.sample_rate as f32;
        let turns = f64::from(MEL_KNEE * (random.f32() * (rate / 2.0 / MEL_KNEE).ln_1p()).exp_m1() / rate);
        let (hiss, silence) =
            (between(random, -12.0, -1.0).exp(), random.usize(..2) * self.sample_rate as usize / 20);
        let levels = if random.bool() { 32768.0 } else { between(random, -0.5, 2.0).exp() };
        let sounding = silence..silence + length * self.sample_rate as usize / 100;
        record(self.sample_rate, length + 200 * silence / self.sample_rate as usize, |time| {
            let wave = (TAU * (turns * time as f64).fract() as f32).sin();
            let wave = (wave * levels).round() / levels;
            hiss * between(random, -1.0, 1.0) + if sounding.contains(&time) { wave } else { 0.0 }
        })
    }

    /// Returns white noise through one to four low-pass filters at 10 to 500 Hz.
    fn rumble(&self, length: usize, random: &mut Rng) -> Result<Spectrogram> {
        let pace = TAU * 10.0 * 50f32.powf(random.f32()) / self.sample_rate as f32;
        let (mut filters, is_faint) = (vec![0.0; random.usize(1..=4)], random.f32() < 0.3);
        record(self.sample_rate, length, |_| {
            let low = filters.iter_mut().fold(between(random, -1.0, 1.0), |input, output| {
                *output += pace * (input - *output);
                *output
            });
            // A faint rumble only flips the last bit.
            if is_faint { (low * 2.0 / pace.sqrt()).round() } else { low }
        })
    }
}

/// The frequency in hertz at which the mel scale turns from linear to logarithmic.
const MEL_KNEE: f32 = 700.0;

/// Returns the centre of each mel band in hertz.
pub(super) fn centres(sample_rate: u32) -> Step {
    let spacing = (sample_rate as f32 / 2.0 / MEL_KNEE).ln_1p() / (BANDS + 1) as f32;
    array::from_fn(|band| MEL_KNEE * (spacing * (band + 1) as f32).exp_m1())
}

/// Returns about `length` steps of the sound that has this `sample` at each time.
fn record(sample_rate: u32, length: usize, sample: impl FnMut(usize) -> f32) -> Result<Spectrogram> {
    let samples: Vec<f32> = (0..length * sample_rate as usize / 100).map(sample).collect();
    Ok(Spectrogram::of_frames(mel_frames(&samples, sample_rate)?.rows()))
}

/// Returns `length` steps from some place in a sound, which repeats if it must.
fn cut(sound: &Spectrogram, length: usize, random: &mut Rng) -> Spectrogram {
    let start = random.usize(..=sound.len().saturating_sub(length));
    Spectrogram(sound.0[start..].iter().cycle().take(length).copied().collect())
}

/// Returns smooth gains: the exponential of four cosines, the k-th with a deviation of `size` / k.
fn ripple(size: f32, random: &mut Rng) -> Step {
    let waves = [1.0, 2.0, 3.0, 4.0].map(|k| (PI * k / (BANDS - 1) as f32, size / k * normal(random)));
    array::from_fn(|band| {
        waves.iter().map(|(pace, height)| height * (pace * band as f32).cos()).sum::<f32>().exp()
    })
}

fn between(random: &mut Rng, low: f32, high: f32) -> f32 {
    low + (high - low) * random.f32()
}

/// Returns a number that is nearly normal, and within three deviations.
fn normal(random: &mut Rng) -> f32 {
    2.0 * (random.f32() + random.f32() + random.f32() - 1.5)
}
