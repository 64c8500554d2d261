//! How similarities become scores, and scores a decision.

use super::Settings;

/// How similarities become class scores.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Readout {
    /// A class scores as its most similar reference.
    Nearest {
        /// The number of reference cones in each view.
        references: usize,
    },
    /// A class scores a weighted sum of the similarities to all references.
    Ridge {
        /// The number of reference cones in each view.
        references: usize,
    },
    /// A ridge read-out with its references folded into one table of weights a view.
    Folded,
    /// The only class scores the share of a set that lies within the span of the references.
    Novelty {
        /// The number of reference cones in each view.
        references: usize,
        /// How many standard deviations below its examples' scores a normal learnt later puts its threshold.
        margin: f32,
    },
}

impl Readout {
    /// Returns the name for people.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Nearest { .. } => "nearest reference",
            Self::Ridge { .. } => "kernel ridge",
            Self::Folded => "folded ridge",
            Self::Novelty { .. } => "novelty",
        }
    }

    /// Returns the number of reference cones in each view.
    pub const fn references(self) -> usize {
        match self {
            Self::Nearest { references } | Self::Ridge { references } | Self::Novelty { references, .. } => {
                references
            }
            Self::Folded => 0,
        }
    }

    /// Whether the scores come from kernel regression, and so aim at 1 for the right class and 0 for the rest.
    pub const fn is_kernel(self) -> bool {
        !matches!(self, Self::Nearest { .. })
    }

    /// Reads the code of a read-out, and its number of references.
    pub(crate) const fn from_words(kind: u32, references: u32) -> Option<Self> {
        match (kind, references as usize) {
            (0, references) => Some(Self::Nearest { references }),
            (1, references) => Some(Self::Ridge { references }),
            (2, 0) => Some(Self::Folded),
            _ => None,
        }
    }

    pub(crate) const fn decode(section: &Settings) -> Option<Self> {
        match (&section.tag, section.words()) {
            (b"READ", &[kind, references]) => Self::from_words(kind, references),
            (b"NOVL", &[references, margin]) => {
                Some(Self::Novelty { references: references as usize, margin: f32::from_bits(margin) })
            }
            _ => None,
        }
    }

    pub(crate) fn encode(self) -> Settings {
        let kind = match self {
            Self::Nearest { .. } => 0,
            Self::Ridge { .. } => 1,
            Self::Folded => 2,
            Self::Novelty { references, margin } => {
                return Settings::new(b"NOVL", [references as u32, margin.to_bits()]);
            }
        };
        Settings::new(b"READ", [kind, self.references() as u32])
    }
}

/// The constants with which a model learns enrolled examples.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Learning {
    /// The ridge λ.
    pub ridge: f32,
    /// How many directions of the kernel's space count as explained by the trained classes.
    pub explained: usize,
    /// How alike two sets of one class are, ℓ, from 0 (no more than any two) to 1.
    pub likeness: f32,
    /// The factor on the score of an enrolled class that has one example.
    pub enrolled_gain: f32,
}

impl Learning {
    /// The constants under which enrolled examples count exactly as references do.
    pub const NONE: Self = Self { ridge: 0.0, explained: 0, likeness: 1.0, enrolled_gain: 1.0 };

    /// Returns the score multiplier ℓ + (1 − ℓ)/n for a class of n sets.
    pub fn gain(&self, sets: usize) -> f32 {
        self.likeness + (1.0 - self.likeness) / sets as f32
    }

    pub(crate) const fn from_words([ridge, explained, likeness, gain]: [u32; 4]) -> Self {
        Self {
            ridge: f32::from_bits(ridge),
            explained: explained as usize,
            likeness: f32::from_bits(likeness),
            enrolled_gain: f32::from_bits(gain),
        }
    }

    pub(crate) const fn decode(section: &Settings) -> Option<Self> {
        match (&section.tag, section.words()) {
            (b"LERN", &[a, b, c, d]) => Some(Self::from_words([a, b, c, d])),
            _ => None,
        }
    }

    pub(crate) fn encode(self) -> Settings {
        let Self { ridge, explained, likeness, enrolled_gain } = self;
        Settings::new(
            b"LERN",
            [ridge.to_bits(), explained as u32, likeness.to_bits(), enrolled_gain.to_bits()],
        )
    }

    pub(super) const fn is_valid(&self, classes: usize) -> bool {
        self.explained <= classes
            && matches!(self.ridge, 0.0..=f32::MAX)
            && matches!(self.likeness, 0.0..=1.0)
            && matches!(self.enrolled_gain, 0.0..=f32::MAX)
    }
}

/// Which answers are accepted. A set with no direction in any view never is.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Decision {
    /// Every set is accepted.
    AcceptAll,
    /// A set is accepted if it lies within the [`Range`](super::Range) of each view that has one.
    InRange,
    /// A set is accepted if it is in range, and its confidence reaches a threshold.
    Threshold(f32),
}

impl Decision {
    /// Returns the decision that accepts a confidence of at least `threshold`. −∞ accepts everything.
    pub const fn from_threshold(threshold: f32) -> Self {
        if threshold == f32::NEG_INFINITY { Self::AcceptAll } else { Self::Threshold(threshold) }
    }

    /// Returns the least confidence that is accepted, if there is one.
    pub const fn threshold(self) -> Option<f32> {
        match self {
            Self::Threshold(threshold) => Some(threshold),
            _ => None,
        }
    }

    pub(crate) const fn decode(section: &Settings) -> Option<Self> {
        match (&section.tag, section.words()) {
            (b"DECI", [0, 0]) => Some(Self::AcceptAll),
            (b"DECI", [1, 0]) => Some(Self::InRange),
            (b"DECI", &[2, threshold]) => Some(Self::Threshold(f32::from_bits(threshold))),
            _ => None,
        }
    }

    pub(crate) fn encode(self) -> Settings {
        let words = match self {
            Self::AcceptAll => [0, 0],
            Self::InRange => [1, 0],
            Self::Threshold(threshold) => [2, threshold.to_bits()],
        };
        Settings::new(b"DECI", words)
    }

    pub(super) const fn is_valid(self) -> bool {
        !matches!(self, Self::Threshold(threshold) if threshold.is_nan())
    }
}
