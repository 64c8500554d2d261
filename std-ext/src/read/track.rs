//! Audacity's label tracks: on each line a start and an end in seconds, and a label, between tabs.

use super::Span;
use super::text::Text;
use crate::{CellFault, InputError, Result};

/// Reads a label track as spans of a recording of `length` samples at `rate`, in order of their starts.
///
/// Stretches with no text are unlabelled. Text that does not start as a track does, such as a transcript,
/// has no spans. It fails on a later line of another form, and on a label that covers no sample.
pub fn parse_track(bytes: &[u8], rate: f64, length: usize) -> Result<Vec<Span>> {
    let sample = |cell: &[u8]| {
        // Audacity writes the decimal mark of its user's language.
        let seconds: f64 = str::from_utf8(cell).ok()?.trim().replace(',', ".").parse().ok()?;
        Some(((seconds * rate).round() as usize).min(length))
    };
    let (mut source, mut spans, mut is_first) = (Text::new(bytes), Vec::new(), true);
    while let Some((line, text)) = source.next()? {
        // A line that starts with a backslash gives the frequencies of the label above it.
        if text.trim_ascii().is_empty() || text.starts_with(b"\\") {
            continue;
        }
        let mut cells = text.splitn(3, |&byte| byte == b'\t');
        let (start, end) = (cells.next().and_then(sample), cells.next().and_then(sample));
        let label = cells.next().unwrap_or_default();
        match (start, end, str::from_utf8(label).map(str::trim)) {
            (Some(_), Some(_), Ok("")) => {}
            (Some(start), Some(end), Ok(label)) if start < end => {
                spans.push(Span { rows: start..end, label: label.into() })
            }
            (None, ..) | (_, None, _) if is_first => break,
            (.., Err(_)) => return Err(InputError::cell(line, 2, None, label, CellFault::NotUtf8).into()),
            _ => return Err(InputError::Track { line }.into()),
        }
        is_first = false;
    }
    spans.sort_by_key(|span| span.rows.start);
    Ok(spans)
}
