//! How a view gathers frames into a cone, and where it compares cones.

use crate::spec::{InputCone, MAX_RANK, Settings};

/// How a view gathers its frames into a cone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cone {
    /// Generators that stand for the frames' directions, whatever their order.
    Orderless {
        /// How the generators are found.
        way: InputCone,
        /// The most generators.
        rank: usize,
    },
    /// Generators that stand for equal stretches of the take, in order.
    Timed {
        /// The number of generators.
        rank: usize,
    },
}

impl Cone {
    /// Returns the name for people.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Orderless { way, .. } => way.name(),
            Self::Timed { .. } => "timed",
        }
    }

    /// Returns the most generators that the cone can have.
    pub const fn rank(self) -> usize {
        match self {
            Self::Orderless { rank, .. } | Self::Timed { rank } => rank,
        }
    }

    /// Whether the cone grows frame by frame in the core. If not, a host makes it of the whole set.
    pub const fn is_streamed(self) -> bool {
        !matches!(self, Self::Orderless { way: InputCone::Nmf | InputCone::Pca, .. })
    }

    pub(crate) const fn from_words(way: u32, rank: u32) -> Option<Self> {
        let Some(way) = InputCone::from_code(way) else { return None };
        Some(Self::Orderless { way, rank: rank as usize })
    }

    pub(super) const fn decode(section: &Settings) -> Option<Self> {
        match (&section.tag, section.words()) {
            (b"CONE", &[way, rank]) => Self::from_words(way, rank),
            (b"TIME", &[rank]) => Some(Self::Timed { rank: rank as usize }),
            _ => None,
        }
    }

    pub(super) fn encode(self) -> Settings {
        match self {
            Self::Orderless { way, rank } => Settings::new(b"CONE", [way as u32, rank as u32]),
            Self::Timed { rank } => Settings::new(b"TIME", [rank as u32]),
        }
    }
}

/// What training saw of a view's cones. A table beside it holds the least and greatest of each value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Range {
    /// The least spread of the generators about their mean that is accepted, from 0 to 1.
    pub least_spread: f32,
}

impl Range {
    pub(super) const fn decode(section: &Settings) -> Option<Self> {
        match (&section.tag, section.words()) {
            (b"RANG", &[spread]) => Some(Self { least_spread: f32::from_bits(spread) }),
            _ => None,
        }
    }

    pub(super) fn encode(self) -> Settings {
        Settings::new(b"RANG", [self.least_spread.to_bits()])
    }

    pub(super) const fn is_valid(self) -> bool {
        matches!(self.least_spread, 0.0..=1.0)
    }
}

/// The span of each trained class before the projection, which confidence heeds. A table beside it holds the axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ClassSpans {
    /// The axes of each class.
    pub axes: usize,
    /// The share of a held-out set that typically lies along its class's axes, from 0 to 1.
    pub typical: f32,
}

impl ClassSpans {
    pub(super) const fn decode(section: &Settings) -> Option<Self> {
        match (&section.tag, section.words()) {
            (b"CLAS", &[axes, typical]) => {
                Some(Self { axes: axes as usize, typical: f32::from_bits(typical) })
            }
            _ => None,
        }
    }

    pub(super) fn encode(self) -> Settings {
        Settings::new(b"CLAS", [self.axes as u32, self.typical.to_bits()])
    }

    pub(super) const fn is_valid(self) -> bool {
        matches!((self.axes, self.typical), (1..=MAX_RANK, 0.0..=1.0))
    }
}

/// The space in which a view compares cones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Space {
    /// The space in which the cones are built.
    Own,
    /// The image of a learnt linear map.
    Projected {
        /// The rows of the map.
        dimensions: usize,
    },
    /// Principal axes about a centre, then the length that they leave out, then time. A timed cone lies in it.
    Timed {
        /// The number of axes.
        axes: usize,
    },
}

impl Space {
    pub(super) const fn decode(section: &Settings) -> Option<Self> {
        match (&section.tag, section.words()) {
            (b"AXES", &[dimensions]) => Some(Self::Projected { dimensions: dimensions as usize }),
            (b"PRIN", &[axes]) => Some(Self::Timed { axes: axes as usize }),
            _ => None,
        }
    }

    pub(super) fn encode(self) -> Option<Settings> {
        match self {
            Self::Own => None,
            Self::Projected { dimensions } => Some(Settings::new(b"AXES", [dimensions as u32])),
            Self::Timed { axes } => Some(Settings::new(b"PRIN", [axes as u32])),
        }
    }
}
