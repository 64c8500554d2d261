//! The front end for short sounds such as words: frames of mel bands in, a timed cone's features out.
//!
//! The stream keeps the loudest 1.28 s as slots of 20 ms and 12 wide bands. Only at the end, when the peak and
//! the noise are known, do the slots become features. So neither the gain nor the quiet around a word matters.

mod describe;

use super::bands::shift;
use crate::math::slice::Slice;
use crate::mel::{self, BANDS};
use crate::{Error, Need, Real, Result, Rows, Sample, Scratch};

/// The wide bands of a slot. On spoken digits 12 did as well as 40, and better on a new speaker.
const WIDE_BANDS: usize = 12;

/// The slots that are kept: a slow word, with the quiet that a detector leaves on each side.
const SLOTS: usize = 64;

/// A slot is as loud as it and this many on each side are together, so that a word keeps its weak edges.
const NEIGHBOURS: usize = 3;

/// Bands are clamped to this, which no recording reaches, so that sums of their cubes stay finite.
const LOUDEST: f32 = 1e9;

/// The mean magnitude in each wide band.
type Slot = [f32; WIDE_BANDS];

/// The settings of one view of a short sound.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sound {
    /// The first mel band that is used.
    pub first_band: usize,
    /// The number of mel bands that are used, from [`Sound::FEWEST_BANDS`].
    pub bands: usize,
    /// What is added to a magnitude before its logarithm is taken, as a share of the peak.
    pub floor: f32,
    /// The share of the noise that is subtracted.
    pub subtraction: f32,
    /// The share of the sound's mean spectrum that is subtracted, which removes a microphone's colour.
    pub centring: f32,
}

impl Sound {
    /// The generators of a sound.
    pub const GENERATORS: usize = 16;

    /// The features of a generator.
    pub const FEATURES: usize = describe::CONTEXT * WIDE_BANDS;

    /// The fewest mel bands that a view can use.
    pub const FEWEST_BANDS: usize = WIDE_BANDS;

    /// The memory that holds a sound between frames. It is `f32` whatever the float type, so it counts as words.
    pub const STATE: Need = Need::new(0, 2 + SLOTS * WIDE_BANDS);

    /// Returns whether the settings are within their ranges.
    pub const fn is_valid(&self) -> bool {
        self.bands >= Self::FEWEST_BANDS
            && self.first_band.saturating_add(self.bands) <= BANDS
            && matches!((self.floor, self.subtraction, self.centring), (1e-6..=1.0, 0.0..=1.0, 0.0..=1.0))
    }
}

/// A sound on its way through a [`Sound`] front end, on borrowed memory. Words that are all zero hold no sound.
#[derive(Debug)]
pub struct SoundStream<'a> {
    sound: Sound,
    /// The slots in use, and whether the last of them has only one of its two steps.
    counts: &'a mut [u32; 2],
    slots: &'a mut [Slot],
}

impl<'a> SoundStream<'a> {
    /// Takes the stream as it was left off the front of `memory`. Fails if that is shorter than [`Sound::STATE`].
    #[inline(always)]
    pub fn resume<T>(sound: Sound, memory: &mut Scratch<'a, T>) -> Result<Self> {
        let (counts, slots) =
            memory.indices(Sound::STATE.indices)?.split_first_chunk_mut().ok_or(Error::Empty)?;
        Ok(Self {
            sound,
            counts,
            slots: bytemuck::try_cast_slice_mut(slots).unwrap_or_default().as_chunks_mut().0,
        })
    }

    /// Appends consecutive frames of [`Mel`](mel::Mel).
    #[inline(always)]
    pub fn push<T: Real, S: Sample<T>>(&mut self, frames: Rows<S>) {
        for frame in frames.iter() {
            // Each frame repeats all but the last step of the one before.
            let known = if self.counts[0] == 0 { 0 } else { mel::STEPS - 1 };
            for step in frame.as_chunks::<BANDS>().0.iter().skip(known) {
                self.push_step(&step.map(|band| band.to_real().to_f32()));
            }
        }
    }

    /// Appends the bands of one step.
    pub fn push_step(&mut self, step: &[f32; BANDS]) {
        let [used, is_half] = *self.counts;
        let mut used = (used as usize).min(SLOTS);
        if is_half == 0 {
            used = if used == SLOTS { self.drop_quietest() } else { used } + 1;
        }
        *self.counts = [used as u32, u32::from(is_half == 0)];
        let Some(slot) = self.slots.get_mut(used.wrapping_sub(1)) else { return };
        let bands = step.tail(self.sound.first_band);
        for (index, magnitude) in slot.iter_mut().enumerate() {
            let edge = |index: usize| index * self.sound.bands / WIDE_BANDS;
            let group = bands.head(edge(index + 1)).tail(edge(index));
            let root = Real::min(Real::max(0.0, group.iter().sum::<f32>() / group.len() as f32), LOUDEST);
            let new = root * root * root;
            *magnitude = if is_half == 0 { new } else { 0.5 * (*magnitude + new) };
        }
    }

    /// Writes the features of the sound so far to `out`, a row for each generator.
    pub fn describe<T: Real>(&self, out: &mut [T]) {
        describe::write(&self.sound, self.slots.head(self.counts[0] as usize), out);
    }

    /// Closes up over the quietest slot, and returns how many are left. The newest stay, as a word may follow.
    fn drop_quietest(&mut self) -> usize {
        let (mut recent, mut quietest) = ([0.0; 2 * NEIGHBOURS + 1], (0, f32::MAX));
        for (index, slot) in self.slots.iter().enumerate() {
            if index == 0 {
                recent.fill(mean(slot));
            }
            recent[index % recent.len()] = mean(slot);
            let loudness = recent.iter().sum();
            if index >= NEIGHBOURS && loudness < quietest.1 {
                quietest = (index - NEIGHBOURS, loudness);
            }
        }
        shift(self.slots.tail_mut(quietest.0).as_flattened_mut(), WIDE_BANDS);
        SLOTS - 1
    }
}

fn mean(slot: &Slot) -> f32 {
    slot.iter().sum::<f32>() / WIDE_BANDS as f32
}
