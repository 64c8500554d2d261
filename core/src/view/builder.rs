//! One view's way from frames to a cone: its front end, normalisation and stream.
//!
//! All state lies in memory that the caller lends to each call. Indices that are all zero mean an empty set.

use super::normalise::Normaliser;
use crate::frontend::signal::{Signal, SignalStream};
use crate::frontend::sound::{Sound, SoundStream};
use crate::spec::{FrontEnd, View, Window};

use crate::{Error, Need, Real, Result, Rows, Sample, Scratch, Stream, WeightedCone};

/// Builds one view's cone from frames.
#[derive(Clone, Copy, Debug)]
pub struct ConeBuilder<'m> {
    view: &'m View,
    normaliser: Normaliser<'m>,
    standardisation: &'m [u8],
    /// Whether a timed view is one of sound. Where a model sets it, the compiler drops the other kind.
    pub(crate) is_sound: bool,
}

impl<'m> ConeBuilder<'m> {
    /// Returns the builder of a view, given its table of offsets and scales.
    #[inline(always)]
    pub fn new(view: &'m View, standardisation: &'m [u8]) -> Self {
        let is_sound = matches!(view.front_end, FrontEnd::Sound(_));
        Self { view, normaliser: Normaliser::new(view, standardisation), standardisation, is_sound }
    }

    /// Returns the memory that holds the state of a view.
    #[inline(always)]
    pub const fn need<T: Real>(view: &View) -> Need {
        let (dimensions, rank) = (view.cone_dimensions(), view.cone.rank());
        match view.front_end {
            FrontEnd::Signal { channels, summary, .. } => {
                summary.state_need::<T>(channels).and(Need::new(rank * dimensions, 0))
            }
            FrontEnd::Sound(_) => Sound::STATE.and(Need::new(rank * dimensions, 0)),
            _ => Stream::<T>::need(dimensions, rank).and(Need::new(0, 1)),
        }
    }

    /// Returns the further scratch that [`timed_cone`](Self::timed_cone) takes for a moment.
    pub const fn timed_need(view: &View) -> Need {
        match view.front_end {
            FrontEnd::Signal { channels, summary, .. } => summary.describe_need(channels),
            _ => Need::new(0, 0),
        }
    }

    /// Adds finite frames to the state of a timed view at the front of `memory`, and takes that off.
    #[inline(always)]
    pub fn push_timed<T: Real, S: Sample<T>>(&self, frames: Rows<S>, memory: &mut Scratch<T>) -> Result<()> {
        if self.is_sound {
            self.sound(memory)?.0.push(frames);
        } else {
            self.signal(memory)?.0.push(frames);
        }
        Ok(())
    }

    /// Returns the cone of a timed view's state at the front of `memory`, and takes that off.
    #[inline(always)]
    pub fn timed_cone<'s, T: Real>(
        &self,
        memory: &mut Scratch<'s, T>,
        scratch: Scratch<T>,
    ) -> Result<WeightedCone<'s, T>> {
        let features = if self.is_sound {
            let (stream, features) = self.sound(memory)?;
            stream.describe(features);
            features
        } else {
            let (stream, features) = self.signal(memory)?;
            stream.describe(features, scratch)?;
            features
        };
        let dimensions = self.view.cone_dimensions();
        Ok(Rows::strided(features, self.view.cone.rank(), dimensions, dimensions).into())
    }

    /// Returns whether a view can [`slide`](Self::slide) from one window to the next.
    pub(crate) const fn can_slide(view: &View, window: &Window) -> bool {
        match view.front_end {
            FrontEnd::Signal { summary, .. } => {
                window.hop <= window.length / 2 && summary.can_slide(window.length, window.hop)
            }
            _ => false,
        }
    }

    /// Forgets the oldest `hop` rows of the state at the front of `memory`, and takes that off.
    #[inline(always)]
    pub(crate) fn slide<T: Real>(&self, hop: usize, memory: &mut Scratch<T>) -> Result<()> {
        self.signal(memory)?.0.slide(hop);
        Ok(())
    }

    /// Returns the stream of a sound, and the room for its features.
    #[inline(always)]
    fn sound<'s, T: Real>(&self, memory: &mut Scratch<'s, T>) -> Result<(SoundStream<'s>, &'s mut [T])> {
        let FrontEnd::Sound(sound) = self.view.front_end else { return Err(Error::Damaged) };
        Ok((SoundStream::resume(sound, memory)?, memory.reals(Sound::GENERATORS * Sound::FEATURES)?))
    }

    /// Returns the stream of a signal, and the room for its features.
    #[inline(always)]
    fn signal<'s, T: Real>(
        &self,
        memory: &mut Scratch<'s, T>,
    ) -> Result<(SignalStream<'m, 's, T>, &'s mut [T])> {
        let FrontEnd::Signal { limit, summary, .. } = self.view.front_end else { return Err(Error::Damaged) };
        let channels = self.standardisation.as_chunks().0.as_chunks().0;
        let stream = SignalStream::resume(Signal { channels, limit, summary }, memory)?;
        Ok((stream, memory.reals(summary.generators() * summary.features(channels.len()))?))
    }

    /// Adds frames to the state at the front of `memory`, and takes that off.
    ///
    /// It fails at a frame that is not finite, and keeps those before it.
    #[inline(always)]
    pub fn push<T: Real, S: Sample<T>>(&self, frames: Rows<S>, memory: &mut Scratch<T>) -> Result<()> {
        let (mut stream, count) = self.stream(memory)?;
        for frame in frames.iter() {
            stream.push_with(
                #[inline(always)]
                |out| self.normaliser.apply(frame, out),
            )?;
            *count = stream.count() as u32;
        }
        Ok(())
    }

    /// Returns the cone of the state at the front of `memory`, and takes that off.
    #[inline(always)]
    pub fn cone<'s, T: Real>(&self, memory: &mut Scratch<'s, T>) -> Result<WeightedCone<'s, T>> {
        Ok(self.stream(memory)?.0.into_cone())
    }

    #[inline(always)]
    fn stream<'s, T: Real>(&self, memory: &mut Scratch<'s, T>) -> Result<(Stream<'s, T>, &'s mut u32)> {
        let count = memory.indices(1)?.first_mut().ok_or(Error::Empty)?;
        let stream = Stream::new(self.view.cone_dimensions(), self.view.cone.rank(), memory)?;
        Ok((stream.resume(*count as usize), count))
    }
}
