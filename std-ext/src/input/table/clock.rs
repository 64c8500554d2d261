//! Notices a timestamp, a counter or an identifier among the features, where it would swamp them.

use super::columns::{Columns, argument};
use super::header::Head;
use super::number::parse;
use crate::Result;
use crate::input::Decimal;

/// Names that mean a time, whatever the values do.
const TIMES: [&str; 5] = ["time", "timestamp", "datetime", "date", "unixtime"];

/// Words in the name of a time, a counter or an identifier, if its values hardly ever fall.
const HINTS: &str = "t ts ms us ns sec secs seconds millis micros elapsed epoch tick ticks clock \
    frame sample step row index idx id seq counter class target subject trial \
    zeit temps tiempo tempo tijd tid czas время 时间 時間 時刻 시간";

/// Unix time has been above this since 2001.
const EPOCH: f64 = 1e9;

/// Follows the steps of the columns that could still be clocks.
pub(super) struct Clocks {
    watches: Vec<Watch>,
    features: usize,
    /// Whether some columns have no telling name, and some no telling size. Otherwise these tell nothing.
    name_tells: bool,
    size_tells: bool,
}

struct Watch {
    /// The place of the column among the features.
    feature: usize,
    name: Name,
    first: f64,
    last: f64,
    steps: usize,
    rises: usize,
    falls: usize,
    least_step: f64,
    greatest_step: f64,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Name {
    Plain,
    Hint,
    Time,
}

impl Clocks {
    pub fn new(head: &Head, columns: &Columns) -> Self {
        let watches = columns.features.iter().enumerate().map(|(feature, &column)| {
            let name = head.names(column).map(Name::of).max().unwrap_or(Name::Plain);
            // A first column with no name in the header is an index of fractions, such as seconds.
            let is_index = column == 0 && head.names(column).next() == Some(b"");
            let name = if is_index { name.max(Name::Hint) } else { name };
            let cell = head.data[0].cell(column);
            let first =
                parse(cell, Decimal::Point).or_else(|| parse(cell, Decimal::Comma)).unwrap_or_default();
            let (least_step, greatest_step) = (f64::INFINITY, f64::NEG_INFINITY);
            Watch {
                feature,
                name,
                first,
                last: first,
                steps: 0,
                rises: 0,
                falls: 0,
                least_step,
                greatest_step,
            }
        });
        let watches: Vec<_> = watches.collect();
        Self {
            features: watches.len(),
            name_tells: watches.len() == 1 || watches.iter().any(|watch| watch.name != Name::Hint),
            size_tells: watches.iter().any(|watch| watch.first < EPOCH),
            watches,
        }
    }

    /// Takes the features of a row, and whether it is in the same set as the row before.
    #[inline]
    pub fn push(&mut self, features: &[f64], same_set: bool) {
        self.watches.retain_mut(|watch| {
            watch.push(features[watch.feature], same_set);
            let is_suspect = watch.name != Name::Plain || watch.is_unix_time();
            is_suspect || watch.falls == 0 && watch.steps <= 256 * (watch.rises + 1)
        });
    }

    /// Refuses a column that ran like a clock, unless the options keep it.
    pub fn check(&self, head: &Head, columns: &Columns) -> Result<()> {
        // A rise tells only where most other columns do not rise alike.
        let rising = self.watches.iter().filter(|watch| watch.falls == 0 && watch.rises > 0).count();
        let rise_tells = rising < self.features && rising <= (self.features / 2).max(3);
        for watch in &self.watches {
            let column = columns.features[watch.feature];
            let is_clock = watch.name == Name::Time
                || self.name_tells && watch.name == Name::Hint && 10 * watch.falls <= watch.steps
                || rise_tells && watch.rises_steadily(self.features)
                || self.size_tells && watch.is_unix_time();
            if is_clock && !columns.kept.contains(&column) {
                let argument = argument(head, column);
                refuse!(
                    "column {argument} looks like a timestamp, a counter or an identifier, not a feature; \
                     give --ignore-column {argument} to leave it out, or --keep-column {argument} to use it"
                );
            }
        }
        Ok(())
    }
}

impl Watch {
    #[inline]
    fn push(&mut self, value: f64, same_set: bool) {
        let step = value - std::mem::replace(&mut self.last, value);
        if same_set {
            self.steps += 1;
            self.rises += usize::from(step > 0.0);
            self.falls += usize::from(step < 0.0);
            self.least_step = self.least_step.min(step);
            self.greatest_step = self.greatest_step.max(step);
        }
    }

    /// The more regular the steps, and the likelier the place for a clock, the fewer of them it takes.
    fn rises_steadily(&self, features: usize) -> bool {
        let is_within = |ratio: f64| self.least_step > 0.0 && self.greatest_step <= ratio * self.least_step;
        let is_at_edge = self.feature == 0 || self.feature + 1 == features;
        let enough = match is_at_edge {
            true if self.least_step == 1.0 && self.greatest_step == 1.0 => 3,
            true if is_within(3.0) => 7,
            false if is_within(1.001) && features <= 64 => 7,
            _ if self.feature == 0 || is_within(1.5) => 24,
            _ => 200,
        };
        self.falls == 0 && self.rises >= enough
    }

    /// Whether it is huge and hardly moves.
    fn is_unix_time(&self) -> bool {
        let reach = self.greatest_step.max(-self.least_step);
        self.first >= EPOCH && self.steps > 0 && reach < self.first / 1000.0
    }
}

impl Name {
    fn of(name: &[u8]) -> Self {
        let name = words(&String::from_utf8_lossy(name));
        let mut words = name.split_whitespace();
        let first = words.clone().next().unwrap_or_default();
        let is_hint = |word| HINTS.contains(word) && HINTS.split(' ').any(|hint| hint == word);
        if TIMES.contains(&first) && words.clone().count() <= 2 && !name.ends_with(char::is_numeric) {
            Self::Time
        } else if name.contains("time") || name.contains("stamp") || words.any(is_hint) {
            Self::Hint
        } else {
            Self::Plain
        }
    }
}

/// A name in lower case, with spaces between its words: `frameNo` and `frame_no` give `frame no`.
fn words(name: &str) -> String {
    let mut words = String::new();
    for (letter, before) in name.chars().zip(" ".chars().chain(name.chars())) {
        if !letter.is_alphanumeric() || letter.is_uppercase() && before.is_lowercase() {
            words.push(' ');
        }
        words.extend(letter.to_lowercase().filter(|letter| letter.is_alphanumeric()));
    }
    words
}
