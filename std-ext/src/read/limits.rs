//! The largest input that is read. Past a limit a file is refused before its data is unpacked.

use crate::{InputError, Result};

/// The most values in a frame.
pub const DIMENSION: usize = conekit_core::spec::MAX_FEATURES;

/// The most frames in a set, or rows in a table.
pub const FRAMES: usize = 1 << 24;

/// The most values in a set or a table: 1 GiB as `f32`.
pub const VALUES: usize = 1 << 28;

/// The most bytes in a file.
pub const FILE_BYTES: u64 = 1 << 31;

/// The most bytes in a line of text: 32 for each value of the longest frame.
pub const LINE_BYTES: usize = 32 * DIMENSION;

/// The most pixels in an image.
pub const IMAGE_PIXELS: u64 = 1 << 27;

/// Refuses a set that is empty or past a limit.
#[inline]
pub(crate) fn check_shape(frames: usize, dimension: usize) -> Result<()> {
    if frames == 0 || dimension == 0 {
        return Err(InputError::Empty { frames, dimension }.into());
    }
    check("values in a frame", dimension, DIMENSION)?;
    check("frames", frames, FRAMES)?;
    check("values", frames.saturating_mul(dimension), VALUES)
}

/// Refuses more than `most` of something.
#[inline]
pub(crate) fn check(what: &'static str, found: usize, most: usize) -> Result<()> {
    if found > most {
        return Err(InputError::Limit { what, found: found as u64, most: most as u64 }.into());
    }
    Ok(())
}

/// Makes room for `more` values. A lack of memory is an error, where `reserve` would abort.
#[inline]
pub(crate) fn reserve<T>(values: &mut Vec<T>, more: usize) -> Result<()> {
    Ok(values.try_reserve(more).map_err(|_| InputError::Memory)?)
}
