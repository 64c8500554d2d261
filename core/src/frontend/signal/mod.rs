//! The front end for raw signals: one sample of any channels at a time, in fixed memory.
//!
//! Each channel is standardised and clamped. A [`Summary`] then adds frames to the buckets of a timed cone, and
//! at the end of a take turns the buckets into the features of a fixed number of generators.

mod path;
mod spectrum;
mod summary;
mod texture;

pub use summary::Summary;

use crate::cone::timed::Buckets;
use crate::math::slice::Slice;
use crate::math::vector;
use crate::{Element, Real, Result, Rows, Sample, Scratch};

/// The weight of a channel's mean beside cube roots of its magnitudes. Cross-validation was flat from 0.4 to 0.8.
const LEVEL: f32 = 0.5;

/// The front end of one view of a raw signal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Signal<'a> {
    /// Each channel's offset and scale, as little-endian `f32`s. A sample x becomes (x − offset) × scale.
    pub channels: &'a [[[u8; 4]; 2]],
    /// The magnitude that standardised samples are clamped to.
    pub limit: f32,
    /// What is kept of the standardised samples.
    pub summary: Summary,
}

/// A take on its way through a [`Signal`] front end, on borrowed memory.
#[derive(Debug)]
pub struct SignalStream<'m, 'a, T> {
    signal: Signal<'m>,
    buckets: Buckets<'a, T>,
    history: &'a mut [T],
    /// The samples in a spectrum's window.
    filled: &'a mut u32,
}

impl<'m, 'a, T: Real> SignalStream<'m, 'a, T> {
    /// Takes the stream as it was left off the front of `memory`. Indices of zero mean no samples.
    ///
    /// Fails if `memory` is shorter than [`Summary::state_need`].
    #[inline(always)]
    pub fn resume(signal: Signal<'m>, memory: &mut Scratch<'a, T>) -> Result<Self> {
        let (summary, channels) = (signal.summary, signal.channels.len());
        let buckets = Buckets::resume(summary.buckets(), summary.frame(channels), memory)?;
        let (history, [filled]) = (memory.reals(summary.history() * channels)?, memory.counters()?);
        Ok(Self { signal, buckets, history, filled })
    }

    /// Appends samples, a row each.
    #[inline(always)]
    pub fn push<S: Sample<T>>(&mut self, samples: Rows<S>) {
        let (summary, limit) = (self.signal.summary, T::from_f32(self.signal.limit));
        for sample in samples.iter() {
            let values = sample.iter().zip(self.signal.channels).map(|(&value, [offset, scale])| {
                let standard: T = (value.to_real() - offset.value()) * scale.value();
                (-limit).max(standard).min(limit)
            });
            if self.buckets.is_empty() && *self.filled == 0 {
                // A take starts as if its first sample had always been there.
                let histories = self.history.rows_mut(summary.history());
                histories.zip(values.clone()).for_each(|(history, value)| history.fill(value));
            }
            match summary {
                Summary::Shape | Summary::Path => {
                    self.buckets
                        .add(|sums| sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += value));
                }
                Summary::Texture { scales } => {
                    self.buckets.add(|sums| texture::add_frame(values, scales, self.history, sums));
                }
                Summary::Spectrum { window, bands } => {
                    let histories = self.history.rows_mut(window).zip(values);
                    histories.for_each(|(history, value)| history.put(*self.filled as usize, value));
                    *self.filled += 1;
                    if *self.filled as usize >= window {
                        self.buckets.add(|sums| spectrum::add_frame(self.history, window, bands, sums));
                        spectrum::advance(self.history, window);
                        *self.filled /= 2;
                    }
                }
            }
        }
    }

    /// Forgets the oldest `hop` samples, for which [`Summary::can_slide`] holds.
    pub(crate) fn slide(&mut self, hop: usize) {
        self.buckets.drop_oldest(hop / self.signal.summary.stride());
    }

    /// Writes the features of the take so far to `out`, a row for each generator.
    ///
    /// Fails if `scratch` is shorter than [`Summary::describe_need`].
    #[inline(always)]
    pub fn describe(&self, out: &mut [T], scratch: Scratch<T>) -> Result<()> {
        let (summary, channels) = (self.signal.summary, self.signal.channels.len());
        let out = out.head_mut(summary.generators() * summary.features(channels));
        match summary {
            Summary::Shape | Summary::Path => {
                let style = if summary == Summary::Shape { path::SHAPE } else { path::PATH };
                return path::describe(&self.buckets, channels, self.signal.limit, style, out, scratch);
            }
            Summary::Texture { scales } => {
                self.buckets.resample(summary.generators(), out);
                compress(out, scales, texture::root);
            }
            Summary::Spectrum { window, bands } => {
                self.buckets.resample(summary.generators(), out);
                // A take shorter than the window is padded with its first sample.
                for row in out.rows_mut(summary.frame(channels)).filter(|_| self.buckets.is_empty()) {
                    spectrum::add_frame(self.history, window, bands, row);
                }
                compress(out, bands, spectrum::root);
            }
        }
        Ok(())
    }
}

/// Weighs each level, and takes the `root` of the `magnitudes` values after it.
fn compress<T: Real>(features: &mut [T], magnitudes: usize, root: impl Fn(f32) -> f32) {
    for channel in features.rows_mut(1 + magnitudes) {
        let (level, magnitudes) = channel.cut_mut(1);
        vector::scale(level, T::from_f32(LEVEL));
        magnitudes.iter_mut().for_each(|value| *value = T::from_f32(root(value.to_f32())));
    }
}
