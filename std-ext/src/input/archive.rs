//! What files of several compressed arrays share: choosing one, and unpacking no more than it claims.

use std::io::Read;

use super::ReadOptions;
use super::array::Array;
use crate::{Matrix, Real, Result};

/// Deflate packs at most this many bytes into one.
pub(super) const DEFLATE_RATIO: u64 = 1032;

/// Reads the array that the options name, or the only one, by its place in `names`. Errors name it.
pub(super) fn read_chosen<R>(
    names: &[String],
    options: &ReadOptions,
    read: impl FnOnce(usize) -> Result<R>,
) -> Result<R> {
    let listed = || {
        let (shown, more) = if names.len() > 20 { (&names[..20], ", …") } else { (names, "") };
        shown.join(", ") + more
    };
    let index = match (&options.array, names.len()) {
        (_, 0) => refuse!("it holds no arrays; save one with a frame in each row"),
        (None, 1) => 0,
        (None, count) => refuse!("it holds {count} arrays ({}); choose one with --array NAME", listed()),
        (Some(wanted), _) => names
            .iter()
            .position(|name| name == wanted)
            .ok_or_else(|| invalid!("it has no array called {wanted}; give --array one of: {}", listed()))?,
    };
    read(index).map_err(|cause| invalid!("array {}: {cause}", names[index]))
}

/// The frames of `array`, from a source that claims to hold `claimed` bytes and can hold at most `most`.
pub(super) fn unpack<T: Real>(
    array: &Array,
    mut source: impl Read,
    claimed: u64,
    most: u64,
) -> Result<Matrix<T>> {
    let frames = array.frames(&mut source, claimed.min(most))?;
    // A checksum is tested at the end of its stream. Only padding may come before that.
    let padding = std::io::copy(&mut source.take(8), &mut std::io::sink()).map_err(damaged)?;
    if padding == 8 {
        return Err(damaged("data follows the array"));
    }
    Ok(frames)
}

/// The error for a file that cannot be unpacked.
pub(super) fn damaged(cause: impl std::fmt::Display) -> crate::Error {
    invalid!("the file is cut short or damaged ({cause}); copy or save it again")
}
