//! Finds the channels of a data set that may be a clock or the label.

use std::collections::{BTreeSet, HashMap, HashSet};

use crate::read::{Contents, ReadOptions, Recording, Role};
use crate::{Doubt, InputError, Result};

/// The rows of each take that are looked at.
const ROWS: usize = 4096;

/// Past this many channels, frames are features or pixels, and only a column at an edge is suspect.
const NARROW: usize = 64;

/// The fewest steps that tell a clock from chance, which gives 14 rises in 16 once in 500 columns.
const STEPS: usize = 16;

/// Unix time has been above this since 2001.
const EPOCH: f32 = 1e9;

/// Returns the name or number of each channel of a file, or `None` for one that the options vouch for.
pub(super) fn suspects(contents: &Contents<f32>, options: &ReadOptions) -> Vec<Option<String>> {
    let first = &contents.recordings[0];
    let name = |it: usize| first.channels.get(it).cloned().unwrap_or_else(|| (it + 1).to_string());
    let plain: Vec<_> = (0..first.frames.dimension()).map(|column| (name(column), Role::Channel)).collect();
    let columns = (1..).zip(if contents.columns.is_empty() { &plain } else { &contents.columns });
    let suspect = |(number, (name, _)): (usize, &(String, Role))| {
        let is_kept = |kept: &String| kept.eq_ignore_ascii_case(name) || kept.parse() == Ok(number);
        (!options.kept_columns.iter().any(is_kept)).then(|| name.clone())
    };
    columns.filter(|(_, column)| column.1 == Role::Channel).map(suspect).collect()
}

/// Refuses labelled takes if any of the [`suspects`] is in doubt, and lists all that are.
pub(super) fn check(takes: &[&Recording], names: &[Option<String>]) -> Result<()> {
    let dimension = takes.first().map_or(0, |take| take.frames.dimension());
    let suspects = || (0..dimension).filter(|&it| dimension <= NARROW || it == 0 || it + 1 == dimension);
    let rising: Vec<_> = suspects().filter(|&channel| rises(takes, channel)).collect();
    let telling: Vec<_> =
        suspects().filter(|channel| !rising.contains(channel) && tells(takes, *channel)).collect();
    // What most channels do is in the nature of the data.
    let named = |found: Vec<usize>| {
        let stands_out = found.len() < dimension && found.len() <= (dimension / 2).max(3);
        found.into_iter().filter(move |_| stands_out).filter_map(|channel| names.get(channel)?.clone())
    };
    let doubts: Vec<_> = named(rising).map(Doubt::Rising).chain(named(telling).map(Doubt::Telling)).collect();
    if doubts.is_empty() { Ok(()) } else { Err(InputError::Doubts(doubts).into()) }
}

fn column(take: &Recording, channel: usize) -> impl Iterator<Item = f32> {
    take.frames.values().iter().skip(channel).step_by(take.frames.dimension()).take(ROWS).copied()
}

/// Whether a channel rises in nearly every step of every take, or is as large as Unix time and hardly falls.
fn rises(takes: &[&Recording], channel: usize) -> bool {
    let (mut steps, mut rises, mut falls) = (0, 0, 0);
    for (before, after) in
        takes.iter().flat_map(|take| column(take, channel).zip(column(take, channel).skip(1)))
    {
        (steps, rises, falls) =
            (steps + 1, rises + usize::from(after > before), falls + usize::from(after < before));
    }
    let is_huge = takes.iter().all(|take| column(take, channel).all(|value| value >= EPOCH));
    steps >= STEPS && (8 * rises >= 7 * steps || is_huge && 8 * falls <= steps)
}

/// Whether a channel holds a whole number for each class, and at most one other that stands for rest.
fn tells(takes: &[&Recording], channel: usize) -> bool {
    let (mut codes, mut rows): (HashMap<_, BTreeSet<i64>>, _) = (HashMap::new(), 0);
    for take in takes {
        let codes = codes.entry(&take.label).or_default();
        for value in column(take, channel) {
            codes.insert(value as i64);
            if value.fract() != 0.0 || codes.len() > 2 {
                return false;
            }
            rows += 1;
        }
    }
    let all: HashSet<_> = codes.values().flatten().collect();
    let are_distinct = codes.values().collect::<HashSet<_>>().len() == codes.len();
    codes.len() > 1 && rows >= STEPS * codes.len() / 2 && are_distinct && all.len() <= codes.len() + 1
}
