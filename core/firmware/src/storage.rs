//! A stand-in for memory that survives a reset: the host's files.

use core::ffi::CStr;

use semihosting::fs::{self, File};
use semihosting::io::Read;

use crate::Failure;

/// Reads what was saved under `name`, if anything was, into the start of `buffer`.
pub fn load<'a>(name: &CStr, buffer: &'a mut [u8]) -> Result<Option<&'a [u8]>, Failure> {
    let Ok(mut file) = File::open(name) else { return Ok(None) };
    let needed = file.metadata()?.len() as usize;
    let short = conekit_core::Error::Capacity { needed, capacity: buffer.len() };
    let saved = buffer.get_mut(..needed).ok_or(short)?;
    file.read_exact(saved)?;
    Ok(Some(saved))
}

/// Saves `bytes` under `name`.
pub fn save(name: &CStr, bytes: &[u8]) -> Result<(), Failure> {
    Ok(fs::write(name, bytes)?)
}
