//! Numbers as programs and spreadsheets write them, with either decimal mark.

use crate::read::{Decimal, ReadOptions};
use crate::{CellFault, Real};

/// The number in a cell.
#[inline(always)]
pub(super) fn parse(cell: &[u8], decimal: Decimal) -> Option<f64> {
    parse_short(cell, if decimal == Decimal::Point { b'.' } else { b',' })
        .or_else(|| parse_any(cell, decimal))
}

/// Reads a number of up to 15 digits with no exponent, as most are.
///
/// Its digits and the power of ten are both exact in `f64`, so their quotient is rounded correctly.
#[inline(always)]
fn parse_short(cell: &[u8], mark: u8) -> Option<f64> {
    const TENS: [f64; 15] = [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14];
    let is_negative = *cell.first()? == b'-';
    let digits = &cell[usize::from(is_negative)..];
    if digits.len() > TENS.len() || !digits.last()?.is_ascii_digit() {
        return None;
    }
    let (mut whole, mut decimals) = (0, 0);
    for (index, &byte) in digits.iter().enumerate() {
        match byte.wrapping_sub(b'0') {
            digit @ 0..=9 => whole = 10 * whole + i64::from(digit),
            _ if byte == mark && decimals == 0 => decimals = digits.len() - 1 - index,
            _ => return None,
        }
    }
    Some(whole as f64 / TENS[decimals] * f64::from(1 - 2 * i8::from(is_negative)))
}

/// Reads any number, also with digits in groups of three or a typeset minus sign.
fn parse_any(cell: &[u8], decimal: Decimal) -> Option<f64> {
    if decimal == Decimal::Point
        && let Ok(value) = fast_float2::parse(cell)
    {
        return Some(value);
    }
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

/// Returns the number in a cell, with a decimal point if it may have one, and else with a comma.
#[inline]
pub(super) fn either(cell: &[u8]) -> Option<f64> {
    parse(cell, Decimal::Point).or_else(|| parse(cell, Decimal::Comma))
}

/// Whether a cell is a number with either decimal mark.
pub(super) fn is_number(cell: &[u8]) -> bool {
    either(cell).is_some()
}

/// Whether a cell begins as a number does, like `50%` and `$4`.
pub(super) fn starts_as_number(cell: &[u8]) -> bool {
    let is_sign = |letter: char| "+-\u{2212}.($€£ ".contains(letter);
    String::from_utf8_lossy(cell).trim_start_matches(is_sign).starts_with(char::is_numeric)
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

/// Returns the first of some whole numbers that go up by one.
pub(super) fn count_from<'a>(mut cells: impl Iterator<Item = &'a [u8]>) -> Option<i64> {
    let first = integer(cells.next()?)?;
    cells.zip(1..).all(|(cell, step)| integer(cell) == first.checked_add(step)).then_some(first)
}

/// Reads the numbers of one table, which all have the same decimal mark.
pub(super) struct Numbers {
    mark: Option<Decimal>,
    /// The mark to take `1.500` and `1,500` for, while nothing has shown it.
    likely: [Option<Decimal>; 2],
}

impl Numbers {
    /// Takes the given mark, or else learns it from the first `cells`, and later from the rest.
    pub fn new<'a>(cells: impl Iterator<Item = &'a [u8]>, delimiter: u8, options: &ReadOptions) -> Self {
        let (mut numbers, mut has_integers) = (Self { mark: options.decimal, likely: [None; 2] }, false);
        for cell in cells {
            if numbers.read::<f64>(cell).is_ok() && numbers.mark.is_some() {
                break;
            }
            has_integers |= integer(cell).is_some();
        }
        // Spreadsheets write these two delimiters in the countries where a point separates thousands.
        let may_group = matches!(delimiter, b';' | b'\t') && has_integers;
        let likely = [
            (!may_group).then_some(Decimal::Point),
            (delimiter == b';' && !may_group).then_some(Decimal::Comma),
        ];
        Self { likely: likely.map(|mark| options.schema.decimal.or(mark)), ..numbers }
    }

    /// Returns the number in a cell, if it is finite as a `T`.
    #[inline(always)]
    pub fn read<T: Real>(&mut self, cell: &[u8]) -> Result<f64, CellFault> {
        if self.mark.is_none() && cell.iter().any(|byte| matches!(byte, b'.' | b',')) {
            self.mark = Some(match [Decimal::Point, Decimal::Comma].map(|mark| parse(cell, mark)) {
                [None, None] => return Err(CellFault::NotANumber),
                [Some(_), None] => Decimal::Point,
                [None, Some(_)] => Decimal::Comma,
                _ => self.likely[usize::from(cell.contains(&b','))].ok_or(CellFault::AmbiguousMark)?,
            });
        }
        match parse(cell, self.mark.unwrap_or(Decimal::Point)) {
            Some(value) if T::from_f64(value).is_finite() => Ok(value),
            Some(value) if value.is_finite() => Err(CellFault::TooLarge),
            Some(_) => Err(CellFault::NotFinite),
            None if cell.is_empty() => Err(CellFault::Empty),
            None if is_number(cell) => Err(CellFault::OtherMark),
            None => Err(CellFault::NotANumber),
        }
    }
}
