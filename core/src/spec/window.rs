//! How a model of states cuts a stream into windows, and smooths their answers.

use super::{Settings, within};

/// The windows of a model of states. Lengths are in rows, or for sound in steps of 10 ms.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Window {
    /// The rows in a window.
    pub length: usize,
    /// The rows from the start of one window to the start of the next.
    pub hop: usize,
    /// What a change of state costs, in units of score.
    pub penalty: f32,
    /// What a rejected window costs an accepted span, or an accepted window a rejected one, in units of score.
    pub doubt: f32,
}

impl Window {
    /// The most rows in a window.
    pub const MOST_ROWS: usize = 1 << 24;

    /// The most windows that a row may be in.
    pub const MOST_OVERLAP: usize = 16;

    /// Returns the most windows that a row is in.
    pub const fn overlap(&self) -> usize {
        self.length.div_ceil(if self.hop > 0 { self.hop } else { 1 })
    }

    pub(crate) const fn decode(section: &Settings) -> Option<Self> {
        let (b"WIND", &[length, hop, penalty, doubt]) = (&section.tag, section.words()) else { return None };
        let (penalty, doubt) = (f32::from_bits(penalty), f32::from_bits(doubt));
        Some(Self { length: length as usize, hop: hop as usize, penalty, doubt })
    }

    pub(crate) fn encode(self) -> Settings {
        Settings::new(
            b"WIND",
            [self.length as u32, self.hop as u32, self.penalty.to_bits(), self.doubt.to_bits()],
        )
    }

    pub(super) const fn is_valid(&self) -> bool {
        within(self.length, 1, Self::MOST_ROWS)
            && within(self.hop, 1, self.length)
            && self.overlap() <= Self::MOST_OVERLAP
            && matches!(
                (self.penalty, self.doubt),
                (f32::MIN_POSITIVE..=f32::MAX, f32::MIN_POSITIVE..=f32::MAX)
            )
    }
}
