//! A gate: from the level of each row of a stream to where its events start and end.
//!
//! The floor is the least level of the recent past, so it follows a changing background whatever its scale. An
//! event starts well above the floor, and ends once the level has stayed low, for both the floor and the event's
//! own peak, through a hangover. The ratios were chosen on words over recorded noise, and none was critical.

use crate::Real;
use crate::spec::Gating;

/// The multiples of the floor at which an event starts, and goes on.
const ONSET: f32 = 2.2;
const SUSTAIN: f32 = 1.8;
/// An event starts afresh when all but its latest rows lie under this multiple of the level at which it has
/// faded, since they were then background.
const BACKGROUND: f32 = 1.7;
/// The floor is the least of this many blocks, the newest unfinished. The others span the longest event.
const BLOCKS: usize = 4;

/// The words of a gate's state.
pub(super) const WORDS: usize = 6 + BLOCKS;

/// What a row means for the event.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Change {
    /// There is no event, or it is too soon to say whether the row belongs to it.
    Wait,
    /// An event starts with the last `rows` rows. It replaces any that had not ended.
    Start { rows: u32 },
    /// The last `rows` rows join the event.
    Extend { rows: u32 },
    /// An event of `rows` rows ended `ago` rows ago.
    End { rows: u32, ago: u32 },
}

/// A gate on borrowed words, which are all zero at the start of a stream.
pub(crate) struct Gate<'a> {
    gating: &'a Gating,
    /// The least level of each block, oldest first.
    minima: &'a mut [f32],
    /// The rows in the newest block, which is 0 only at the start.
    filled: &'a mut u32,
    /// The peak of the event: long ago, in the last half hangover, and in this one.
    peaks: [&'a mut f32; 3],
    /// The rows since the event started, or 0 between events.
    age: &'a mut u32,
    /// The rows since the level was last high.
    quiet: &'a mut u32,
}

impl<'a> Gate<'a> {
    #[inline(always)]
    pub fn resume(gating: &'a Gating, words: &'a mut [u32; WORDS]) -> Self {
        let [filled, age, quiet, old, recent, current, minima @ ..] = words;
        let minima = bytemuck::try_cast_slice_mut(minima).unwrap_or_default();
        let float = bytemuck::cast_mut;
        Self { gating, minima, filled, peaks: [float(old), float(recent), float(current)], age, quiet }
    }

    /// Takes the level of the next row.
    pub fn push(&mut self, level: f32) -> Change {
        // Nothing is known of the floor at first, so the stream may start with an event.
        let is_first = *self.filled == 0;
        let floor = self.track_floor(level);
        let half = (self.gating.hangover as u32 / 2).max(1);
        if *self.age == 0 {
            if !(is_first || self.stands_out(level, floor)) {
                return Change::Wait;
            }
            self.peaks.iter_mut().for_each(|peak| **peak = 0.0);
            (*self.peaks[2], *self.age, *self.quiet) = (level, 1, 0);
            return Change::Start { rows: 1 };
        }
        let [old, recent, current] = &mut self.peaks;
        if self.age.is_multiple_of(half) {
            (**old, **recent, **current) = (Real::max(**old, **recent), **current, 0.0);
        }
        **current = Real::max(**current, level);
        *self.age += 1;
        if **old > 0.0
            && **old - floor < BACKGROUND * self.gating.fade * (level - floor)
            && level > SUSTAIN * floor
        {
            (**old, *self.age, *self.quiet) = (0.0, half + 1 + (*self.age - 1) % half, 0);
            return Change::Start { rows: *self.age };
        }
        *self.quiet += 1;
        let is_high = level > Real::max(SUSTAIN * floor, floor + self.gating.fade * (self.peak() - floor));
        if *self.age as usize > self.gating.longest
            || (!is_high && *self.quiet as usize >= self.gating.hangover)
        {
            return self.finish();
        }
        if is_high { Change::Extend { rows: core::mem::take(self.quiet) } } else { Change::Wait }
    }

    /// Ends the event, if there is one that stood out from the floor as it is now known.
    pub fn finish(&mut self) -> Change {
        let rows = core::mem::take(self.age).saturating_sub(*self.quiet);
        if rows > 0 && self.stands_out(self.peak(), self.floor()) {
            Change::End { rows, ago: *self.quiet }
        } else {
            Change::Wait
        }
    }

    fn stands_out(&self, level: f32, floor: f32) -> bool {
        level > Real::max(ONSET * floor, self.gating.least)
    }

    fn peak(&self) -> f32 {
        self.peaks.iter().fold(0.0, |most, peak| Real::max(most, **peak))
    }

    fn floor(&self) -> f32 {
        self.minima.iter().fold(f32::MAX, |least, &minimum| Real::min(least, minimum))
    }

    fn track_floor(&mut self, level: f32) -> f32 {
        if *self.filled == 0 {
            self.minima.fill(level);
        }
        if let [oldest, older, old, newest] = self.minima {
            if *self.filled as usize > self.gating.longest / (BLOCKS - 1) {
                (*oldest, *older, *old, *newest, *self.filled) = (*older, *old, *newest, level, 0);
            }
            *newest = Real::min(*newest, level);
        }
        *self.filled += 1;
        self.floor()
    }
}

#[cfg(test)]
mod tests {
    extern crate std;

    use std::vec::Vec;

    use super::*;

    /// Returns the start, the end and the row of announcement of each event in runs of one level.
    fn events(runs: &[(usize, f32)]) -> Vec<(u32, u32, u32)> {
        let gating =
            Gating { hangover: 10, longest: 60, lead: 0, tail: 0, smoothing: 1.0, fade: 0.2, least: 0.01 };
        let mut words = [0; WORDS];
        let levels = runs.iter().flat_map(|&(length, level)| core::iter::repeat_n(level, length));
        let event = |(now, level)| match Gate::resume(&gating, &mut words).push(level) {
            Change::End { rows, ago } => Some((now - ago - rows, now - ago, now)),
            _ => None,
        };
        (1..).zip(levels).filter_map(event).collect()
    }

    #[test]
    fn a_short_pause_is_bridged_and_a_long_one_divides() {
        for floor in [0.0, 1.0] {
            let runs = [(30, floor), (8, 9.0), (9, floor), (8, 9.0), (10, floor), (5, 9.0), (30, floor)];
            assert_eq!(events(&runs), [(30, 55, 65), (65, 70, 80)]);
        }
    }

    #[test]
    fn a_steady_or_faint_stream_has_no_event() {
        assert_eq!(events(&[(500, 3.0)]), []);
        assert_eq!(events(&[(50, 0.0), (20, 0.005), (50, 0.0)]), []);
    }

    #[test]
    fn an_event_may_open_the_stream() {
        assert_eq!(events(&[(1, 2.0), (7, 9.0), (30, 1.0)]), [(0, 8, 18)]);
    }

    #[test]
    fn the_floor_follows_a_louder_background() {
        let found = events(&[(50, 1.0), (300, 20.0), (10, 100.0), (50, 20.0)]);
        assert_eq!(found.last(), Some(&(350, 360, 370)));
        assert!(found.len() <= 2, "{found:?}");
    }

    #[test]
    fn a_loud_event_sheds_the_murmur_before_it() {
        let [(start, 80, 90)] = events(&[(30, 1.0), (40, 4.0), (10, 50.0), (9, 4.0), (30, 1.0)])[..] else {
            panic!()
        };
        assert!((60..=70).contains(&start), "{start}");
    }
}
