//! What the JPEG decoder does not tell: that a file is cut short, or valid but of a kind that it lacks.

use crate::error::damaged;
use crate::{Result, Unsupported};

/// Refuses a JPEG that has no end, or that is of a kind which is not read. Other formats pass.
pub(super) fn check(bytes: &[u8]) -> Result<()> {
    let Some(mut rest) = bytes.strip_prefix(b"\xff\xd8") else { return Ok(()) };
    // Segments before the scan are passed over, as a thumbnail in one has an end marker of its own.
    while let [0xff, marker @ (0xc0..=0xcf | 0xdb..=0xfe), high, low, ..] = *rest {
        let segment = rest.split_off(..2 + usize::from(u16::from_be_bytes([high, low])));
        let body = segment.ok_or_else(|| damaged("the image has no end"))?.get(4..).unwrap_or_default();
        if let Some(kind) = rare_kind(marker, body) {
            return Err(Unsupported::Image(format!("a JPEG with {kind}")).into());
        }
    }
    // The decoder would fill a missing part with grey, in silence.
    if !rest.windows(2).rev().any(|pair| pair == b"\xff\xd9") {
        return Err(damaged("the image has no end"));
    }
    Ok(())
}

/// Names what a frame header asks for and the decoder lacks. The markers are from table B.1 of ITU-T T.81.
fn rare_kind(marker: u8, body: &[u8]) -> Option<&'static str> {
    let mut samplings = body.iter().skip(7).step_by(3);
    match marker {
        0xc0..=0xc2 if body.first() == Some(&12) => Some("12-bit samples"),
        0xc0..=0xc2 if samplings.any(|factors| factors >> 4 == 3) => Some("colour at a third of the width"),
        0xc3 => Some("lossless coding"),
        0xc5..=0xc7 | 0xde => Some("hierarchical coding"),
        0xc9..=0xcb | 0xcd..=0xcf => Some("arithmetic coding"),
        0xf7 => Some("JPEG-LS coding"),
        _ => None,
    }
}
