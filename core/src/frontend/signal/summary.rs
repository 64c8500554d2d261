//! The four things that a view can keep of a signal, and their sizes.

use super::{path, spectrum, texture};
use crate::cone::timed::Buckets;
use crate::{Need, Real};

/// What a view keeps of a signal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Summary {
    /// The local shape of the take at each moment, whatever its size and offset.
    Shape,
    /// The course of the take, with rests shortened and quick moves drawn out.
    Path,
    /// The strength of each channel at several time scales.
    Texture {
        /// The number of scales, from 1 to [`Summary::MOST_SCALES`].
        scales: usize,
    },
    /// The short-time spectrum of each channel.
    Spectrum {
        /// The samples in a window: 8, 16, 32 or 64.
        window: usize,
        /// The bands of a channel: a power of two, up to half of the window.
        bands: usize,
    },
}

impl Summary {
    /// The most scales of a texture.
    pub const MOST_SCALES: usize = texture::RATES.len();

    /// Returns the summaries that suit takes of `channels` channels and about `length` samples.
    pub fn suited_to(channels: usize, length: usize) -> [Self; 4] {
        let (window, bands) = spectrum::suited_to(channels, length);
        [
            Self::Shape,
            Self::Path,
            Self::Texture { scales: texture::scales(length) },
            Self::Spectrum { window, bands },
        ]
    }

    /// Returns whether the settings are within their ranges.
    pub(crate) const fn is_valid(self) -> bool {
        match self {
            Self::Shape | Self::Path => true,
            Self::Texture { scales } => scales >= 1 && scales <= Self::MOST_SCALES,
            Self::Spectrum { window, bands } => {
                matches!(window, 8 | 16 | 32 | 64) && bands.is_power_of_two() && bands <= window / 2
            }
        }
    }

    /// Reads a summary from its code and two settings.
    pub(crate) const fn from_words(words: [u32; 3]) -> Option<Self> {
        match words {
            [0, 0, 0] => Some(Self::Shape),
            [1, 0, 0] => Some(Self::Path),
            [2, scales, 0] => Some(Self::Texture { scales: scales as usize }),
            [3, window, bands] => Some(Self::Spectrum { window: window as usize, bands: bands as usize }),
            _ => None,
        }
    }

    pub(crate) const fn words(self) -> [u32; 3] {
        match self {
            Self::Shape => [0, 0, 0],
            Self::Path => [1, 0, 0],
            Self::Texture { scales } => [2, scales as u32, 0],
            Self::Spectrum { window, bands } => [3, window as u32, bands as u32],
        }
    }

    /// Returns the name for people.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Shape => "shape",
            Self::Path => "path",
            Self::Texture { .. } => "texture",
            Self::Spectrum { .. } => "spectrum",
        }
    }

    /// Returns the number of generators of a take. More of them gained nothing in cross-validation.
    pub const fn generators(self) -> usize {
        match self {
            Self::Shape | Self::Path => path::GENERATORS,
            Self::Texture { .. } => 8,
            Self::Spectrum { .. } => 4,
        }
    }

    /// Returns the number of features of a generator.
    pub const fn features(self, channels: usize) -> usize {
        match self {
            Self::Shape | Self::Path => path::CONTEXT * channels,
            _ => self.frame(channels),
        }
    }

    /// Returns the memory that holds a take between samples.
    pub(crate) const fn state_need<T: Real>(self, channels: usize) -> Need {
        Buckets::<T>::need(self.buckets(), self.frame(channels)).and(Need::new(self.history() * channels, 1))
    }

    /// Returns the scratch that turns that memory into features.
    pub(crate) const fn describe_need(self, channels: usize) -> Need {
        match self {
            Self::Shape | Self::Path => path::need(channels),
            _ => Need::new(0, 0),
        }
    }

    /// Returns whether a take of `length` samples can lose its first `hop`, and be as if it had started there.
    ///
    /// Those samples must fill whole buckets. The filters of a texture never quite forget them.
    pub(crate) const fn can_slide(self, length: usize, hop: usize) -> bool {
        let frames = match self {
            Self::Shape | Self::Path => length,
            Self::Spectrum { .. } => (length / self.stride()).saturating_sub(1),
            Self::Texture { .. } => return false,
        };
        let bucket = frames.div_ceil(self.buckets()).next_power_of_two();
        hop.is_multiple_of(bucket * self.stride()) && hop / self.stride() < frames
    }

    /// The samples from one frame to the next.
    pub(super) const fn stride(self) -> usize {
        match self {
            Self::Spectrum { window: window @ 2.., .. } => window / 2,
            _ => 1,
        }
    }

    pub(super) const fn buckets(self) -> usize {
        match self {
            Self::Shape | Self::Path => 48,
            Self::Texture { .. } => 12,
            Self::Spectrum { .. } => 8,
        }
    }

    /// The values in a frame: each channel's level, followed by its magnitudes.
    pub(super) const fn frame(self, channels: usize) -> usize {
        match self {
            Self::Shape | Self::Path => channels,
            Self::Texture { scales: magnitudes } | Self::Spectrum { bands: magnitudes, .. } => {
                (1 + magnitudes) * channels
            }
        }
    }

    /// The values that each channel carries from one sample to the next.
    pub(super) const fn history(self) -> usize {
        match self {
            Self::Shape | Self::Path => 0,
            Self::Texture { scales } => scales,
            Self::Spectrum { window, .. } => window,
        }
    }
}
