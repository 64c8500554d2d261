//! From the slots of a sound to the features of its generators.
//!
//! Generators are spread evenly over the loud slots, and closer where the spectrum changes quickly. Each is the
//! log spectrum, relative to the peak, at four moments around its place. The constants were chosen on spoken
//! digits, clean and in noise, by holding out takes and speakers. Accuracy was flat around each.

use super::{SLOTS, Slot, Sound, WIDE_BANDS, mean};
use crate::Real;
use crate::math::roots::logarithm;
use crate::math::slice::Slice;

/// The moments in a generator, and the slots from one to the next.
pub(super) const CONTEXT: usize = 4;
const SPACING: f32 = 1.5;

/// The noise is the mean of the quietest slots: one in this many.
const QUIET_ONE_IN: usize = 5;
/// The most noise, as a share of the peak. More than that is a steady sound, which must not cancel itself.
const MOST_NOISE: f32 = 0.5;
/// A slot is loud by what it has over this multiple of the noise.
const NOISE_MARGIN: f32 = 1.5;
/// The shares of the loudest slot at which a slot begins to count, and counts fully.
const FAINT: f32 = 0.02;
const LOUD: f32 = 0.25;
/// How far change, and not time, spaces the generators.
const BY_CHANGE: f32 = 0.7;
/// The share of a slot's mean over its bands that is subtracted. Loudness says less than the spectrum's shape.
const LEVELLING: f32 = 0.5;
/// Keeps a quotient finite in silence.
const TINY: f32 = 1e-30;

/// Writes a row of features for each generator.
pub(super) fn write<T: Real>(sound: &Sound, slots: &[Slot], out: &mut [T]) {
    let spectra = Spectra::new(sound, slots);
    let mut weights = [0.0; SLOTS];
    let weights = weights.head_mut(slots.len());
    weigh_by_loudness(slots, &spectra.noise, weights);
    let mut colour = [0.0; WIDE_BANDS];
    let mut changes = [0.0; SLOTS];
    let (mut before, mut here) = (spectra.at(0), spectra.at(0));
    for (index, (&weight, change)) in weights.iter().zip(&mut changes).enumerate() {
        let after = spectra.at(index + 1);
        colour.iter_mut().zip(&here).for_each(|(sum, value)| *sum += weight * value);
        *change = weight * after.iter().zip(&before).map(|(a, b)| (a - b).abs()).sum::<f32>();
        (before, here) = (here, after);
    }
    let (level, change) = (mean(&colour), changes.iter().sum::<f32>() + TINY);
    colour.iter_mut().for_each(|value| *value = sound.centring * (*value - level));
    weights
        .iter_mut()
        .zip(&changes)
        .for_each(|(weight, own)| *weight += BY_CHANGE * (own / change - *weight));

    let total: f32 = weights.iter().sum();
    for (index, generator) in out.rows_mut(Sound::FEATURES).take(Sound::GENERATORS).enumerate() {
        let centre = place(weights, total * (index as f32 + 0.5) / Sound::GENERATORS as f32);
        for (moment, out) in generator.rows_mut(WIDE_BANDS).enumerate() {
            let place = Real::max(0.0, centre + SPACING * (moment as f32 - (CONTEXT - 1) as f32 / 2.0));
            let (slot, share) = (place as usize, place - place as usize as f32);
            let (early, late) = (spectra.at(slot), spectra.at(slot.saturating_add(1)));
            for (band, out) in out.iter_mut().enumerate().take(WIDE_BANDS) {
                *out = T::from_f32(early[band] + share * (late[band] - early[band]) - colour[band]);
            }
        }
    }
}

/// The log spectra of the slots. They are computed when asked for, which takes no memory.
struct Spectra<'a> {
    sound: &'a Sound,
    slots: &'a [Slot],
    noise: Slot,
    /// One over the loudest slot's mean, less the noise.
    gain: f32,
}

impl<'a> Spectra<'a> {
    fn new(sound: &'a Sound, slots: &'a [Slot]) -> Self {
        let noise = noise(slots);
        let peak = slots
            .iter()
            .fold(TINY, |peak, slot| Real::max(peak, mean(&less(slot, sound.subtraction, &noise))));
        Self { sound, slots, noise, gain: 1.0 / peak }
    }

    /// Returns the spectrum of a slot, or of the last one.
    #[inline(never)]
    fn at(&self, index: usize) -> Slot {
        let slot = self.slots.get(index).or(self.slots.last()).unwrap_or(&[0.0; WIDE_BANDS]);
        let mut spectrum = less(slot, self.sound.subtraction, &self.noise);
        spectrum.iter_mut().for_each(|value| *value = logarithm(*value * self.gain + self.sound.floor));
        let level = LEVELLING * mean(&spectrum);
        spectrum.iter_mut().for_each(|value| *value -= level);
        spectrum
    }
}

/// Returns what a slot has over a multiple of the noise.
fn less(slot: &Slot, factor: f32, noise: &Slot) -> Slot {
    let mut excess = *slot;
    excess.iter_mut().zip(noise).for_each(|(value, noise)| *value = Real::max(0.0, *value - factor * noise));
    excess
}

/// Returns the spectrum of the noise.
fn noise(slots: &[Slot]) -> Slot {
    let mut levels = [0.0; SLOTS];
    let levels = levels.head_mut(slots.len());
    levels.iter_mut().zip(slots).for_each(|(level, slot)| *level = mean(slot));
    let (mut noise, mut count, mut peak) = ([0.0; WIDE_BANDS], 0.0, 0.0);
    for (slot, &level) in slots.iter().zip(&*levels) {
        peak = Real::max(peak, level);
        if levels.iter().filter(|&&other| other < level).count() * QUIET_ONE_IN < slots.len() {
            noise.iter_mut().zip(slot).for_each(|(sum, value)| *sum += value);
            count += 1.0;
        }
    }
    let scale = Real::min(1.0 / Real::max(count, 1.0), MOST_NOISE * peak / (mean(&noise) + TINY));
    noise.iter_mut().for_each(|value| *value *= scale);
    noise
}

/// Writes how much each slot belongs to the sound, as shares that sum to 1. In silence they are 0.
fn weigh_by_loudness(slots: &[Slot], noise: &Slot, weights: &mut [f32]) {
    weights.iter_mut().zip(slots).for_each(|(weight, slot)| *weight = mean(&less(slot, NOISE_MARGIN, noise)));
    let peak = weights.iter().fold(TINY, |peak, &weight| Real::max(peak, weight));
    weights.iter_mut().for_each(|weight| *weight = Real::max(0.0, Real::min(*weight / peak, LOUD) - FAINT));
    let total = weights.iter().sum::<f32>() + TINY;
    weights.iter_mut().for_each(|weight| *weight /= total);
}

/// Returns where the running sum of the weights reaches `target`, with a slot's middle at its index.
fn place(weights: &[f32], mut target: f32) -> f32 {
    for (index, &weight) in weights.iter().enumerate() {
        if target < weight {
            return index as f32 - 0.5 + target / weight;
        }
        target -= weight;
    }
    0.0
}
