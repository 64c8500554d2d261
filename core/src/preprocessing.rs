//! How recordings became frames, as a model remembers it.

/// How recordings became frames.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Preprocessing {
    /// The frames were given as numbers.
    #[default]
    None,
    /// Each frame describes one grey image.
    Image {
        /// The width that images are scaled to.
        width: u16,
        /// The height that images are scaled to.
        height: u16,
        /// What is measured on the scaled image.
        features: ImageFeatures,
    },
    /// Frames are mel bands of sound.
    Audio {
        /// Samples a second.
        sample_rate: u32,
    },
    /// The frames were given as numbers, in columns with names.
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
}
