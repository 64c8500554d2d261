//! A model read in place from bytes, and what a trainer needs to write one.
//!
//! The bytes are checked once, by [`Model::from_bytes`]; nothing can panic after that.

mod choices;
mod header;
mod layout;
pub(crate) mod table;

pub use choices::{Comparison, InputCone, Method, Readout};
pub use header::{Header, Learning, MAX_CLASSES, MAX_FEATURES, MAX_RANK, SoftSpan, VERSION};
pub use table::{encode_row, row_bytes};

use self::table::Table;
use crate::{Error, Front, Result};

/// The CRC-32 (as in zip and PNG) that ends a model.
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

/// Takes `length` bytes off the front, or all that there are.
const fn take<'a>(bytes: &mut &'a [u8], length: usize) -> &'a [u8] {
    let (front, rest) = bytes.split_at(if length < bytes.len() { length } else { bytes.len() });
    *bytes = rest;
    front
}

pub(crate) fn write_words(bytes: &mut [u8], words: &[u32]) {
    bytes.as_chunks_mut().0.iter_mut().zip(words).for_each(|(to, word)| *to = word.to_le_bytes());
}

/// A trained classifier: a view of bytes, which may stay in flash at any alignment.
#[derive(Clone, Copy, Debug)]
pub struct Model<'a> {
    pub(crate) header: Header,
    pub(crate) checksum: u32,
    label_ends: &'a [[u8; 4]],
    label_text: &'a str,
    /// Each reference's class and rank.
    references: &'a [[u8; 4]],
    standardisation: Table<'a>,
    pub(crate) projection: Table<'a>,
    pub(crate) angle_weights: Table<'a>,
    pub(crate) generators: Table<'a>,
    pub(crate) mixings: Table<'a>,
    pub(crate) readout: Table<'a>,
    pub(crate) explained: Table<'a>,
}

impl<'a> Model<'a> {
    /// Checks a model's bytes.
    ///
    /// In a `static` this runs at compile time. The view then takes no RAM, and the checks no flash.
    pub const fn from_bytes(bytes: &'a [u8]) -> Result<Self> {
        match Self::without_checksum(bytes) {
            Ok(_) if verified(bytes).is_none() => Err(Error::Damaged),
            checked => checked,
        }
    }

    /// Checks all but the checksum, for bytes that have passed it before.
    pub const fn without_checksum(bytes: &'a [u8]) -> Result<Self> {
        let header = match Header::decode(bytes) {
            Ok(header) => header,
            Err(error) => return Err(error),
        };
        if bytes.len() != header.file_bytes() {
            return Err(Error::Length { expected: header.file_bytes(), found: bytes.len() });
        }
        match Self::split(header, bytes) {
            Some(model) if model.is_consistent() => Ok(model),
            _ => Err(Error::Damaged),
        }
    }

    const fn split(header: Header, mut bytes: &'a [u8]) -> Option<Self> {
        let (layout, rest) = (header.layout(), &mut bytes);
        take(rest, Header::BYTES);
        let label_ends = take(rest, 4 * header.classes).as_chunks().0;
        let Ok(label_text) = str::from_utf8(take(rest, header.label_bytes)) else { return None };
        let Some(&checksum) = rest.last_chunk() else { return None };
        Some(Self {
            header,
            checksum: u32::from_le_bytes(checksum),
            label_ends,
            label_text,
            references: take(rest, 4 * header.references).as_chunks().0,
            standardisation: Table::take(rest, layout.standardisation),
            projection: Table::take(rest, layout.projection),
            angle_weights: Table::take(rest, layout.angle_weights),
            generators: Table::take(rest, layout.generators),
            mixings: Table::take(rest, layout.mixings),
            readout: Table::take(rest, layout.readout),
            explained: Table::take(rest, layout.explained),
        })
    }

    const fn is_consistent(&self) -> bool {
        let (mut class, mut index) = (0, 0);
        while self.label(class).is_some() {
            class += 1;
        }
        while index < self.header.references {
            let (class, rank) = self.reference(index);
            if class >= self.header.classes || rank > self.header.rank {
                return false;
            }
            index += 1;
        }
        class == self.header.classes
    }

    /// The settings and sizes.
    pub const fn header(&self) -> &Header {
        &self.header
    }

    /// A class's label.
    pub const fn label(&self, class: usize) -> Option<&'a str> {
        if class >= self.label_ends.len() {
            return None;
        }
        let start = if class == 0 { 0 } else { u32::from_le_bytes(self.label_ends[class - 1]) };
        let end = u32::from_le_bytes(self.label_ends[class]);
        let Some((so_far, _)) = self.label_text.split_at_checked(end as usize) else { return None };
        let Some((_, label)) = so_far.split_at_checked(start as usize) else { return None };
        Some(label)
    }

    /// The labels, in the order of the scores.
    pub fn labels(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let model = *self;
        (0..self.header.classes).filter_map(move |class| model.label(class))
    }

    /// What is done to each frame before it joins a cone.
    pub fn front(&self) -> Front<'a> {
        let rows = self.standardisation.floats();
        Front::new(&self.header, rows.row(0), rows.row(1))
    }

    /// A reference's class, and the rank of its span.
    pub(crate) const fn reference(&self, index: usize) -> (usize, usize) {
        let [a, b, c, d] = if index < self.references.len() { self.references[index] } else { [0; 4] };
        (u16::from_le_bytes([a, b]) as usize, u16::from_le_bytes([c, d]) as usize)
    }
}
