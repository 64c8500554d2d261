//! How a view compares two cones.

use crate::spec::{MAX_FEATURES, MAX_RANK, Settings, code, optional, within};

/// The shape of the soft span kernel.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SoftSpan {
    /// The mass ε below which a direction fades out of the span.
    pub softness: f32,
    /// The share of each cosine that is replaced by a bump around 1.
    pub bend: f32,
    /// How narrow the bump is.
    pub sharpness: f32,
}

impl SoftSpan {
    pub(crate) const fn from_words([softness, bend, sharpness]: [u32; 3]) -> Self {
        Self {
            softness: f32::from_bits(softness),
            bend: f32::from_bits(bend),
            sharpness: f32::from_bits(sharpness),
        }
    }

    pub(crate) const fn is_valid(self) -> bool {
        matches!((self.softness, self.bend, self.sharpness), (0.0..=f32::MAX, 0.0..=1.0, 0.0..=f32::MAX))
    }
}

/// How two cones are compared.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Comparison {
    /// By a kernel on their soft spans.
    SoftSpans(SoftSpan),
    /// By the canonical angles between their spans (eq. 2).
    Spans {
        /// How many of the first angles count, each with a stored weight. With none given, all count equally.
        angles: Option<usize>,
    },
    /// By the angles between the cones (eq. 8).
    Cones {
        /// How many of the first angles count, if not all.
        angles: Option<usize>,
        /// How many references, the nearest by their spans, get cone angles, if not all.
        shortlist: Option<usize>,
        /// How many starts the search for each angle takes.
        starts: usize,
    },
    /// By the mean bump between the points of two timed cones.
    Bumps {
        /// The factor on a difference in features.
        gain: f32,
        /// The factor on a difference in time, as a share of the take.
        timing: f32,
        /// The points in the dictionary of a folded read-out. Other read-outs have none.
        entries: usize,
    },
}

impl Comparison {
    /// Returns the name for people.
    pub const fn name(self) -> &'static str {
        match self {
            Self::SoftSpans(_) => "soft spans",
            Self::Spans { .. } => "canonical angles",
            Self::Cones { .. } => "cone angles",
            Self::Bumps { .. } => "bumps",
        }
    }

    /// Returns how many of the first angles count, if there is a limit.
    pub const fn angles(self) -> Option<usize> {
        match self {
            Self::Spans { angles } | Self::Cones { angles, .. } => angles,
            _ => None,
        }
    }

    /// Returns how many references get cone angles, if there is a limit.
    pub const fn shortlist(self) -> Option<usize> {
        match self {
            Self::Cones { shortlist, .. } => shortlist,
            _ => None,
        }
    }

    pub(super) const fn decode(section: &Settings) -> Option<Self> {
        Some(match (&section.tag, section.words()) {
            (b"SOFT", &[a, b, c]) => Self::SoftSpans(SoftSpan::from_words([a, b, c])),
            (b"BUMP", &[gain, timing, entries]) => Self::Bumps {
                gain: f32::from_bits(gain),
                timing: f32::from_bits(timing),
                entries: entries as usize,
            },
            (b"SPAN", &[angles]) => Self::Spans { angles: optional(angles) },
            (b"ANGL", &[angles, shortlist, starts]) => Self::Cones {
                angles: optional(angles),
                shortlist: optional(shortlist),
                starts: starts as usize,
            },
            _ => return None,
        })
    }

    pub(super) fn encode(self) -> Settings {
        match self {
            Self::SoftSpans(SoftSpan { softness, bend, sharpness }) => {
                Settings::new(b"SOFT", [softness, bend, sharpness].map(f32::to_bits))
            }
            Self::Spans { angles } => Settings::new(b"SPAN", [code(angles)]),
            Self::Bumps { gain, timing, entries } => {
                Settings::new(b"BUMP", [gain.to_bits(), timing.to_bits(), entries as u32])
            }
            Self::Cones { angles, shortlist, starts } => {
                Settings::new(b"ANGL", [code(angles), code(shortlist), starts as u32])
            }
        }
    }

    pub(super) const fn is_valid(self) -> bool {
        code(self.angles()) as usize <= MAX_RANK
            && match self {
                Self::SoftSpans(kernel) => kernel.is_valid(),
                Self::Spans { .. } => true,
                Self::Bumps { gain, timing, entries } => {
                    matches!((gain, timing, entries), (0.0..=f32::MAX, 0.0..=f32::MAX, ..=MAX_FEATURES))
                }
                Self::Cones { starts, .. } => within(starts, 1, 2 * MAX_RANK),
            }
    }
}
