//! Which decimal mark a table uses.

use super::number::parse;
use super::text::{Row, Text, quoted};
use crate::Result;
use crate::input::Decimal;

/// The mark of the first number from `start` on that can be read with only one of the two, or
/// `None` if they are all whole.
pub(super) fn recognise(text: Text, start: usize, features: &[usize]) -> Result<Option<Decimal>> {
    // Spreadsheets write these two delimiters in the countries where a point separates thousands.
    let may_be_local = matches!(text.delimiter, b';' | b'\t');
    let holds = |byte| text.block.bytes[start..].contains(&byte);
    let may_have_commas = || holds(if text.delimiter == b',' { b'"' } else { b',' });

    let (mut reader, mut row) = (text.rows_from(start), Row::default());
    let (mut with_point, mut with_comma, mut has_integers) = (None, None, false);
    while reader.advance(&mut row) {
        for &column in features.iter().take_while(|&&column| column < row.width && !row.is_comment()) {
            let cell = row.cell(column);
            let place = || (row.start, column, quoted(cell));
            match [Decimal::Point, Decimal::Comma].map(|decimal| parse(cell, decimal)) {
                [Some(_), None] => return Ok(Some(Decimal::Point)),
                [None, Some(_)] => return Ok(Some(Decimal::Comma)),
                [None, None] => {}
                _ if cell.contains(&b'.') => _ = with_point.get_or_insert_with(place),
                _ if cell.contains(&b',') => _ = with_comma.get_or_insert_with(place),
                _ => has_integers = true,
            }
        }
        // This spares a table of whole numbers from being parsed twice.
        if row.start == start && !(may_have_commas() || may_be_local && holds(b'.')) {
            return Ok(holds(b'.').then_some(Decimal::Point));
        }
    }
    // Every mark has three digits after it. Beside whole numbers, it may well separate thousands.
    let (start, column, cell) = match (with_point, with_comma) {
        (None, None) => return Ok(None),
        (Some(_), None) if !may_be_local || !has_integers => return Ok(Some(Decimal::Point)),
        (None, Some(_)) if text.delimiter == b';' && !has_integers => return Ok(Some(Decimal::Comma)),
        (_, Some(place)) | (Some(place), _) => place,
    };
    let remedy = "give --decimal point or --decimal comma";
    Err(text.error(start, column, format!("{cell} could have a fraction or be in thousands; {remedy}")))
}
