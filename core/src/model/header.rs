//! A model's header: its settings, and the sizes that follow from them.

use super::{Comparison, InputCone, Method, Readout, write_words};
use crate::{Error, ImageFeatures, Preprocessing, Result};

/// The version of the format that this release writes, and the newest that it reads.
pub const VERSION: u32 = 1;

const MAGIC: u32 = u32::from_le_bytes(*b"CONE");
const WORDS: usize = 30;

/// The most values in a frame.
pub const MAX_FEATURES: usize = 1 << 20;
/// The most generators in a model's cones.
pub const MAX_RANK: usize = 256;
/// The most classes in a model.
pub const MAX_CLASSES: usize = 1 << 16;

/// The shape of the soft span kernel.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SoftSpan {
    /// ε: directions with less mass than this fade out of the span.
    pub softness: f32,
    /// The share of each cosine that is replaced by a bump around 1.
    pub bend: f32,
    /// How narrow that bump is.
    pub sharpness: f32,
}

/// What a kernel read-out needs to learn more examples on a device.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Learning {
    /// The ridge λ.
    pub ridge: f32,
    /// How many directions of the kernel's space count as explained by the trained classes.
    pub explained: usize,
    /// How alike two sets of one class are, from 0 (no more than any two) to 1.
    pub likeness: f32,
    /// The factor on the score of an enrolled class that has one example.
    pub enrolled_gain: f32,
}

impl Learning {
    /// What makes up for the low scores of a class with few `sets`, relative to a class with one.
    pub fn gain(&self, sets: usize) -> f32 {
        self.likeness + (1.0 - self.likeness) / sets as f32
    }
}

/// A model's settings. The format's page in the manual gives each field's place.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Header {
    /// The method that was asked for.
    pub method: Method,
    /// How a set becomes a cone.
    pub input_cone: InputCone,
    /// How cones are compared.
    pub comparison: Comparison,
    /// How similarities become scores.
    pub readout: Readout,
    /// Whether weights are `i8`, and not `f32`.
    pub compact: bool,
    /// Whether each value has an offset and a scale.
    pub standardised: bool,
    /// How recordings became frames.
    pub preprocessing: Preprocessing,
    /// The values in a frame.
    pub features: usize,
    /// How many adjacent features are summed into one.
    pub pool: usize,
    /// The most generators in the input's cone.
    pub input_rank: usize,
    /// The dimensions that cones are projected to, or 0 to leave them as they are.
    pub projection: usize,
    /// The number of classes.
    pub classes: usize,
    /// The bytes of all labels together.
    pub label_bytes: usize,
    /// The number of reference cones.
    pub references: usize,
    /// The most generators in a reference.
    pub rank: usize,
    /// How many angles count, or 0 for all.
    pub angles: usize,
    /// How many references get cone angles, or 0 for all.
    pub shortlist: usize,
    /// How many starts the search for each cone angle takes.
    pub starts: usize,
    /// A constant appended to each frame, or 0 for none.
    pub lift: f32,
    /// The kernel, where soft spans are compared.
    pub soft_span: SoftSpan,
    /// For enrolment under a kernel read-out.
    pub learning: Learning,
    /// The least confidence that is accepted; −∞ accepts everything.
    pub threshold: f32,
}

impl Header {
    /// The length of an encoded header.
    pub const BYTES: usize = 4 * WORDS;

    /// The values in a frame after pooling.
    pub const fn pooled(&self) -> usize {
        if self.pool == 0 { 0 } else { self.features.div_ceil(self.pool) }
    }

    /// The dimensions of the space in which cones are built.
    pub const fn lifted(&self) -> usize {
        self.pooled().saturating_add((self.lift != 0.0) as usize)
    }

    /// The dimensions of the space in which cones are compared.
    pub const fn dimensions(&self) -> usize {
        if self.projection == 0 { self.lifted() } else { self.projection }
    }

    /// The bytes that start a model.
    pub fn encode(&self) -> [u8; Self::BYTES] {
        let [source, detail] = match self.preprocessing {
            Preprocessing::None => [0, 0],
            Preprocessing::Audio { sample_rate } => [1, sample_rate],
            Preprocessing::Image { width, height, features } => {
                [2 + features as u32, u32::from(width) | u32::from(height) << 16]
            }
            Preprocessing::Table { names, order } => [5, u32::from(names) | u32::from(order) << 16],
        };
        let count = |count: usize| u32::try_from(count).unwrap_or(u32::MAX);
        let words: [u32; WORDS] = [
            MAGIC,
            VERSION,
            count(self.file_bytes()),
            self.method as u32,
            self.input_cone as u32,
            self.comparison as u32,
            self.readout as u32,
            u32::from(self.compact) | u32::from(self.standardised) << 1,
            source,
            detail,
            count(self.features),
            count(self.pool),
            count(self.input_rank),
            count(self.projection),
            count(self.classes),
            count(self.label_bytes),
            count(self.references),
            count(self.rank),
            count(self.angles),
            count(self.shortlist),
            count(self.starts),
            self.lift.to_bits(),
            self.soft_span.softness.to_bits(),
            self.soft_span.bend.to_bits(),
            self.soft_span.sharpness.to_bits(),
            self.learning.ridge.to_bits(),
            count(self.learning.explained),
            self.learning.likeness.to_bits(),
            self.learning.enrolled_gain.to_bits(),
            self.threshold.to_bits(),
        ];
        let mut bytes = [0; Self::BYTES];
        write_words(&mut bytes, &words);
        bytes
    }

    /// Reads and checks the start of a model, but not its checksum.
    pub const fn decode(bytes: &[u8]) -> Result<Self> {
        let mut words = [0; WORDS];
        let (stored, _) = bytes.as_chunks();
        let mut index = 0;
        while index < WORDS && index < stored.len() {
            words[index] = u32::from_le_bytes(stored[index]);
            index += 1;
        }
        if words[0] != MAGIC {
            return Err(Error::NotAModel);
        }
        if words[1] > VERSION {
            return Err(Error::NewerVersion { version: words[1] });
        }
        if bytes.len() < Self::BYTES {
            return Err(Error::Length { expected: Self::BYTES, found: bytes.len() });
        }
        match Self::from_words(&words) {
            Some(header) if header.is_sound() && header.file_bytes() == words[2] as usize => Ok(header),
            _ => Err(Error::Damaged),
        }
    }

    const fn from_words(words: &[u32; WORDS]) -> Option<Self> {
        let (VERSION, Some(method), Some(input_cone), Some(comparison), Some(readout), 0..4) = (
            words[1],
            Method::from_code(words[3]),
            InputCone::from_code(words[4]),
            Comparison::from_code(words[5]),
            Readout::from_code(words[6]),
            words[7],
        ) else {
            return None;
        };
        let (low, high) = (words[9] as u16, (words[9] >> 16) as u16);
        Some(Self {
            method,
            input_cone,
            comparison,
            readout,
            compact: words[7] & 1 != 0,
            standardised: words[7] & 2 != 0,
            preprocessing: match words[8] {
                0 => Preprocessing::None,
                1 => Preprocessing::Audio { sample_rate: words[9] },
                2 => Preprocessing::Image { width: low, height: high, features: ImageFeatures::Pixels },
                3 => Preprocessing::Image { width: low, height: high, features: ImageFeatures::Hog },
                4 => Preprocessing::Image { width: low, height: high, features: ImageFeatures::Lbp },
                5 => Preprocessing::Table { names: low, order: high },
                _ => return None,
            },
            features: words[10] as usize,
            pool: words[11] as usize,
            input_rank: words[12] as usize,
            projection: words[13] as usize,
            classes: words[14] as usize,
            label_bytes: words[15] as usize,
            references: words[16] as usize,
            rank: words[17] as usize,
            angles: words[18] as usize,
            shortlist: words[19] as usize,
            starts: words[20] as usize,
            lift: f32::from_bits(words[21]),
            soft_span: SoftSpan {
                softness: f32::from_bits(words[22]),
                bend: f32::from_bits(words[23]),
                sharpness: f32::from_bits(words[24]),
            },
            learning: Learning {
                ridge: f32::from_bits(words[25]),
                explained: words[26] as usize,
                likeness: f32::from_bits(words[27]),
                enrolled_gain: f32::from_bits(words[28]),
            },
            threshold: f32::from_bits(words[29]),
        })
    }

    const fn is_sound(&self) -> bool {
        const fn within(value: usize, least: usize, most: usize) -> bool {
            least <= value && value <= most
        }
        let references_fit = match (self.readout, self.comparison) {
            (Readout::Folded, Comparison::SoftSpans) => self.references == 0,
            (Readout::Folded, _) => false,
            (Readout::Ridge, _) => self.references > 0 && self.shortlist == 0,
            (Readout::Nearest, _) => self.references > 0,
        };
        references_fit
            && within(self.features, 1, MAX_FEATURES)
            && within(self.pool, 1, self.features)
            && within(self.projection, 0, self.lifted())
            && within(self.input_rank, 1, MAX_RANK)
            && within(self.rank, 1, MAX_RANK)
            && within(self.angles, 0, MAX_RANK)
            && within(self.starts, 1, 2 * MAX_RANK)
            && within(self.shortlist, 0, self.references)
            && within(self.classes, 1, MAX_CLASSES)
            && within(self.learning.explained, 0, self.classes)
            && self.lift.is_finite()
    }
}
