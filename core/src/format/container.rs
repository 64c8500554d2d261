//! What every saved file shares: a preamble of magic, version and length, and a checksum at the end.

use crate::{Error, Result};

/// The version of the format that this release writes, and the newest that it reads.
pub const VERSION: u32 = 2;

pub(super) const MAGIC: u32 = u32::from_le_bytes(*b"CONE");
/// The bytes of a model's magic, version and length.
pub const PREAMBLE_BYTES: usize = 12;
pub(crate) const CHECKSUM_BYTES: usize = 4;

/// Returns the length that a model's first [`PREAMBLE_BYTES`] state.
///
/// It fails if they are not the start of a model, or are that of a later version.
pub const fn stated_length(mut bytes: &[u8]) -> Result<usize> {
    let found = bytes.len();
    match (word(&mut bytes), word(&mut bytes), word(&mut bytes)) {
        (Some(MAGIC), Some(version), _) if version > VERSION => Err(Error::NewerVersion { version }),
        (Some(MAGIC), _, Some(length)) => Ok(length as usize),
        (Some(MAGIC), ..) => Err(Error::Length { expected: PREAMBLE_BYTES, found }),
        _ => Err(Error::NotAModel),
    }
}

/// Computes the CRC-32 of zip and PNG.
pub const fn checksum(bytes: &[u8]) -> u32 {
    // The wide table is several times faster, and would cost a device 16 KiB.
    type Lookup = crc::Table<{ if cfg!(feature = "std") { 16 } else { 1 } }>;
    static CRC: crc::Crc<u32, Lookup> = crc::Crc::<u32, Lookup>::new(&crc::CRC_32_ISO_HDLC);
    CRC.checksum(bytes)
}

/// Splits off the checksum that ends `bytes`, if it is right.
pub(crate) const fn verified(bytes: &[u8]) -> Option<&[u8]> {
    match bytes.split_last_chunk() {
        Some((body, &sum)) if checksum(body) == u32::from_le_bytes(sum) => Some(body),
        _ => None,
    }
}

/// Takes `length` bytes off the front, if there are as many.
pub(crate) const fn take<'a>(bytes: &mut &'a [u8], length: usize) -> Option<&'a [u8]> {
    let Some((front, rest)) = bytes.split_at_checked(length) else { return None };
    *bytes = rest;
    Some(front)
}

/// Takes a little-endian word off the front.
pub(crate) const fn word(bytes: &mut &[u8]) -> Option<u32> {
    let Some((&word, rest)) = bytes.split_first_chunk() else { return None };
    *bytes = rest;
    Some(u32::from_le_bytes(word))
}

/// Writes words at the start of `bytes`, as far as they go.
pub(crate) fn write_words(bytes: &mut [u8], words: &[u32]) {
    bytes.as_chunks_mut().0.iter_mut().zip(words).for_each(|(to, word)| *to = word.to_le_bytes());
}
