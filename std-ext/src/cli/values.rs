//! Parsers for the values of options.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use conekit_core::spec::MAX_RANK;

/// One of some words, each of which stands for a value.
pub fn one_of<T: Copy + Send + Sync + 'static>(
    choices: impl IntoIterator<Item = (&'static str, T)>,
) -> impl TypedValueParser<Value = T> {
    let choices: Vec<_> = choices.into_iter().collect();
    PossibleValuesParser::new(choices.iter().map(|&(word, _)| word)).try_map(move |given| {
        choices.iter().find(|(word, _)| *word == given).map(|&(_, value)| value).ok_or("unknown value")
    })
}

pub fn count(text: &str) -> Result<usize, &'static str> {
    text.parse().ok().filter(|&count| count > 0).ok_or("expected a whole number from 1 up")
}

pub fn rank(text: &str) -> Result<usize, String> {
    let rank = count(text).ok().filter(|&rank| rank <= MAX_RANK);
    rank.ok_or_else(|| format!("expected a whole number from 1 to {MAX_RANK}"))
}

pub fn rate(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|rate: &f64| *rate > 0.0 && rate.is_finite())
        .ok_or("expected a rate in hertz, such as 50")
}

pub fn share(text: &str) -> Result<f64, &'static str> {
    let (number, whole) = text.strip_suffix('%').map_or((text, 1.0), |percent| (percent, 100.0));
    let share = number.parse::<f64>().ok().map(|number| number / whole);
    share
        .filter(|&share| share > 0.0 && share <= 1.0)
        .ok_or("expected a share above 0 and up to 1, such as 0.9 or 90%")
}

pub fn bytes(text: &str) -> Result<usize, &'static str> {
    let number = text.trim_end_matches(char::is_alphabetic);
    let unit = match &*text[number.len()..].to_lowercase() {
        "" | "b" => 1.0,
        "kib" | "k" => 1024.0,
        "mib" | "m" => 1024.0 * 1024.0,
        "kb" => 1e3,
        "mb" => 1e6,
        _ => f64::NAN,
    };
    let size = number.trim().parse::<f64>().ok().map(|number| number * unit).filter(|&size| size >= 0.0);
    size.map(|size| size as usize).ok_or("expected a size such as 16384, 16KiB or 2MB")
}
