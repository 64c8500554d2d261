//! Steady spans from the answers to successive windows.
//!
//! This is Viterbi's algorithm with one penalty for any change of state, run as the windows arrive. Class k has two
//! states: 2k if it is accepted, and 2k + 1 if it is only the best guess. Each state has a path that leaves the open
//! span at some window, and a lead over the open span's own path. A path that falls a penalty behind starts afresh,
//! and one that gets a penalty ahead can no longer lose, so the open span ends where that path left it.

use core::ops::Range;

use crate::math::slice::Slice;

use crate::spec::Window;
use crate::{Answer, Need, Real, Result, Scratch};

/// Confidences are summed as whole multiples of one over this, since a sum of floats would stall.
const STEPS: f32 = 65_536.0;

/// An acceptance counts this much more than a rejection. A span with as many of each would otherwise be an exact
/// tie, which rounding would settle differently on each processor.
const TIE_BREAK: f32 = 65.0 / 64.0;

/// Totals over the windows before a point in the stream: their number, and their confidence.
type Mark = [[u32; 2]; 2];

/// Reads a count that is stored as two words, the low one first.
#[inline(always)]
pub(super) fn wide([low, high]: [u32; 2]) -> u64 {
    u64::from(high) << 32 | u64::from(low)
}

/// Adds to a count that is stored as two words.
#[inline(always)]
pub(super) fn add_wide(count: &mut [u32; 2], more: u64) {
    let sum = wide(*count).wrapping_add(more);
    *count = [sum as u32, (sum >> 32) as u32];
}

/// A stretch of a stream, and what it was taken for.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Span {
    pub range: Range<u64>,
    pub class: usize,
    pub confidence: f32,
    pub accepted: bool,
}

/// The paths through the windows so far, on borrowed words that are all zero at the start of a stream.
pub(super) struct Smoother<'a> {
    /// The state of the open span.
    state: &'a mut u32,
    now: &'a mut Mark,
    /// Where each state's path enters it. That of the open span's state is where the span starts.
    entries: &'a mut [Mark],
    leads: &'a mut [f32],
}

impl<'a> Smoother<'a> {
    /// Returns the memory for up to `classes` classes.
    pub const fn need(classes: usize) -> Need {
        Need::new(0, classes.saturating_mul(2).saturating_add(1).saturating_mul(5))
    }

    /// Takes the paths as they were left off the front of `memory`. It fails if that is too short.
    pub fn resume<T>(classes: usize, memory: &mut Scratch<'a, T>) -> Result<Self> {
        let mut memory = memory.split(Self::need(classes))?;
        let ([state], now) = (memory.counters()?, bytemuck::cast_mut(memory.counters::<4>()?));
        let entries = bytemuck::try_cast_slice_mut(memory.indices(8 * classes)?).unwrap_or_default();
        let leads = bytemuck::try_cast_slice_mut(memory.indices(2 * classes)?).unwrap_or_default();
        Ok(Self { state, now, entries, leads })
    }

    /// Takes the answer to the next window. Returns the span, in windows, that is now known to have ended.
    pub fn push<T: Real>(&mut self, answer: &Answer<T>, window: &Window) -> Option<Span> {
        let score = |state: usize| {
            let doubt = match (state.is_multiple_of(2), answer.accepted) {
                (true, false) => window.doubt,
                (false, true) => window.doubt * TIE_BREAK,
                _ => 0.0,
            };
            answer.scores.get(state / 2).map_or(f32::NEG_INFINITY, |score| score.to_f32() - doubt)
        };
        let (open, start) = (*self.state as usize, self.start());
        let (mut rival, mut margin) = (open, 0.0);
        // Spare room is for classes that may yet be enrolled. Once their paths are out of the race, they cost no time.
        let known = answer.scores.len().saturating_mul(2).max(open.saturating_add(1));
        let states =
            known + self.leads.tail(known).iter().take_while(|&&lead| lead != f32::NEG_INFINITY).count();
        for (state, (lead, entry)) in
            self.leads.head_mut(states).iter_mut().zip(&mut *self.entries).enumerate()
        {
            if state != open && (*lead <= -window.penalty || lead.is_nan()) {
                (*lead, *entry) = (-window.penalty, *self.now);
            }
            *lead += if state == open { 0.0 } else { score(state) - score(open) };
            // A path that entered where the open span did only renames it, which costs nothing.
            let beyond = *lead - if *entry == start { 0.0 } else { window.penalty };
            if beyond > margin {
                (rival, margin) = (state, beyond);
            }
        }
        let [windows, confidence] = self.now;
        add_wide(windows, 1);
        add_wide(confidence, i64::from((STEPS * answer.confidence.to_f32()) as i32) as u64);

        let (lead, entry) = (self.leads.at_or(rival, 0.0), self.entries.at_or(rival, start));
        let ended = (entry != start).then(|| self.span_to(entry));
        for (state, (behind, own)) in
            self.leads.head_mut(states).iter_mut().zip(&mut *self.entries).enumerate()
        {
            *behind = if state == rival { 0.0 } else { *behind - lead };
            // The paths that are still in the race may yet rename the new span.
            if ended.is_some() {
                *own = entry;
            }
        }
        *self.state = rival as u32;
        ended
    }

    /// Returns the open span, up to the latest window, if there has been one.
    pub fn open(&self) -> Option<Span> {
        Some(self.span_to(*self.now)).filter(|span| !span.range.is_empty())
    }

    fn start(&self) -> Mark {
        self.entries.at_or(*self.state as usize, *self.now)
    }

    fn span_to(&self, [end, confidence]: Mark) -> Span {
        let ([start, confidence_before], state) = (self.start(), *self.state as usize);
        let sum = wide(confidence).wrapping_sub(wide(confidence_before)) as i64;
        Span {
            range: wide(start)..wide(end),
            class: state / 2,
            confidence: sum as f32 / (STEPS * wide(end).wrapping_sub(wide(start)) as f32),
            accepted: state.is_multiple_of(2),
        }
    }
}

#[cfg(test)]
mod tests {
    extern crate std;

    use std::vec::Vec;

    use super::*;

    /// Returns the spans of windows that are each a letter: its class, in upper case if it is rejected.
    fn spans(windows: &str, before: u64) -> Vec<(Range<u64>, char)> {
        let window = Window { length: 4, hop: 1, penalty: 1.2, doubt: 0.5 };
        let mut words = [0; Smoother::need(5).indices];
        let mut smoother = Smoother::resume(5, &mut Scratch::<f32>::new(&mut [], &mut words)).unwrap();
        add_wide(&mut smoother.now[0], before);
        smoother.entries.fill(*smoother.now);
        let (mut spans, mut classes) = (Vec::new(), 2);
        for letter in windows.bytes() {
            let (class, mut scores) = (usize::from(letter.to_ascii_lowercase() - b'a'), [0.0; 3]);
            scores[class] = 1.0;
            // The third class is enrolled when it first comes.
            classes = classes.max(class + 1);
            let answer = Answer {
                class,
                label: "",
                scores: &scores[..classes],
                confidence: 0.75,
                accepted: letter >= b'a',
            };
            spans.extend(smoother.push(&answer, &window));
        }
        spans.extend(smoother.open());
        assert!(spans.iter().all(|span| span.confidence == 0.75));
        let letter = |span: &Span| char::from(if span.accepted { b'a' } else { b'A' } + span.class as u8);
        spans.iter().map(|span| (span.range.start - before..span.range.end - before, letter(span))).collect()
    }

    #[test]
    fn flicker_is_passed_over_and_a_change_is_dated_to_its_start() {
        assert_eq!(spans("baaabaabbaaaaacccbccc", 0), [(0..14, 'a'), (14..21, 'c')]);
        assert_eq!(spans("aaaabbbcccc", 0), [(0..4, 'a'), (4..7, 'b'), (7..11, 'c')]);
        assert_eq!(spans("", 0), []);
    }

    #[test]
    fn a_rejected_stretch_is_a_span_with_its_own_best_guess() {
        assert_eq!(spans("aaaAaaaaBCBBCBBaaaaaa", 0), [(0..8, 'a'), (8..15, 'B'), (15..21, 'a')]);
        assert_eq!(spans("BBBBBCCCCC", 0), [(0..5, 'B'), (5..10, 'C')]);
        assert_eq!(spans("aaaaaaAAAAAAaaaaaa", 0), [(0..6, 'a'), (6..12, 'A'), (12..18, 'a')]);
    }

    #[test]
    fn counts_carry_past_32_bits() {
        assert_eq!(spans("aaaaabbbbb", u64::from(u32::MAX) - 6), [(0..5, 'a'), (5..10, 'b')]);
    }
}
