//! Audacity's label tracks: on each line a start and an end in seconds, and a label, between tabs.

use std::io::Read;

use encoding_rs_io::DecodeReaderBytes;

use super::Span;
use crate::{InputError, Result};

/// Reads a label track as spans of a recording of `length` samples at `rate`, in order of their starts.
///
/// Stretches with no text are unlabelled. Text that does not start as a track does, such as a transcript,
/// has no spans. It fails on a later line of another form, and on a label that covers no sample.
pub fn parse_track(bytes: &[u8], rate: f64, length: usize) -> Result<Vec<Span>> {
    let mut text = String::new();
    DecodeReaderBytes::new(bytes).read_to_string(&mut text)?;
    let sample = |cell: &str| {
        // Audacity writes the decimal mark of its user's language.
        let seconds: f64 = cell.trim_start_matches('\u{feff}').trim().replace(',', ".").parse().ok()?;
        Some(((seconds * rate).round() as usize).min(length))
    };
    // A line that starts with a backslash gives the frequencies of the label above it.
    let lines =
        (1..).zip(text.lines()).filter(|(_, text)| !text.trim().is_empty() && !text.starts_with('\\'));
    let mut spans = Vec::new();
    for (index, (line, text)) in lines.enumerate() {
        let mut cells = text.splitn(3, '\t');
        match (cells.next().and_then(sample), cells.next().and_then(sample), cells.next().map(str::trim)) {
            (Some(_), Some(_), None | Some("")) => {}
            (Some(start), Some(end), Some(label)) if start < end => {
                spans.push(Span { rows: start..end, label: label.into() });
            }
            (None, ..) | (_, None, _) if index == 0 => break,
            _ => return Err(InputError::Track { line }.into()),
        }
    }
    spans.sort_by_key(|span| span.rows.start);
    Ok(spans)
}
