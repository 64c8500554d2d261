//! What a view measures on the frames, and how it scales those measures.

use crate::frontend::signal::Summary;
use crate::frontend::sound::Sound;
use crate::mel;
use crate::spec::{Settings, within};

/// The most channels in a raw signal.
pub const MAX_CHANNELS: usize = 256;
/// The widest clamp on standardised samples. Sums of their squares stay far within an `f32`.
const MAX_LIMIT: f32 = 1e6;

/// What a view measures on the frames that are pushed.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum FrontEnd {
    /// The frames as they are given, or sums of their adjacent values.
    AsGiven {
        /// The values in a frame.
        features: usize,
        /// How many adjacent values are summed into one.
        pool: usize,
    },
    /// A summary of a raw signal, whose frames are single samples. It makes a timed cone.
    Signal {
        /// The values in a sample.
        channels: usize,
        /// The magnitude that standardised samples are clamped to.
        limit: f32,
        /// What is kept of them.
        summary: Summary,
    },
    /// The loud part of a short sound, from frames of mel bands. It makes a timed cone.
    Sound(Sound),
}

impl FrontEnd {
    /// Returns the name for people.
    pub const fn name(&self) -> &'static str {
        match self {
            Self::AsGiven { .. } => "frames",
            Self::Signal { summary, .. } => summary.name(),
            Self::Sound(_) => "sound",
        }
    }

    /// Returns the number of values in each frame that goes in.
    pub const fn inputs(&self) -> usize {
        match *self {
            Self::AsGiven { features, .. } | Self::Signal { channels: features, .. } => features,
            Self::Sound(_) => mel::DIMENSION,
        }
    }

    /// Returns the number of values in each frame that comes out.
    #[inline(always)]
    pub const fn outputs(&self) -> usize {
        match *self {
            Self::AsGiven { features, .. } => features.div_ceil(self.pool()),
            Self::Signal { channels, summary, .. } => summary.features(channels),
            Self::Sound(_) => Sound::FEATURES,
        }
    }

    /// Returns the number of generators, if the front end makes a timed cone.
    pub const fn generators(&self) -> Option<usize> {
        match *self {
            Self::Signal { summary, .. } => Some(summary.generators()),
            Self::Sound(_) => Some(Sound::GENERATORS),
            _ => None,
        }
    }

    /// Returns how many adjacent values are summed into one.
    pub const fn pool(&self) -> usize {
        match *self {
            Self::AsGiven { pool: pool @ 1.., .. } => pool,
            _ => 1,
        }
    }

    pub(super) const fn decode(section: &Settings, features: usize) -> Option<Self> {
        match (&section.tag, section.words()) {
            (b"POOL", &[pool]) => Some(Self::AsGiven { features, pool: pool as usize }),
            (b"SOUN", &[first_band, bands, floor, subtraction, centring]) => Some(Self::Sound(Sound {
                first_band: first_band as usize,
                bands: bands as usize,
                floor: f32::from_bits(floor),
                subtraction: f32::from_bits(subtraction),
                centring: f32::from_bits(centring),
            })),
            (b"SIGN", &[limit, kind, first, second]) => match Summary::from_words([kind, first, second]) {
                Some(summary) => {
                    Some(Self::Signal { channels: features, limit: f32::from_bits(limit), summary })
                }
                None => None,
            },
            _ => None,
        }
    }

    pub(super) fn encode(&self) -> Option<Settings> {
        match *self {
            Self::AsGiven { pool, .. } => (pool != 1).then(|| Settings::new(b"POOL", [pool as u32])),
            Self::Sound(Sound { first_band, bands, floor, subtraction, centring }) => {
                let [floor, subtraction, centring] = [floor, subtraction, centring].map(f32::to_bits);
                Some(Settings::new(b"SOUN", [first_band as u32, bands as u32, floor, subtraction, centring]))
            }
            Self::Signal { limit, summary, .. } => {
                let [kind, first, second] = summary.words();
                Some(Settings::new(b"SIGN", [limit.to_bits(), kind, first, second]))
            }
        }
    }

    pub(super) const fn is_valid(&self) -> bool {
        match *self {
            Self::AsGiven { features, pool } => within(pool, 1, features),
            Self::Sound(sound) => sound.is_valid(),
            Self::Signal { channels, limit, summary } => {
                within(channels, 1, MAX_CHANNELS) && matches!(limit, 0.0..=MAX_LIMIT) && summary.is_valid()
            }
        }
    }
}

/// How a front end's values are brought to one scale.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Normalisation {
    /// Whether each value has an offset and a scale.
    pub standardised: bool,
    /// Whether each feature has a weight too, which takes its unit out before it is pooled with others.
    pub weighted: bool,
    /// A constant that is appended to each frame, so that its length survives scaling to a unit vector.
    pub lift: Option<f32>,
}

impl Normalisation {
    /// The normalisation that changes nothing.
    pub const NONE: Self = Self { standardised: false, weighted: false, lift: None };

    pub(crate) const fn from_words(standardised: bool, lift: u32) -> Self {
        let lift = f32::from_bits(lift);
        Self { standardised, weighted: false, lift: if lift == 0.0 { None } else { Some(lift) } }
    }

    pub(super) const fn decode(section: &Settings) -> Option<Self> {
        match (&section.tag, section.words()) {
            (b"NORM", &[kind @ 0..3, lift]) => {
                Some(Self { weighted: kind == 2, ..Self::from_words(kind > 0, lift) })
            }
            _ => None,
        }
    }

    pub(super) fn encode(self) -> Option<Settings> {
        let words =
            [u32::from(self.standardised) + u32::from(self.weighted), self.lift.unwrap_or(0.0).to_bits()];
        (self != Self::NONE).then(|| Settings::new(b"NORM", words))
    }

    pub(super) const fn is_valid(self) -> bool {
        (self.standardised || !self.weighted) && !matches!(self.lift, Some(lift) if !lift.is_finite())
    }
}
