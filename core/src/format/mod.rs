//! The bytes of models and of enrolled examples. Only this module knows that there are versions.

pub(crate) mod container;
pub(crate) mod examples;
pub(crate) mod parts;
mod v1;
pub(crate) mod v2;
pub(crate) mod weights;

use self::container::{CHECKSUM_BYTES, PREAMBLE_BYTES, stated_length, take};
use self::parts::Contents;
use crate::{Error, Result};

/// Reads a model of any version in place. It checks the settings and the lengths, and not the checksum.
pub(crate) const fn decode(file: &[u8]) -> Result<Contents<'_>> {
    match stated_length(file) {
        Err(error) => return Err(error),
        Ok(expected) if expected != file.len() => return Err(Error::Length { expected, found: file.len() }),
        Ok(_) => {}
    }
    let Some((mut body, &checksum)) = file.split_last_chunk::<CHECKSUM_BYTES>() else {
        return Err(Error::Damaged);
    };
    let contents = match take(&mut body, PREAMBLE_BYTES) {
        Some([_, _, _, _, 1, ..]) => v1::decode(body, u32::from_le_bytes(checksum)),
        Some([_, _, _, _, 2, ..]) => v2::decode(body),
        _ => None,
    };
    match contents {
        Some(contents) if contents.spec.is_valid() && contents.tables_fit() => Ok(contents),
        _ => Err(Error::Damaged),
    }
}
