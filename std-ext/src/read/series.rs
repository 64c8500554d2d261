//! Archives of time series, with a take on each line: sktime's `.ts`, and the rows of UCR's tables.

use std::io::Read;

use super::recording::normalise;
use super::text::Text;
use super::{Recording, limits};
use crate::{CellFault, InputError, Matrix, Real, Result};

/// Reads the bytes of a `.ts` file, as sktime and aeon write it. Each take is named by its number from 1.
///
/// Missing values at the end of a take are padding. It fails on others, and on channels of unequal length.
pub fn parse_ts<T: Real>(bytes: &[u8]) -> Result<Vec<Recording<T>>> {
    read(bytes)
}

pub(super) fn read<T: Real>(source: impl Read) -> Result<Vec<Recording<T>>> {
    let (mut text, mut takes) = (Text::new(source), Vec::new());
    let (mut has_begun, mut has_labels, mut has_targets) = (false, false, false);
    while let Some((number, line)) = text.next()? {
        let line = line.trim_ascii();
        if line.is_empty() || line.starts_with(b"#") || line.starts_with(b"%") {
            continue;
        }
        if has_begun {
            let mut fields = split(line, b':');
            let label = fields.pop_if(|_| has_labels || has_targets).filter(|_| has_labels);
            let channels: Vec<Vec<_>> =
                fields.iter().map(|it| split(it, b',').into_iter().map(value).collect()).collect();
            takes.push(take(number, &channels, label, |place, cell| number_in(cell, number, place))?);
            continue;
        }
        let line = String::from_utf8_lossy(line).to_lowercase();
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            ["@data"] => has_begun = true,
            ["@classlabel", "true", ..] => has_labels = true,
            ["@targetlabel", "true"] => has_targets = true,
            [tag, ..] if tag.starts_with('@') => {}
            _ => return Err(InputError::NotSeries { line: number }.into()),
        }
    }
    numbered(takes)
}

/// Splits at a mark, except within the brackets of a `(time,value)` pair.
fn split(text: &[u8], mark: u8) -> Vec<&[u8]> {
    let mut is_inside = false;
    let parts = text.split(|&byte| {
        is_inside = byte == b'(' || is_inside && byte != b')';
        byte == mark && !is_inside
    });
    parts.map(<[u8]>::trim_ascii).collect()
}

/// Returns the value of a `(time,value)` pair, or any other cell as it is.
fn value(cell: &[u8]) -> &[u8] {
    let pair = cell.strip_suffix(b")").and_then(|pair| pair.rsplit(|&byte| byte == b',').next());
    pair.unwrap_or(cell).trim_ascii()
}

/// Returns the number in a cell, given its line and its place in that.
fn number_in<T: Real>(cell: &[u8], line: usize, place: usize) -> Result<T> {
    let fault = |fault| InputError::cell(line, place, None, cell, fault);
    let value = T::from_f64(fast_float2::parse(cell).map_err(|_| fault(CellFault::NotANumber))?);
    Ok(value.is_finite().then_some(value).ok_or_else(|| fault(CellFault::NotFinite))?)
}

/// Returns the take on a line, from the cells of each of its channels. `read` is given each with its place.
pub(super) fn take<T: Real>(
    line: usize,
    channels: &[Vec<&[u8]>],
    label: Option<&[u8]>,
    mut read: impl FnMut(usize, &[u8]) -> Result<T>,
) -> Result<Recording<T>> {
    let is_padding = |cell: &&&[u8]| matches!(**cell, b"" | b"?") || cell.eq_ignore_ascii_case(b"nan");
    let mut lengths =
        channels.iter().map(|cells| cells.len() - cells.iter().rev().take_while(is_padding).count());
    let length = lengths.next().unwrap_or_default();
    if length == 0 || lengths.any(|other| other != length) {
        return Err(InputError::UnequalChannels { line }.into());
    }
    limits::check_shape(length, channels.len())?;
    let mut values = Vec::new();
    for (row, channel) in (0..length).flat_map(|row| (0..channels.len()).map(move |channel| (row, channel))) {
        values.push(read(channel * length + row, channels[channel][row])?);
    }
    let text =
        |cell| str::from_utf8(cell).map_err(|_| InputError::cell(line, 0, None, cell, CellFault::NotUtf8));
    let label = label.map(text).transpose()?.map(normalise).filter(|label| !label.is_empty());
    Ok(Recording { label, ..Recording::new(Matrix::new(values, channels.len())?) })
}

/// Names takes by their numbers from 1. It fails if there are none.
pub(super) fn numbered<T>(takes: Vec<Recording<T>>) -> Result<Vec<Recording<T>>> {
    if takes.is_empty() {
        return Err(InputError::NoRows.into());
    }
    Ok(takes
        .into_iter()
        .zip(1..)
        .map(|(take, number)| Recording { name: Some(format!("take {number}")), ..take })
        .collect())
}
