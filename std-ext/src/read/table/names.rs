//! What the name of a column says of it.

use super::number::is_number;
use super::row::Row;
use crate::read::channels::without_unit;
use crate::read::{ReadOptions, Role};

/// Names of a group, from the most telling to the least. Each may end in `id`.
const GROUPS: [&str; 7] = ["group", "subject", "user", "person", "speaker", "participant", "session"];

/// Words that make a short name a time, whatever the values do.
const TIMES: &str = "time timestamp datetime date unixtime";

/// Words in the name of a time, if its values rise.
const CLOCKS: &str = "t ts ms us ns sec secs seconds millis micros elapsed epoch tick ticks clock \
    zeit temps tiempo tempo tijd tid czas время 时间 時間 時刻 시간";

/// Words in the name of a counter, if its values rise.
const COUNTERS: &str = "frame sample step row index idx seq counter";

/// Words in the name of an identifier, if its values are whole and hardly ever fall.
const IDENTIFIERS: &str = "id class target trial take";

/// What a name suggests.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Hint {
    None,
    /// The column has this role.
    Role(Role),
    /// It is a time, if it rises.
    Clock,
    /// It is no channel, if it rises.
    Counter,
    /// It is no channel, if it is whole and hardly ever falls.
    Identifier,
}

impl Hint {
    pub fn of(name: &str) -> Self {
        let words = words(without_unit(name));
        let has = |list: &str, word: &String| list.split(' ').any(|it| it == word);
        let is_time = |word: &String| has(CLOCKS, word) || word.contains("time") || word.contains("stamp");
        match &words[..] {
            _ if name.eq_ignore_ascii_case("set") => Self::Role(Role::Set),
            _ if name.eq_ignore_ascii_case("label") => Self::Role(Role::Label),
            _ if group_rank(name).is_some() => Self::Role(Role::Group),
            // LabVIEW's name for the time.
            _ if name == "X_Value" => Self::Clock,
            // A number at the end makes it one of a series, such as the steps of a window.
            [.., last] if last.ends_with(char::is_numeric) => Self::None,
            [first] | [first, _] if has(TIMES, first) => Self::Role(Role::Time),
            _ if words.iter().any(is_time) => Self::Clock,
            _ if words.iter().any(|word| has(IDENTIFIERS, word)) => Self::Identifier,
            _ if words.iter().any(|word| has(COUNTERS, word)) => Self::Counter,
            _ => Self::None,
        }
    }
}

/// Returns the place of a name among those of a group, if it is one.
pub(super) fn group_rank(name: &str) -> Option<usize> {
    let name = words(name).concat();
    GROUPS.iter().position(|group| matches!(name.strip_prefix(group), Some("" | "id")))
}

/// Returns the seconds in the unit that the name of a time gives, if it gives one.
pub(super) fn unit(name: &str) -> Option<f64> {
    words(name).iter().rev().find_map(|word| match word.as_str() {
        "min" | "minutes" => Some(60.0),
        "s" | "sec" | "secs" | "seconds" => Some(1.0),
        "ms" | "msec" | "millis" | "milliseconds" => Some(1e-3),
        "us" | "µs" | "μs" | "usec" | "micros" | "microseconds" => Some(1e-6),
        "ns" | "nsec" | "nanos" | "nanoseconds" => Some(1e-9),
        _ => None,
    })
}

/// Whether a row has a name that tells its role, or that the options know.
pub(super) fn knows_any(row: &Row, options: &ReadOptions) -> bool {
    row.cells().filter(|cell| !is_number(cell)).map(String::from_utf8_lossy).any(|cell| {
        let mut known = options.columns().map(|(name, _)| name).chain(&options.schema.channels);
        matches!(Hint::of(&cell), Hint::Role(_)) || known.any(|name| name.eq_ignore_ascii_case(&cell))
    })
}

/// Whether the last column of a header is for comments, which rows need not reach. LabVIEW writes one.
pub(super) fn ends_in_comment(header: &Row) -> bool {
    header.width > 1 && header.cell(header.width - 1).eq_ignore_ascii_case(b"comment")
}

/// Splits a name into words in lower case: `frameNo` and `frame_no` give `frame` and `no`.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for (letter, before) in name.chars().zip(" ".chars().chain(name.chars())) {
        if !letter.is_alphanumeric() || letter.is_uppercase() && before.is_lowercase() {
            spaced.push(' ');
        }
        spaced.extend(letter.to_lowercase().filter(|letter| letter.is_alphanumeric()));
    }
    spaced.split_whitespace().map(String::from).collect()
}
