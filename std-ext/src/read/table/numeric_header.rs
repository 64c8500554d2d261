//! Whether a first row of numbers is a header or a frame.

use std::collections::HashSet;

use super::number::{count_from, either, integer, is_value};
use super::row::Row;
use crate::read::ReadOptions;
use crate::{InputError, Result};

/// Whether a first row of numbers names the columns, as pandas' 0, 1, 2 and wavelengths do.
///
/// It fails if the row could as well be a frame.
pub(super) fn is_numeric_header(first: &Row, below: &[&Row], options: &ReadOptions) -> Result<bool> {
    let Some(next) = below.first() else { return Ok(false) };
    let known = || options.schema.channels.iter().map(String::as_bytes);
    let wanted: HashSet<_> = known().collect();
    if !wanted.is_empty() && first.cells().filter(|cell| wanted.contains(cell)).eq(known()) {
        return Ok(true);
    }
    let columns: Vec<_> = (0..first.width).filter(|&column| either(first.cell(column)).is_some()).collect();
    let numbers = |row: &Row| columns.iter().filter_map(|&it| either(row.cell(it))).collect::<Vec<_>>();
    let is_ordered = |row: &[f64]| row.is_sorted_by(|a, b| a < b) || row.is_sorted_by(|a, b| a > b);
    let names = numbers(first);
    if names.is_empty() || !is_ordered(&names) {
        return Ok(false);
    }
    let cells_below = || below.iter().flat_map(|row| columns.iter().map(|&column| row.cell(column)));
    let counts = count_from(columns.iter().map(|&column| first.cell(column))) == Some(0);
    let is_whole = columns.iter().all(|&column| integer(first.cell(column)).is_some());
    let is_above_fractions = is_whole && cells_below().all(|cell| integer(cell).is_none());
    let peak = cells_below().filter_map(either).fold(0.0, |peak, value| value.abs().max(peak));
    let towers = names.iter().all(|&name| name > 2.0 * peak);
    // A row of data has a number wherever the next has one.
    let has_gap = (0..first.width).any(|it| !is_value(first.cell(it)) && is_value(next.cell(it)));
    // Six numbers fall in order by chance once in 360 rows, and ten once in two million.
    let is_rare = |least: usize| names.len() >= least && !is_ordered(&numbers(next));
    let fractions = if is_above_fractions { cells_below().count() } else { 0 };
    if has_gap {
        return Ok(counts || towers && names.len() > 1);
    } else if counts && names.len() > 1 && (is_rare(6) || fractions >= if names.len() > 2 { 6 } else { 16 }) {
        return Ok(true);
    }
    // The steps of an axis are of one size, to within a few times. Those of a decay or a peak's flank are not.
    let steps = || names.windows(2).map(|pair| (pair[1] - pair[0]).abs());
    let is_even = steps().fold(0.0, f64::max) <= 4.0 * steps().fold(f64::INFINITY, f64::min);
    let is_in_doubt = counts && (names.len() > 1 || fractions >= 8)
        || names.len() >= 4 && (towers || fractions >= 16)
        || is_rare(10) && is_even;
    match options.schema.header {
        _ if !is_in_doubt => Ok(false),
        Some(header) => Ok(header),
        None => Err(InputError::Header { line: first.line }.into()),
    }
}
