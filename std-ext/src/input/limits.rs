//! The largest input that is read. Past a limit a file is refused before its data is unpacked.

use crate::Result;

/// The most values in a frame.
pub const DIMENSION: usize = conekit_core::model::MAX_FEATURES;

/// The most frames in a set, or rows in a table.
pub const FRAMES: usize = 1 << 24;

/// The most values in a set or a table: 1 GiB as `f32`.
pub const VALUES: usize = 1 << 28;

/// The most bytes in a file.
pub const FILE_BYTES: u64 = 1 << 31;

/// The most pixels in an image.
pub const IMAGE_PIXELS: u64 = 1 << 27;

/// Refuses a set that is empty or past a limit.
pub(super) fn check_shape(frames: usize, dimension: usize) -> Result<()> {
    if frames == 0 || dimension == 0 {
        refuse!("it is empty ({frames} × {dimension}); a set needs at least one frame of numbers");
    }
    if dimension > DIMENSION {
        refuse!("a frame of {dimension} values is past the limit of {DIMENSION}; use fewer features");
    }
    if frames > FRAMES {
        refuse!("{frames} frames are past the limit of {FRAMES}; split the file");
    }
    if frames.saturating_mul(dimension) > VALUES {
        refuse!("{frames} × {dimension} values are past the limit of {VALUES}; split the file");
    }
    Ok(())
}

/// Makes room for `more` values. A lack of memory is an error, where `reserve` would abort.
pub(super) fn reserve<T>(values: &mut Vec<T>, more: usize) -> Result<()> {
    values.try_reserve(more).map_err(|_| invalid!("there is not enough memory to read it; split the file"))
}
