//! What files of several compressed arrays share: choosing one, and unpacking no more than it claims.

use std::io::Read;

use wildmatch::WildMatch;

use super::array::Array;
use crate::error::damaged;
use crate::{FormatError, Matrix, Real, Result};

/// Deflate packs at most this many bytes into one, by zlib's technical notes.
pub(super) const DEFLATE_RATIO: u64 = 1032;

/// Returns the place in `names` of the array that is `wanted`, by name or by a pattern of `*` and `?`.
///
/// With none wanted, there must be only one.
pub(super) fn choose(names: &[String], wanted: Option<&str>) -> Result<usize> {
    if let Some(index) = names.iter().position(|name| Some(name.as_str()) == wanted) {
        return Ok(index);
    }
    let pattern = WildMatch::new(wanted.unwrap_or("*"));
    let fits: Vec<usize> = (0..names.len()).filter(|&index| pattern.matches(&names[index])).collect();
    let cause = match (fits.as_slice(), wanted) {
        (&[index], _) => return Ok(index),
        ([], Some(wanted)) if !names.is_empty() => {
            FormatError::NoSuchArray { wanted: wanted.into(), names: names.into() }
        }
        ([], _) => FormatError::NoArrays,
        _ => FormatError::SeveralArrays { names: fits.iter().map(|&index| names[index].clone()).collect() },
    };
    Err(cause.into())
}

/// The frames of `array`, from a source that holds `held` bytes of it.
pub(super) fn unpack<T: Real>(array: &Array, mut source: impl Read, held: u64) -> Result<Matrix<T>> {
    let frames = array.frames(&mut source, held)?;
    finish(source)?;
    Ok(frames)
}

/// Reads to the end of a stream, where its checksum is tested. Only padding may come before that.
pub(super) fn finish(source: impl Read) -> Result<()> {
    let padding = std::io::copy(&mut source.take(8), &mut std::io::sink()).map_err(damaged)?;
    if padding == 8 {
        return Err(damaged("data follows the array"));
    }
    Ok(())
}
