//! Whether blank lines part a table into takes, or are strays.

use std::ops::Range;

/// The fewest rows in a usual take. Shorter runs are those of a double-spaced file.
const SHORTEST: usize = 4;

/// Returns the rows of each take, or none if the table is one.
///
/// `blanks` is the number of rows above each run of blank lines, ascending. Takes are runs of rows that are
/// mostly of one order of length. Two of them must be equal and both end in a blank line, as a logger's do.
pub(super) fn takes(blanks: &[usize], rows: usize) -> Vec<Range<usize>> {
    let mut edges = [&[0], blanks, &[rows]].concat();
    edges.dedup();
    let runs: Vec<_> = edges.windows(2).map(|pair| pair[0]..pair[1]).collect();
    let mut lengths: Vec<_> = runs.iter().map(Range::len).collect();
    lengths.sort_unstable();
    let usual = lengths.get(lengths.len() / 2).copied().unwrap_or_default();
    let alike = lengths.iter().filter(|&&length| 3 * length >= usual && length <= 3 * usual).count();
    let are_takes = match lengths[..] {
        [] | [_] => false,
        [first, second] => first == second && blanks.last() == Some(&rows),
        [shortest, _, longest] => longest <= 2 * shortest || blanks.last() == Some(&rows),
        _ => 4 * alike >= 3 * lengths.len(),
    };
    if !are_takes || usual < SHORTEST {
        return Vec::new();
    }
    // A stray blank line within a take of the usual length leaves two parts that add up to it.
    let mut takes: Vec<Range<usize>> = Vec::new();
    for run in runs {
        match takes.last_mut() {
            Some(last) if run.end - last.start == usual => last.end = run.end,
            _ => takes.push(run),
        }
    }
    takes
}
