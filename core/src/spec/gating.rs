//! How a model of takes finds them in a stream.

use super::{Settings, within};

/// The settings with which a stream is cut into events. Lengths are in rows, or for sound in steps of 10 ms.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gating {
    /// The quiet rows that end an event.
    pub hangover: usize,
    /// The most rows in an event. A level that lasts longer becomes the background.
    pub longest: usize,
    /// The rows before an event that are classified with it, up to the hangover.
    pub lead: usize,
    /// The rows after an event that are classified with it, up to the hangover.
    pub tail: usize,
    /// The share of the way to a new value that the level moves in one row.
    pub smoothing: f32,
    /// The share of its peak below which an event has faded.
    pub fade: f32,
    /// The least level of an event, however still the background is.
    pub least: f32,
}

impl Gating {
    /// The longest hangover. A detector holds that many rows.
    pub const MOST_HANGOVER: usize = 1024;

    /// The most that `longest` can be.
    pub const MOST_ROWS: usize = 1 << 30;

    /// The settings for spoken words, which a model of sound has unless it states others.
    ///
    /// The hangover outlasts the closure of a stop consonant, and still announces a word within 300 ms. The least
    /// level is that of the last bit of 16-bit sound.
    pub const WORDS: Self =
        Self { hangover: 22, longest: 130, lead: 2, tail: 2, smoothing: 0.5, fade: 0.2, least: 3e-4 };

    pub(crate) const fn decode(section: &Settings) -> Option<Self> {
        let (b"EVNT", &[hangover, longest, lead, tail, smoothing, fade, least]) =
            (&section.tag, section.words())
        else {
            return None;
        };
        Some(Self {
            hangover: hangover as usize,
            longest: longest as usize,
            lead: lead as usize,
            tail: tail as usize,
            smoothing: f32::from_bits(smoothing),
            fade: f32::from_bits(fade),
            least: f32::from_bits(least),
        })
    }

    pub(crate) fn encode(self) -> Settings {
        let [hangover, longest, lead, tail] =
            [self.hangover, self.longest, self.lead, self.tail].map(|rows| rows as u32);
        Settings::new(
            b"EVNT",
            [
                hangover,
                longest,
                lead,
                tail,
                self.smoothing.to_bits(),
                self.fade.to_bits(),
                self.least.to_bits(),
            ],
        )
    }

    pub(super) const fn is_valid(&self) -> bool {
        within(self.hangover, 1, Self::MOST_HANGOVER)
            && within(self.longest, self.hangover, Self::MOST_ROWS)
            && self.lead <= self.hangover
            && self.tail <= self.hangover
            && matches!(
                (self.smoothing, self.fade, self.least),
                (f32::MIN_POSITIVE..=1.0, 0.0..=1.0, 0.0..=f32::MAX)
            )
    }
}
