//! Files that are written whole or not at all.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, is_separator};

use crate::{Error, Result};

/// Refuses a `path` that a model or a report could not be saved to, or that is one of the `inputs`.
///
/// It changes nothing, so call it before long work.
pub fn check_output(path: &Path, inputs: &[&Path]) -> Result<()> {
    let target = path.canonicalize().unwrap_or_else(|_| path.into());
    let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let cause = if path.is_dir() || path.to_string_lossy().ends_with(is_separator) {
        "this is a folder; name a file to write".into()
    } else if !folder.is_dir() {
        "its folder does not exist; create the folder first".into()
    } else if inputs.iter().any(|input| input.canonicalize().is_ok_and(|input| input == target)) {
        "writing this would replace the data; name another file".into()
    } else if is_device(&target) {
        return Ok(());
    } else if let Err(cause) = tempfile::tempfile_in(folder) {
        format!("its folder cannot be written to: {cause}")
    } else {
        return Ok(());
    };
    Err(Error::invalid(cause).in_file(path))
}

/// Writes a file beside `path` and renames it, so that a full disk or a kill leaves the old one whole.
pub(crate) fn replace_file(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || -> Result<()> {
        // A link is followed, and a device or a pipe is written to and never replaced.
        let target = path.canonicalize().unwrap_or_else(|_| path.into());
        if is_device(&target) {
            return Ok(fs::write(target, bytes)?);
        }
        let folder = target.parent().unwrap_or(Path::new(""));
        let mut new = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        if let Ok(old) = target.metadata() {
            new.as_file().set_permissions(old.permissions())?;
        }
        new.as_file_mut().write_all(bytes)?;
        new.as_file().sync_all()?;
        new.persist(target).map_err(|error| error.error)?;
        Ok(())
    };
    write().map_err(|error| error.in_file(path))
}

/// Whether something other than an ordinary file is there.
fn is_device(path: &Path) -> bool {
    path.metadata().is_ok_and(|found| !found.is_file())
}
