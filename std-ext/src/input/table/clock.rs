//! Notices a timestamp, a counter or an identifier among the features, where it would swamp them.

use super::columns::{Columns, argument};
use super::header::Head;
use super::number::parse;
use crate::Result;
use crate::input::Decimal;

/// Names that mean a time, whatever the values do.
const TIMES: [&str; 5] = ["time", "timestamp", "datetime", "date", "unixtime"];

/// Words in the name of a time, a counter or an identifier, if its values never fall.
const HINTS: [&str; 28] = [
    "t", "ts", "ms", "us", "ns", "sec", "secs", "seconds", "millis", "micros", "elapsed", "epoch", "tick",
    "ticks", "clock", "frame", "sample", "step", "row", "index", "idx", "id", "seq", "counter", "class",
    "target", "subject", "trial",
];

/// Unix time has been above this since 2001.
const EPOCH: f64 = 1e9;

/// Follows the steps of the few columns that could be clocks.
pub(super) struct Clocks(Vec<Watch>);

struct Watch {
    /// The place of the column among the features.
    feature: usize,
    name: Name,
    first: f64,
    last: f64,
    steps: usize,
    least_step: f64,
    greatest_step: f64,
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Name {
    Plain,
    Hint,
    Time,
}

impl Clocks {
    /// Watches the first and last features, and those with a telling name or size.
    pub fn new(head: &Head, columns: &Columns) -> Self {
        let watches = columns.features.iter().enumerate().map(|(feature, &column)| {
            let name = head.names(column).map(Name::of).fold(Name::Plain, |a, b| if b > a { b } else { a });
            let cell = head.data[0].cell(column);
            let first =
                parse(cell, Decimal::Point).or_else(|| parse(cell, Decimal::Comma)).unwrap_or_default();
            let (least_step, greatest_step) = (f64::INFINITY, f64::NEG_INFINITY);
            Watch { feature, name, first, last: first, steps: 0, least_step, greatest_step }
        });
        let ends = [0, columns.features.len() - 1];
        Self(
            watches
                .filter(|it| it.name != Name::Plain || it.first >= EPOCH || ends.contains(&it.feature))
                .collect(),
        )
    }

    /// Takes the features of a row, and whether it is in the same set as the row before.
    #[inline]
    pub fn push(&mut self, features: &[f64], same_set: bool) {
        for watch in &mut self.0 {
            let value = features[watch.feature];
            if same_set {
                watch.steps += 1;
                watch.least_step = watch.least_step.min(value - watch.last);
                watch.greatest_step = watch.greatest_step.max(value - watch.last);
            }
            watch.last = value;
        }
    }

    /// Refuses a column that ran like a clock, unless the options keep it.
    pub fn check(&self, head: &Head, columns: &Columns) -> Result<()> {
        // Values alone tell a clock only where the other columns do not behave alike.
        let is_alone = |test: fn(&Watch) -> bool| {
            let count = self.0.iter().filter(|watch| test(watch)).count();
            count < self.0.len()
        };
        let (even_tells, size_tells) = (is_alone(Watch::is_even), is_alone(|watch| watch.first >= EPOCH));
        for watch in &self.0 {
            let column = columns.features[watch.feature];
            let is_clock = watch.name == Name::Time
                || watch.name == Name::Hint && watch.least_step >= 0.0
                || even_tells && watch.is_even()
                || size_tells && watch.is_unix_time();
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
    /// Whether it rose by exactly one a few times, or by about the same many times.
    fn is_even(&self) -> bool {
        let counts = self.steps >= 3 && self.least_step == 1.0 && self.greatest_step == 1.0;
        counts || self.steps >= 7 && self.least_step > 0.0 && self.greatest_step <= 3.0 * self.least_step
    }

    /// Whether it is huge and creeps upward.
    fn is_unix_time(&self) -> bool {
        let creeps = self.greatest_step > 0.0 && self.greatest_step < self.first / 1000.0;
        self.first >= EPOCH && self.least_step >= 0.0 && creeps
    }
}

impl Name {
    fn of(name: &[u8]) -> Self {
        let name = String::from_utf8_lossy(name).to_lowercase();
        let mut words = name.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
        let first = words.clone().next().unwrap_or_default();
        if TIMES.contains(&first) && words.clone().count() <= 2 && !name.ends_with(char::is_numeric) {
            Self::Time
        } else if name.contains("time") || name.contains("stamp") || words.any(|word| HINTS.contains(&word)) {
            Self::Hint
        } else {
            Self::Plain
        }
    }
}
