//! What is going on now: windows over a stream, smoothed into spans that tile it.

use core::ops::Deref;

use super::classes::Classes;
use super::smooth::{Smoother, Span, add_wide, wide};
use super::windows::Windows;
use crate::math::slice::Slice;
use crate::spec::{ModelSpec, Preprocessing, Window};
use crate::{Error, Model, Need, Real, Recognizer, Result, Rows, Sample, Scratch, mel};

/// A sample of sound beyond this counts as silence, since the square of its spectrum could overflow.
const LOUDEST: f32 = 1e15;

/// The search for the states of a stream, on borrowed memory. Indices that are all zero start a stream.
pub(super) struct States<'a, T> {
    window: Window,
    /// The rows or samples so far.
    taken: &'a mut [u32; 2],
    smoother: Smoother<'a>,
    windows: Windows<'a, T>,
}

impl<'a, T: Real> States<'a, T> {
    pub const fn need(spec: &ModelSpec, window: &Window, classes: usize) -> Need {
        Need::new(0, 2).and(Smoother::need(classes)).and(Windows::<T>::need(spec, window))
    }

    /// Takes the search as it was left in `memory`. It fails if that is shorter than [`need`](Self::need).
    #[inline(always)]
    pub fn resume(window: Window, classes: usize, mut memory: Scratch<'a, T>) -> Result<Self> {
        let (taken, smoother) = (memory.counters()?, Smoother::resume(classes, &mut memory)?);
        Ok(Self { window, taken, smoother, windows: Windows::resume(memory)? })
    }

    /// Takes whole rows off the front of `samples`, until a span is known to have ended or they run out.
    #[inline(always)]
    pub fn next<'r, 'm: 'r, S: Sample<T>>(
        &mut self,
        recognizer: &mut Recognizer<'r, T, impl Deref<Target = Model<'m>>>,
        samples: &mut &[S],
        classes: &impl Classes,
    ) -> Result<Option<Span>> {
        loop {
            if self.windows.is_full(&self.window) {
                let ended = self.smoother.push(&classes.answer(recognizer)?, &self.window);
                self.windows.advance(recognizer, &self.window)?;
                if let Some(span) = ended {
                    return Ok(Some(self.in_rows(span, recognizer.model().header())));
                }
            }
            if samples.is_empty() {
                return Ok(None);
            }
            match recognizer.model().header().preprocessing {
                Preprocessing::Audio { .. } => self.push_sound(recognizer, samples)?,
                _ => self.push_rows(recognizer, samples)?,
            }
        }
    }

    /// Takes rows up to the next window's start or end. A row that is not finite is taken off alone, and refused.
    #[inline(always)]
    fn push_rows<'r, 'm: 'r, S: Sample<T>>(
        &mut self,
        recognizer: &mut Recognizer<'r, T, impl Deref<Target = Model<'m>>>,
        samples: &mut &[S],
    ) -> Result<()> {
        let width = recognizer.model().header().features.max(1);
        let block = samples.head(samples.len().min(self.windows.room(&self.window).saturating_mul(width)));
        let bad = block.iter().position(|value| !value.to_real().is_finite());
        let count = bad.unwrap_or(block.len()) / width;
        *samples = samples.tail(samples.len().min(count.max(1) * width));
        if count == 0 {
            return Err(Error::NotFinite { row: 0, column: bad.unwrap_or(0) });
        }
        add_wide(self.taken, count as u64);
        self.windows.push(recognizer, &self.window, Rows::strided(block, count, width, width))
    }

    /// Takes samples up to the next frame of mel bands, which all windows share.
    #[inline(always)]
    fn push_sound<'r, 'm: 'r, S: Sample<T>>(
        &mut self,
        recognizer: &mut Recognizer<'r, T, impl Deref<Target = Model<'m>>>,
        samples: &mut &[S],
    ) -> Result<()> {
        let usable =
            |sample: S| Some(sample.to_level()).filter(|level| level.abs() <= LOUDEST).unwrap_or(0.0);
        let before = samples.len();
        let frame = recognizer.mel_bank()?.next_frame(samples, usable).map(|frame| frame.map(T::from_f32));
        if samples.len() == before {
            return Err(Error::Damaged);
        }
        add_wide(self.taken, (before - samples.len()) as u64);
        frame.map_or(Ok(()), |frame: [T; mel::DIMENSION]| {
            self.windows.push(recognizer, &self.window, Rows::single(&frame))
        })
    }

    /// Returns the open span, up to the latest row, once a window has been full.
    #[inline(always)]
    pub fn open(&self, spec: &ModelSpec) -> Option<Span> {
        let span = self.in_rows(self.smoother.open()?, spec);
        Some(Span { range: span.range.start..wide(*self.taken), ..span })
    }

    /// Returns the last span of the stream. One that is shorter than a window is classified as it is.
    #[inline(always)]
    pub fn finish<'r, 'm: 'r>(
        &mut self,
        recognizer: &mut Recognizer<'r, T, impl Deref<Target = Model<'m>>>,
        classes: &impl Classes,
    ) -> Result<Option<Span>> {
        if self.smoother.open().is_none() && wide(*self.taken) > 0 {
            self.smoother.push(&classes.answer(recognizer)?, &self.window);
        }
        Ok(self.open(recognizer.model().header()))
    }

    /// Converts a span from windows to rows or samples. A window speaks for the hop at its middle.
    #[inline(always)]
    fn in_rows(&self, span: Span, spec: &ModelSpec) -> Span {
        let Window { length, hop, .. } = self.window;
        let (step, lead) = match spec.preprocessing {
            // A frame's middle is about two steps after its start.
            Preprocessing::Audio { sample_rate } => (sample_rate / 100, 2),
            _ => (1, 0),
        };
        let margin = (length.saturating_sub(hop) / 2 + lead) as u64;
        let place = |windows: u64| match windows {
            0 => 0,
            _ => windows.wrapping_mul(hop as u64).wrapping_add(margin).wrapping_mul(step.into()),
        };
        Span { range: place(span.range.start)..place(span.range.end), ..span }
    }
}
