//! Numbers as programs and spreadsheets write them, with either decimal mark.

use crate::input::Decimal;

/// The number in a cell.
#[inline]
pub(super) fn parse(cell: &[u8], decimal: Decimal) -> Option<f64> {
    if decimal == Decimal::Point
        && let Ok(value) = fast_float2::parse(cell)
    {
        return Some(value);
    }
    parse_local(cell, decimal)
}

/// The number that `text` begins with, and its length. What follows may show it to be only part of one.
#[inline]
pub(super) fn parse_start(text: &[u8], decimal: Decimal) -> Option<(f64, usize)> {
    if decimal == Decimal::Point {
        return fast_float2::parse_partial(text).ok();
    }
    // Up to 15 digits and a power of ten are exact, so their quotient is correctly rounded.
    let sign = usize::from(text.first() == Some(&b'-'));
    let (mut digits, mut scale, mut length) = (0_u64, None, sign);
    for &byte in text[sign..].iter().take(16) {
        match byte {
            b'0'..=b'9' => (digits, scale) = (digits * 10 + u64::from(byte - b'0'), scale.map(|it| it * 10)),
            b',' if scale.is_none() && length > sign => scale = Some(1_u64),
            b'e' | b'E' => break,
            _ if length == sign => return None,
            _ => return Some((digits as f64 / scale.unwrap_or(1) as f64 * [1.0, -1.0][sign], length)),
        }
        length += 1;
    }
    let length =
        text.iter().take_while(|byte| matches!(byte, b'0'..=b'9' | b',' | b'-' | b'+' | b'e' | b'E')).count();
    Some((parse_local(&text[..length], decimal)?, length))
}

/// Reads a decimal comma, digits in groups of three, and a typeset minus sign.
fn parse_local(cell: &[u8], decimal: Decimal) -> Option<f64> {
    let (mark, separator) = if decimal == Decimal::Point { (b'.', b',') } else { (b',', b'.') };
    let mut plain = [0; 64];
    let (mut length, mut grouped) = (0, false);
    let mut rest = cell;
    while let [first, after @ ..] = rest {
        let (byte, after) = match (*first, after) {
            (byte, _) if byte == mark => (Some(b'.'), after),
            (byte, _) if byte == separator || byte == b'\'' => (None, after),
            // The minus sign, and the spaces that do not break: in UTF-8, then in Latin-1.
            (0xe2, [0x88, 0x92, after @ ..]) => (Some(b'-'), after),
            (0xe2, [0x80, 0xaf, after @ ..]) | (0xc2, [0xa0, after @ ..]) | (0xa0, after) => (None, after),
            (byte, _) => (Some(byte), after),
        };
        match byte {
            Some(byte) => {
                *plain.get_mut(length)? = byte;
                length += 1;
            }
            None if separates_thousands(&plain[..length], after, grouped) => grouped = true,
            None => return None,
        }
        rest = after;
    }
    fast_float2::parse(&plain[..length]).ok()
}

/// Whether a separator between `before` and `after` stands where one of thousands could, given whether
/// there was one before it.
fn separates_thousands(before: &[u8], after: &[u8], grouped: bool) -> bool {
    let digits = before.strip_prefix(b"-").unwrap_or(before);
    matches!(digits, [b'1'..=b'9', rest @ ..] if rest.iter().all(u8::is_ascii_digit))
        && (grouped || digits.len() <= 3)
        && after.iter().take_while(|byte| byte.is_ascii_digit()).count() == 3
}

/// Whether a cell is a number with either decimal mark.
pub(super) fn is_number(cell: &[u8]) -> bool {
    parse(cell, Decimal::Point).is_some() || parse(cell, Decimal::Comma).is_some()
}

/// Whether a cell is a number, or stands for one that is missing.
pub(super) fn is_value(cell: &[u8]) -> bool {
    let missing = ["NA", "N/A", "<NA>", "#N/A", "#DIV/0!", "#VALUE!", "#NUM!", "#REF!", "null", "None", "?"];
    is_number(cell) || missing.iter().any(|word| word.as_bytes().eq_ignore_ascii_case(cell))
}

/// The value of a cell that is written as a whole number.
pub(super) fn integer(cell: &[u8]) -> Option<i64> {
    str::from_utf8(cell).ok()?.parse().ok()
}
