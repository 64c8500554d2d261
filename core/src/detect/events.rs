//! Cuts a stream into takes, and hands each to a recognizer.
//!
//! A gate knows that an event has started or ended only some rows later. So the latest rows wait in a ring, and
//! the recognizer gets them once they are known to belong to an event. In quiet it does no work.

use core::ops::{Deref, Range};

use super::gate::{self, Change, Gate};
use super::level::{loudness, movement};
use crate::math::slice::Slice;
use crate::mel::{self, BANDS};
use crate::spec::{Gating, ModelSpec, Preprocessing};
use crate::{Error, Model, Need, Real, Recognizer, Result, Rows, Sample, Scratch};

/// The earlier steps that a frame of sound repeats.
const OVERLAP: usize = mel::STEPS - 1;

/// The state of a search for events, on borrowed memory.
#[derive(Debug)]
pub(super) struct Events<'a, T> {
    gating: Gating,
    gate: &'a mut [u32; gate::WORDS],
    /// The rows so far, low word first; the ring's next place; and the bits of the smoothed level.
    counts: &'a mut [u32; 4],
    /// The latest rows of a signal, or steps of a sound.
    ring: &'a mut [T],
    width: usize,
    /// Where each channel of a signal has lately been.
    baseline: &'a mut [T],
}

/// Returns the values in a row of the ring and in the baseline.
const fn widths(spec: &ModelSpec) -> (usize, usize) {
    if let Preprocessing::Audio { .. } = spec.preprocessing {
        (BANDS, 0)
    } else {
        (spec.features, spec.features)
    }
}

const fn capacity(gating: &Gating) -> usize {
    gating.hangover + 1 + OVERLAP
}

impl<'a, T: Real> Events<'a, T> {
    /// Returns the memory for a model's events, which is none if it has no [gating](ModelSpec::gating).
    pub const fn need(spec: &ModelSpec) -> Need {
        let (Some(gating), (width, channels)) = (spec.gating(), widths(spec)) else { return Need::new(0, 0) };
        Need::new(capacity(&gating).saturating_mul(width).saturating_add(channels), gate::WORDS + 4)
    }

    /// Takes the search as it was left in `memory`. Indices that are all zero start a stream.
    ///
    /// It fails if the model has no gating, or `memory` is shorter than [`need`](Self::need).
    #[inline(always)]
    pub fn resume(spec: &ModelSpec, mut memory: Scratch<'a, T>) -> Result<Self> {
        let (gating, (width, channels)) = (spec.gating().ok_or(Error::NoGating)?, widths(spec));
        let (ring, baseline) =
            (memory.reals(capacity(&gating).saturating_mul(width))?, memory.reals(channels)?);
        Ok(Self { gating, gate: memory.counters()?, counts: memory.counters()?, ring, width, baseline })
    }

    /// Takes rows off the front of `samples`, until an event is over or they run out.
    ///
    /// Returns the event's rows, which the `recognizer` then holds. It fails at a row that is not finite, which it
    /// takes off and does not count. A sample of sound that is not finite counts as silence.
    #[inline(always)]
    pub fn next<'r, 'm: 'r, S: Sample<T>>(
        &mut self,
        recognizer: &mut Recognizer<'r, T, impl Deref<Target = Model<'m>>>,
        samples: &mut &[S],
    ) -> Result<Option<Range<u64>>> {
        if recognizer.model().header().is_sound() {
            return self.next_sound(recognizer, samples);
        }
        while let Some((row, rest)) = samples.split_at_checked(self.width.max(1)) {
            *samples = rest;
            if let Some(event) = self.push(recognizer, row)? {
                return Ok(Some(event));
            }
        }
        Ok(None)
    }

    #[inline(always)]
    fn push<'r, 'm: 'r, S: Sample<T>>(
        &mut self,
        recognizer: &mut Recognizer<'r, T, impl Deref<Target = Model<'m>>>,
        row: &[S],
    ) -> Result<Option<Range<u64>>> {
        if let Some(column) = row.iter().position(|value| !value.to_real().is_finite()) {
            return Err(Error::NotFinite { row: 0, column });
        }
        if self.rows() == 0 {
            self.baseline.fill(T::zero());
            movement(row, &[], 1.0, self.baseline);
        }
        self.hold(row.iter().map(|value| value.to_real()));
        let level = movement(row, recognizer.model().channel_scales(), self.gating.smoothing, self.baseline);
        self.advance(recognizer, level)
    }

    #[inline(always)]
    fn next_sound<'r, 'm: 'r, S: Sample<T>>(
        &mut self,
        recognizer: &mut Recognizer<'r, T, impl Deref<Target = Model<'m>>>,
        samples: &mut &[S],
    ) -> Result<Option<Range<u64>>> {
        /// A window of larger samples could overflow when its spectrum is squared.
        const LARGEST: f32 = 1e15;
        let finite =
            |sample: S| Some(sample.to_level()).filter(|level| level.abs() <= LARGEST).unwrap_or(0.0);
        loop {
            let mut bank = recognizer.mel_bank()?;
            let Some(frame) = bank.next_frame(samples, finite) else { return Ok(None) };
            let mut level = 0.0;
            for step in frame.as_chunks().0.iter().skip(if self.rows() == 0 { 0 } else { OVERLAP }) {
                self.hold(step.iter().map(|&band| T::from_f32(band)));
                level = loudness(step);
            }
            if let Some(event) = self.advance(recognizer, level)? {
                return Ok(Some(event));
            }
        }
    }

    /// Ends the stream. Returns the event that was under way, if any, which the `recognizer` then holds.
    pub fn finish<'r, 'm: 'r>(
        &mut self,
        recognizer: &mut Recognizer<'r, T, impl Deref<Target = Model<'m>>>,
    ) -> Result<Option<Range<u64>>> {
        let change = Gate::resume(&self.gating, self.gate).finish();
        self.apply(recognizer, change)
    }

    /// Returns the rows of a signal so far, or the frames of a sound.
    fn rows(&self) -> u64 {
        u64::from(self.counts[1]) << 32 | u64::from(self.counts[0])
    }

    fn hold(&mut self, values: impl Iterator<Item = T>) {
        let place = self.counts[2] as usize % capacity(&self.gating).max(1);
        self.ring.tail_mut(place * self.width).iter_mut().zip(values).for_each(|(to, value)| *to = value);
        self.counts[2] = place as u32 + 1;
    }

    /// Returns the row that was held `age` rows before the newest.
    fn held(&self, age: usize) -> &[T] {
        let capacity = capacity(&self.gating).max(1);
        let place = (self.counts[2] as usize + capacity).wrapping_sub(1 + age) % capacity;
        self.ring.tail(place * self.width).head(self.width)
    }

    /// Counts the newest row, and shows its level to the gate.
    fn advance<'r, 'm: 'r>(
        &mut self,
        recognizer: &mut Recognizer<'r, T, impl Deref<Target = Model<'m>>>,
        level: f32,
    ) -> Result<Option<Range<u64>>> {
        let before = if self.rows() == 0 { level } else { f32::from_bits(self.counts[3]) };
        let (rows, level) = (self.rows().wrapping_add(1), before + self.gating.smoothing * (level - before));
        *self.counts = [rows as u32, (rows >> 32) as u32, self.counts[2], level.to_bits()];
        let change = Gate::resume(&self.gating, self.gate).push(level);
        self.apply(recognizer, change)
    }

    fn apply<'r, 'm: 'r>(
        &self,
        recognizer: &mut Recognizer<'r, T, impl Deref<Target = Model<'m>>>,
        change: Change,
    ) -> Result<Option<Range<u64>>> {
        let Gating { hangover, lead, tail, .. } = self.gating;
        let ages = match change {
            Change::Wait => return Ok(None),
            Change::Start { rows } => {
                recognizer.forget_frames();
                0..(rows as usize + lead).min(self.rows().min(hangover as u64 + 1) as usize)
            }
            Change::Extend { rows } => 0..rows as usize,
            Change::End { ago, .. } => (ago as usize).saturating_sub(tail)..ago as usize,
        };
        let preprocessing = recognizer.model().header().preprocessing;
        for age in ages.rev() {
            if let Preprocessing::Audio { .. } = preprocessing {
                let mut frame = [T::zero(); mel::DIMENSION];
                let steps = frame.as_chunks_mut::<BANDS>().0.iter_mut().rev().enumerate();
                steps.for_each(|(older, step)| step.copy_from(self.held(age + older)));
                recognizer.push_frames(Rows::single(&frame))?;
            } else {
                recognizer.push_frames(Rows::single(self.held(age)))?;
            }
        }
        let Change::End { rows, ago } = change else { return Ok(None) };
        let end = self.rows().saturating_sub(ago.into());
        let start = end.saturating_sub(rows.into());
        Ok(Some(match preprocessing {
            Preprocessing::Audio { sample_rate } => mel::samples_of(start..end, sample_rate),
            _ => start.saturating_sub(lead as u64)..self.rows().min(end + tail as u64),
        }))
    }
}
