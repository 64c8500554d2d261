//! One view's way from frames to a cone: its front end, normalisation and stream.
//!
//! All state lies in memory that the caller lends to each call. Indices that are all zero mean an empty set.

use crate::frontend::normalise::Normaliser;
use crate::spec::{Cone, FrontEnd, View};
use crate::{Error, Need, Real, Result, Rows, Sample, Scratch, Stream, WeightedCone};

/// Builds one view's cone from frames.
#[derive(Clone, Copy, Debug)]
pub struct ConeBuilder<'m> {
    view: &'m View,
    normaliser: Normaliser<'m>,
}

impl<'m> ConeBuilder<'m> {
    /// Returns the builder of a view, given its table of offsets and scales.
    #[inline(always)]
    pub fn new(view: &'m View, standardisation: &'m [u8]) -> Self {
        Self { view, normaliser: Normaliser::new(view, standardisation) }
    }

    /// Returns the memory that holds the state of a view.
    pub const fn need<T: Real>(view: &View) -> Need {
        match view.cone {
            Cone::Orderless { rank, .. } => {
                Stream::<T>::need(view.cone_dimensions(), rank).and(Need::new(0, 1))
            }
        }
    }

    /// Adds frames to the state at the front of `memory`, and takes that off.
    ///
    /// It fails at a frame that is not finite, and keeps those before it.
    #[inline(always)]
    pub fn push<T: Real, S: Sample<T>>(&self, frames: Rows<S>, memory: &mut Scratch<T>) -> Result<()> {
        let (mut stream, count) = self.stream(memory)?;
        for frame in frames.iter() {
            match self.view.front_end {
                FrontEnd::AsGiven { .. } => stream.push_with(
                    #[inline(always)]
                    |out| self.normaliser.apply(frame, out),
                )?,
            }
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
