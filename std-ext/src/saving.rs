//! Files that are written whole or not at all.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, is_separator};

use crate::read::file::{Format, track_of};
use crate::read::folder::entries;
use crate::{Error, InputError, Result};

/// The deepest that data lies: `<label>/<group>/<set>/<image>`.
const DEPTH: usize = 4;

/// Refuses a `path` that a model or a report could not be saved to, or that would replace an input.
///
/// The `inputs` are files, or folders of data, under any name or link. It changes nothing, so call it
/// before long work.
pub fn check_output(path: &Path, inputs: &[&Path]) -> Result<()> {
    let target = path.canonicalize().unwrap_or_else(|_| path.into());
    let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let cause = if path.is_dir() || path.to_string_lossy().ends_with(is_separator) {
        InputError::OutputIsFolder
    } else if !folder.is_dir() {
        InputError::NoOutputFolder
    } else if is_device(&target) {
        return Ok(());
    } else if target.exists() && inputs.iter().any(|input| holds(input, &target, DEPTH)) {
        InputError::OutputIsInput
    } else if let Err(cause) = tempfile::tempfile_in(folder) {
        InputError::Unwritable(cause)
    } else {
        return Ok(());
    };
    Err(Error::from(cause).in_file(path))
}

/// Whether `file` is `input`, its label track, or a file of data up to `depth` folders below it.
fn holds(input: &Path, file: &Path, depth: usize) -> bool {
    if !input.is_dir() {
        let is_file = |path: &Path| path.is_file() && same_file::is_same_file(path, file).unwrap_or(false);
        return is_file(input) || track_of(input).is_some_and(|track| is_file(&track));
    }
    let mut data = entries(input).into_iter().flatten().filter(|it| Format::of(it).is_some() || it.is_dir());
    depth > 0 && data.any(|entry| holds(&entry, file, depth - 1))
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
