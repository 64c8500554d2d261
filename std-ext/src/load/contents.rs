//! What a path holds: a file's recordings, or the frames of its images.

use std::path::Path;

use crate::read::{Contents, ReadOptions, source};
use crate::{Real, Result};

/// Reads a file or a folder of images. Errors name it.
pub(super) fn read<T: Real>(path: &Path, options: &ReadOptions) -> Result<Contents<T>> {
    #[cfg(feature = "images")]
    if super::images::is_at(path) {
        return Ok(vec![super::images::read(path, options).map_err(|cause| cause.in_file(path))?].into());
    }
    source::read(path, options)
}
