//! How a recording becomes the frames that all of a model's views share.

use super::Settings;
use crate::mel;

/// How a recording becomes frames.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Preprocessing {
    /// The frames are given as numbers.
    #[default]
    None,
    /// Each frame describes one image, and is made on a host.
    Image {
        /// The width that images are scaled to.
        width: u16,
        /// The height that images are scaled to.
        height: u16,
        /// What is measured on the scaled image.
        features: ImageFeatures,
    },
    /// Frames are [mel bands](crate::mel) of sound.
    Audio {
        /// Samples a second.
        sample_rate: u32,
    },
    /// The frames are given as numbers, in columns whose names are known only by two hashes.
    Table {
        /// A hash of the names, sorted.
        names: u16,
        /// A hash of the names in the order of the columns.
        order: u16,
    },
}

/// What is measured on an image.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum ImageFeatures {
    /// Grey levels.
    #[default]
    Pixels,
    /// Histograms of oriented gradients.
    Hog,
    /// Histograms of local binary patterns.
    Lbp,
    /// The output of a neural network.
    Network,
}

impl Preprocessing {
    /// Reads the code of a source, and the word that details it.
    pub(crate) const fn from_words(source: u32, detail: u32) -> Option<Self> {
        let (low, high) = (detail as u16, (detail >> 16) as u16);
        let features = match source {
            0 if detail == 0 => return Some(Self::None),
            1 => return Some(Self::Audio { sample_rate: detail }),
            2 => ImageFeatures::Pixels,
            3 => ImageFeatures::Hog,
            4 => ImageFeatures::Lbp,
            5 => return Some(Self::Table { names: low, order: high }),
            6 => ImageFeatures::Network,
            _ => return None,
        };
        Some(Self::Image { width: low, height: high, features })
    }

    pub(crate) const fn decode(section: &Settings) -> Option<Self> {
        match (&section.tag, section.words()) {
            (b"PREP", &[source, detail]) => Self::from_words(source, detail),
            _ => None,
        }
    }

    pub(crate) fn encode(self) -> Option<Settings> {
        let halves = |low: u16, high: u16| u32::from(low) | u32::from(high) << 16;
        let words = match self {
            Self::None => return None,
            Self::Audio { sample_rate } => [1, sample_rate],
            Self::Image { width, height, features } => {
                let source = if features == ImageFeatures::Network { 6 } else { 2 + features as u32 };
                [source, halves(width, height)]
            }
            Self::Table { names, order } => [5, halves(names, order)],
        };
        Some(Settings::new(b"PREP", words))
    }

    /// Whether this can give frames of that many values.
    pub(super) const fn suits(self, features: usize) -> bool {
        match self {
            Self::Audio { sample_rate } => {
                features == mel::DIMENSION
                    && mel::LOWEST_RATE <= sample_rate
                    && sample_rate <= mel::HIGHEST_RATE
            }
            Self::Image { width, height, .. } => width > 0 && height > 0,
            Self::None | Self::Table { .. } => true,
        }
    }
}
